"""Membership and explanations that need neither a program nor a linear description."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from impprob import models
from impprob.core import integers
from impprob.core.display import show
from impprob.core.event import Event
from impprob.core.gamble import Gamble
from impprob.core.integers import IntArray
from impprob.core.rationals import Vector
from impprob.core.verdict import Evidence, Verdict
from impprob.models.base import Model
from impprob.models.explanation import is_well_formed, margin_of, read_bound
from impprob.models.inclusion import Separation


class ClosedFormModel(Model):
    """A model whose definition can be checked directly against a pmf."""

    @abstractmethod
    def separating_cost(self, masses: Vector) -> IntArray | None:
        """A gamble to which these masses give less than any member does; None for a member."""

    def is_least(self, masses: Vector, margin: Vector) -> bool:
        """Whether no member gives the margin a lower expectation than this member does.

        That is so if, at each level, it gives all it may to the outcomes up to that level.
        """
        ranks = integers.ranks(margin.numerators)
        given = models.Pmf.from_vector(self.frame, masses).chain_uppers(ranks)
        return given.equals(self.chain_uppers(ranks))

    def least_member(self, margin: Vector, order: IntArray) -> IntArray:
        """A member that is least for the margin; ``order`` ranks the outcomes and breaks ties."""
        return self.minimise(order[None]).point(0)

    def contains(self, pmf: Any) -> Verdict:
        candidate = models.Pmf(self.frame, pmf)
        cost = self.separating_cost(candidate.vector)
        if cost is None:
            return Verdict.of(MeetsDefinition(self, candidate))
        return Verdict(False, lambda: Separation(candidate, self.explain(cost)))

    def explain(self, gamble: Any, given: Any = None, *, side: str = "lower") -> Any:
        gamble, condition, value, order = read_bound(self, gamble, given, side)
        point = self.least_member(margin_of(gamble, value, condition, side), order)
        return SortedExplanation(
            self, gamble, condition, side, value, models.Pmf.unchecked(self.frame, point)
        )


@dataclass(frozen=True, eq=False)
class MeetsDefinition(Evidence):
    """``pmf`` meets the bounds that define the model."""

    supports = True
    model: ClosedFormModel
    pmf: models.Pmf

    def is_about(self, model: Model) -> bool:
        """Whether this shows membership of that model."""
        return self.model is model

    def verify(self) -> bool:
        return (
            self.pmf.frame == self.model.frame
            and self.model.separating_cost(self.pmf.vector) is None
        )

    def __str__(self) -> str:
        return f"({self.pmf}) meets the bounds that define the model."


@dataclass(frozen=True, eq=False, repr=False)
class SortedExplanation:
    """``pmf`` is a member that attains ``value``, and favours the worst outcomes as far as it may.

    Worst means least in ``gamble - value``, or for an upper value in its negative, which counts 0
    outside the condition.
    """

    model: ClosedFormModel
    gamble: Gamble
    given: Event | None
    side: str
    value: Fraction
    pmf: models.Pmf

    def is_about(self, model: Model) -> bool:
        """Whether this explains a bound of that model."""
        return self.model is model

    def verify(self) -> bool:
        """Recheck the evidence against the model's definition, with no solver."""
        if not is_well_formed(self, self.model.frame):
            return False
        masses, margin = self.pmf.vector, margin_of(self.gamble, self.value, self.given, self.side)
        return bool(
            self.model.separating_cost(masses) is None
            and (self.given is None or np.any(masses.numerators[self.given.indicator] > 0))
            and integers.dot(margin.numerators, masses.numerators) == 0
            and self.model.is_least(masses, margin)
        )

    def __str__(self) -> str:
        condition = "" if self.given is None else f" given {self.given}"
        return (
            f"The {self.side} value{condition} is {show(self.value)}, attained by ({self.pmf}),"
            f" which gives the {'worst' if self.side == 'lower' else 'best'} outcomes all that the"
            " model allows."
        )

    def __repr__(self) -> str:
        return f"SortedExplanation({self.side} value {show(self.value)}, attained by {self.pmf!r})"


def first_short(masses: Vector, bounds: Vector) -> int | None:
    """The first place at which the masses fall short of the bounds."""
    is_short = (masses - bounds).numerators < 0
    return int(is_short.argmax()) if is_short.any() else None
