import itertools
import math
from fractions import Fraction as F

import pytest
from hypothesis import given, strategies as st

import impprob as ip
from impprob import capacities, testing
from tests import oracles

FRAMES = st.shared(testing.frames(max_size=4))


def gain(capacity, group, base):
    return sum((-1) ** len(group - part) * capacity[base | part] for part in oracles.subsets(group))


@given(testing.capacities(FRAMES), testing.events(FRAMES, empty=False))
def test_values_and_interactions(capacity, event):
    frame, group = capacity.frame, frozenset(event)
    orders = list(itertools.permutations(frame))
    for x in frame:
        gains = [
            gain(capacity, frozenset(x), frozenset(order[: order.index(x)])) for order in orders
        ]
        assert capacities.shapley(capacity)[x] == sum(gains) / len(orders)
        assert capacities.banzhaf(capacity)[x] == capacities.interaction(capacity, x, "banzhaf")
    bases, others = oracles.subsets(~event), len(~event)
    shapley = sum(gain(capacity, group, base) / math.comb(others, len(base)) for base in bases) / (
        others + 1
    )
    assert capacities.interaction(capacity, event) == shapley
    assert capacities.interaction(capacity, event, "banzhaf") == sum(
        gain(capacity, group, b) for b in bases
    ) / len(bases)


@given(testing.capacities(FRAMES), testing.possibilities(FRAMES), st.integers(1, 4))
def test_sugeno_and_additivity(capacity, scores, k):
    events = oracles.subsets(capacity.frame)[1:]
    assert capacities.sugeno(capacity, scores) == max(
        min(capacity[e], *(scores[x] for x in e)) for e in events
    )
    verdict = capacities.is_k_additive(capacity, k)
    assert verdict == all(gain(capacity, e, frozenset()) == 0 for e in events if len(e) > k)
    assert verdict.verify()


@given(
    testing.capacities(FRAMES),
    st.sampled_from(["capacity", "mobius"]),
    st.sampled_from(["binary", "cardinality"]),
)
def test_arrays(capacity, kind, order):
    array = capacities.to_array(capacity, kind, order)
    assert capacities.from_array(capacity.frame, array, kind, order) == capacity


def test_the_cardinality_order_of_kappalab():
    capacity = ip.Capacity(range(4), lambda event: F(event.mask, 15))
    masks = [0, 1, 2, 4, 8, 3, 5, 9, 6, 10, 12, 7, 11, 13, 14, 15]
    assert capacities.to_array(capacity, order="cardinality", exact=True) == [
        F(mask, 15) for mask in masks
    ]
    with pytest.raises(ip.InputError, match="no order; use one of binary, cardinality"):
        capacities.to_array(capacity, order="natural")
