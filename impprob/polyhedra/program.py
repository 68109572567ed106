"""One shape of linear program, solved exactly."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from impprob.core import integers
from impprob.core.errors import InputError
from impprob.core.integers import IntArray
from impprob.core.matrix import Matrix
from impprob.core.runs import Runs
from impprob.polyhedra.box import Box
from impprob.polyhedra.certificates import Basis, Infeasibility, Optimum
from impprob.polyhedra.guessing import guess

if TYPE_CHECKING:
    from impprob.polyhedra.corners import Tableau
    from impprob.polyhedra.highs import Proposer

# With so few rows or columns, and not many of the other, exact pivots beat starting HiGHS.
_FEW, _MANY = 4, 128


class LinearProgram:
    """``min cost @ y`` with ``rows @ y >= 0``, ``y >= 0`` and ``weights @ y == 1``, over integers.

    Weights are not negative, and a cost must not be negative where the weight is zero, so the
    program is never unbounded. Threads may share one.

    >>> program = LinearProgram(np.array([[1, -2]]), np.array([1, 1]))
    >>> program.solve(np.array([3, 0])).value
    Fraction(2, 1)
    """

    def __init__(self, rows: Matrix, weights: IntArray, typical: IntArray | None = None) -> None:
        """Give a ``typical`` cost if many will follow, so that preparing for them pays."""
        listed = weights.tolist()
        if min(listed) < 0 or max(listed) == 0:
            raise InputError("the weights of a program must be at least 0, and not all 0")
        self.rows, self.weights, self._typical = rows, weights, typical
        self._unweighted = [column for column, weight in enumerate(listed) if not weight]
        self._is_uneven = min(listed) < max(listed)
        self.box = Box.of(rows) if min(listed) == max(listed) == 1 else None
        self._idle: list[Proposer] = []

    @cached_property
    def _tableau(self) -> "Tableau":
        from impprob.polyhedra.corners import Tableau

        return Tableau(self.rows, self.weights)

    def solve(self, cost: IntArray) -> Optimum | Infeasibility:
        """The optimum or the proof that there is no feasible point, each with its certificate."""
        if self.box is not None:
            return self.box.solve(cost)
        listed = cost.tolist()
        if any(listed[column] < 0 for column in self._unweighted):
            raise InputError("a cost must not be negative where the weight is 0")
        if not len(self.rows) or (min(self.rows.shape) <= _FEW and max(self.rows.shape) <= _MANY):
            from impprob.polyhedra import simplex

            return simplex.solve(self._tableau, listed)
        proposer = self._borrow()
        basis = proposer.propose(cost)
        floats = proposer.solution(cost) if self._is_stepped else None
        guessed = floats and guess(self.rows, self.weights, cost, *floats)
        found = guessed or self._check(listed, basis, proposer)
        self._idle.append(proposer)
        return found

    def _check(
        self, cost: list[int], basis: Basis | None, proposer: "Proposer"
    ) -> Optimum | Infeasibility:
        """The exact result, from a proposal."""
        from impprob.polyhedra import corners, refinement, simplex

        refine = refinement.Refinement(proposer, cost)
        corner = simplex.start(self._tableau, cost, basis)
        if not self._is_uneven:
            return simplex.finish(cost, corner, refine)
        found = simplex.turn(cost, corner, refine if proposer.is_optimal else None)
        if isinstance(found, corners.Corner) and min(found.slacks) < 0:
            return self._solve_from_heaviest(cost)
        return simplex.finish(cost, found, refine)

    def _solve_from_heaviest(self, cost: list[int]) -> Optimum | Infeasibility:
        """If the weights are on a very rare event, the rest of a point is too large for HiGHS.

        It does better with the points scaled to add up to 1, which have the same bases.
        """
        from impprob.polyhedra import refinement, simplex

        even, heaviest = self._heaviest
        if isinstance(heaviest, Infeasibility) or not heaviest.numerator:
            return Infeasibility(heaviest.multipliers)
        refine = refinement.Refinement(proposer := even._borrow(), cost)
        found = simplex.solve(self._tableau, cost, heaviest.basis, refine)
        even._idle.append(proposer)
        return found

    @cached_property
    def _heaviest(self) -> tuple["LinearProgram", Optimum | Infeasibility]:
        """The program with even weights, and its point with most of the weights here."""
        even = LinearProgram(self.rows, np.ones(len(self.weights), dtype=np.int64))
        proposer, cost = even._borrow(), -self.weights
        found = even._check(cost.tolist(), proposer.propose(cost), proposer)
        even._idle.append(proposer)
        return even, found

    @property
    def _is_stepped(self) -> bool:
        return isinstance(self._tableau.table, Runs)

    def find_point(self) -> Optimum | Infeasibility:
        """Any feasible point, or the proof that there is none."""
        return self.solve(np.zeros(len(self.weights), dtype=np.int64))

    def _borrow(self) -> "Proposer":
        # A HiGHS object shared between threads crashes, so each call takes one for itself.
        try:
            return self._idle.pop()
        except IndexError:
            from impprob.polyhedra.highs import Proposer

            return Proposer(self._tableau.table, self._typical if self._is_stepped else None)

    def __reduce__(self) -> tuple[Any, ...]:
        return LinearProgram, (self.rows, self.weights, self._typical)


def strict_program(weak: Sequence[Sequence[int]], strict: Sequence[Sequence[int]]) -> LinearProgram:
    """It has a point if some ``y >= 0`` has ``weak @ y >= 0`` and ``strict @ y > 0``.

    The scale is free, so each strict gap may be asked to be at least a last variable, which is 1.
    """
    rows = integers.pack([*([*row, 0] for row in weak), *([*row, -1] for row in strict)])
    return LinearProgram(rows, (np.arange(rows.shape[1]) == rows.shape[1] - 1).astype(np.int64))
