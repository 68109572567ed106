"""Conditioning a model on an event."""

from typing import Any

import numpy as np

from impprob.core import integers
from impprob.core.errors import ImpossibleConditionError, InputError
from impprob.core.event import Event
from impprob.core.integers import IntArray
from impprob.core.rationals import Vector
from impprob.models import CredalSet, Model, Pmf, Possibility, Statement, as_model, layers
from impprob.models.constraints import Constraints, check_entries
from impprob.models.explanation import impossible
from impprob.polyhedra import Minima


class Updated(Model):
    """Bayes' rule on each member of a prior that gives the data positive probability."""

    def __init__(self, prior: Model, likelihood: IntArray) -> None:
        self.frame = prior.frame
        self._prior, self._likelihood = prior, likelihood

    def minimise(self, costs: IntArray) -> Minima:
        minima = self._prior.minimise_updated(costs, self._likelihood)
        assert minima is not None, "the data can happen"
        return minima

    def minimise_updated(self, costs: IntArray, likelihood: IntArray) -> Minima | None:
        return self._prior.minimise_updated(costs, integers.times(self._likelihood, likelihood))

    def _describe(self) -> Constraints:
        prior = self._prior.constraints()
        if prior.mixing is None:
            check_entries(len(self.frame), self.frame)
            mixing = np.diag(self._likelihood)
        else:
            mixing = integers.times(prior.mixing, self._likelihood)
        return prior.with_mixing(self.frame, mixing)

    def __repr__(self) -> str:
        return f"Updated({self._prior!r})"


def bayes(prior: Model, likelihood: IntArray) -> Model | None:
    """The regular extension given non-negative integer likelihoods, or None if none can occur."""
    likeliest = prior.minimise(-likelihood[None])
    if likeliest.numerators[0] == 0:
        return None
    if isinstance(prior, Pmf):
        return Pmf.from_weights(prior.frame, integers.times(prior.vector.numerators, likelihood))
    return Updated(prior, likelihood)


def condition(model: Model | Statement, event: Any, rule: str = "regular") -> Model:
    """The model given an event, on the same frame.

    ``"regular"`` is Bayes' rule on each member that gives the event positive probability, and an
    error if none does. ``"natural"`` is the natural extension. It is the same when the event has
    positive lower probability. Otherwise only conditional judgements carry over (by the algorithm
    of Walley, Pelessoni and Vicig), and without any the result is vacuous on the event.

    >>> from impprob import CredalSet
    >>> prior = CredalSet.from_vertices(["a", "b", "c"], [[1, 0, 0], [0, 0.5, 0.5]])
    >>> [condition(prior, {"b", "c"}, rule).lower("b") for rule in ("regular", "natural")]
    [Fraction(1, 2), Fraction(0, 1)]
    """
    model = as_model(model)
    if rule not in _RULES:
        raise InputError(f"{rule!r} is no conditioning rule; use one of {', '.join(_RULES)}")
    return _RULES[rule](model, model.frame.event(event))


def _regular(model: Model, event: Event) -> Model:
    updated = bayes(model, event.indicator.astype(np.int64))
    if updated is None:
        raise ImpossibleConditionError(impossible(event))
    return updated


def _natural(model: Model, event: Event) -> Model:
    if not event or model.lower(event) > 0:
        return _regular(model, event)
    if isinstance(model, CredalSet) and (constraints := model.constraints()).conditions is not None:
        remaining = layers.peel(constraints, avoid=event.indicator).remaining
        return _regular(CredalSet.from_constraints(constraints.subset(remaining)), event)
    return Possibility.from_vector(model.frame, Vector(event.indicator.astype(np.int64)))


_RULES = {"regular": _regular, "natural": _natural}
