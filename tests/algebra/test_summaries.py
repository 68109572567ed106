import itertools
import math
from fractions import Fraction as F

import pytest
from hypothesis import given, strategies as st

import impprob as ip
from impprob import E, testing
from tests import oracles

FRAMES = st.shared(testing.frames(max_size=4))
MODELS = testing.models(FRAMES)


def corners(model):
    return [vertex.values for vertex in model.vertices()]


def entropy(masses):
    return -sum(mass * math.log2(mass) for mass in masses if mass > 0)


@given(MODELS, testing.gambles(FRAMES))
def test_variances(model, gamble):
    moments = [
        (oracles.dot(p, gamble.values), oracles.dot(p, (gamble**2).values)) for p in corners(model)
    ]
    variances = [square - mean**2 for mean, square in moments]
    assert ip.lower_variance(model, gamble) == min(variances)
    # The greatest variance lies on a segment between two vertices.
    for (a, square_a), (b, square_b) in itertools.combinations(moments, 2):
        if a != b:
            share = min(max(((square_b - square_a) / (b - a) / 2 - a) / (b - a), 0), 1)
            variances.append(square_a + share * (square_b - square_a) - (a + share * (b - a)) ** 2)
    assert ip.upper_variance(model, gamble) == max(variances)


def exact_most_even(model):
    """The member of greatest entropy of a 2-monotone model: even out the densest set, and go on."""
    masses, done = {}, frozenset()
    while rest := [x for x in model.frame if x not in done]:
        density, part = max(
            (
                ((model.lower(done | part) - model.lower(done)) / len(part), part)
                for part in oracles.subsets(rest)[1:]
            ),
            key=lambda pair: pair[0],
        )
        masses |= dict.fromkeys(part, density)
        done |= part
    return masses.values()


@given(testing.mass_functions() | testing.intervals() | testing.pboxes() | testing.possibilities())
def test_entropies_of_2_monotone_models(model):
    expected = entropy(exact_most_even(model))
    assert ip.upper_entropy(model) == pytest.approx(expected, abs=2e-9)
    assert ip.upper_entropy(model.credal_set()) == pytest.approx(expected, abs=2e-9)
    assert ip.lower_entropy(model) == pytest.approx(min(map(entropy, corners(model))), abs=1e-12)
    expected = sum(
        mass * math.log2(len(event)) for event, mass in ip.mobius(model).nonzero().items()
    )
    assert ip.hartley(model) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("ratio", [F(1, 2), F(9, 10), F(1, 50)])
def test_a_known_mean_gives_a_geometric_distribution(ratio):
    geometric = ip.Pmf(range(12), [ratio**k for k in range(12)], normalize=True)
    said = ip.Assessment(range(12), [E(list(range(12))) == geometric.lower(list(range(12)))])
    assert ip.upper_entropy(said) == pytest.approx(entropy(geometric.values), abs=2e-9)


@given(MODELS, testing.gambles(FRAMES), st.fractions(0, 1, max_denominator=4))
def test_distribution_functions_and_quantiles(model, gamble, level):
    values, box = sorted(set(gamble.values)), ip.distribution_function(model, gamble)
    cdfs = [
        [oracles.dot(p, [v <= x for v in gamble.values]) for x in values] for p in corners(model)
    ]
    assert list(box.frame) == values
    assert [box.lower_cdf, box.upper_cdf] == [
        tuple(map(side, zip(*cdfs, strict=True))) for side in (min, max)
    ]
    found = [
        next(x for x, mass in zip(values, cdf, strict=True) if mass >= level and mass)
        for cdf in cdfs
    ]
    assert ip.quantile(model, gamble, level) == (min(found), max(found))


@given(testing.models(2), testing.models(2))
def test_distances_on_two_outcomes(one, other):
    (a, b), (c, d) = one.bounds("a"), other.bounds("a")
    assert (
        ip.distance(one, other) == ip.distance(one, other, "events") == max(abs(a - c), abs(b - d))
    )
    assert ip.distance(one, other, "nearest") == max(0, c - b, a - d)


def test_events_can_miss_a_difference():
    segment = ip.CredalSet.from_vertices(range(3), [[1, 0, 0], [0, 0.5, 0.5]])
    wider = ip.outer_by_events(segment)  # its vertex (1/2, 1/2, 0) is 1/4 from (1/2, 1/4, 1/4)
    assert [ip.distance(segment, wider, kind) for kind in ("events", "hausdorff")] == [0, F(1, 4)]


@given(MODELS, st.integers(0, 9))
def test_the_centre_and_samples_are_members(model, seed):
    points = corners(model)
    assert ip.centre(model).values == tuple(
        sum(column) / len(points) for column in zip(*points, strict=True)
    )
    members = ip.sample(model, 3, rng=seed)
    assert all(member in model for member in members)
    assert len(members) == 3


def test_samples_are_seeded_and_spread():
    model = ip.Vacuous(range(3))
    members = ip.sample(model, 60, rng=1)
    assert members == ip.sample(model, 60, rng=1)
    assert all(max(member[x] for member in members) > 0.8 for x in range(3))


@given(st.lists(testing.mass_functions(3) | testing.pmfs(3), min_size=2, max_size=2))
def test_the_shortcuts_of_distance_agree_with_its_programs(pair):
    hulls = [ip.CredalSet.from_vertices(model.frame, model.vertices()) for model in pair]
    for kind in "hausdorff", "events", "nearest":
        assert ip.distance(*pair, kind) == ip.distance(*hulls, kind)


def test_the_distance_between_long_pmfs():
    halves = (ip.Pmf(range(4000), [1] * 2000 + [k] * 2000, normalize=True) for k in (1, 3))
    assert ip.distance(*halves) == F(1, 4)


def test_several_models_come_one_by_one_or_in_a_list():
    pair = [ip.Possibility([0, 1], [1, 0.7]), ip.Possibility([0, 1], [0.4, 1])]
    assert ip.intersection(pair).bounds(0) == (F(3, 10), F(2, 5))
    assert ip.convex_hull(pair).bounds(0) == ip.convex_hull(*pair).bounds(0) == (0, 1)


@given(*[testing.models(FRAMES).map(ip.outer_intervals) | testing.pmfs(FRAMES)] * 2)
def test_intervals_are_as_near_as_their_program_says(one, other):
    expected = ip.distance(one.credal_set(), other.credal_set(), "nearest")
    assert ip.distance(one, other, "nearest") == expected


@pytest.mark.parametrize("limit", [None, 1e6, 10**12])
def test_a_larger_limit_does_not_change_the_route_of_a_distance(limit):
    near, far = (ip.Contamination(ip.Pmf.uniform(range(36)), size) for size in (0.1, 0.3))
    assert ip.distance(near, far, limit=limit) == F(2, 10) * F(35, 36)


@given(testing.pmfs(FRAMES), testing.pmfs(FRAMES), *[st.fractions(0, 1, max_denominator=5)] * 2)
def test_neighbourhoods_are_as_far_apart_as_their_programs_say(base, other, size, more):
    ball = ip.TotalVariation(base, size)
    for pair in (
        (ball, base),
        (ball, ip.TotalVariation(base, more)),
        (ball, ip.TotalVariation(other, more)),
        (ip.Contamination(base, size), ip.Contamination(other, more)),
    ):
        for kind in "hausdorff", "events", "nearest":
            assert ip.distance(*pair, kind) == ip.distance(*(x.credal_set() for x in pair), kind)
