from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest
import sympy
from hypothesis import given, strategies as st

import impprob as ip
from impprob.core import integers
from impprob.core.display import in_full, show


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (3, F(3)),
        (F(2, 6), F(1, 3)),
        (Decimal("0.125"), F(1, 8)),
        (np.int64(2**62), F(2**62)),
        (np.uint8(7), F(7)),
        (sympy.Rational(2, 7), F(2, 7)),
        (sympy.Integer(4), F(4)),
        (sympy.Float(0.1), F(1, 10)),
        (sympy.Float("0.1234567890123456789012345", 25), F(1234567890123456789012345, 10**25)),
        ("1/3", F(1, 3)),
        (" -1 / 3 ", F(-1, 3)),
        ("0.25", F(1, 4)),
        (".5", F(1, 2)),
        ("25%", F(1, 4)),
        ("12.5 %", F(1, 8)),
        ("1e-30", F(1, 10**30)),
        ("\N{MINUS SIGN}2", F(-2)),
        (0.1, F(1, 10)),
        (0.333333333, F(333333333, 10**9)),
        (1e-300, F(1, 10**300)),
        (1e22, F(10**22)),
        (1 / 3, F(1, 3)),
        (-22 / 7, F(-22, 7)),
        (1 - 0.7, F(3, 10)),
        (0.1 + 0.2, F(3, 10)),
        (0.1234567890123, F(1234567890123, 10**13)),
        (np.pi, F(3141592653589793, 10**15)),
        (np.float32(0.1), F(1, 10)),
        (np.float32(0.123456), F(123456, 10**6)),
        (np.float32(1 / 3), F(1, 3)),
        (np.float16(0.1), F(1, 10)),
    ],
)
def test_exact(value, expected):
    found = ip.exact(value)
    assert (type(found), type(found.numerator), found) == (F, int, expected)


def test_linspace_reads_as_the_grid():
    assert [ip.exact(x) for x in np.linspace(0, 1, 1001)] == [F(k, 1000) for k in range(1001)]


@given(st.integers(-(10**6), 10**6), st.integers(1, 10**4))
def test_a_typed_quotient_is_recovered(top, bottom):
    assert ip.exact(top / bottom) == F(top, bottom)


@given(st.lists(st.floats(-1e6, 1e6) | st.integers(-999, 999).map(lambda k: k / 100), min_size=1))
def test_arrays_read_as_their_entries_do(values):
    frame = ip.Frame(range(len(values)))
    assert ip.Gamble(frame, np.array(values)).values == tuple(map(ip.exact, values))


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (float("nan"), "not a finite"),
        (float("inf"), "not a finite"),
        (Decimal("NaN"), "not a finite"),
        ("abc", "cannot read 'abc'"),
        ("0,5", "cannot read"),
        ("1/0", "divides by zero"),
        (None, "cannot read None"),
        (1j, "cannot read"),
        (sympy.sqrt(2), "rational"),
        (True, "truth value"),
    ],
)
def test_bad_numbers(value, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        ip.exact(value)
    assert isinstance(caught.value, ip.ImpprobError)


@pytest.mark.parametrize(
    "value", ["1e999999999", "1e" + "9" * 30, Decimal("1e-999999999"), "1" * 10**6], ids=range(4)
)
def test_vast_numbers_are_refused(value):
    with pytest.raises(ip.LimitError):
        ip.exact(value)


def test_numpy_integers_inside_fractions_do_not_overflow():
    big = F(np.int64(2**62))
    assert ip.Gamble([0, 1], [big, F(1, 4)]).values == (2**62, F(1, 4))


def test_huge_fractions_print():
    huge = F(10**5000 + 1, 3 * 10**5000)
    assert show(huge) == "~0.333333"
    assert ip.exact(in_full(huge)) == huge


NEAR_THE_BOUND = st.sampled_from([0, 1, 2**31, 2**32, 2**62, 2**63 - 1, 2**63, 10**30]).flatmap(
    lambda size: st.integers(size - 2, size) | st.integers(-size, 2 - size)
)


@given(st.lists(st.tuples(NEAR_THE_BOUND, NEAR_THE_BOUND), min_size=1, max_size=30))
def test_integer_arrays_never_overflow(pairs):
    left, right = (integers.pack(list(side)) for side in zip(*pairs, strict=True))
    assert integers.times(left, right).tolist() == [a * b for a, b in pairs]
    assert integers.plus(left, -right).tolist() == [a - b for a, b in pairs]
    assert integers.times(left, pairs[0][1]).tolist() == [a * pairs[0][1] for a, _ in pairs]
    assert integers.plus(left, pairs[0][1]).tolist() == [a + pairs[0][1] for a, _ in pairs]
    assert integers.dot(left, right) == sum(a * b for a, b in pairs)
    assert integers.total(left[None]).tolist() == [sum(a for a, _ in pairs)]


@given(st.lists(st.fractions(), min_size=1))
def test_order_keys_keep_order_and_ties(values):
    values += values[:1]
    tops, bottoms = [v.numerator for v in values], [v.denominator for v in values]
    keys = integers.order_keys(integers.pack(tops), integers.pack(bottoms))
    assert integers.ranks(keys).tolist() == [sorted(set(values)).index(v) for v in values]


@pytest.mark.parametrize("unit", [1, 2**61, 10**30])
def test_a_product_with_a_sparse_table_is_the_plain_one(unit):
    rng = np.random.default_rng(0)
    left = integers.pack((rng.integers(-3, 4, (30, 40)).astype(object) * unit).tolist())
    right = rng.integers(-3, 4, (40, 50)) * (rng.random((40, 50)) < 0.04)
    assert integers.dot(left, right).tolist() == (left.astype(object) @ right).tolist()
