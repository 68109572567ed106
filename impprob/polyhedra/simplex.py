"""The exact simplex method: it checks a basis with FLINT, and pivots until every sign is right.

Constraints are numbered with the ``n`` bounds ``y[j] >= 0`` first and the rows after them. A basis
is a support and one fewer tight rows; with the normalisation they form a square block, and every
step solves that block alone.
"""

from bisect import insort
from collections.abc import Callable
from typing import Any, TypeAlias

from impprob.core import matrix
from impprob.core.integers import IntArray
from impprob.core.matrix import Matrix
from impprob.polyhedra import matrices, stepped
from impprob.polyhedra.certificates import Basis, Infeasibility, Optimum

Refine: TypeAlias = Callable[[list[Any], list[Any] | None], Basis | None]
_SIZE_PER_ROUND, _MOST_IDLE = 12, 2


class Simplex:
    """The rows and the normalisation of a program, ready for any cost. It keeps no state."""

    def __init__(self, rows: Matrix, weights: IntArray) -> None:
        # The normalisation comes last, so that rows keep their numbers.
        self.table = matrix.stack([rows, weights[None]])
        self.matrix = stepped.table(self.table)
        self.height, self.width = len(rows), len(weights)
        self._weights: list[int] = weights.tolist()

    def solve(
        self, cost: list[int], basis: Basis | None = None, refine: Refine | None = None
    ) -> Optimum | Infeasibility:
        """Solve from any basis, even a singular one, or else from the best single column.

        ``refine`` proposes a next basis from the slacks of one that is not optimal, and from its
        prices if it is feasible.
        """
        corner, suspect, (prices, value, scale) = self._start(cost, basis, refine)
        steps = 0
        if min(corner.slacks) < 0:
            # Dual steps need prices that are not negative, so they work on a cost that has them.
            target = cost if min(prices) >= 0 else corner.cost_with([max(p, 0) for p in prices])
            if target is not cost:
                prices = corner.express(target)[0]
            while (violated := self._negative(corner.slacks, steps)) is not None:
                if not steps and suspect is not None and corner.slacks[suspect] < 0:
                    violated = suspect
                parts = corner.express(self._constraint(violated))
                released = _least_ratio(prices, parts[0])
                if released is None:
                    return self._farkas(violated, parts[0], parts[2])
                corner, steps = corner.exchange(violated, released), steps + 1
                prices, value, scale = corner.express(target)
            if target is not cost:
                prices, value, scale = corner.express(cost)
        while (released := self._negative(prices, steps)) is not None:
            blocking = _least_ratio(corner.slacks, corner.losses(released))
            assert blocking is not None, "the cost is bounded below"
            corner, steps = corner.exchange(blocking, released), steps + 1
            prices, value, scale = corner.express(cost)
        slacks, width = corner.slacks, self.width
        return Optimum(
            int(value),
            int(scale),
            {column: int(slacks[column]) for column in corner.support if slacks[column]},
            {row: int(prices[width + row]) for row in corner.tight if prices[width + row]},
        )

    def _start(
        self, cost: list[int], basis: Basis | None, refine: Refine | None
    ) -> tuple["_Corner", int | None, tuple[list[Any], Any, Any]]:
        """Where the pivots begin, a constraint that may be impossible, and the prices there."""
        corner, suspect = self._corner(basis), basis.suspect if basis else None
        if corner is None:
            corner, refine = _Corner(self, *self._best_column(cost)[:2]), None
        priced, idle = corner.express(cost), 0
        rounds = min(self.width, self.height) // _SIZE_PER_ROUND
        # A round may stand for many pivots. Refining ends once a few have not.
        while refine and suspect is None and idle <= _MOST_IDLE and (rounds := rounds - 1) >= 0:
            is_feasible = min(corner.slacks) >= 0
            if is_feasible and min(priced[0]) >= 0:
                break
            basis = refine(corner.slacks, priced[0] if is_feasible else None)
            if basis is None or (moved := self._corner(basis)) is None:
                break
            idle += corner.distance(moved) < 2
            corner, suspect, priced = moved, basis.suspect, moved.express(cost)
        return corner, suspect, priced

    def _corner(self, basis: Basis | None) -> "_Corner | None":
        if basis is None:
            return None
        try:
            return _Corner(self, *basis[:2])
        except ZeroDivisionError:
            # Rounding hid a dependence. The rest of the basis is still a good place to start.
            rows = [self.height, *basis.tight]
            block = matrix.dense(self.table.take(rows, 0).take(basis.support, 1))
            tight = [rows[at] for at in matrices.independent(block.T)]
            if tight[:1] != [self.height]:
                return None
            support = [basis.support[at] for at in matrices.independent(block)]
            return _Corner(self, support, tight[1:])

    def _best_column(self, cost: list[int]) -> Basis:
        """The optimum when the rows are ignored; its prices are never negative."""
        best = _least_ratio(cost, self._weights)
        assert best is not None, "some weight is positive"
        return Basis([best], [])

    def _negative(self, values: list[Any], steps: int) -> int | None:
        least = min(values)
        if least >= 0:
            return None
        if steps < 20 + 4 * min(self.width, self.height):
            return values.index(least)
        return next(index for index, value in enumerate(values) if value < 0)  # Bland: no cycles

    def _constraint(self, number: int) -> list[int]:
        if number >= self.width:
            return self.table[number - self.width].tolist()  # type: ignore[no-any-return]
        return [int(column == number) for column in range(self.width)]

    def _farkas(self, violated: int, parts: list[Any], scale: Any) -> Infeasibility:
        multipliers = [-part for part in parts]
        multipliers[violated] = scale
        return Infeasibility({row: int(m) for row, m in enumerate(multipliers[self.width :]) if m})


class _Corner:
    """A basis, and a positive multiple of each constraint's value at its point."""

    def __init__(self, program: Simplex, support: list[int], tight: list[int]) -> None:
        self._program, self.support, self.tight = program, support, tight
        self._rows = [*tight, program.height]
        self._block = stepped.square(program.table.take(self._rows, 0).take(support, 1))
        self.slacks = self._values([0] * len(tight) + [1])

    def _values(self, targets: list[Any], freed: int | None = None) -> list[Any]:
        """All constraints at the point that gives the block's rows these values."""
        program = self._program
        solution, scale = self._block.solve(targets)
        point: list[Any] = [0] * program.width
        for column, entry in zip(self.support, solution, strict=True):
            point[column] = entry
        if freed is not None:
            point[freed] = -scale
        return point + program.matrix.times(point)[:-1]

    def losses(self, released: int) -> list[Any]:
        """How fast each constraint falls along the edge that leaves one active constraint."""
        program = self._program
        if released < program.width:
            column = matrix.dense(program.table.take([released], 1))[self._rows, 0]
            return self._values(column.tolist(), freed=released)
        return self._values([-int(row == released - program.width) for row in self._rows])

    def express(self, vector: list[Any]) -> tuple[list[Any], Any, Any]:
        """Write ``scale * vector`` in the active constraints and the normalisation.

        Returns the factor on each constraint, the one on the normalisation, and ``scale``.
        """
        program = self._program
        if not any(vector):
            return [0] * (program.width + program.height), 0, 1
        solution, scale = self._block.solve_left([vector[column] for column in self.support])
        factors: list[Any] = [0] * (program.height + 1)
        for row, entry in zip(self._rows, solution, strict=True):
            factors[row] = entry
        rest = program.matrix.rest(vector, scale, self._rows, solution)
        return rest + factors[:-1], factors[-1], scale

    def cost_with(self, prices: list[Any]) -> list[Any]:
        """The cost that has these prices here."""
        width = self._program.width
        factors = [-prices[width + row] for row in self.tight]
        return self._program.matrix.rest(prices[:width], 1, self.tight, factors)

    def distance(self, other: "_Corner") -> int:
        """How many pivots, at least, lead to the other."""
        return len({*other.support} - {*self.support}) + len({*self.tight} - {*other.tight})

    def exchange(self, activated: int, released: int) -> "_Corner":
        width = self._program.width
        support, tight = list(self.support), list(self.tight)
        if activated < width:
            support.remove(activated)
        else:
            insort(tight, activated - width)
        if released < width:
            insort(support, released)
        else:
            tight.remove(released - width)
        return _Corner(self._program, support, tight)


def _least_ratio(tops: list[Any], bottoms: list[Any]) -> int | None:
    """The first position with the least ratio, among those whose bottom is positive."""
    best = None
    for position, bottom in enumerate(bottoms):
        if bottom > 0 and (best is None or tops[position] * bottoms[best] < tops[best] * bottom):
            best = position
    return best
