"""Updating a model on an event, a likelihood, or new probabilities for a partition."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from impprob.algebra import interval_rules
from impprob.algebra.derived import Compound, Face, Image, Updated
from impprob.algebra.posteriors import UpdatedLeeway
from impprob.core import integers, ratios
from impprob.core.display import show_label
from impprob.core.errors import (
    ImpossibleConditionError,
    InputError,
    LimitError,
    NotRepresentableError,
    check_choice,
    naming,
)
from impprob.core.event import Event
from impprob.core.frame import MAX_EVENTS, Frame
from impprob.core.gamble import Gamble
from impprob.core.integers import IntArray
from impprob.core.rationals import Vector
from impprob.core.subsets import SetFunction
from impprob.models import (
    Capacity,
    ConstantOddsRatio,
    CredalSet,
    MassFunction,
    Model,
    Pmf,
    Possibility,
    Statement,
    TotalVariation,
    as_model,
    focal_sets,
    layers,
)
from impprob.models.explanation import impossible
from impprob.models.intervals import IntervalModel
from impprob.models.reordered import on_frame
from impprob.models.two_monotone import TwoMonotoneModel


def condition(model: Model | Statement, event: Any, rule: str = "regular") -> Model:
    """The model given an event ``B``, on the same frame.

    - ``"regular"``: Bayes' rule on each member that gives ``B`` positive probability.
    - ``"natural"``: the same when ``B`` has positive lower probability. Otherwise only conditional
      judgements carry over, and without any the result is vacuous on ``B``.
    - ``"dempster"``: the upper probability of ``A`` is that of ``A & B`` over that of ``B``.
    - ``"geometric"``: the same with lower probabilities.

    The last two are defined on events. On a model that is not 2-monotone by its class they list
    the subsets of ``B``, and refuse if the values are not coherent.

    >>> prior = CredalSet.from_vertices(["a", "b", "c"], [[1, 0, 0], [0, 0.5, 0.5]])
    >>> [condition(prior, {"b", "c"}, rule).lower("b") for rule in ("regular", "natural")]
    [Fraction(1, 2), Fraction(0, 1)]
    """
    model = as_model(model)
    check_choice(rule, RULES, "conditioning rule")
    return RULES[rule](model, model.frame.event(event))


def update(model: Model | Statement, likelihood: Any) -> Model:
    """Bayes' rule with a likelihood, on each member under which the data can happen.

    ``likelihood`` gives each outcome a number from 0; its scale does not matter.

    >>> update(Pmf(["ill", "well"], [0.1, 0.9]), {"ill": 0.9, "well": 0.2})
    Pmf(ill: 1/3, well: 2/3)
    """
    model = as_model(model)
    with naming("the likelihood"):
        weights = Gamble(model.frame, likelihood).vector.numerators
    if weights.min() < 0:
        raise InputError(
            f"the likelihood of {show_label(model.frame.labels[weights.argmin()])} is negative"
        )
    if (posterior := bayes(model, weights)) is None:
        raise ImpossibleConditionError(
            "the data cannot happen: the likelihood is 0 on every outcome that the model allows"
        )
    return posterior


def jeffrey(
    model: Model | Statement, partition: Any, weights: Any = None, rule: str = "regular"
) -> Model:
    """Give the cells of a partition new probabilities, and keep the beliefs given each cell.

    Pass a mapping from cells to probabilities; or the cells, and as ``weights`` their probabilities
    or any model with one outcome for each. Weights align by label if the cells are single outcomes
    or a variable's values, and else go in order. The member for one cell is chosen freely of that
    for another, so the result is a marginal extension.

    >>> jeffrey(Pmf(["a", "b", "c"], [0.1, 0.3, 0.6]), {("a", "b"): 0.8, "c": 0.2})
    Pmf(a: 1/5, b: 3/5, c: 1/5)
    """
    model = as_model(model)
    cells, everywhere = read_partition(model.frame, partition), np.arange(len(model.frame))
    if hasattr(partition, "items") == (weights is not None):
        raise InputError("give the new probabilities once: as {cell: probability}, or as weights")
    if weights is None:
        weights = [weight for _, weight in partition.items()]
    names = model.frame.variables[partition] if isinstance(partition, str) else None
    if len(cells) == len(model.frame) and names is None:
        names = Frame([label for cell in cells for label in cell])
    chooser = read_weights(weights, partition if names is None else names)
    # A cell that gets no probability needs no conditional beliefs.
    is_used = chooser.outcome_uppers().numerators > 0
    parts = [
        condition(model, cell, rule) if used else model
        for cell, used in zip(cells, is_used, strict=True)
    ]
    return compound(model.frame, chooser, [(part, everywhere) for part in parts])


def read_weights(weights: Any, parts: Any) -> Model:
    """Probabilities for some parts: a list, a model, or None for equal ones.

    If the parts are a frame, weights with labels align with it. Otherwise they go by position.
    """
    if isinstance(parts, set | frozenset):
        raise InputError("a set has no order to pair with the weights; use a list")
    frame = parts if isinstance(parts, Frame) else Frame(range(len(parts)))
    with naming("the weights"):
        if not hasattr(weights, "frame"):
            if hasattr(weights, "keys") and frame is not parts:
                raise InputError("their parts have no names, so list them in order")
            return Pmf.uniform(frame) if weights is None else Pmf(frame, weights)
        if len(weights.frame) != len(frame):
            raise InputError(
                f"their model has {len(weights.frame)} outcomes, and needs {len(frame)}"
            )
        return on_frame(as_model(weights), frame) if frame is parts else as_model(weights)


def compound(frame: Frame, chooser: Model, components: list[tuple[Model, Any]]) -> Model:
    """A `Compound`, or a `Pmf` if all of its parts are."""
    made = Compound(frame, chooser, components)
    if all(isinstance(part, Pmf) for part in (chooser, *(model for model, _ in components))):
        return Pmf.unchecked(frame, made.minimise(np.zeros((1, len(frame)), np.int64)).point(0))
    return made


def read_partition(frame: Frame, partition: Any) -> list[Event]:
    """Cells that cover the frame once: a list of events, or the name of a variable."""
    if isinstance(partition, str):
        positions = frame.coordinates(partition)
        return [
            Event.from_indicator(frame, positions == value)
            for value in range(len(frame.variables[partition]))
        ]
    if not hasattr(partition, "__len__"):
        raise InputError(
            f"a partition is a list of events or a variable's name, not {partition!r:.60}"
        )
    cells = [Event.from_mask(frame, frame.key_mask(cell)) for cell in partition]
    covered = frame.event(set())
    for cell in cells:
        if not cell or cell & covered:
            cause = f"{cell & covered} is in two cells" if cell else "a cell is empty"
            raise InputError(f"the cells are no partition: {cause}")
        covered |= cell
    if ~covered:
        raise InputError(f"the cells are no partition: none holds {~covered}")
    return cells


def bayes(prior: Model, likelihood: IntArray) -> Model | None:
    """The regular extension given non-negative integer likelihoods, or None if none can occur."""
    if isinstance(prior, Updated):
        return bayes(prior.prior, integers.times(prior.likelihood, likelihood))
    likeliest = prior.minimise(-likelihood[None])
    if likeliest.numerators[0] == 0:
        return None
    if isinstance(prior, Pmf):
        return Pmf.unchecked(prior.frame, integers.times(prior.vector.numerators, likelihood))
    if isinstance(prior, ConstantOddsRatio):  # Bayes' rule moves every member's odds alike
        weights = integers.times(prior.base.vector.numerators, likelihood)
        return ConstantOddsRatio(Pmf.unchecked(prior.frame, weights), prior.delta)
    if isinstance(prior, IntervalModel | TotalVariation):
        return UpdatedLeeway(prior, likelihood)
    return Updated(prior, likelihood)


def _regular(model: Model, event: Event) -> Model:
    updated = bayes(model, event.indicator.astype(np.int64))
    if updated is None:
        raise ImpossibleConditionError(impossible(event))
    if isinstance(model, IntervalModel) and interval_rules.is_free_on(model, event.indicator):
        return interval_rules.at_chance(model, event.indicator, model.upper(event))
    return updated


def _natural(model: Model, event: Event) -> Model:
    if not event or model.lower(event) > 0:
        return _regular(model, event)
    if isinstance(model, CredalSet) and (constraints := model.constraints()).conditions is not None:
        remaining = layers.peel(constraints, avoid=event.indicator).remaining
        return _regular(CredalSet.from_constraints(constraints.subset(remaining)), event)
    return Possibility.from_vector(model.frame, Vector(event.indicator.astype(np.int64)))


def _by_ratio(sign: int, model: Model, event: Event) -> Model:
    """The geometric rule if ``sign`` is 1, and Dempster's if it is -1."""
    if isinstance(model, MassFunction):
        chance = (model.belief if sign > 0 else model.plausibility)(event)
    else:
        chance = (model.lower if sign > 0 else model.upper)(event)
    if not chance:
        raise ImpossibleConditionError(
            impossible(event)
            if sign < 0
            else f"the geometric rule cannot condition on {event}: its lower probability is 0"
        )
    if isinstance(model, Pmf):
        return _regular(model, event)
    if isinstance(model, MassFunction):
        focal = model.focal_sets()
        masks, numerators = focal.arrays
        inside = masks & event.mask
        kept = (inside != 0) & ((inside == masks) | (sign < 0))
        merged = focal_sets.merge(
            focal.size, int(chance * focal.denominator), inside[kept], numerators[kept]
        )
        return MassFunction.from_focal_sets(model.frame, merged)
    if isinstance(model, Possibility) and sign < 0:
        kept = ratios.with_zero(model.vector, np.where(event.indicator, np.arange(len(model)), -1))
        return Possibility.from_vector(model.frame, ratios.over_greatest(kept))
    if isinstance(model, IntervalModel):
        return interval_rules.at_chance(model, event.indicator, chance)
    if isinstance(model, TwoMonotoneModel):
        return Face(model, event.indicator, chance, sign)
    return _on_subsets(model, event, sign)


def _on_subsets(model: Model, event: Event, sign: int) -> Model:
    part, positions = Frame(event), np.flatnonzero(event.indicator)
    if 1 << len(part) > MAX_EVENTS:
        raise LimitError(
            f"for this model the rule needs every event within the condition, and its {len(part)}"
            f" outcomes have more than the limit of {MAX_EVENTS:,}; use another rule"
        )
    bits = np.where(event.indicator, np.cumsum(event.indicator) - 1, len(part))
    bounds = model.event_bounds(
        part.count_events(MAX_EVENTS), lambda masks: masks[:, None] >> bits & 1, sign
    )
    stated = Capacity.from_table(
        SetFunction(part, Vector(bounds.numerators, int(bounds.numerators[-1])))
    )
    stated = stated if sign > 0 else stated.conjugate()
    if not (verdict := stated.is_coherent()):
        raise NotRepresentableError(
            f"here the rule gives incoherent bounds; use the regular rule. {verdict.witness}",
            verdict.witness,
        )
    return Image(stated.natural_extension(), model.frame, positions)


RULES: dict[str, Callable[[Model, Event], Model]] = {
    "regular": _regular,
    "natural": _natural,
    "dempster": partial(_by_ratio, -1),
    "geometric": partial(_by_ratio, 1),
}
