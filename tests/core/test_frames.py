import operator
import pickle
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, strategies as st

import impprob as ip
from impprob import testing

MATCH = ip.Frame(["win", "draw", "loss"])


def test_numeric_labels_are_read_exactly():
    grid = ip.Frame.grid(0, 1, 101)
    assert grid.labels == tuple(F(k, 100) for k in range(101))
    assert ip.Frame(np.linspace(0, 1, 101)) == grid
    assert [grid.index(x) for x in (0.6, "0.6", "3/5", F(3, 5), np.float32(0.6), 0.1 * 6)] == [
        60
    ] * 6
    assert grid.between(0.58, 0.6) == {0.58, 0.59, 0.6}
    assert ip.Frame([7, 0.5, -1, 3, 9]).between(0, 7) == {7, 0.5, 3}


@pytest.mark.parametrize(("low", "high"), [(-5, 5), (0, 10), (100, -900)])
def test_a_linspace_is_its_exact_grid(low, high):
    floats = np.linspace(low, high, 101)
    frame = ip.Frame(floats)
    assert frame.labels == tuple(low + F(high - low, 100) * k for k in range(101))
    assert [frame.index(x) for x in floats] == list(range(101))


def test_products():
    frame = ip.Frame.product(coin=["H", "T"], die=range(1, 4))
    assert frame.labels == (("H", 1), ("H", 2), ("H", 3), ("T", 1), ("T", 2), ("T", 3))
    assert frame.where(coin="H", die={1, 3}) == {("H", 1), ("H", 3)}
    assert frame.where(die=lambda face: face > 2) == {("H", 3), ("T", 3)}
    assert frame.event(("T", 2)) == {("T", 2)}
    with pytest.raises(ip.UnknownLabelError, match=r"'dice' is not a variable.*coin, die"):
        frame.where(dice=1)


def test_products_with_swapped_variables_do_not_align_silently():
    one, other = ip.Frame.product(x=[0, 1], y=[0, 1]), ip.Frame.product(y=[0, 1], x=[0, 1])
    with pytest.raises(ip.FrameMismatchError, match="variables"):
        one.event(other.where(x=1))


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["a", "b", "a"], "'a' is a duplicate"),
        ([0.5, F(1, 2)], "0.5 is a duplicate"),
        ([], "at least one outcome"),
        ("abc", "in a list"),
        ({"a", "b"}, "in order"),
        (3, "range"),
        ([float("nan")], "not a finite"),
        ([["a"]], "cannot be a label"),
    ],
)
def test_bad_frames(labels, cause):
    with pytest.raises(ip.InputError, match=cause):
        ip.Frame(labels)


def test_a_string_is_one_label():
    frame = ip.Frame(["a", "b", "ab"])
    assert list(frame.event("ab")) == list(ip.Event(frame, "ab")) == ["ab"]
    with pytest.raises(ip.UnknownLabelError, match="'ba'"):
        frame.event("ba")


def test_an_unknown_label_is_named():
    with pytest.raises(ip.UnknownLabelError, match=r"'Win' is not one of.*did you mean 'win'"):
        MATCH.event({"Win", "draw"})


def test_a_tuple_is_refused_with_both_remedies_except_as_a_key():
    for use in (MATCH.event, ip.Pmf.uniform(MATCH).lower):
        for candidate in (("win", "draw"), (1, 0, 0)):
            with pytest.raises(ip.InputError, match=r"set .* event, or a list .* gamble"):
                use(candidate)
    assert ip.LowerProbability(MATCH, {("win", "draw"): 0.5})[{"draw", "win"}] == F(1, 2)


@given(st.data(), st.sampled_from([1, 3, 70]))
def test_events_behave_as_sets(data, size):
    one = data.draw(testing.events(size))
    shuffled = ip.Frame(data.draw(st.permutations(one.frame.labels)))
    other = data.draw(testing.events(shuffled))
    plain, other_plain = frozenset(one), frozenset(other)
    for name in ("and_", "or_", "xor", "sub", "le", "ge", "lt", "gt", "eq", "ne"):
        operation = getattr(operator, name)
        expected = operation(plain, other_plain)
        assert operation(one, other) == operation(one, other_plain) == expected
        assert operation(plain, other) == expected
    assert set(~one) == set(one.frame) - plain
    assert list(one) == [label for label in one.frame if label in plain]
    assert (len(one), hash(one)) == (len(plain), hash(plain))
    assert pickle.loads(pickle.dumps(one)) == one


def test_frames_with_other_labels_do_not_mix():
    with pytest.raises(ip.FrameMismatchError, match="different outcomes"):
        MATCH.event(ip.Frame(["win", "loss"]).event("win"))


def test_limits_refuse_before_the_work():
    with pytest.raises(ip.LimitError, match="limit="):
        ip.Frame(range(21)).events()
    assert next(ip.Frame(range(21)).events(limit=2**21)) == set()
    with pytest.raises(ip.LimitError):
        ip.Frame.grid(0, 1, 10**12)
    with pytest.raises(ip.LimitError):
        ip.Frame.product(x=range(10**4), y=range(10**4))
