"""Exact work on a matrix in either form: `Runs` if it is large and has few, else a full table."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from impprob.core import integers
from impprob.core.integers import Indices, IntArray
from impprob.core.runs import MAX_ENTRIES, Runs, check_held, spans
from impprob.core.stacking import side_by_side, stacked

Matrix: TypeAlias = NDArray[Any] | Runs

_LARGE, _ENTRIES_PER_RUN = 20_000, 10
_PART = 2**18  # entries; where only a full table will do, it is made in parts of this size
_SAMPLE = 128


def dense(table: Matrix) -> NDArray[Any]:
    """The full table."""
    return table.dense() if isinstance(table, Runs) else table


def compact(table: Matrix, least_size: int | None = None) -> Matrix:
    """The same matrix in the form that suits it."""
    if table.size < (least_size or _LARGE) or not are_few(_count_runs(table), table.size):
        return dense(table)
    return as_runs(table)


def as_runs(table: Matrix) -> Runs:
    """The same matrix as runs, however many."""
    return table if isinstance(table, Runs) else Runs.of(table)


def _count_runs(table: Matrix) -> int:
    if isinstance(table, Runs):
        return len(table.levels)
    return len(table) + int(np.count_nonzero(table[:, 1:] != table[:, :-1]))


def are_few(count: int, size: int) -> bool:
    """Whether so many runs are better than a full table of this size."""
    return count * _ENTRIES_PER_RUN <= min(size, MAX_ENTRIES)


def from_spans(shape: tuple[int, int], rows: Any, starts: Any, ends: Any, values: Any) -> Matrix:
    """Each value is added to its row, from its start up to its end. The four are broadcast."""
    values = integers.pack(values)
    return compact(
        Runs.summed(shape, *map(np.ravel, np.broadcast_arrays(rows, starts, ends, values)))
    )


def from_entries(shape: tuple[int, int], rows: Any, columns: Any, values: Any = 1) -> Matrix:
    """These entries, each at a place of its own, and 0 elsewhere."""
    if shape[0] * shape[1] >= _LARGE:
        return from_spans(shape, rows, columns, columns + 1, values)
    values = integers.pack(values)
    table = np.zeros(shape, dtype=values.dtype)
    table[rows, columns] = values
    return table


def zeros(height: int, width: int) -> Matrix:
    """A matrix of zeros."""
    nowhere = np.zeros(0, dtype=np.intp)
    return from_entries((height, width), nowhere, nowhere)


def identity(size: int) -> Matrix:
    """The identity matrix."""
    return from_entries((size, size), np.arange(size), np.arange(size))


def from_parts(height: int, width: int, make: Callable[[slice], Matrix]) -> Matrix:
    """The matrix of which ``make`` gives any slice of rows, without ever holding it in full."""
    return collected(map(make, slices(height, width)), height * width)


def collected(tables: Iterable[Matrix], size: int) -> Matrix:
    """`stack`, for parts that come one at a time and have ``size`` entries in all."""
    made, held = [], 0
    for part in map(compact, tables):
        made.append(part)
        held += len(part.levels) if isinstance(part, Runs) else part.size
        if not are_few(held, size):
            check_held(size)
    return stack(made)


def parts(table: Matrix) -> Iterator[NDArray[Any]]:
    """Full tables that hold its rows, one after another."""
    if not isinstance(table, Runs):
        return iter([table])
    return (rows_of(table, rows) for rows in slices(*table.shape))


def slices(height: int, width: int) -> list[slice]:
    """The rows of a matrix, in one or more parts that are small enough to hold in full."""
    step = 1 + _PART // (width or 1)
    return [slice(top, min(top + step, height)) for top in range(0, height or 1, step)]


def rows_of(table: Matrix, rows: slice) -> NDArray[Any]:
    """One of its `slices`, as a full table."""
    return dense(table.take(np.arange(rows.start, rows.stop), 0))


def stack(tables: Sequence[Matrix]) -> Matrix:
    """One matrix below another."""
    return _joined(tables, 0)


def beside(tables: Sequence[Matrix]) -> Matrix:
    """One matrix to the right of another."""
    return _joined(tables, 1)


def _joined(tables: Sequence[Matrix], axis: int) -> Matrix:
    if len(tables) == 1:
        return tables[0]
    size = sum(table.size for table in tables)
    if size < _LARGE:
        return np.concatenate(list(map(dense, tables)), axis)
    tables = [table for table in tables if table.size]
    if not are_few(sum(map(_count_runs, tables)), size):
        check_held(size)
        return np.concatenate(list(map(dense, tables)), axis)
    return (side_by_side if axis else stacked)(list(map(as_runs, tables)))


def by_row(function: Callable[..., Any], table: Matrix, *values: NDArray[Any]) -> Matrix:
    """An elementwise function of each entry and of its row's values."""
    if isinstance(table, Runs):
        return table.with_levels(function(table.levels, *(one[table.rows] for one in values)))
    found: NDArray[Any] = function(table, *(one[:, None] for one in values))
    return found


def row_sizes(table: Matrix) -> IntArray:
    """The largest absolute value in each row, or 1 if that is more."""
    if isinstance(table, Runs):
        return np.maximum(np.maximum.reduceat(np.abs(table.levels), table.firsts[:-1]), 1)
    return np.asarray(np.abs(table).max(axis=1, initial=1))


def row_greatest(table: Matrix) -> IntArray:
    """The greatest entry of each row."""
    if isinstance(table, Runs):
        return np.maximum.reduceat(table.levels, table.firsts[:-1])
    return np.asarray(table.max(axis=1))


def row_totals(table: Matrix) -> IntArray:
    """The sum of each row."""
    ones = np.ones(table.shape[1], dtype=np.int64)
    found: IntArray = dot(table, ones) if isinstance(table, Runs) else integers.total(table)
    return found


def unit_scaled(table: Matrix) -> Matrix:
    """Each row as floats, scaled so that its largest absolute value is 1."""
    return by_row(integers.quotients, table, row_sizes(table))


def usual(table: Matrix) -> NDArray[Any]:
    """For each row, a value that at least half of its entries have, or else 0."""
    if isinstance(table, Runs):
        return table.usual()
    sample = table[:, :: 1 + table.shape[1] // _SAMPLE]
    middle = np.partition(sample, sample.shape[1] // 2, axis=1)[:, sample.shape[1] // 2]
    counts = np.count_nonzero(table == middle[:, None], axis=1)
    return np.where(2 * counts >= table.shape[1], middle, 0)


def held_entries(table: Matrix) -> NDArray[Any]:
    """Its entries, with one for a whole run."""
    return table.levels if isinstance(table, Runs) else table


def count_nonzero(table: Matrix) -> int:
    """How many entries are not 0."""
    if isinstance(table, Runs):
        return int((table.ends - table.starts)[table.levels != 0].sum())
    return int(np.count_nonzero(table))


def entries(table: Matrix) -> tuple[Indices, Indices, NDArray[Any]]:
    """The row, column and value of each entry that is not 0, row by row."""
    if not isinstance(table, Runs):
        rows, columns = np.nonzero(table)
        return rows, columns, table[rows, columns]
    used = np.flatnonzero(table.levels)
    owners, places = spans(*(bounds[used] for bounds in table.stretches))
    columns = places if table.orders is None else table.orders.ravel()[places]
    return table.rows[used[owners]], columns, table.levels[used[owners]]


def exceptions(table: Runs) -> tuple[Indices, Indices, IntArray] | None:
    """The `entries` less each row's `usual` value, which makes one more column; if they are few."""
    level = usual(table)
    rest, used = by_row(integers.plus, table, -level), np.flatnonzero(level)
    if not are_few(count_nonzero(rest), table.size):
        return None
    last = used, np.full(len(used), table.shape[1]), level[used]
    rows, columns, values = map(np.concatenate, zip(entries(rest), last, strict=True))
    return rows, columns, values


def transposed(table: Matrix) -> Matrix:
    """The transpose."""
    if not (isinstance(table, Runs) and are_few(count_nonzero(table), table.size)):
        return dense(table).T
    rows, columns, values = entries(table)
    return from_entries((table.shape[1], len(table)), columns, rows, values)


def dot(left: Matrix, right: Matrix) -> Any:
    """`integers.dot`, where one side may be runs and the other is thin."""
    runs = left if isinstance(left, Runs) else right
    if not isinstance(runs, Runs):
        return integers.dot(dense(left), dense(right))
    is_left = runs is left
    other = dense(right if is_left else left)
    sizes = (integers.magnitude(runs.levels) or 1) * (integers.magnitude(other) or 1)
    # Sums on the way may wrap around, which is harmless if the result fits.
    other = integers.widen(other, sizes * left.shape[-1])
    if other.ndim == 1:
        return runs @ other if is_left else other @ runs
    pieces = slices(other.shape[is_left], max(len(runs.levels), runs.columns.size))
    found = [runs @ other[:, one] if is_left else other[one] @ runs for one in pieces]
    return np.concatenate(found, axis=int(is_left))
