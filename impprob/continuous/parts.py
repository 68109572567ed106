"""One piece of a hypothesis, in the numbers that searches work with."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from impprob.continuous import geometry
from impprob.continuous.evaluation import evaluate
from impprob.core.errors import InputTypeError
from impprob.core.integers import BoolArray, FloatArray

_MARGIN = 1e-9


class Predicate(NamedTuple):
    """Where a function of the parameters gives the ``wanted`` truth value."""

    function: Callable[..., Any]
    wanted: bool

    def negated(self) -> "Predicate":
        return Predicate(self.function, not self.wanted)


class Part(NamedTuple):
    """Where the predicates hold and ``rows @ point >= bounds``, strictly where marked."""

    rows: FloatArray
    bounds: FloatArray
    is_strict: BoolArray
    predicates: tuple[Predicate, ...]

    def holds(self, points: FloatArray) -> BoolArray:
        inside = np.ones(len(points), dtype=bool)
        for row, bound, is_strict in zip(self.rows, *(x.tolist() for x in self[1:3]), strict=True):
            (axes,) = row.nonzero()
            values = points[:, axes[0]] * row[axes[0]] if len(axes) == 1 else points @ row
            inside &= values > bound if is_strict else values >= bound
        for function, wanted in self.predicates:
            answers = evaluate(function, points)
            if answers.dtype != bool:
                raise InputTypeError(f"a predicate must give True or False, not {answers.dtype}")
            inside &= answers == wanted
        return inside

    def interval(self) -> tuple[float, float]:
        """The least and greatest float inside, for one parameter and no predicate."""
        slopes, ends = self.rows[:, 0], self.bounds / self.rows[:, 0]
        ends = np.where(self.is_strict, np.nextafter(ends, slopes * np.inf), ends)
        low, high = ends[slopes > 0].max(initial=-np.inf), ends[slopes < 0].min(initial=np.inf)
        return float(low), float(high)

    def box(self) -> FloatArray:
        """The lower and the upper ends that the relations on single parameters give."""
        is_single, sides = np.count_nonzero(self.rows, axis=1) == 1, []
        for column in self.rows.T:
            kept = is_single & (column != 0)
            alone = Part(column[kept, None], self.bounds[kept], self.is_strict[kept], ())
            sides.append(alone.interval())
        return np.array(sides).T

    def pieces(self, grid: FloatArray, centre: Any, spread: Any = 1) -> list[tuple[float, float]]:
        """For one parameter, the intervals that a scan of a rising grid finds."""
        found = geometry.pieces_where(lambda values: self.holds(values[:, None]), grid)
        if not found:  # either it lies outside the grid, or it is too thin to find
            self.find_inside(np.atleast_1d(centre), spread)
        return found

    def find_inside(self, centre: FloatArray, spread: Any) -> FloatArray:
        """Points of it, from ever wider clouds. A part with no volume is refused."""
        offsets = geometry.find_inside(lambda x: self.holds(centre + spread * x), len(centre))
        return np.asarray(centre + spread * offsets)

    def relations_around(
        self, centre: FloatArray, root: FloatArray, *, is_open: bool = False
    ) -> tuple[FloatArray, FloatArray]:
        """The rows and bounds for ``x``, where the point is ``centre + root @ x``.

        With ``is_open`` the edge of a strict relation is kept out, since the support may end there.
        """
        rows, bounds = self.rows @ root, self.bounds - self.rows @ centre
        return rows, bounds + _MARGIN * (is_open & self.is_strict) * np.linalg.norm(rows, axis=1)

    def only_predicates(self) -> "Part":
        return Part(self.rows[:0], self.bounds[:0], self.is_strict[:0], self.predicates)

    def is_empty(self) -> bool:
        """Whether the linear relations contradict each other. This is decided exactly."""
        if np.all(abs(self.rows) == 1) and self.rows.shape[1] == 1:
            low, high = self.interval()
            return low > high
        return len(self.rows) > 1 and not geometry.is_feasible(
            self.rows, self.bounds, self.is_strict
        )
