"""Vectors that keep their denominators apart, against fractions and against plain vectors."""

import pickle
import random
from fractions import Fraction

import numpy as np
import pytest

import impprob as ip
from impprob.core import integers, ratios
from impprob.core.rationals import Vector, to_fraction


def long_fractions(rng, count=120):
    """Some are tied, and some differ by far less than floats show."""
    values = [
        Fraction(rng.randint(-(10**30), 10**30), rng.randint(1, 10**30)) for _ in range(count)
    ]
    return [*values, values[0], values[1] + Fraction(1, 10**70), Fraction(0)]


@pytest.mark.parametrize("seed", range(5))
def test_operations_agree_with_fractions_and_keep_the_plain_denominator(seed):
    rng = random.Random(seed)
    mine, theirs = long_fractions(rng), long_fractions(rng)
    places, third = np.array(rng.choices(range(len(mine)), k=9)), Fraction(1, 3)
    whole = Vector(np.arange(len(mine)), 7)
    jobs = [
        (lambda a, b: pickle.loads(pickle.dumps(-a)), [-x for x in mine]),
        (lambda a, b: a - b, [x - y for x, y in zip(mine, theirs, strict=True)]),
        (lambda a, b: whole - a + third, [Fraction(k, 7) - x + third for k, x in enumerate(mine)]),
        (lambda a, b: a.take(places), [mine[k] for k in places]),
        (lambda a, b: ratios.joined(a, ratios.ZERO, b), [*mine, 0, *theirs]),
    ]
    pairs = [[x.as_integer_ratio() for x in side] for side in (mine, theirs)]
    for job, wanted in jobs:
        found, plain = job(*map(ratios.from_ratios, pairs)), job(*map(Vector.from_ratios, pairs))
        assert isinstance(found, ratios.Ratios)
        assert list(found.fractions()) == wanted == [found[k] for k in range(len(found))]
        assert found.ratios() == [x.as_integer_ratio() for x in wanted]
        assert np.sign(found.signs).tolist() == [(x > 0) - (x < 0) for x in wanted]
        levels = sorted(set(wanted))
        assert integers.ranks(found.order_keys).tolist() == [levels.index(x) for x in wanted]
        rows = np.array([[rng.randint(-2, 2) * scale for _ in wanted] for scale in (0, 1, 2**61)])
        sums = [sum(map(Fraction.__mul__, map(Fraction, row), wanted)) for row in rows.tolist()]
        assert [Fraction(top, found.denominator) for top in found.dots(rows)] == sums
        assert found.denominator == plain.denominator
        assert found.numerators.tolist() == plain.numerators.tolist()


def test_numbers_that_share_their_digits_stay_over_one_denominator():
    assert type(ratios.from_ratios((1, 3**k) for k in range(3000))) is Vector


def test_the_limit_on_a_common_denominator_is_met_only_when_it_is_needed():
    contour = ip.Possibility(range(80_000), [Fraction(1, k + 1) for k in range(80_000)])
    assert contour.region("1/3") == {0, 1}
    with pytest.raises(ip.LimitError, match="common denominator"):
        contour.vector.numerators.tolist()


def test_a_long_fraction_is_reduced():
    found = to_fraction(6 * 3**9000, -4 * 3**8999)
    assert (type(found), found.numerator, found.denominator) == (Fraction, -9, 2)
