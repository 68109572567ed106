"""Products of two large matrices, and the comparisons of columns that rest on them."""

from collections.abc import Iterator

import numpy as np

from impprob.core import integers, matrix
from impprob.core.integers import Indices, IntArray
from impprob.core.matrix import Matrix
from impprob.core.runs import Runs, check_held, spans


def product(left: Matrix, right: Matrix) -> Matrix:
    """The matrix product, in the form that suits it."""
    if not (isinstance(left, Runs) and isinstance(right, Runs)):
        check_held(len(left) * right.shape[1])
        return matrix.compact(matrix.dot(left, right))
    if (found := _sparse_product(left, right)) is not None:
        return matrix.compact(found)
    if (picked := _picking_product(left, right)) is not None:
        return matrix.compact(picked)
    widest = max(right.shape)
    return matrix.from_parts(
        len(left), widest, lambda rows: matrix.dot(matrix.rows_of(left, rows), right)
    )


def _picking_product(left: Runs, right: Runs) -> Matrix | None:
    """The product, if all but a few columns on the right just pick one on the left."""
    if not matrix.are_few(matrix.count_nonzero(right), right.size):
        return None
    rows, columns, values = matrix.entries(right)
    picks = (np.bincount(columns)[columns] == 1) & (values == 1)
    others = np.setdiff1d(np.arange(right.shape[1]), columns[picks])
    if not matrix.are_few(len(others), right.shape[1]):
        return None
    rest = [matrix.dot(left, matrix.dense(right.take(others, 1)))] if len(others) else []
    found = matrix.beside([left.take(rows[picks], 1), *rest])
    return found.take(np.argsort(np.append(columns[picks], others)), 1)


def _sparse_product(left: Runs, right: Runs) -> Runs | None:
    """The product, if each row on the left has one value in all but a few places."""
    if len(right.columns) > 1 or (listed := matrix.exceptions(left)) is None:
        return None
    (rows, chosen, factors), by_place = listed, right.with_orders(None)
    height, (inner, width) = len(left), right.shape
    # The usual value goes with the sum of the rows on the right, which becomes one more of them.
    sources = matrix.as_runs(
        matrix.stack([by_place, matrix.dot(np.ones(inner, dtype=np.int64), by_place)[None]])
    )
    if not matrix.are_few(int(np.diff(sources.firsts)[chosen].sum()), height * width):
        return None
    terms = sources.take(chosen, 0)
    values = integers.times(terms.levels, factors[terms.rows])
    found = Runs.summed((height, width), rows[terms.rows], terms.starts, terms.ends, values)
    return found.with_orders(right.orders)


def scaled_columns(table: Matrix, factors: IntArray) -> Matrix:
    """Each column times its factor."""
    if isinstance(table, Runs):
        # A run that is not 0 is cut wherever the factor changes.
        cuts, (starts, ends) = Runs.of(factors[table.columns].reshape(1, -1)), table.stretches
        firsts = np.searchsorted(cuts.starts, starts, "right") - 1
        lasts = np.where(table.levels != 0, np.searchsorted(cuts.starts, ends), firsts + 1)
        if matrix.are_few(int((lasts - firsts).sum()), table.size):
            old, cut = spans(firsts, lasts)
            starts = table.starts[old] + np.maximum(cuts.starts[cut] - starts[old], 0)
            levels = integers.times(table.levels[old], cuts.levels[cut])
            found = Runs.tidied(table.shape, table.rows[old], starts, levels)
            return found.with_orders(table.orders, table.choices)
    return integers.times(matrix.dense(table), factors)


def has_equal_columns(table: Matrix, twins: Indices) -> bool:
    """Whether each column equals the one that ``twins`` names for it."""
    if not isinstance(table, Runs):
        return bool(np.array_equal(table, table.take(twins, 1)))
    size, signs = len(twins), np.array([[1], [-1]])
    for _, group in table.by_order():
        own = group.places[0]
        gaps = matrix.from_spans((size, size), np.array([own, own[twins]]), own, own + 1, signs)
        if matrix.count_nonzero(product(group.with_orders(None), gaps)):
            return False
    return True


def alike_columns(table: Matrix) -> Iterator[Indices]:
    """The classes of equal columns, one at a time, in the order of their first."""
    is_left, ones = np.ones(table.shape[1], dtype=bool), np.ones(len(table), dtype=np.int64)
    while is_left.any():
        first = matrix.dense(table.take([is_left.argmax()], 1))[:, 0]
        is_alike = ones @ matrix.by_row(np.not_equal, table, first) == 0
        is_left &= ~is_alike
        yield np.flatnonzero(is_alike)
