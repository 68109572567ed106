"""Linear conditions, strict ones too, by exact programs.

A point is a ray: the positive parts of its variables, their negative parts, and a scale.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import flint
import numpy as np

from impprob.committee.clock import Clock
from impprob.committee.polynomials import Condition, Point, Polynomial, affine_row, whole
from impprob.core import integers
from impprob.core.integers import IntArray
from impprob.polyhedra import Infeasibility, LinearProgram, Optimum, extreme_rays, strict_program


class System:
    """Conditions that are all linear, in the variables at ``places``."""

    def __init__(self, conditions: Sequence[Condition], places: Sequence[int]) -> None:
        self._places, self._conditions = list(places), list(conditions)
        rows = [self._own(one.polynomial) for one in conditions]
        signs = [
            [place for place, x in enumerate(row[:-1]) if x]
            if min(row[:-1], default=0) >= 0 >= row[-1] and one.unless is None
            else []
            for row, one in zip(rows, conditions, strict=True)
        ]
        positive = {found[0] for found in signs if len(found) == 1}
        self._split = [place for place in range(len(places)) if place not in positive]
        self._weak, self._strict = [], [self._widened([0] * len(places) + [1])]
        for row, one, found in zip(rows, conditions, signs, strict=True):
            wide = self._widened(whole(row))
            if len(found) != 1 or row[-1] or one.relation == "==":
                self._weak += [wide, [-x for x in wide]] if one.relation == "==" else [wide]
            if one.relation == ">" and one.unless is None:
                self._strict.append(wide)
        # Each proof that a program has no point, with the program.
        self.certificates: list[tuple[Infeasibility, IntArray, IntArray]] = []

    def _own(self, polynomial: Polynomial) -> list[Fraction]:
        row = affine_row(polynomial)
        return [*(row[place] for place in self._places), row[-1]]

    def _widened(self, row: Sequence[Any]) -> list[Any]:
        return [*row[:-1], *(-row[place] for place in self._split), row[-1]]

    def _row(self, polynomial: Polynomial) -> list[int]:
        return self._widened(whole(self._own(polynomial)))

    def _narrowed(self, ray: Sequence[int]) -> list[int]:
        """The variables times the scale, and the scale."""
        found = [*ray[: len(self._places)], ray[-1]]
        for place, part in zip(self._split, ray[len(self._places) :], strict=False):
            found[place] -= part
        return found

    def _solved(self, strict: list[list[int]]) -> Point | None:
        program = strict_program(self._weak, strict)
        found, rows, weights = program.find_point(), program.rows, program.weights
        if isinstance(found, Infeasibility):
            self.certificates.append((found, rows, weights))
            return None
        *values, scale = self._narrowed(found.point(len(weights)).tolist()[:-1])
        return [flint.fmpq(value, scale) for value in values]

    def find(self, clock: Clock) -> Point | None:
        """A point. After it, the weak rows describe the closure of all points."""
        excused = [one for one in self._conditions if one.unless is not None]
        while True:
            clock.left()
            gaps = [self._row(one.polynomial) for one in excused]
            if (found := self._solved(self._strict + gaps)) is not None or not excused:
                return found
            # By convexity some gap is 0 at every point, so there only its excuse can hold.
            tries = (self._solved([*self._strict, gap]) for gap in gaps)
            stuck = next(at for at, point in enumerate(tries) if point is None)
            self._weak.append([-x for x in self._row(excused.pop(stuck).unless)])

    def least(self, top: Polynomial, bottom: Polynomial, floor: int) -> Fraction:
        """The infimum of a ratio that is at least ``floor``, where ``bottom`` is positive."""
        size = len(self._places) + 1
        both = whole([*self._own(top - floor * bottom), *self._own(bottom)])
        above, below = self._widened(both[:size]), self._widened(both[size:])
        # Two more columns hold the bottom, which is 1, and a bound on the top.
        rows = [[*row, 0, 0] for row in self._weak]
        rows += [[*below, -1, 0], [*(-x for x in above), 0, 1]]
        units = np.eye(len(rows[0]), dtype=np.int64)
        found = LinearProgram(integers.pack(rows), units[-2]).solve(units[-1])
        assert isinstance(found, Optimum), "the conditions have a point"
        return found.value + floor

    def rays(self) -> list[list[int]]:
        """Rays that span the closure. One whose scale is 0 is a direction."""
        rows = integers.pack([*self._weak, self._strict[0]])
        return [ray for ray in map(self._narrowed, extreme_rays(rows).tolist()) if any(ray)]
