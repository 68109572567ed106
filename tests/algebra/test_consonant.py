from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, strategies as st

import impprob as ip
from impprob import P, testing
from tests import oracles
from tests.oracles import fractions

FRAMES = st.shared(testing.frames())


def test_from_vertices():
    rows = [
        ["1/10", "1/5", "3/10", "2/5"],
        ["1/5", "1/10", "1/2", "1/5"],
        [0, "3/10", "1/10", "3/5"],
    ]
    contour = ip.outer_consonant(ip.CredalSet.from_vertices(range(4), rows))
    assert contour.values == fractions(["1/5", "3/10", "4/5", 1])


def test_intervals_with_a_tie():
    lows, highs = [0, "1/20", "1/10", "1/10", "3/10"], ["1/10", "1/5", "1/5", "7/20", "3/5"]
    said = ip.Assessment(range(5), [P(x).between(lows[x], highs[x]) for x in range(5)])
    assert ip.outer_consonant(said).values == fractions(["1/10", "1/2", "1/2", "7/10", 1])


def test_the_default_ordering_need_not_be_the_best():
    model = ip.CredalSet.from_vertices(range(3), [["1/2", "1/2", 0], ["1/5", "1/5", "3/5"]])
    assert ip.outer_consonant(model).values == (1, 1, 1)
    for order in ([3, 2, 1], {2: 0, 1: 0.5, 0: 9}, lambda x: -x):
        assert ip.outer_consonant(model, order).values == (1, F(4, 5), F(3, 5))
    with pytest.raises(ip.InputError, match="order: wrong length"):
        ip.outer_consonant(model, [1, 2])


@given(testing.models(FRAMES), st.none() | testing.gambles(FRAMES))
def test_the_definition(model, order):
    points = [vertex.values for vertex in model.vertices()]
    heights = (
        [max(column) for column in zip(*points, strict=True)] if order is None else order.values
    )
    expected = [oracles.upper(points, [other <= own for other in heights]) for own in heights]
    assert list(ip.outer_consonant(model, order).values) == expected


def test_a_large_pmf():
    size = 100_000
    contour = ip.outer_consonant(ip.Pmf(range(size), np.arange(1, size + 1), normalize=True))
    assert contour[9] == F(55, size * (size + 1) // 2)
