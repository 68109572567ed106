"""A program in floats, scaled and made sparse, which is how HiGHS is quickest and most accurate."""

import math
from typing import NamedTuple

import numpy as np

from impprob.core import integers
from impprob.core.integers import FloatArray, Indices, IntArray
from impprob.polyhedra import stepped

_SMALL, _SAMPLE = 1e-5, 128
_LEAST_LINKED, _SAVING = 20_000, 12  # entries, and by what factor links must cut them


class Layout(NamedTuple):
    """The entries that are not zero, row by row, and each row's lower bound.

    The program's own rows and columns come first, with the normalisation last of those rows. Then
    come ``links`` free columns, which are the tail sums of the others, and an equation for each.
    ``scales`` has the factor on each of the program's columns, if they are not all 1.
    """

    rows: Indices
    columns: Indices
    values: FloatArray
    lower: FloatArray
    weights: FloatArray
    scales: IntArray | None = None
    links: int = 0

    def combine(self, factors: FloatArray) -> FloatArray:
        """The sum of the rows, each times its factor."""
        count = len(self.weights) + self.links
        return np.bincount(self.columns, factors[self.rows] * self.values, count).astype(float)

    def units(self, table: IntArray) -> list[int]:
        """What each of the program's columns, and then each of its rows, was divided by."""
        scales = np.ones(table.shape[1], dtype=np.int64) if self.scales is None else self.scales
        rows = table[:-1] if self.scales is None else integers.times(table[:-1], scales)
        return [*scales.tolist(), *np.abs(rows).max(axis=1, initial=1).tolist()]


def lay_out(table: IntArray) -> Layout:
    """The layout for a program's rows, followed by its weights."""
    matrix, width = integers.unit_scaled(table), table.shape[1]
    lower, scales = np.zeros(len(table)), None
    lower[-1], weights = 1, matrix[-1]
    is_uniform = np.all(table[-1] == table[-1, 0])
    if is_uniform:
        # A bound on an event is mostly one repeated value; moving that to the right-hand side
        # leaves a sparse row.
        sample = matrix[:-1, :: 1 + width // _SAMPLE]
        middle = np.partition(sample, sample.shape[1] // 2, axis=1)[:, sample.shape[1] // 2]
        is_repeated = 2 * np.count_nonzero(matrix[:-1] == middle[:, None], axis=1) >= width
        lower[:-1] = np.where(is_repeated, -middle, 0)
        matrix[:-1] += lower[:-1, None]
    if matrix.size >= _LEAST_LINKED and weights[table[-1] != 0].min() >= _SMALL:
        steps = stepped.steps(matrix[:-1], np.count_nonzero(matrix) // _SAVING - 3 * width)
        if steps is not None:
            return _linked(steps, weights.copy(), lower)
    if not is_uniform and np.abs(matrix[table != 0]).min() < _SMALL:
        scales = _column_scales(table)
        matrix = integers.unit_scaled(integers.times(table, scales))
    rows, columns = np.nonzero(matrix)
    return Layout(rows, columns, matrix[rows, columns], lower, matrix[-1].copy(), scales)


def _linked(steps: stepped.Steps, weights: FloatArray, lower: FloatArray) -> Layout:
    """On the tail sums, a row needs an entry only where it changes value."""
    height, width = steps.shape
    weighted, own = np.flatnonzero(weights), np.arange(width)
    # Link j reads: y[j] - z[j] + z[j + 1] == 0, and the last has no next z.
    linked = np.column_stack([own, width + own, width + own + 1]).ravel()[:-1]
    rows = steps.rows, np.full(len(weighted), height), height + 1 + own.repeat(3)[:-1]
    values = steps.values, weights[weighted], np.tile([1, -1, 1], width)[:-1]
    return Layout(
        np.concatenate(rows),
        np.concatenate([width + steps.columns, weighted, linked]),
        np.concatenate(values),
        np.append(lower, np.zeros(width)),
        weights,
        links=width,
    )


def _column_scales(table: IntArray) -> IntArray:
    """Factors that level each row, for variables in very different units, even beyond floats.

    Medians are not thrown off by a few entries that are tiny for a reason.
    """
    is_used, logs = table != 0, np.full(table.shape, np.inf)
    logs[is_used] = list(map(math.log2, np.abs(table[is_used]).tolist()))
    shifts, is_weighted = np.zeros(table.shape[1]), is_used[-1]
    if not is_weighted.all():
        # Auxiliary variables start at the level of the weighted ones, which they may outnumber.
        shifts[is_weighted] = _levelled(logs[:, is_weighted], shifts[is_weighted])
        shared = logs[is_used[:, is_weighted].any(axis=1)]
        levels = _finite_medians(shared[:, is_weighted] + shifts[is_weighted])
        shifts[~is_weighted] = -_finite_medians((shared[:, ~is_weighted] - levels[:, None]).T)
    shifts = _levelled(logs, shifts)
    return integers.pack([1 << round(shift) for shift in (shifts - shifts.min()).tolist()])


def _levelled(logs: FloatArray, shifts: FloatArray) -> FloatArray:
    for _ in range(4):
        shifts = -_finite_medians((logs - _finite_medians(logs + shifts)[:, None]).T)
    return shifts


def _finite_medians(rows: FloatArray) -> FloatArray:
    """The median of each row's finite entries, or 0. NumPy's masked median is far slower."""
    ordered, counts = np.sort(rows, axis=1), np.isfinite(rows).sum(axis=1)
    middle = np.take_along_axis(ordered, np.column_stack([counts - 1, counts]) // 2, axis=1)
    return np.where(counts > 0, middle.mean(axis=1), 0)
