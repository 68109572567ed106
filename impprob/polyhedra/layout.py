"""A program in floats, scaled and made sparse, which is how HiGHS is quickest and most accurate."""

import math
from typing import Any, NamedTuple

import numpy as np

from impprob.core import integers, matrix
from impprob.core.integers import BoolArray, FloatArray, Indices, IntArray
from impprob.core.matrix import Matrix
from impprob.core.runs import Runs

_SMALL = 1e-5
_SAVING = 12  # by what factor links must cut the entries


class Layout(NamedTuple):
    """The entries that are not zero, row by row, and each row's lower bound.

    The program's own rows and columns come first, with the normalisation last of those rows. Then
    come ``links`` free columns, which are the tail sums of the others, and an equation for each.
    Each of the program's columns was multiplied by its entry in ``scales``, if there are any, and
    then each of its rows divided by its entry in ``sizes``.
    """

    rows: Indices
    columns: Indices
    values: FloatArray
    lower: FloatArray
    weights: FloatArray
    sizes: IntArray
    scales: IntArray | None = None
    links: int = 0

    def combine(self, factors: FloatArray) -> FloatArray:
        """The sum of the rows, each times its factor."""
        count = len(self.weights) + self.links
        return np.bincount(self.columns, factors[self.rows] * self.values, count).astype(float)

    def units(self) -> list[int]:
        """What the value of each of the program's columns, and then of each row, was divided by."""
        scales = [1] * len(self.weights) if self.scales is None else self.scales.tolist()
        return [*scales, *self.sizes[:-1].tolist()]


def lay_out(table: Matrix) -> Layout:
    """The layout for a program's rows, followed by its weights."""
    table = matrix.compact(table)
    sizes, totals, (height, width) = matrix.row_sizes(table), table[-1], table.shape
    scaled = matrix.by_row(integers.quotients, table, sizes)
    lower, weights = np.zeros(height), scaled[-1].copy()
    if is_uniform := np.all(totals == totals[0]):
        # A bound on an event is mostly one repeated value; moving that to the right-hand side
        # leaves a sparse row.
        lower[:-1] = -matrix.usual(scaled)[:-1]
        scaled = matrix.by_row(np.add, scaled, lower)
    lower[-1] = 1
    if isinstance(scaled, Runs) and weights[totals != 0].min() >= _SMALL:
        steps = scaled.take(np.arange(height - 1), 0).steps()
        if len(steps[0]) + 3 * width <= matrix.count_nonzero(scaled) // _SAVING:
            return _linked(steps, lower, weights, sizes)
    if is_uniform:
        return Layout(*matrix.entries(scaled), lower, weights, sizes)
    rows, columns, entries = matrix.entries(table)
    values, scales = integers.quotients(entries, sizes[rows]), None
    if np.abs(values).min() < _SMALL:
        scales = _column_scales(rows, columns, entries, totals != 0)
        entries = integers.times(entries, scales[columns])
        sizes = np.ones(height, dtype=entries.dtype)
        np.maximum.at(sizes, rows, np.abs(entries))
        values = integers.quotients(entries, sizes[rows])
        weights = integers.unit_scaled(integers.times(totals, scales))
    return Layout(rows, columns, values, lower, weights, sizes, scales)


def _linked(
    steps: tuple[Indices, Indices, FloatArray],
    lower: FloatArray,
    weights: FloatArray,
    sizes: IntArray,
) -> Layout:
    """On the tail sums, a row needs an entry only where it changes value."""
    last, width = len(lower) - 1, len(weights)
    weighted, own = np.flatnonzero(weights), np.arange(width)
    # Link j reads: y[j] - z[j] + z[j + 1] == 0, and the last has no next z.
    linked = np.column_stack([own, width + own, width + own + 1]).ravel()[:-1]
    return Layout(
        np.concatenate([steps[0], np.full(len(weighted), last), last + 1 + own.repeat(3)[:-1]]),
        np.concatenate([width + steps[1], weighted, linked]),
        np.concatenate([steps[2], weights[weighted], np.tile([1, -1, 1], width)[:-1]]),
        np.append(lower, np.zeros(width)),
        weights,
        sizes,
        links=width,
    )


def _column_scales(
    rows: Indices, columns: Indices, entries: IntArray, is_weighted: BoolArray
) -> IntArray:
    """Factors that level each row, for variables in very different units, even beyond floats.

    Medians are not thrown off by a few entries that are tiny for a reason.
    """
    logs = np.array(list(map(math.log2, np.abs(entries).tolist())))
    height, width = rows[-1] + 1, len(is_weighted)

    def levels(shifts: FloatArray, used: Any) -> FloatArray:
        return _medians(rows[used], (logs + shifts[columns])[used], height)

    def levelling(row_levels: FloatArray, used: Any) -> FloatArray:
        return -_medians(columns[used], (logs - row_levels[rows])[used], width)

    def levelled(shifts: FloatArray, used: Any) -> FloatArray:
        for _ in range(4):
            shifts = levelling(levels(shifts, used), used)
        return shifts

    shifts = np.zeros(width)
    if not is_weighted.all():
        # Auxiliary variables start at the level of the weighted ones, which they may outnumber.
        is_main = is_weighted[columns]
        shifts = levelled(shifts, is_main)
        shifts += levelling(levels(shifts, is_main), ~is_main & np.isin(rows, rows[is_main]))
    shifts = levelled(shifts, slice(None))
    return integers.pack([1 << round(shift) for shift in (shifts - shifts.min()).tolist()])


def _medians(groups: Indices, values: FloatArray, count: int) -> FloatArray:
    """The median of each group's values, or 0. Offsets keep the groups apart in a single sort."""
    gap, counts = 2 * np.abs(values).max(initial=0) + 1, np.bincount(groups, minlength=count)
    ordered, used = np.sort(groups * gap + values), np.flatnonzero(counts)
    middles = (np.cumsum(counts) - counts)[used] + np.array([counts[used] - 1, counts[used]]) // 2
    found = np.zeros(count)
    found[used] = ordered[middles].mean(axis=0) - used * gap
    return found
