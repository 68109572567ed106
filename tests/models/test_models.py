import dataclasses
import pickle
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, strategies as st

import impprob as ip
from impprob import E, P, testing
from tests import oracles

FRAMES = st.shared(testing.frames(max_size=4))
MATCH = ip.Frame(["win", "draw", "loss"])
FOOTBALL = [P("win") <= "1/2", P("win") >= P("draw"), P("draw") >= P("loss")]


def corners(model):
    return [vertex.values for vertex in model.vertices()]


def assert_explained(why, judgements, frame):
    """The inequality that the documentation promises, recomputed from the judgements."""
    rows = [oracles.reading(judgement, frame)[0] for judgement in judgements]
    sign = 1 if why.side == "lower" else -1
    for position, label in enumerate(frame):
        margin = sign * (why.gamble[label] - why.value) * (why.given is None or label in why.given)
        assert margin >= oracles.dot(why.stakes, [row[position] for row in rows])
    assert all(s >= 0 or j.relation == "==" for s, j in zip(why.stakes, judgements, strict=True))


@given(testing.models(FRAMES), testing.gambles(FRAMES), testing.events(FRAMES))
def test_every_route_gives_the_same_fraction(model, gamble, event):
    points, inside = corners(model), event.indicator.tolist()
    twins = [
        model,
        model.credal_set(),
        ip.CredalSet.from_vertices(model.frame, points),
        ip.CredalSet(model.frame, model.credal_set().facets()),
        pickle.loads(pickle.dumps(model)),
    ]
    for condition, flags in ((None, None), (event, inside)):
        expected = tuple(
            side(points, gamble.values, flags) for side in (oracles.lower, oracles.upper)
        )
        for twin in twins:
            if expected[0] is None:
                for ask in (twin.lower, twin.explain):
                    with pytest.raises(ip.ImpossibleConditionError, match="cannot happen"):
                        ask(gamble, condition)
                continue
            assert twin.bounds(gamble, condition) == expected
            assert twin.upper_many([gamble] * 20, condition) == [expected[1]] * 20
            for side, value in zip(("lower", "upper"), expected, strict=True):
                why = twin.explain(gamble, condition, side=side)
                assert (type(why.value), why.value) == (F, value)
                assert why.verify()
                assert why.pmf.lower(gamble, condition) == value
    assert all(twin == model and hash(twin) == hash(model) for twin in twins)


@given(testing.models(FRAMES), testing.gambles(FRAMES))
def test_minimise_returns_a_member_that_attains_the_value(model, gamble):
    minima = model.minimise(gamble.vector.numerators[None])
    pmf = ip.Pmf(model.frame, minima.point(0), normalize=True)
    assert pmf in model
    assert pmf.lower(gamble) == model.lower(gamble)


@given(
    testing.assessments(FRAMES, "coherent", conditional=True),
    testing.gambles(FRAMES),
    st.sampled_from([0, F(1, 10**30), F(7, 3**105)]),
)
def test_judgements_match_brute_force_on_near_ties_too(said, gamble, nudge):
    frame = said.frame
    twins = [
        ip.Judgement(j.left + nudge, ">=", j.right) for j in said.judgements if j.relation != "<="
    ]
    judgements = [*twins[:2], *said.judgements]
    model, gamble = ip.CredalSet(frame, judgements), gamble + nudge * ip.Gamble(frame, "a")
    points = oracles.vertices(oracles.rows_of(judgements, frame), len(frame))
    by_program, why = model.lower(gamble), model.explain(gamble)
    assert corners(model) == points
    assert by_program == why.value == model.lower(gamble) == oracles.lower(points, gamble.values)
    assert why.verify()
    assert_explained(why, judgements, frame)


@given(testing.possibilities(FRAMES))
def test_a_possibility_measure_is_the_greatest_value_on_an_event(model):
    events = list(model.frame.events())
    heights = [max((model[label] for label in event), default=0) for event in events]
    assert model.upper_many(events) == heights
    stated = ip.UpperProbability(model.frame, dict(zip(events, heights, strict=True)))
    assert stated.natural_extension() == model


@given(st.data())
def test_merging_outcomes_agrees_with_the_full_program(data):
    frame = ip.Frame(range(9))
    cuts = st.tuples(st.integers(1, 9), st.fractions(0, 1, max_denominator=5))
    judgements = [P(set(range(end))) >= low for end, low in data.draw(st.lists(cuts, max_size=4))]
    judgements += data.draw(st.sampled_from([[], [P(3) <= "1/7"], [P(0) >= P(1)]]))
    model, gamble = ip.CredalSet(frame, judgements), data.draw(testing.gambles(frame))
    assert model.lower(gamble) == model.explain(gamble).value
    assert model.lower(gamble, given={0, 5, 8}) == model.explain(gamble, given={0, 5, 8}).value


@given(testing.models(FRAMES), testing.models(FRAMES), st.data())
def test_inclusion_and_membership(inner, outer, data):
    shuffled = ip.Frame(data.draw(st.permutations(inner.frame.labels)))
    points = corners(outer)
    for other in (outer, ip.CredalSet.from_vertices(shuffled, outer.vertices())):
        grown = ip.CredalSet.from_vertices(inner.frame, points + corners(inner))
        verdict = inner <= other
        assert verdict == (corners(grown) == points) == (other >= inner)
        assert verdict.verify()
        assert str(verdict)
        members = [other.contains(vertex) for vertex in inner.vertices()]
        assert all(members) == verdict
        assert all(member.verify() and str(member) for member in members)
        assert inner.equals(other).verify()
        assert (inner == other) is (corners(inner) == points)


@pytest.mark.parametrize("given_by_points", [False, True])
@pytest.mark.parametrize("condition", [None, {"win", "loss"}])
def test_a_tampered_explanation_fails(given_by_points, condition):
    model = ip.CredalSet(MATCH, FOOTBALL)
    if given_by_points:
        model = ip.CredalSet.from_vertices(MATCH, model.vertices())
    why = model.explain([2, 0, -3], condition)
    assert why.verify()
    other = model.explain([2, 0, -3], condition, side="upper")
    changes = [
        {"value": why.value + F(1, 10**30)},
        {"value": why.value - F(1, 10**30)},
        {"value": other.value, "pmf": other.pmf, "mixture": other.mixture},
        {"pmf": ip.Pmf(MATCH, [0, 1, 0])},
        {"side": "upper"},
        {"side": "Lower"},
        {"value": float(why.value)},
        {"gamble": ip.Gamble(MATCH.labels[::-1], [2, 0, -3])},
        {"gamble": why.gamble + 1},
        {"stakes": (*why.stakes, F(0))},
    ]
    if not given_by_points:
        changes += [{"stakes": (F(0),) * 3}, {"stakes": (F(-1), *why.stakes[1:])}]
    for change in changes:
        assert not dataclasses.replace(why, **change).verify(), change


def test_tampered_inclusion_evidence_fails():
    model, vacuous = ip.CredalSet(MATCH, FOOTBALL), ip.CredalSet(MATCH)
    hull, outside = ip.CredalSet.from_vertices(MATCH, model.vertices()), ip.Pmf(MATCH, [1, 0, 0])
    inside, narrow = ip.Pmf.uniform(MATCH), (model <= ip.CredalSet(MATCH, FOOTBALL[:2])).witness
    for witness, change in [
        (model.contains(inside).witness, {"pmf": outside}),
        (hull.contains(inside).witness, {"pmf": outside}),
        (hull.contains(outside).witness, {"pmf": inside}),
        ((vacuous <= model).witness, {"member": vacuous.contains(inside).witness}),
        (model.equals(hull).witness, {"back": model.equals(hull).witness.forth}),
        ((model <= hull).witness, {"members": ()}),
        (narrow, {"bounds": narrow.bounds[:1]}),
        (narrow, {"inner": vacuous}),
        ((model <= hull).witness, {"members": (model <= hull).witness.members[1:]}),
    ]:
        assert witness.verify()
        assert not dataclasses.replace(witness, **change).verify()


def test_facets_keep_the_judgements_that_matter():
    spare = [P("win") <= 0.9, P("loss") >= 0, E([2, -2, 0]) >= 0]
    assert ip.CredalSet(MATCH, FOOTBALL + spare).facets() == FOOTBALL


def test_regions_are_strict_and_keep_ties_together():
    contour = ip.Possibility(range(4), [0.05, 1, 0.05, 0.5])
    assert [contour.region(a) for a in (0, 0.049, 0.05, "1/2")] == [
        {0, 1, 2, 3},
        {0, 1, 2, 3},
        {1, 3},
        {1},
    ]
    assert ip.Possibility(range(3), [1 - 2**-50, 0.5, 0.05]).region(0.05) == {0, 1}
    for alpha in (1, -0.1, 5):
        with pytest.raises(ip.InputError, match="alpha"):
            contour.region(alpha)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([0.5, 0.2], r"1/2, at a, .*normalize=True"),
        ([1, -1], "b is negative"),
        ([1, 2], "at b"),
        ([0, 0], "must be 1"),
    ],
)
def test_bad_contours(values, cause):
    with pytest.raises(ip.InputError, match=cause):
        ip.Possibility(["a", "b"], values)


def test_bad_vertices():
    with pytest.raises(ip.InputError, match=r"row 2: the total .* 0\.8"):
        ip.CredalSet.from_vertices(MATCH, [[1, 0, 0], [0.4, 0.4, 0]])
    with pytest.raises(ip.InputError, match="never empty"):
        ip.CredalSet.from_vertices(MATCH, [])


@given(testing.models())
def test_models_are_immutable(model):
    with pytest.raises(AttributeError, match="immutable"):
        model.frame = MATCH
    with pytest.raises(ValueError, match="read-only"):
        model.vertices()[0].vector.numerators[0] = 7


def test_bounds_need_no_enumeration():
    frame = ip.Frame(range(60))
    model = ip.CredalSet(frame, [P(x) <= "1/30" for x in frame])
    assert model.lower(np.arange(60)) == F(29, 2)
    assert model <= ip.CredalSet(frame, [P({0, 1}) <= "1/15"])
    assert model != ip.Pmf.uniform(frame)
    assert model != ip.CredalSet.from_vertices(frame, np.eye(60))
    with pytest.raises(ip.LimitError):
        model.vertices(limit=1000)
