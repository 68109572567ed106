import dataclasses
import itertools
import math
import random
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, strategies as st

import impprob as ip
from impprob import belief, testing
from tests import oracles
from tests.belief import naive
from tests.belief.naive import EMPTY, gather, plain, sources

ABC = ip.Frame(list("abc"))
SUMS = {
    "mass": lambda focal, event: focal == event,
    "belief": lambda focal, event: focal and focal <= event,
    "plausibility": lambda focal, event: focal & event,
    "commonality": lambda focal, event: focal >= event,
    "implicability": lambda focal, event: focal <= event,
}


@given(sources(4, empty=True), st.sampled_from(list(SUMS)))
def test_tables_and_arrays(source, kind):
    frame, by_size = source.frame, oracles.subsets(source.frame)
    expected = {
        e: sum(m for focal, m in plain(source).items() if SUMS[kind](focal, e)) for e in by_size
    }
    assert (
        dict(belief.table(source, kind))
        == expected
        == {e: getattr(source, kind)(e) for e in by_size}
    )
    assert belief.to_array(source, kind, "cardinality", exact=True) == list(expected.values())
    assert belief.to_array(source, kind).tolist() == [float(expected[e]) for e in frame.events()]
    assert belief.from_table(frame, expected, kind, open_world=True) == source
    assert belief.from_table(frame, belief.table(source, kind), kind, open_world=True) == source
    for order in ("binary", "cardinality"):
        array = belief.to_array(source, kind, order)
        assert belief.from_array(frame, array, kind, order, open_world=True) == source


@pytest.mark.parametrize("total", [1009, 2**31 + 11, 2**63 - 25, 10**30])
@pytest.mark.parametrize("kind", SUMS)
def test_large_tables_on_either_side_of_each_integer_bound(kind, total):
    source = naive.random_source(ip.Frame(range(12)), 80, total, random.Random(0))
    table, masses = belief.table(source, kind), plain(source)
    for event in list(masses)[:8]:
        assert table[event] == sum(m for focal, m in masses.items() if SUMS[kind](focal, event))
    assert plain(belief.from_table(source.frame, table, kind)) == masses


def test_weights_as_arrays():
    source = ip.MassFunction(ABC, {("a", "b"): 0.3, ("b", "c"): 0.5, ABC.whole: 0.2})
    array = belief.to_array(source, "conjunctive_weights")
    assert array.tolist() == [1, 1, 7 / 4, 2 / 5, 1, 1, 2 / 7, 1]
    assert belief.from_array(ABC, array, "conjunctive_weights") == source


def test_a_table_in_floats_needs_a_tolerance():
    masses = np.random.default_rng(0).dirichlet([1, 1])
    beliefs = [0, masses[0], masses[1], np.nextafter(1, 0) - 2e-15, 0, masses[0], masses[1], 1]
    with pytest.raises(ip.NotRepresentableError, match="tolerance="):
        belief.from_array(ABC, beliefs, "belief")
    assert list(plain(belief.from_array(ABC, beliefs, "belief", tolerance=1e-12))) == [{"a"}, {"b"}]


def test_mass_on_the_empty_set_is_no_model():
    source = ip.MassFunction(ABC, {(): 0.3, "a": 0.7})
    for ask in (
        source.lower,
        source.explain,
        lambda _: source.vertices(),
        lambda _: belief.strife(source),
    ):
        with pytest.raises(ip.InputError, match="normalise"):
            ask("a")
    assert source.normalized().lower("a") == 1


def test_constructors():
    assert belief.bayesian(ABC, [0.5, 0.5, 0]) == ip.MassFunction(ABC, {"a": 0.5, "b": 0.5})
    assert belief.consonant(ABC, [1, 0.5, 0]) == ip.MassFunction(ABC, {"a": 0.5, ("a", "b"): 0.5})
    assert belief.from_counts(ABC, {"a": 6}) == ip.MassFunction(ABC, {"a": 0.75, ABC.whole: 0.25})
    assert belief.from_counts(ABC, [3, 1, 0], strength=0) == ip.Pmf(ABC, [0.75, 0.25, 0])
    mapped = belief.from_multivalued_map(
        ip.Pmf.uniform(range(4)), lambda k: set("abc"[: k % 3]), ABC
    )
    assert plain(mapped) == {EMPTY: F(1, 2), frozenset("a"): F(1, 4), frozenset("ab"): F(1, 4)}
    assert belief.from_observations(ABC, [set(), "a", ("a", "b"), set()]) == mapped
    rows = {
        "a": belief.simple([0, 1], 0, 0.5),
        "b": ip.Vacuous([0, 1]),
        "c": ip.Pmf([0, 1], [1, 0]),
    }
    assert belief.from_likelihoods(ABC, rows, observed=1) == belief.from_likelihoods(
        ABC, [0.5, 1, 0]
    )


@given(sources(), st.fractions(0, F(4, 5), max_denominator=5), testing.events(ABC, empty=False))
def test_discounting_and_reinforcement(source, rate, context):
    def moved(target):
        return gather(
            pair
            for key, m in plain(source).items()
            for pair in ((key, m * (1 - rate)), (target(key), m * rate))
        )

    weaker = belief.discount(source, rate=rate)
    assert plain(weaker) == moved(lambda _: frozenset(ABC))
    assert weaker == belief.discount(source, reliability=1 - rate)
    assert belief.reinforce(weaker, rate=rate) == source
    assert plain(belief.discount(source, rate={context: rate})) == moved(
        lambda key: key | set(context)
    )
    assert plain(belief.reinforce(source, rate={context: rate})) == moved(
        lambda key: key & set(context)
    )


@given(sources())
def test_changes_of_frame(source):
    larger = ip.Frame(list("dcba"))
    ballooned = belief.decondition(source, larger)
    assert plain(ballooned) == {key | {"d"}: mass for key, mass in plain(source).items()}
    conditioned = ip.condition(ballooned, set("abc"), "dempster")
    assert plain(conditioned) == plain(source)
    assert belief.decondition(conditioned, set("abc")) == ballooned
    parts = {"a": [1, 2], "b": [3], "c": [4, 5]}
    refined = belief.refine(source, parts)
    assert plain(refined) == {
        frozenset(x for k in key for x in parts[k]): m for key, m in plain(source).items()
    }
    assert belief.coarsen(refined, parts) == source


@given(sources(empty=True), sources(empty=True))
def test_the_orders(one, other):
    events = oracles.subsets(ABC)
    verdicts = [
        order(one, other)
        for order in (
            belief.is_specialisation,
            belief.is_below_in_commonality,
            belief.is_below_in_plausibility,
        )
    ]
    # By Hall's theorem: no family of focal sets needs more than its supersets have.
    assert verdicts[0] == all(
        sum(map(one.mass, family))
        <= sum(m for big, m in plain(other).items() if any(x <= big for x in family))
        for family in oracles.subsets(plain(one))
    )
    assert verdicts[1] == all(one.commonality(e) <= other.commonality(e) for e in events)
    assert verdicts[2] == all(one.plausibility(e) <= other.plausibility(e) for e in events)
    assert all(verdict.verify() and str(verdict) for verdict in verdicts)
    narrower = belief.is_specialisation(ip.combine(one, other, rule="conjunctive"), other)
    assert (narrower, narrower.verify()) == (True, True)


def test_more_belief_is_not_specialisation():
    one, other = (
        ip.MassFunction(ABC, {"c": 0.5, ABC.whole: 0.5}),
        ip.MassFunction(ABC, {("a", "c"): 0.5, ("b", "c"): 0.5}),
    )
    assert belief.is_below_in_plausibility(one, other)
    witness = belief.is_specialisation(one, other).witness
    assert witness.focal_sets == {ABC.whole}
    assert not dataclasses.replace(witness, focal_sets={ABC.event("c")}).verify()
    assert not dataclasses.replace(
        belief.is_specialisation(one, one).witness, second=other
    ).verify()


@given(sources(4), st.integers(1, 4))
def test_transforms_and_approximations(source, count):
    masses, frame = plain(source), source.frame

    def shared(weight):
        return tuple(
            sum(m * weight(x) / sum(map(weight, key)) for key, m in masses.items() if x in key)
            for x in frame
        )

    betting = belief.pignistic(source)
    assert betting.values == shared(lambda _: 1)
    assert belief.dsmp(source, "1/7").values == shared(lambda x: source.mass(x) + F(1, 7))
    nested = belief.inverse_pignistic(betting)
    assert belief.pignistic(nested) == betting
    assert all(a <= b or b <= a for a in plain(nested) for b in plain(nested))
    short = belief.summarize(source, count)
    assert len(plain(short)) <= count
    assert belief.is_specialisation(source, short)
    if frozenset.intersection(*masses):
        assert belief.inner_consonant(source) <= source <= ip.outer_consonant(source)
        assert belief.inner_consonant(source).values == tuple(map(source.plausibility, frame))
    else:
        with pytest.raises(ip.NotRepresentableError, match="every focal set"):
            belief.inner_consonant(source)


@given(sources(empty=True, include="whole"), sources(empty=True, include="whole"))
def test_distances(one, other):
    events = oracles.subsets(ABC)
    gaps = {event: one.mass(event) - other.mass(event) for event in events}
    square = (
        sum(
            gaps[a] * gaps[b] * (F(len(a & b), len(a | b)) if a | b else 1)
            for a in events
            for b in events
        )
        / 2
    )
    assert belief.jousselme_distance(one, other, squared=True) == square
    assert belief.jousselme_distance(one, other) == math.sqrt(square)
    first, second = belief.pignistic(one), belief.pignistic(other)
    assert belief.tessem_distance(one, other) == max(
        first.lower(e) - second.lower(e) for e in events
    )
    assert belief.lp_distance(one, other, 1) == sum(map(abs, gaps.values()))
    assert belief.lp_distance(one, other, math.inf) == max(map(abs, gaps.values()))
    assert belief.lp_distance(one, other) == pytest.approx(math.hypot(*gaps.values()))


@given(sources(4))
def test_entropies(source):
    masses = plain(source)

    def mean(inside):
        return pytest.approx(
            sum(mass * math.log2(inside(key, mass)) for key, mass in masses.items()), abs=1e-12
        )

    assert belief.nonspecificity(source) == mean(lambda key, _: len(key))
    assert belief.deng_entropy(source) == mean(lambda key, mass: (2 ** len(key) - 1) / mass)
    assert belief.pal_entropy(source) == mean(lambda key, mass: len(key) / mass)
    assert belief.strife(source) == mean(
        lambda key, _: len(key) / sum(m * len(key & b) for b, m in masses.items())
    )
    contour = [source.plausibility(x) for x in source.frame]
    shannon = -sum(p / sum(contour) * math.log2(p / sum(contour)) for p in contour if p)
    assert belief.jirousek_shenoy_entropy(source) - shannon == mean(lambda key, _: len(key))


def test_aggregate_uncertainty_and_tiny_masses():
    assert belief.aggregate_uncertainty(belief.simple(ABC, "a", 0.5)) == pytest.approx(
        1.5, abs=1e-7
    )
    assert belief.pal_entropy(belief.simple(ABC, "a", 1 - F(1, 10**400))) == pytest.approx(0)
    assert belief.deng_entropy(ip.Vacuous(range(2000))) == pytest.approx(2000)


def test_bad_input():
    source = belief.simple(ABC, "a", 0.5)
    for make, cause in [
        (lambda: belief.discount(source), "either rate= or reliability="),
        (lambda: belief.discount(source, rate=2), "rate must be between"),
        (lambda: belief.reinforce(source, rate=0.6), "exceeds the mass of the whole frame"),
        (lambda: belief.decondition(source, {"a", "b"}), "mass outside the condition"),
        (lambda: belief.refine(source, {"a": [1], "b": [1], "c": [2]}), "in two parts"),
        (lambda: belief.from_array(ABC, [0, 1]), r"2\*\*3 events"),
        (lambda: belief.from_array(ABC, [0, 1, 0, 0, 0, 0, 0, float("nan")]), r"\{a, b, c\}: nan"),
        (lambda: belief.from_array(ABC, [0.5] * 8, "commonality"), "add up to 0.5"),
        (lambda: belief.from_table(ABC, {"a": 0.5}), "no value is given for"),
        (lambda: belief.table(source, "q"), "no kind of table"),
        (lambda: belief.dsmp(belief.categorical(ABC, {"a", "b"}), 0), "epsilon must be above 0"),
        (lambda: belief.from_likelihoods(ABC, [0, 0, 0]), "cannot happen"),
    ]:
        with pytest.raises(ip.InputError, match=cause):
            make()
    with pytest.raises(ip.LimitError):
        belief.table(ip.Vacuous(range(25)))


@pytest.mark.parametrize("size", [1, 5, 60, 130])
def test_closed_forms_give_the_masses_and_shares_of_their_definitions(size):
    heights = [F((7 * x) % 97, 97) for x in range(size - 1)] + [1]
    levels = sorted({0, *heights})
    cuts = {
        frozenset(x for x in range(size) if heights[x] >= high): high - low
        for low, high in itertools.pairwise(levels)
    }
    contour = ip.Possibility(range(size), heights)
    assert belief.consonant(range(size), heights) == ip.MassFunction(range(size), cuts)
    shares = [sum(mass / len(cut) for cut, mass in cuts.items() if x in cut) for x in range(size)]
    assert list(belief.pignistic(contour).values) == shares
    counts = {x: x % 3 for x in range(size)}
    masses = {**{frozenset({x}): n for x, n in counts.items()}, frozenset(counts): 2}
    expected = ip.MassFunction(range(size), masses, normalize=True)
    assert belief.from_counts(range(size), counts) == expected
    assert expected.upper(list(range(size))) == sum(max(x) * n for x, n in masses.items()) / F(
        sum(masses.values())
    )
