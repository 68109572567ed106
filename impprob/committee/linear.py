"""Linear conditions, strict ones too, by exact programs.

A point is a ray: the positive parts of its variables, their negative parts, and a scale.
"""

import copy
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import flint
import numpy as np

from impprob.committee.clock import Clock
from impprob.committee.polynomials import Condition, Point, Polynomial, affine_row, whole
from impprob.core import integers
from impprob.core.integers import IntArray
from impprob.core.matrix import Matrix
from impprob.polyhedra import Infeasibility, LinearProgram, Optimum, extreme_rays, strict_program


class System:
    """Conditions that are all linear, in the variables at ``places``."""

    def __init__(self, conditions: Sequence[Condition], places: Sequence[int]) -> None:
        self._places = list(places)
        rows = [whole(self._own(one.polynomial)) for one in conditions]
        positive = {
            _kept_positive(row)
            for row, one in zip(rows, conditions, strict=True)
            if one.unless is None
        }
        self._split = [place for place in range(len(places)) if place not in positive]
        self._weak: list[list[int]] = []
        self._strict = [self._widened([0] * len(places) + [1])]
        self._excused: list[Condition] = []
        # Each proof that a program has no point, with the program.
        self.certificates: list[tuple[Infeasibility, Matrix, IntArray]] = []
        for row, one in zip(rows, conditions, strict=True):
            self._add(self._widened(row), one)

    def where(self, conditions: Sequence[Condition]) -> "System":
        """A copy with more conditions. The rows that it has are not read again."""
        made = copy.copy(self)
        made._weak, made._strict, made._excused = self._weak[:], self._strict[:], self._excused[:]
        made.certificates = []
        for one in conditions:
            made._add(self._row(one.polynomial), one)
        return made

    def _add(self, row: list[int], condition: Condition) -> None:
        sides = [row, [-x for x in row]] if condition.relation == "==" else [row]
        # No column is negative, so a row needs a negative entry to say anything.
        self._weak += [side for side in sides if min(side) < 0]
        if condition.unless is not None:
            self._excused.append(condition)
        elif condition.relation == ">":
            self._strict.append(row)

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
        excused = self._excused
        while True:
            clock.left()
            gaps = [self._row(one.polynomial) for one in excused]
            if (found := self._solved(self._strict + gaps)) is not None or not excused:
                return found
            # A gap that the proof rests on is 0 at every point, so there only its excuse can hold.
            first = len(self._weak) + len(self._strict)
            stuck = [row - first for row in self.certificates[-1][0].multipliers if row >= first]
            if not stuck:
                return None
            for at in sorted(stuck, reverse=True):
                self._weak.append([-x for x in self._row(excused.pop(at).unless)])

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


def _kept_positive(row: list[int]) -> int | None:
    """The variable, if any, that this row alone keeps from being negative."""
    *slopes, constant = row
    used = [place for place, slope in enumerate(slopes) if slope]
    return used[0] if len(used) == 1 and slopes[used[0]] > 0 >= constant else None
