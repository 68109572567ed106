"""HiGHS proposes a basis in floats. Nothing that it says is trusted."""

from typing import Any

import highspy
import numpy as np

from impprob.core import integers
from impprob.core.integers import IntArray

_OPTIONS: dict[str, bool | int | str] = {
    "output_flag": False,
    "presolve": "off",
    "simplex_scale_strategy": 0,  # the rows arrive scaled
    "simplex_strategy": 1,  # dual
    "simplex_iteration_limit": 100_000,
}
_ROW_WISE, _MINIMISE = 2, 1


class Proposer:
    """One HiGHS model. It must stay with one thread at a time."""

    def __init__(self, rows: IntArray, weights: IntArray) -> None:
        height, width = rows.shape
        self._weights = integers.unit_scaled(weights)
        self._positive = self._weights > 1e-9
        scaled, lower = integers.unit_scaled(rows), np.zeros(height)
        if np.all(weights == weights[0]):
            # A bound on an event is mostly one repeated value; moving that to the right-hand
            # side leaves a sparse row.
            middle = np.partition(scaled, width // 2, axis=1)[:, width // 2]
            is_repeated = 2 * (scaled == middle[:, None]).sum(axis=1) >= width
            lower = np.where(is_repeated, -middle, 0)
            scaled += lower[:, None]
        matrix = np.concatenate([scaled, self._weights[None]])
        row_of, column_of = np.nonzero(matrix)
        self._columns = np.arange(width, dtype=np.int32)
        self._height = height
        self._highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        for option, value in _OPTIONS.items():
            self._highs.setOptionValue(option, value)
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

    def propose(self, cost: IntArray) -> tuple[list[int], list[int]] | None:
        """A support and its tight rows, or None if HiGHS has no usable basis."""
        scaled = integers.unit_scaled(cost)
        # With no negative cost the first basis is dual feasible. Starting there afresh beats
        # starting from the last optimum, and makes the answer independent of earlier calls.
        scaled -= (scaled[self._positive] / self._weights[self._positive]).min() * self._weights
        highs = self._highs
        highs.clearSolver()
        highs.changeColsCost(len(scaled), self._columns, scaled)
        if highs.run() == highspy.HighsStatus.kError:
            return None
        status, basic = highs.getBasicVariables()
        if status != highspy.HighsStatus.kOk:
            return None
        support = np.sort(basic[basic >= 0]).tolist()
        is_tight = np.ones(self._height + 1, dtype=bool)
        is_tight[-1 - basic[basic < 0]] = False
        tight = np.flatnonzero(is_tight[:-1]).tolist()
        if not is_tight[-1]:
            # The normalisation must be in the block; the newest tight row makes way for it.
            tight = tight[:-1]
        return (support, tight) if len(support) == len(tight) + 1 else None
