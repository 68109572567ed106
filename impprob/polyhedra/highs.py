"""HiGHS proposes a basis in floats. Nothing that it says is trusted."""

import math
from typing import Any

import highspy
import numpy as np

from impprob.core import integers
from impprob.core.integers import FloatArray, IntArray
from impprob.core.matrix import Matrix
from impprob.core.runs import Runs
from impprob.polyhedra.certificates import Basis
from impprob.polyhedra.layout import lay_out

_OPTIONS: dict[str, float | str] = {
    "output_flag": False,
    "presolve_rule_off": 2**24 - 2**6,  # every optional rule; some take quadratic time
    "simplex_update_limit": 400,  # on linked rows each update is as long as a column
    "simplex_scale_strategy": 0,  # the rows arrive scaled
    "dual_feasibility_tolerance": 1e-10,  # the least allowed; exact pivots cost far more
}
_LEAST_STEPS, _MOST_STEPS, _WORK_PER_MOMENT = 50, 500_000, 4 * 10**8
_ROW_WISE, _MINIMISE = 2, 1
_DUAL, _PRIMAL, _DEVEX = 1, 4, 1
_AT_LIMIT = highspy.HighsModelStatus.kIterationLimit
_LEAST_BOUNDS, _FILL = 200, 20
_MOST_ROOM, _MOST_PRICE = 40, 20  # in bits; HiGHS takes far larger bounds as infinite


class Proposer:
    """One HiGHS model. It must stay with one thread at a time."""

    def __init__(self, table: Matrix, typical: IntArray | None = None) -> None:
        """``table`` has the rows, followed by the weights.

        With a ``typical`` cost, every other starts from the optimum for that, which is found once.
        """
        self._layout = layout = lay_out(table)
        self._height, width, links = len(table), len(layout.weights), layout.links
        self._positive = layout.weights > 1e-9
        self._columns = np.arange(width, dtype=np.int32)
        self._highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        for option, value in _OPTIONS.items():
            self._highs.setOptionValue(option, value)
        # So many steps take a moment. They are counted and not timed, which keeps the answer the
        # same on every machine.
        fill = _FILL * sum(table.shape) if isinstance(table, Runs) else table.size // 10
        self._moment = max(_LEAST_STEPS, _WORK_PER_MOMENT // (len(layout.rows) + fill))
        self._is_large = self._moment < sum(table.shape)
        self._load(np.zeros(width), layout.lower)
        self._is_shifted = False
        self._start: Any = None
        self._home: Any = None
        # Presolve makes bounds of rows with one entry, and then one step can move past them all.
        is_single = np.bincount(layout.rows, minlength=self._height) == 1
        self._is_boxed = not links and is_single.sum() >= max(_LEAST_BOUNDS, 0.9 * self._height)
        if links:
            # The tail sums start in the basis and, being free, never leave it.
            bound, basic = highspy.HighsBasisStatus.kLower, highspy.HighsBasisStatus.kBasic
            self._start = highspy.HighsBasis()
            self._start.col_status = [bound] * width + [basic] * links
            self._start.row_status = [basic] * self._height + [bound] * links
            self._start.alien = False
        if links > _LEAST_BOUNDS:
            # Exact edge weights for that start take quadratic time, with no way to interrupt.
            self._highs.setOptionValue("simplex_dual_edge_weight_strategy", _DEVEX)
        if typical is not None:
            self.propose(typical)
            self._home = self._highs.getBasis() if self._is_optimal else None

    def propose(self, cost: IntArray) -> Basis | None:
        """The basis at which HiGHS stops, or None if it has no usable one.

        No start depends on the last cost, so neither does the answer.
        """
        scales, weights = self._layout.scales, self._layout.weights
        scaled = integers.unit_scaled(cost if scales is None else integers.times(cost, scales))
        # With no negative cost the first basis is dual feasible.
        scaled -= (scaled[self._positive] / weights[self._positive]).min() * weights
        if self._is_shifted:
            self._load(np.zeros(len(scaled)), self._layout.lower)
        self._cost, self._is_shifted = scaled, False
        # From home most costs need few steps, but at a degenerate point these may stall.
        is_far = self._is_boxed and np.count_nonzero(cost[1:] != cost[:-1]) > _LEAST_STEPS
        if self._home is not None and not is_far:
            most = _LEAST_STEPS if self._is_boxed else len(scaled)
            if self._run(self._home, _PRIMAL, most) and self._is_optimal:
                return self._basis()
        if self._is_boxed and self._run(None, _DUAL, _MOST_STEPS, "on") and self._is_optimal:
            return self._basis()
        return self._basis() if self._run(self._start) else None

    @property
    def _is_optimal(self) -> bool:
        return bool(self._highs.getModelStatus() == highspy.HighsModelStatus.kOptimal)

    def solution(self, cost: IntArray) -> tuple[FloatArray, FloatArray] | None:
        """The point and the multipliers of the proposal for a cost, if the numbers are short."""
        layout, count = self._layout, self._height - 1
        scales = np.ones(len(cost), dtype=np.int64) if layout.scales is None else layout.scales
        unit = integers.magnitude(cost := integers.times(cost, scales))
        if object in (layout.sizes.dtype, cost.dtype) or not self._is_optimal:
            return None
        found = self._highs.getSolution()
        prices = np.array(found.row_dual[:count]) * unit / layout.sizes[:-1]
        return np.array(found.col_value[: len(cost)]) * scales / layout.sizes[-1], prices

    def refine(self, slacks: list[Any], prices: list[Any] | None) -> Basis | None:
        """Go on from the last basis, which is wrong by less than floats show.

        ``slacks`` are the exact values of the bounds and the rows there, and ``prices`` what each
        costs, if all are met. HiGHS gets the same program as seen from there, magnified until the
        worst fault is 1.
        """
        width, layout = len(self._columns), self._layout
        units = np.array([math.log2(unit) for unit in layout.units()])
        if prices is not None:
            shown = _magnified(prices, units, _MOST_PRICE)
            factors = np.append(shown[width:], np.zeros(1 + layout.links))
            self._cost = layout.combine(factors)
            self._cost[:width] += shown[:width]
        room = _magnified(slacks, -units, _MOST_ROOM)
        basis, self._is_shifted = self._highs.getBasis(), True
        self._load(-room[:width], np.append(-room[width:], np.zeros(1 + layout.links)))
        return self._basis() if self._run(basis) else None

    def _load(self, least: FloatArray, lower: FloatArray) -> None:
        """Hand over the matrix, with these lower bounds on its columns and on its rows."""
        layout, upper = self._layout, lower.copy()
        upper[: self._height - 1] = np.inf
        count = len(least) + layout.links
        self._highs.passModel(
            count,
            len(upper),
            len(layout.rows),
            _ROW_WISE,
            _MINIMISE,
            0.0,
            np.zeros(count),
            np.append(least, np.full(layout.links, -np.inf)),
            np.full(count, np.inf),
            lower,
            upper,
            np.searchsorted(layout.rows, np.arange(len(upper) + 1)).astype(np.int32),
            layout.columns.astype(np.int32),
            layout.values,
            np.zeros(count, dtype=np.int32),
        )

    def _run(
        self, start: Any, method: int = _DUAL, most: int = _MOST_STEPS, presolve: str = "off"
    ) -> bool:
        """Take up to about so many steps. Returns whether HiGHS raised no error."""
        highs, count = self._highs, len(self._cost)
        highs.clearSolver()
        highs.setOptionValue("presolve", presolve)
        highs.setOptionValue("simplex_strategy", method)
        highs.changeColsCost(count, np.arange(count, dtype=np.int32), self._cost)
        if start is not None:
            highs.setBasis(start)
        # A run that is stopped and resumed again and again may never end, so there are two at most.
        if not self._is_large or most <= _LEAST_STEPS:
            highs.setOptionValue("simplex_iteration_limit", min(most, self._moment))
            status = highs.run()
            if most <= self._moment or highs.getModelStatus() != _AT_LIMIT:
                return bool(status != highspy.HighsStatus.kError)
        from impprob.polyhedra.interrupting import run_aside

        highs.setOptionValue("simplex_iteration_limit", most)
        return bool(run_aside(highs) != highspy.HighsStatus.kError)

    def _basis(self) -> Basis | None:
        highs, width = self._highs, len(self._columns)
        status, basic = highs.getBasicVariables()
        if status != highspy.HighsStatus.kOk:
            return None
        if self._start is not None:
            basic = basic[(-self._height <= basic) & (basic < width)]
        support = np.sort(basic[basic >= 0])
        is_tight = np.ones(self._height, dtype=bool)
        is_tight[-1 - basic[basic < 0]] = False
        ray, suspect = np.zeros(len(is_tight)), None
        if highs.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
            status, has_ray, found = highs.getDualRay()
            if status == highspy.HighsStatus.kOk and has_ray:
                ray, shares = found[: self._height], self._layout.combine(found)
        if not is_tight[-1]:
            # The normalisation must be in the block, so a tight row makes way for it.
            is_tight[np.where(is_tight, np.abs(ray), -1).argmax()] = False
        if ray.any():
            # The one constraint in the ray that is not active is the one that cannot be met.
            basics = np.zeros(width)
            basics[support] = shares[support]
            suspect = int(np.abs(np.append(basics, (ray * ~is_tight)[:-1])).argmax())
        tight = np.flatnonzero(is_tight[:-1]).tolist()
        return Basis(support.tolist(), tight, suspect) if len(support) == len(tight) + 1 else None


def _magnified(values: list[Any], log_units: FloatArray, most: int) -> FloatArray:
    """Multiples of the values in their units: the least is -1, or else the greatest is 1."""
    signs = np.array([(value > 0) - (value < 0) for value in values])
    sizes = np.array([math.log2(abs(int(value)) or 1) for value in values]) + log_units
    reference = sizes[signs < 0 if signs.min() < 0 else signs > 0].max()
    return signs * np.exp2(np.minimum(sizes - reference, most))  # type: ignore[no-any-return]
