"""Models that bound the probability of each outcome, and nothing else."""

import math
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from impprob.core import integers, matrix
from impprob.core.display import listing, show
from impprob.core.errors import naming
from impprob.core.frame import Frame, as_frame
from impprob.core.integers import Indices, IntArray
from impprob.core.numbers import positive
from impprob.core.rationals import Vector
from impprob.core.reading import read_counts
from impprob.models.base import Model
from impprob.models.closed_form import BoundedEventsModel, first_short
from impprob.models.constraints import Constraints, check_program
from impprob.models.focal_sets import FocalSets
from impprob.models.two_monotone import TwoMonotoneModel, sorted_minima
from impprob.polyhedra import Minima
from impprob.polyhedra.box import fill


class IntervalModel(BoundedEventsModel, TwoMonotoneModel):
    """The base of those models. A bound takes one sort."""

    def _set_bounds(self, frame: Frame, lower: Vector, upper: Vector) -> None:
        self.frame, self._whole = frame, math.lcm(lower.denominator, upper.denominator)
        bound = self._whole * (len(frame) + 1)
        self._low = integers.widen(lower.over(self._whole), bound)
        self._high = integers.widen(upper.over(self._whole), bound)
        self._spare = self._whole - integers.total(self._low)

    def minimise(self, costs: IntArray) -> Minima:
        order = np.argsort(costs, axis=1)
        masses = fill(self._low[order], self._room[order], self._spare)
        return sorted_minima(costs, order, masses, self._whole)

    @cached_property
    def _room(self) -> IntArray:
        return self._high - self._low

    def broken_bound(self, model: Model) -> IntArray | None:
        sides = (1, model.outcome_lowers(), self._low), (-1, -model.outcome_uppers(), -self._high)
        for sign, least, bounds in sides:
            if (x := first_short(least, Vector(bounds, self._whole))) is not None:
                return np.where(np.arange(len(bounds)) == x, sign, 0)
        return None

    def outcome_uppers(self) -> Vector:
        return Vector(np.minimum(self._high, self._low + self._spare), self._whole)

    def outcome_lowers(self) -> Vector:
        excess = integers.total(self._high) - self._whole
        return Vector(np.maximum(self._low, self._high - excess), self._whole)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, IntervalModel) and self.frame == other.frame:
            return self.outcome_lowers().equals(
                other.outcome_lowers()
            ) and self.outcome_uppers().equals(other.outcome_uppers())
        return super().__eq__(other)

    __hash__ = TwoMonotoneModel.__hash__

    def _describe(self) -> Constraints:
        # Bounds that say nothing, or that the lower bounds imply, are left out.
        floors, caps = np.flatnonzero(self._low), np.flatnonzero(self._room < self._spare)
        check_program(len(floors) + len(caps), len(self.frame))
        sides = (">=", floors, self._low), ("<=", caps, self._high)
        return Constraints.joined([self._bounds_on(*side) for side in sides])

    def _bounds_on(self, relation: str, places: Indices, bounds: IntArray) -> Constraints:
        shape = len(places), len(self.frame)
        events = matrix.from_entries(shape, np.arange(len(places)), places)
        ratios = Vector(bounds[places], self._whole).ratios()
        return Constraints.from_event_bounds(self.frame, events, relation, ratios)


class LinearVacuousModel(IntervalModel):
    """Lower bounds on the outcomes, with the rest of the mass free to go anywhere."""

    known_monotonicity = math.inf

    def _set_lower(self, frame: Frame, lower: Vector) -> None:
        self._set_bounds(frame, lower, Vector(np.ones(len(frame), dtype=np.int64)))

    def focal_sets(self) -> FocalSets:
        """The single outcomes and the whole frame."""
        size = len(self.frame)
        if size == 1:
            return FocalSets(1, 1, masses={1: 1})
        masks = [*(1 << position for position in range(size)), self.frame.whole.mask]
        return FocalSets.rising(size, masks, integers.pack([*self._low.tolist(), self._spare]))


class Vacuous(LinearVacuousModel):
    """Complete ignorance: all pmfs.

    >>> Vacuous(["a", "b", "c"]).bounds([1, 2, 3])
    (Fraction(1, 1), Fraction(3, 1))
    """

    def __init__(self, frame: Frame) -> None:
        frame = as_frame(frame)
        self._set_lower(frame, Vector(np.zeros(len(frame), dtype=np.int64)))

    def __repr__(self) -> str:
        return f"Vacuous({self.frame})"


class ImpreciseDirichlet(LinearVacuousModel):
    """The next observation under the imprecise Dirichlet model.

    An outcome seen ``k`` times in ``N`` has probability between ``k / (N + s)`` and
    ``(k + s) / (N + s)``, where ``s`` is the prior's ``strength``. ``counts`` is a sequence in
    frame order or a mapping, in which an unlisted outcome counts 0.

    >>> ImpreciseDirichlet(["red", "other"], [1, 5], strength=2).bounds("red")
    (Fraction(1, 8), Fraction(3, 8))
    """

    def __init__(self, frame: Frame, counts: Any, strength: Any = 2) -> None:
        frame = as_frame(frame)
        with naming("counts"):
            seen = read_counts(frame, counts)
        self.counts, self.strength = seen.fractions(), positive(strength, "strength")
        total = Fraction(integers.total(seen.numerators), seen.denominator)
        self._set_lower(frame, seen * (1 / (total + self.strength)))

    def __repr__(self) -> str:
        return f"ImpreciseDirichlet([{listing(self.counts, show)}], strength={show(self.strength)})"
