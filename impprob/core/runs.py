"""A matrix held as the runs of equal entries in each row.

Bounds on outcomes, on stretches of them and on hazards have two or three runs, however many
outcomes there are. So have bounds on nested events, if the columns are taken in a suitable order.
Rows that come from different models may need different orders.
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

    The runs are in reading order, and each row's first starts at 0. Row ``r`` has the column
    ``orders[choices[r], p]`` at place ``p``, or, with no ``orders``, column ``p``. Whatever this
    shares with an array means the same here, so ``@`` is as safe from overflow as the kind of its
    operands.
    """

    __array_ufunc__ = None  # so that an array on the left of @ defers
    ndim = 2

    def __init__(
        self,
        shape: tuple[int, ...],
        rows: Indices,
        starts: Indices,
        levels: NDArray[Any],
        orders: Indices | None = None,
        choices: Indices | None = None,
    ) -> None:
        self.shape, self.rows, self.starts, self.levels = shape, rows, starts, levels
        self.orders = orders
        self.choices = np.zeros(shape[0], dtype=np.intp) if choices is None else choices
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
    def columns(self) -> Indices:
        """For each order, the column at each place."""
        return np.arange(self.shape[1])[None] if self.orders is None else self.orders

    @cached_property
    def places(self) -> Indices:
        """For each order, the place of each column, counting on from one order to the next."""
        found = np.empty_like(self.columns)
        np.put_along_axis(found, self.columns, np.arange(found.size).reshape(found.shape), 1)
        return found

    @cached_property
    def stretches(self) -> tuple[Indices, Indices]:
        """The start and the end of each run, counted as in `places`."""
        if len(self.columns) == 1:
            return self.starts, self.ends
        offsets = self.choices[self.rows] * self.shape[1]
        return self.starts + offsets, self.ends + offsets

    def with_orders(self, orders: Indices | None, choices: Indices | None = None) -> "Runs":
        """The same runs, with other columns at their places. Unused orders are dropped."""
        if orders is not None and len(orders) > 1 and choices is not None:
            used, choices = np.unique(choices, return_inverse=True)
            orders = orders[used]
        if orders is not None and np.all(orders[:, 1:] > orders[:, :-1]):
            orders = choices = None
        return Runs(self.shape, self.rows, self.starts, self.levels, orders, choices)

    def with_levels(self, levels: NDArray[Any]) -> "Runs":
        """The same runs, with other entries."""
        return Runs(self.shape, self.rows, self.starts, levels, self.orders, self.choices)

    def by_order(self) -> list[tuple[Indices, "Runs"]]:
        """For each order, the numbers of the rows that follow it, and those rows."""
        if len(self.columns) == 1:
            return [(np.arange(len(self)), self)]
        groups = (np.flatnonzero(self.choices == choice) for choice in range(len(self.columns)))
        return [(rows, self.take(rows, 0)) for rows in groups]

    def usual(self) -> NDArray[Any]:
        """For each row, a value that at least half of its entries have, or else 0."""
        (height, width), lengths = self.shape, self.ends - self.starts
        order = np.argsort(self.levels, kind="stable")
        order = order[np.argsort(self.rows[order], kind="stable")]
        halves = np.arange(height) * width + width // 2
        middle = self.levels[order[np.searchsorted(np.cumsum(lengths[order]), halves, "right")]]
        counts = np.bincount(self.rows, lengths * (self.levels == middle[self.rows]), height)
        return np.where(2 * counts >= width, middle, 0)

    def __len__(self) -> int:
        return self.shape[0]

    def __neg__(self) -> "Runs":
        return self.with_levels(-self.levels)

    def __getitem__(self, row: int) -> NDArray[Any]:
        row = range(len(self))[row]
        own = slice(*self.firsts[row : row + 2])
        by_place: NDArray[Any] = self.levels[own].repeat(self.ends[own] - self.starts[own])
        if self.orders is None:
            return by_place
        places: Indices = self.places[self.choices[row]] % self.shape[1]
        return by_place[places]

    def __reduce__(self) -> tuple[Any, ...]:
        choices = None if self.orders is None else self.choices
        return Runs, (self.shape, self.rows, self.starts, self.levels, self.orders, choices)

    def dense(self) -> NDArray[Any]:
        """The full table."""
        check_held(self.size)
        table = self.levels.repeat(self.ends - self.starts).reshape(self.shape)
        for choice in range(0 if self.orders is None else len(self.orders)):
            rows = self.choices == choice
            table[rows] = table[rows].take(self.places[choice] % self.shape[1], 1)
        return table

    def take(self, positions: Any, axis: int) -> "Runs":
        """Some rows or columns."""
        positions = np.asarray(positions, dtype=np.intp)
        if axis:
            places, shape = self.places[:, positions], (len(self), len(positions))
            orders = np.argsort(places, kind="stable")
            starts = np.searchsorted(np.sort(places).ravel(), self.stretches[0])
            starts -= self.choices[self.rows] * len(positions)
            found = Runs.tidied(shape, self.rows, starts, self.levels)
            return found.with_orders(orders, self.choices)
        rows, chosen = spans(self.firsts[positions], self.firsts[positions + 1])
        found = Runs(
            (len(positions), self.shape[1]), rows, self.starts[chosen], self.levels[chosen]
        )
        return found.with_orders(self.orders, self.choices[positions])

    def __matmul__(self, right: NDArray[Any]) -> NDArray[Any]:
        (starts, ends), by_place = self.stretches, right
        if self.orders is not None:
            by_place = right[self.orders.ravel()]
        sums = np.zeros((len(by_place) + 1, *right.shape[1:]), dtype=right.dtype)
        np.cumsum(by_place, axis=0, out=sums[1:])
        terms = ((sums[ends] - sums[starts]).T * self.levels).T
        return np.add.reduceat(terms, self.firsts[:-1])

    def __rmatmul__(self, left: NDArray[Any]) -> NDArray[Any]:
        (starts, ends), used = self.stretches, np.flatnonzero(self.levels)
        terms = (left[..., self.rows[used]] * self.levels[used]).T
        steps = np.zeros((self.columns.size + 1, *left.shape[:-1]), dtype=terms.dtype)
        np.add.at(steps, starts[used], terms)
        np.subtract.at(steps, ends[used], terms)
        by_place = np.cumsum(steps[:-1], axis=0)
        return (by_place if self.orders is None else by_place[self.places].sum(axis=0)).T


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
