"""A matrix held as the runs of equal entries in each row.

Bounds on outcomes, on stretches of them and on hazards have two or three runs, however many
outcomes there are. So have bounds on nested events, if the columns are taken in a suitable order.
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from impprob.core import integers
from impprob.core.errors import LimitError
from impprob.core.integers import Indices, IntArray

MAX_ENTRIES = 50_000_000


class Runs:
    """From place ``starts[k]`` to the next start, row ``rows[k]`` has the entry ``levels[k]``.

    The runs are in reading order, and each row's first starts at 0. ``order`` has the column at
    each place, unless that is the place itself. Whatever this shares with an array means the same
    here, so ``@`` is as safe from overflow as the kind of its operands.
    """

    __array_ufunc__ = None  # so that an array on the left of @ defers
    ndim = 2

    def __init__(
        self,
        shape: tuple[int, ...],
        rows: Indices,
        starts: Indices,
        levels: NDArray[Any],
        order: Indices | None = None,
    ) -> None:
        self.shape, self.rows, self.starts, self.levels = shape, rows, starts, levels
        self.order = order
        self.size = shape[0] * shape[1]
        levels.setflags(write=False)

    @classmethod
    def of(cls, table: NDArray[Any]) -> "Runs":
        """The runs of a full table."""
        is_start = np.ones(table.shape, dtype=bool)
        is_start[:, 1:] = table[:, 1:] != table[:, :-1]
        rows, starts = np.divmod(np.flatnonzero(is_start), table.shape[1])
        return cls(table.shape, rows, starts, table[rows, starts])

    @classmethod
    def summed(
        cls, shape: tuple[int, ...], rows: Indices, starts: Indices, ends: Indices, values: IntArray
    ) -> "Runs":
        """Each value is added to its row, from its start up to its end."""
        height, width = shape
        firsts = np.arange(height + 1) * width
        places = np.concatenate([rows * width + starts, rows * width + ends, firsts])
        order = np.argsort(places, kind="stable")
        # A partial sum may wrap around, but the sum at the end of each place is a true entry.
        most = int(np.bincount(rows).max(initial=1)) * integers.magnitude(values)
        values = integers.widen(values, most)
        levels = np.cumsum(np.concatenate([values, -values, 0 * firsts])[order])[:-1]
        rows, starts = np.divmod(places[order][:-1], width)
        kept = rows < height
        return cls.tidied(shape, rows[kept], starts[kept], integers.pack(levels[kept]))

    @classmethod
    def tidied(
        cls, shape: tuple[int, ...], rows: Indices, starts: Indices, levels: NDArray[Any]
    ) -> "Runs":
        """Without the runs that are empty, and with equal neighbours joined."""
        kept = starts < _ends(shape[1], rows, starts)
        rows, starts, levels = rows[kept], starts[kept], levels[kept]
        kept = starts == 0
        kept[1:] |= levels[1:] != levels[:-1]
        return cls(shape, rows[kept], starts[kept], levels[kept])

    @cached_property
    def ends(self) -> Indices:
        """The place after each run."""
        return _ends(self.shape[1], self.rows, self.starts)

    @cached_property
    def firsts(self) -> Indices:
        """The number of each row's first run, and then the number of runs."""
        return np.append(np.flatnonzero(self.starts == 0), len(self.starts))

    @cached_property
    def places(self) -> Indices:
        """The place of each column."""
        return np.arange(self.shape[1]) if self.order is None else np.argsort(self.order)

    def with_order(self, order: Indices | None) -> "Runs":
        """The same runs, with other columns at their places."""
        if order is not None and np.all(order[1:] > order[:-1]):
            order = None
        return Runs(self.shape, self.rows, self.starts, self.levels, order)

    def with_levels(self, levels: NDArray[Any]) -> "Runs":
        """The same runs, with other entries."""
        return Runs(self.shape, self.rows, self.starts, levels, self.order)

    def __len__(self) -> int:
        return self.shape[0]

    def __neg__(self) -> "Runs":
        return self.with_levels(-self.levels)

    def __getitem__(self, row: int) -> NDArray[Any]:
        row = range(len(self))[row]
        own = slice(*self.firsts[row : row + 2])
        return self._by_column(self.levels[own].repeat(self.ends[own] - self.starts[own]))

    def __reduce__(self) -> tuple[Any, ...]:
        return Runs, (self.shape, self.rows, self.starts, self.levels, self.order)

    def _by_column(self, by_place: NDArray[Any]) -> NDArray[Any]:
        return by_place if self.order is None else by_place.take(self.places, -1)

    def dense(self) -> NDArray[Any]:
        """The full table."""
        check_held(self.size)
        return self._by_column(self.levels.repeat(self.ends - self.starts).reshape(self.shape))

    def take(self, positions: Any, axis: int) -> "Runs":
        """Some rows or columns."""
        positions = np.asarray(positions, dtype=np.intp)
        if axis:
            order = np.argsort(places := self.places[positions], kind="stable")
            starts, shape = np.searchsorted(places[order], self.starts), (len(self), len(order))
            return Runs.tidied(shape, self.rows, starts, self.levels).with_order(order)
        rows, chosen = spans(self.firsts[positions], self.firsts[positions + 1])
        shape = len(positions), self.shape[1]
        return Runs(shape, rows, self.starts[chosen], self.levels[chosen], self.order)

    def steps(self) -> tuple[Indices, Indices, NDArray[Any]]:
        """The row, place and value of each entry less the one before it, where that is not 0.

        With ``z[j] = sum(y[order][j:])``, the product with ``y`` is that of these with ``z``.
        """
        levels = self.levels
        if levels.dtype.kind != "f":
            levels = integers.widen(levels, 2 * integers.magnitude(levels))
        values = levels - np.where(self.starts > 0, np.roll(levels, 1), 0)
        kept = values != 0
        return self.rows[kept], self.starts[kept], values[kept]

    def __matmul__(self, right: NDArray[Any]) -> NDArray[Any]:
        sums = np.zeros((len(right) + 1, *right.shape[1:]), dtype=right.dtype)
        np.cumsum(right if self.order is None else right[self.order], axis=0, out=sums[1:])
        terms = ((sums[self.ends] - sums[self.starts]).T * self.levels).T
        return np.add.reduceat(terms, self.firsts[:-1])

    def __rmatmul__(self, left: NDArray[Any]) -> NDArray[Any]:
        used = np.flatnonzero(self.levels)
        terms = (left[..., self.rows[used]] * self.levels[used]).T
        steps = np.zeros((self.shape[1] + 1, *left.shape[:-1]), dtype=terms.dtype)
        np.add.at(steps, self.starts[used], terms)
        np.subtract.at(steps, self.ends[used], terms)
        return self._by_column(np.cumsum(steps[:-1], axis=0).T)


def check_held(count: int) -> None:
    """Refuse to hold more numbers at once than the limit."""
    if count > MAX_ENTRIES:
        raise LimitError(
            f"this needs a full table of {count:,} entries, past the limit of {MAX_ENTRIES:,} (only"
            " rows that change value in few places need none); merge"
            " outcomes that the judgements do not tell apart"
        )


def spans(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """All numbers from each start up to its end, after the position of the span of each."""
    lengths = ends - starts
    check_held(int(lengths.sum()))
    owners = np.arange(len(starts)).repeat(lengths)
    return owners, np.arange(len(owners)) + (ends - np.cumsum(lengths))[owners]


def _ends(width: int, rows: Indices, starts: Indices) -> Indices:
    ends = np.full(len(starts), width)
    ends[:-1] = np.where(rows[1:] == rows[:-1], starts[1:], width)
    return ends
