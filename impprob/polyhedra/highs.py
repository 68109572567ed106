"""HiGHS proposes a basis in floats. Nothing that it says is trusted."""

import math
from typing import Any

import highspy
import numpy as np

from impprob.core import integers
from impprob.core.integers import IntArray
from impprob.polyhedra.certificates import Basis

_OPTIONS: dict[str, float | str] = {
    "output_flag": False,
    "presolve": "off",
    "simplex_scale_strategy": 0,  # the rows arrive scaled
    "simplex_strategy": 1,  # dual
    "dual_feasibility_tolerance": 1e-10,  # the least allowed; exact pivots cost far more
}
_SMALL = 1e-5
_LEAST_STEPS, _MOST_STEPS, _WORK_PER_RUN = 50, 100_000, 4 * 10**8
_ROW_WISE, _MINIMISE = 2, 1


class Proposer:
    """One HiGHS model. It must stay with one thread at a time."""

    def __init__(self, rows: IntArray, weights: IntArray) -> None:
        height, width = rows.shape
        table = np.concatenate([rows, weights[None]])
        matrix = integers.unit_scaled(table)
        lower = np.zeros(height)
        self._scales: IntArray | None = None
        if np.all(weights == weights[0]):
            # A bound on an event is mostly one repeated value; moving that to the right-hand
            # side leaves a sparse row.
            middle = np.partition(matrix[:-1], width // 2, axis=1)[:, width // 2]
            is_repeated = 2 * (matrix[:-1] == middle[:, None]).sum(axis=1) >= width
            lower = np.where(is_repeated, -middle, 0)
            matrix[:-1] += lower[:, None]
        elif np.abs(matrix[table != 0]).min() < _SMALL:
            self._scales = _column_scales(table)
            matrix = integers.unit_scaled(integers.times(table, self._scales))
        self._weights = matrix[-1]
        self._positive = self._weights > 1e-9
        row_of, column_of = np.nonzero(matrix)
        self._columns = np.arange(width, dtype=np.int32)
        self._matrix = matrix
        self._highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        for option, value in _OPTIONS.items():
            self._highs.setOptionValue(option, value)
        # Python notices Ctrl-C only between runs, so a large program is solved in several. They
        # end by count and not by time, which keeps the answer the same on every machine.
        work_per_step = len(row_of) + matrix.size // 10
        steps = min(_MOST_STEPS, max(_LEAST_STEPS, _WORK_PER_RUN // work_per_step))
        self._highs.setOptionValue("simplex_iteration_limit", steps)
        self._runs = _MOST_STEPS // steps
        self._highs.passModel(
            width,
            height + 1,
            len(row_of),
            _ROW_WISE,
            _MINIMISE,
            0.0,
            np.zeros(width),
            np.zeros(width),
            np.full(width, np.inf),
            np.append(lower, 1),
            np.append(np.full(height, np.inf), 1),
            np.searchsorted(row_of, np.arange(height + 2)).astype(np.int32),
            column_of.astype(np.int32),
            matrix[row_of, column_of],
            np.zeros(width, dtype=np.int32),
        )

    def propose(self, cost: IntArray) -> Basis | None:
        """The basis at which HiGHS stops, or None if it has no usable one."""
        scaled = integers.unit_scaled(
            cost if self._scales is None else integers.times(cost, self._scales)
        )
        # With no negative cost the first basis is dual feasible. Starting there afresh beats
        # starting from the last optimum, and makes the answer independent of earlier calls.
        scaled -= (scaled[self._positive] / self._weights[self._positive]).min() * self._weights
        highs = self._highs
        highs.clearSolver()
        highs.changeColsCost(len(scaled), self._columns, scaled)
        for _ in range(self._runs):
            if highs.run() == highspy.HighsStatus.kError:
                return None
            if highs.getModelStatus() != highspy.HighsModelStatus.kIterationLimit:
                break
        status, basic = highs.getBasicVariables()
        if status != highspy.HighsStatus.kOk:
            return None
        support = np.sort(basic[basic >= 0])
        is_tight = np.ones(len(self._matrix), dtype=bool)
        is_tight[-1 - basic[basic < 0]] = False
        ray, suspect = np.zeros(len(is_tight)), None
        if highs.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
            status, has_ray, found = highs.getDualRay()
            ray = found if status == highspy.HighsStatus.kOk and has_ray else ray
        if not is_tight[-1]:
            # The normalisation must be in the block, so a tight row makes way for it.
            is_tight[np.where(is_tight, np.abs(ray), -1).argmax()] = False
        if ray.any():
            # The one constraint in the ray that is not active is the one that cannot be met.
            shares = np.zeros(len(scaled))
            shares[support] = ray @ self._matrix[:, support]
            suspect = int(np.abs(np.append(shares, (ray * ~is_tight)[:-1])).argmax())
        tight = np.flatnonzero(is_tight[:-1]).tolist()
        return Basis(support.tolist(), tight, suspect) if len(support) == len(tight) + 1 else None


def _column_scales(table: IntArray) -> IntArray:
    """Factors that level each row, for variables in very different units, even beyond floats.

    Medians are not thrown off by a few entries that are tiny for a reason.
    """
    masked: Any = np.ma
    is_used, sizes = table != 0, np.zeros(table.shape)
    sizes[is_used] = list(map(math.log2, np.abs(table[is_used]).tolist()))
    logs, shifts = masked.array(sizes, mask=~is_used), np.zeros(table.shape[1])
    for _ in range(4):
        centred = logs - masked.median(logs + shifts, axis=1, keepdims=True)
        shifts = -masked.median(centred, axis=0).filled(0)
    return integers.pack([1 << round(shift) for shift in (shifts - shifts.min()).tolist()])
