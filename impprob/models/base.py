"""What every model can do, written once against two primitives."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from impprob import models
from impprob.core import integers
from impprob.core.errors import ImpossibleConditionError, InputTypeError
from impprob.core.frame import Frame
from impprob.core.frozen import Frozen
from impprob.core.integers import BoolArray, Indices, IntArray
from impprob.core.rationals import Vector
from impprob.core.reading import read_gamble, read_gambles
from impprob.core.verdict import Verdict
from impprob.models import explanation, inclusion
from impprob.models.constraints import Constraints
from impprob.polyhedra import MAX_VERTICES, Minima

_BLOCK = 2**20  # the most entries in one batch of indicators


class Model(Frozen, ABC):
    """A non-empty polytope of pmfs.

    A subclass sets ``frame`` and provides `minimise` and `constraints`. It may replace
    `minimise_updated`, `outcome_uppers` and `chain_uppers` with faster forms.
    """

    frame: Frame

    @abstractmethod
    def minimise(self, costs: IntArray) -> Minima:
        """For each row of integers, the least expectation and a member that attains it."""

    @abstractmethod
    def constraints(self) -> Constraints:
        """A linear description of the set."""

    def lower(self, gamble: Any, given: Any = None) -> Fraction:
        """The least expectation of a gamble, or the least probability of an event.

        With ``given``, it is Bayes' rule on each member that gives the condition positive
        probability (regular extension).

        >>> from impprob import Possibility
        >>> Possibility(["a", "b", "c"], [1, "3/5", "1/5"]).lower({"a", "b"})
        Fraction(4, 5)
        """
        vector = read_gamble(self.frame, gamble)
        return self._least(vector.numerators[None], [vector.denominator], given)[0]

    def upper(self, gamble: Any, given: Any = None) -> Fraction:
        """The greatest expectation of a gamble, or the greatest probability of an event."""
        vector = read_gamble(self.frame, gamble)
        return self._least(-vector.numerators[None], [-vector.denominator], given)[0]

    def bounds(self, gamble: Any, given: Any = None) -> tuple[Fraction, Fraction]:
        """The lower and the upper value."""
        vector = read_gamble(self.frame, gamble)
        both = np.array([vector.numerators, -vector.numerators])
        low, high = self._least(both, [vector.denominator, -vector.denominator], given)
        return low, high

    def lower_many(self, gambles: Any, given: Any = None) -> list[Fraction]:
        """The lower value of each row. It is faster than asking one at a time."""
        rows = read_gambles(self.frame, gambles)
        return self._least(rows.numerators, rows.denominators, given)

    def upper_many(self, gambles: Any, given: Any = None) -> list[Fraction]:
        """The upper value of each row."""
        rows = read_gambles(self.frame, gambles)
        return self._least(-rows.numerators, [-bottom for bottom in rows.denominators], given)

    def explain(
        self, gamble: Any, given: Any = None, *, side: Literal["lower", "upper"] = "lower"
    ) -> explanation.Explanation:
        """Why a bound is what it is: a member that attains it, and stakes that prove it."""
        return explanation.explain(self.constraints(), gamble, given, side)

    def vertices(self, limit: int = MAX_VERTICES) -> list[models.Pmf]:
        """The extreme members, sorted by their values.

        There can be exponentially many; past ``limit`` it raises `LimitError`.
        """
        return models.Pmf.from_weight_rows(self.frame, self.constraints().polytope.vertices(limit))

    def credal_set(self) -> models.CredalSet:
        """The same set, as a `CredalSet`."""
        return models.CredalSet.from_constraints(self.constraints())

    def contains(self, pmf: Any) -> Verdict:
        """Whether a pmf is a member. If not, the witness is a gamble that separates it."""
        return inclusion.contains(self, pmf)

    def is_inside(self, other: Model, limit: int = MAX_VERTICES) -> Verdict:
        """Whether every member is a member of ``other``; also written ``self <= other``.

        Only when ``other`` is given by points does this enumerate vertices, up to ``limit``.
        """
        if not isinstance(other, Model):
            raise InputTypeError(f"a model compares with a model, not with {other!r:.60}")
        return inclusion.is_inside(self, other, limit)

    def equals(self, other: Model, limit: int = MAX_VERTICES) -> Verdict:
        """Whether two models have the same members. ``==`` gives the bare answer."""
        forth = self.is_inside(other, limit)
        back = forth and other.is_inside(self, limit)
        return (
            Verdict(True, lambda: inclusion.Equality(forth.witness, back.witness)) if back else back
        )

    def minimise_updated(self, costs: IntArray, likelihood: IntArray) -> Minima | None:
        """`minimise` after Bayes' rule on each member, or None if no member allows it.

        This is Dinkelbach's iteration, started from a member that makes the data likeliest.
        """
        likeliest = self.minimise(-likelihood[None])
        if likeliest.numerators[0] == 0:
            return None
        start = integers.times(likeliest.point(0), likelihood)
        points = np.tile(start.astype(object), (len(costs), 1))
        unsettled = np.arange(len(costs))
        while len(unsettled):
            rows, masses = costs[unsettled], points[unsettled]
            excess = rows * masses.sum(axis=1)[:, None] - (rows * masses).sum(axis=1)[:, None]
            minima = self.minimise(integers.primitive(excess * likelihood))
            improved = [row for row, least in enumerate(minima.numerators) if least < 0]
            for row in improved:
                points[unsettled[row]] = integers.times(minima.point(row), likelihood)
            unsettled = unsettled[improved]
        numerators = (costs * points).sum(axis=1).tolist()
        return Minima(
            numerators, points.sum(axis=1).tolist(), lambda row: integers.pack(points[row])
        )

    def outcome_uppers(self) -> Vector:
        """The upper probability of each outcome."""
        positions = np.arange(len(self.frame))
        return self._event_uppers(len(positions), lambda rows: positions == rows[:, None])

    def chain_uppers(self, ranks: Indices) -> Vector:
        """For each rank from 0 up, the upper probability of the outcomes of at most that rank."""
        return self._event_uppers(int(ranks.max()) + 1, lambda rows: ranks <= rows[:, None])

    def _event_uppers(self, count: int, events: Callable[[Indices], BoolArray]) -> Vector:
        step, ratios = max(1, _BLOCK // len(self.frame)), []
        for start in range(0, count, step):
            batch = events(np.arange(start, min(start + step, count))).astype(np.int64)
            ratios += [value.as_integer_ratio() for value in self._least(-batch, [-1] * len(batch))]
        return Vector.from_ratios(ratios)

    def _least(self, costs: IntArray, divisors: Any, given: Any = None) -> list[Fraction]:
        if given is None:
            minima: Minima | None = self.minimise(costs)
        else:
            condition = self.frame.event(given)
            minima = self.minimise_updated(costs, condition.indicator.astype(np.int64))
        if minima is None:
            raise ImpossibleConditionError(explanation.impossible(condition))
        return [
            Fraction(top, bottom * divisor)
            for top, bottom, divisor in zip(*minima[:2], divisors, strict=True)
        ]

    def __le__(self, other: Model) -> Verdict:
        return self.is_inside(other)

    def __ge__(self, other: Model) -> Verdict:
        return other.is_inside(self) if isinstance(other, Model) else self.is_inside(other)

    def __contains__(self, pmf: Any) -> bool:
        return bool(self.contains(pmf))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return NotImplemented
        return self is other or (set(self.frame) == set(other.frame) and bool(self.equals(other)))

    def __hash__(self) -> int:
        # Equal models of any class, in any order of outcomes, agree on this one gamble.
        return hash(self.lower([hash((label,)) % 1009 for label in self.frame]))
