"""Each operation on runs against the same on a full table of Python integers."""

import pickle
import tracemalloc

import numpy as np
import pytest

from impprob.core import integers, matrix, products
from impprob.core.runs import Runs

UNITS = [1, 2**40, 2**60, 10**30]
CASES = [(seed, unit) for seed in range(8) for unit in UNITS]


@pytest.fixture(autouse=True, params=[0, 2])
def small_matrices_count_as_large(monkeypatch, request):
    monkeypatch.setattr(matrix, "_LARGE", 1)
    monkeypatch.setattr(matrix, "_ENTRIES_PER_RUN", request.param)
    monkeypatch.setattr(matrix, "_PART", 40)


def table(rng, height, width, unit):
    plain = np.zeros((height, width), dtype=object)
    for row in plain:
        for start in sorted(rng.integers(width, size=rng.choice([0, 1, 3, width]))):
            row[start:] = int(rng.integers(-7, 8)) * unit
    return plain


def runs(plain):
    """The same matrix, with its rows held along one, two or three orders of the columns."""
    seed, width = np.count_nonzero(plain), plain.shape[1]
    orders = np.array([np.roll(np.arange(width), k)[:: -1 if k == 1 else 1] for k in range(3)])
    choices = (seed + np.arange(len(plain)) % (1 + seed // 3 % 3)) % 3
    by_place = np.take_along_axis(plain, orders[choices], 1)
    return Runs.of(integers.pack(by_place)).with_orders(orders, choices)


def same(found, expected):
    found = matrix.dense(found)
    return found.shape == expected.shape and found.tolist() == expected.tolist()


@pytest.mark.parametrize(("seed", "unit"), CASES)
def test_products(seed, unit):
    rng = np.random.default_rng(seed)
    left, right = table(rng, 7, 12, unit), table(rng, 12, 9, UNITS[seed % 4])
    for one in runs(left), integers.pack(left):
        assert same(matrix.dot(one, integers.pack(right[:, 3])), left @ right[:, 3])
        assert same(matrix.dot(integers.pack(right[:7, 3]), one), right[:7, 3] @ left)
        assert same(products.scaled_columns(one, integers.pack(right[:, 5])), left * right[:, 5])
        for other in runs(right), integers.pack(right):
            assert same(products.product(one, other), left @ right)
    picking = np.eye(12, dtype=int).astype(object)[:, rng.integers(12, size=20)]
    picking[:, 5 : 5 + seed % 3] = right[:, : seed % 3]
    assert same(products.product(runs(left), runs(picking)), left @ picking)


@pytest.mark.parametrize(("seed", "unit"), CASES)
def test_parts_and_joins(seed, unit):
    rng = np.random.default_rng(seed)
    plain, other = table(rng, 7, 12, unit), table(rng, 7, 12, 1)
    held, rows, columns = runs(plain), rng.integers(7, size=seed), rng.integers(12, size=1 + seed)
    assert same(held[-1], plain[-1])
    assert same(-held.take(rows, 0), -plain[rows])
    assert same(held.take(columns, 1), plain[:, columns])
    assert same(matrix.transposed(held), plain.T)
    assert same(np.vstack(list(matrix.parts(held))), plain)
    assert same(matrix.from_parts(7, 12, integers.pack(plain).__getitem__), plain)
    assert same(pickle.loads(pickle.dumps(held)), plain)
    tables = [held, integers.pack(other), runs(other)]
    assert same(matrix.stack([held.take([], 0), *tables]), np.vstack([plain, other, other]))
    assert same(matrix.beside([*tables, matrix.zeros(7, 0)]), np.hstack([plain, other, other]))
    assert same(matrix.stack([held, held.take(np.arange(12)[::-1], 1)])[9], plain[2, ::-1])
    twice, twins = np.hstack([plain, plain]), np.arange(24) % 12
    for form in runs, integers.pack:
        assert products.has_equal_columns(form(twice), twins)
        listed = twice.T.tolist()
        alike = {tuple(x for x in range(24) if listed[x] == one): 0 for one in listed}
        assert list(map(tuple, products.alike_columns(form(twice)))) == list(alike)
        assert not products.has_equal_columns(form(twice + np.eye(7, 24, 16 + seed, int)), twins)


@pytest.mark.parametrize(("seed", "unit"), CASES)
def test_summaries_of_rows(seed, unit):
    plain = table(np.random.default_rng(seed), 9, 11, unit)
    for held in runs(plain), integers.pack(plain):
        assert matrix.row_totals(held).tolist() == [sum(row) for row in plain]
        assert matrix.row_sizes(held).tolist() == [max(1, *abs(row)) for row in plain]
        majorities = [[x for x in row if row.count(x) > 5] or [0] for row in plain.tolist()]
        assert matrix.usual(held).tolist() == [one[0] for one in majorities]
        listed = [(*place, entry) for place, entry in np.ndenumerate(plain) if entry]
        assert sorted(zip(*matrix.entries(held), strict=True)) == listed
        assert matrix.count_nonzero(held) == len(listed)


@pytest.mark.parametrize("value", [3, 2**62, -(2**62)])
def test_spans_that_overlap_add_up(value):
    found = matrix.from_spans((2, 4), [1, 1, 1, 0], [0, 1, 1, 2], [2, 4, 2, 2], value)
    assert matrix.dense(found).tolist() == [[0] * 4, [value, 3 * value, value, value]]


def test_many_plain_parts_beside_an_ordered_one_need_no_order_each():
    width = 50_000
    row = Runs.of(np.ones((1, width), dtype=np.int64))
    parts = [Runs(row.shape, row.rows, row.starts, row.levels) for _ in range(300)]
    tracemalloc.start()
    try:
        matrix.stack([row.with_orders(np.arange(width)[None, ::-1]), *parts])
        assert tracemalloc.get_traced_memory()[1] < 300 * width  # an eighth of their orders
    finally:
        tracemalloc.stop()
