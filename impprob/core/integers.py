"""Integer arrays that never overflow: int64 while a bound proves it safe, Python ints beyond."""

import math
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

IntArray: TypeAlias = NDArray[Any]
BoolArray: TypeAlias = NDArray[np.bool_]
FloatArray: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]

SCRAMBLE = 6364136223846793005  # its powers modulo 2**64 look random
_INT64_END = 2**63
_TINY = 24  # up to this size a Python loop beats a NumPy reduction


def pack(values: Any) -> IntArray:
    """Python ints, in nested lists or an object array, as an array of the narrowest kind."""
    try:
        array = np.array(values, dtype=np.int64)
    except OverflowError:
        return np.array(values, dtype=object)
    # The least int64 has no negative, so it would overflow later.
    lowest = min(array.ravel().tolist(), default=0) if array.size <= _TINY else array.min()
    return array.astype(object) if lowest == -_INT64_END else array


def magnitude(values: IntArray | int) -> int:
    """A number that no absolute value exceeds; arrays of Python ints count as too big for int64."""
    if isinstance(values, int):
        return abs(values)
    if values.dtype == object:
        return _INT64_END
    if values.size <= _TINY:
        return max(map(abs, values.ravel().tolist()), default=0)
    return max(int(values.max()), -int(values.min()))


def widen(values: IntArray, bound: int) -> IntArray:
    """The array, in a kind that holds every integer up to ``bound``."""
    return values.astype(np.int64 if bound < _INT64_END else object, copy=False)


def times(left: IntArray, right: IntArray | int) -> IntArray:
    """The elementwise product."""
    return widen(left, (magnitude(left) or 1) * (magnitude(right) or 1)) * right


def plus(left: IntArray, right: IntArray | int) -> IntArray:
    """The elementwise sum."""
    return widen(left, magnitude(left) + magnitude(right)) + right


def dot(left: IntArray, right: IntArray) -> Any:
    """The matrix product; a Python int for two vectors."""
    bound = (magnitude(left) or 1) * (magnitude(right) or 1) * max(left.shape[-1], 1)
    left, right = widen(left, bound), widen(right, bound)
    is_large = left.ndim == right.ndim == 2 and min(*left.shape, right.shape[1]) > _TINY
    if is_large and 0 < np.count_nonzero(right) <= 3 * max(right.shape):
        return _sparse_dot(left, right)
    # On Python ints, `@` goes on after Ctrl-C and can crash the interpreter.
    product = np.dot(left, right) if left.dtype == object else left @ right
    return product if isinstance(product, np.ndarray) else int(product)


def _sparse_dot(left: IntArray, right: IntArray) -> IntArray:
    # A table that picks or merges outcomes has few entries, and NumPy would multiply by them all.
    columns, rows = np.nonzero(right.T)
    used, starts = np.unique(columns, return_index=True)
    product = np.zeros((len(left), right.shape[1]), dtype=left.dtype)
    product[:, used] = np.add.reduceat(left[:, rows] * right[rows, columns], starts, axis=1)
    return product


def row_dots(left: IntArray, right: IntArray) -> IntArray:
    """The inner product of each row with the same row of the other."""
    bound = (magnitude(left) or 1) * (magnitude(right) or 1) * left.shape[-1]
    products: IntArray = (widen(left, bound) * right).sum(axis=-1)
    return products


def total(values: IntArray) -> Any:
    """Sums along the last axis; a Python int for a vector."""
    if values.ndim == 1 and values.size <= 8 * _TINY:
        return sum(values.tolist())
    sums = widen(values, magnitude(values) * values.shape[-1]).sum(axis=-1)
    return sums if isinstance(sums, np.ndarray) else int(sums)


def running_total(values: IntArray) -> IntArray:
    """Cumulative sums along the last axis."""
    return np.cumsum(widen(values, magnitude(values) * values.shape[-1]), axis=-1)


def sum_by(groups: Indices, values: IntArray, count: int) -> IntArray:
    """The sum of the values in each of ``count`` groups."""
    values = widen(values, magnitude(values) * len(values))
    sums = np.zeros((count, *values.shape[1:]), dtype=values.dtype)
    np.add.at(sums, groups, values)
    return sums


def gcds(values: IntArray, starts: Indices) -> IntArray:
    """The greatest common divisor of each stretch of a vector, given where each one starts."""
    if values.dtype != object:
        return np.asarray(np.abs(np.gcd.reduceat(values, starts)))
    # On Python ints, `np.gcd` takes Ctrl-C for a failure and tries another way.
    listed, ends = values.tolist(), pairwise([*starts.tolist(), len(values)])
    return np.array([math.gcd(*listed[start:end]) for start, end in ends], dtype=object)


def primitive(rows: IntArray) -> IntArray:
    """Each row divided by the greatest common divisor of its entries."""
    if not rows.size:
        return rows
    divisors = gcds(rows.ravel(), np.arange(0, rows.size, rows.shape[-1]))
    divisors = divisors.reshape(*rows.shape[:-1], 1)
    reduced: IntArray = rows // np.maximum(divisors, 1)
    return pack(reduced) if reduced.dtype == object else reduced


def quotients(numerators: IntArray, denominators: Any) -> FloatArray:
    """Quotients as floats, good to a few roundings however long the integers are."""
    return np.asarray(numerators / denominators, dtype=np.float64)


def unit_scaled(rows: IntArray) -> FloatArray:
    """Each row as floats, scaled so that its largest absolute value is 1."""
    return quotients(rows, np.abs(rows).max(axis=-1, keepdims=True, initial=1))


def order_keys(numerators: IntArray, denominators: IntArray) -> IntArray:
    """Integers that are ordered, and tied, exactly as these fractions are."""
    # Two different fractions with these denominators differ by more than 2**-shift.
    shift = 2 * int(denominators.max(initial=1)).bit_length()
    keys: IntArray = times(numerators, 1 << shift) // denominators
    return keys


def fraction_ranks(numerators: IntArray, denominators: IntArray) -> Indices:
    """`ranks` of non-negative fractions, exactly. Long ones are divided only if they nearly tie."""
    if numerators.dtype != object:
        return ranks(order_keys(numerators, denominators))
    log = np.frompyfunc(lambda x: math.log2(x) if x else -1e18, 1, 1)
    top_logs, bottom_logs = (log(x).astype(float) for x in (numerators, denominators))
    logs = np.maximum(top_logs - bottom_logs, -1e17).ravel()
    order = np.argsort(logs)
    # Each log is good to a few roundings of its size, so a gap this wide is real.
    slack = 1e-13 * (1 + top_logs.max(initial=0) + bottom_logs.max(initial=0))
    is_new = np.diff(logs[order], prepend=-np.inf) > slack
    tops, bottoms = (x.ravel() for x in np.broadcast_arrays(numerators, denominators))
    edges = np.append(np.flatnonzero(is_new), len(order))
    for run in np.flatnonzero(np.diff(edges) > 1):
        span = slice(edges[run], edges[run + 1])
        cells = order[span]
        top, bottom = tops[cells], bottoms[cells].astype(object)
        is_same = (top == top[0]) & (bottom == bottom[0]) | (top == bottom) & (top[0] == bottom[0])
        if is_same.all() or np.all(top * bottom[0] == top[:1] * bottom):
            continue
        keys = order_keys(top, bottom)
        within = np.argsort(keys)
        order[span], is_new[span][1:] = cells[within], np.diff(keys[within]) != 0
    found = np.empty(len(order), dtype=np.intp)
    found[order] = np.cumsum(is_new) - 1
    return found.reshape(numerators.shape)


def ranks(values: IntArray) -> Indices:
    """The place of each value among the distinct values, from 0 for the least."""
    return np.unique(values, return_inverse=True)[1].reshape(values.shape)
