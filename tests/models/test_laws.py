"""Every type of model, plain or derived, is held to the same laws."""

import dataclasses
import pickle
from fractions import Fraction as F

import pytest
from hypothesis import given, settings, strategies as st

import impprob as ip
from impprob import testing
from impprob.polyhedra import LinearProgram
from tests import oracles

FRAMES = st.shared(testing.frames(max_size=4))
PMFS, MODELS = testing.pmfs(FRAMES), testing.models(FRAMES)
RADII = st.fractions(0, F(5, 6), max_denominator=6) | st.just(F(1, 10**30))
PAIRS = testing.models(2)


def conditioned(rule):
    def build(model, event):
        chance = model.lower(event) if rule == "geometric" else model.upper(event)
        return ip.condition(model, event if chance else model.frame.whole, rule)

    return st.builds(
        build, testing.intervals(FRAMES) | testing.pboxes(FRAMES), testing.events(FRAMES)
    )


CLOSED_FORMS = {
    "Pmf": PMFS,
    "Vacuous": FRAMES.map(ip.Vacuous),
    "Possibility": testing.possibilities(FRAMES),
    "MassFunction": testing.mass_functions(FRAMES),
    "ProbabilityIntervals": testing.intervals(FRAMES),
    "PBox": testing.pboxes(FRAMES),
    "Contamination": st.builds(ip.Contamination, PMFS, RADII),
    "PariMutuel": st.builds(ip.PariMutuel, PMFS, RADII),
    "TotalVariation": st.builds(ip.TotalVariation, PMFS, RADII),
    "ConstantOddsRatio": st.builds(ip.ConstantOddsRatio, PMFS, RADII),
    "ImpreciseDirichlet": PMFS.map(lambda pmf: ip.ImpreciseDirichlet(pmf.frame, pmf)),
    "2-monotone core": testing.intervals(FRAMES).map(ip.outer_by_events),
    **{rule: conditioned(rule) for rule in ("regular", "dempster", "geometric")},
}
KINDS = {
    **CLOSED_FORMS,
    "CredalSet": testing.credal_sets(FRAMES),
    "image": st.builds(ip.image, MODELS, testing.gambles(FRAMES)),
    "hull": st.builds(ip.convex_hull, MODELS, MODELS),
    "mixture": st.builds(ip.mixture, st.tuples(MODELS, MODELS), PAIRS),
    **{
        kind: st.builds(ip.product, st.just(kind), x=PAIRS, y=PAIRS)
        for kind in ("unknown", "irrelevance", "independence", "strong")
    },
}


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=settings().max_examples // 3)
@given(st.data())
def test_the_laws(kind, data):
    model = data.draw(KINDS[kind])
    f, g = (data.draw(testing.gambles(model.frame)) for _ in range(2))
    low, high = model.bounds(f)
    assert model.lower(-f) == -high
    assert f.min() <= low <= high <= f.max()
    assert model.lower(f + g) >= low + model.lower(g)
    assert model.lower(f * 10**20 / 3 + 1) == low * 10**20 / 3 + 1
    assert model.lower_many([]) == []

    own, copy = model.credal_set(), pickle.loads(pickle.dumps(model))
    assert own.bounds(f) == copy.bounds(f) == (low, high)
    assert own.explain(f).value == model.explain(f).value == low
    assert model.explain(f, side="upper").verify()
    point = ip.Pmf(model.frame, model.minimise(f.vector.numerators[None]).point(0), normalize=True)
    assert point in own
    other = data.draw(testing.pmfs(model.frame))
    for pmf in (point, other, ip.mixture([point, other], [0.9, 0.1])):
        verdict = model.contains(pmf)
        assert (verdict, verdict.verify()) == (pmf in own, True)
    why, elsewhere = model.explain(f), model.explain(f, side="upper")
    assert low == high or not dataclasses.replace(elsewhere, side="lower").verify()
    assert not dataclasses.replace(why, value=low - 1).verify()
    assert point.lower(f) == low
    assert model.outcome_lowers().fractions() == tuple(own.lower({x}) for x in model.frame)
    assert model.outcome_uppers().fractions() == tuple(own.upper({x}) for x in model.frame)
    assert ip.outer_consonant(model, g) == ip.outer_consonant(own, g)
    if kind in CLOSED_FORMS:
        generic = own.constraints().polytope.vertices().tolist()
        assert [v.values for v in model.vertices()] == [
            tuple(F(x, sum(row)) for x in row) for row in generic
        ]


@pytest.mark.parametrize("kind", CLOSED_FORMS)
@settings(max_examples=10)
@given(st.data())
def test_a_closed_form_solves_no_program(kind, data):
    model = data.draw(CLOSED_FORMS[kind])
    gamble = data.draw(testing.gambles(model.frame))
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(LinearProgram, "solve")
        patch.delattr("impprob.polyhedra.polytope.Polytope.minimise")
        low, high = model.bounds(gamble, given=model.frame.whole)
        assert (low, high) == model.bounds(gamble)
        if kind[0].isupper():
            why = model.explain(gamble, side="upper")
            assert (why.value, why.verify()) == (high, True)
            assert kind == "MassFunction" or why.pmf in model


def bounded_on_events(frame, lower):
    """The vertices of ``P(event) >= lower(event)``, by brute force."""
    rows = [[(x in event) - lower(event) for x in frame] for event in oracles.subsets(frame)[1:-1]]
    return oracles.vertices(rows, len(frame))


def corners(model):
    return [vertex.values for vertex in model.vertices()]


@given(testing.pmfs(3), RADII)
def test_neighbourhoods_match_their_definitions(base, radius):
    frame = base.frame

    def chance(event):
        return sum(base[x] for x in event)

    for kind, lower in {
        ip.Contamination: lambda event: (1 - radius) * chance(event),
        ip.PariMutuel: lambda event: 1 - (1 + radius) * (1 - chance(event)),
        ip.TotalVariation: lambda event: chance(event) - radius,
    }.items():
        assert corners(kind(base, radius)) == bounded_on_events(frame, lower)
    odds = [
        [(z == x) * base[y] - (z == y) * (1 - radius) * base[x] for z in frame]
        for x in frame
        for y in frame
    ]
    assert corners(ip.ConstantOddsRatio(base, radius)) == oracles.vertices(odds, 3)


@given(testing.mass_functions(3), testing.intervals(3), testing.pboxes(3))
def test_the_other_models_match_their_definitions(masses, intervals, box):
    frame = masses.frame
    assert corners(masses) == bounded_on_events(
        frame, lambda event: sum(mass for focal, mass in masses.items() if set(focal) <= event)
    )
    for model, lows, highs, inside in (
        (intervals, intervals.lower_bounds, intervals.upper_bounds, lambda i, j: i == j),
        (box, box.lower_cdf, box.upper_cdf, lambda i, j: j <= i),
    ):
        rows = [[inside(i, j) - lows[i] for j in range(3)] for i in range(3)]
        rows += [[highs[i] - inside(i, j) for j in range(3)] for i in range(3)]
        assert corners(model) == oracles.vertices(rows, 3)


@pytest.mark.parametrize("seed", range(5))
def test_closed_forms_on_a_larger_frame(seed):
    size = 23
    gamble = ip.generate.gamble(size, rng=seed)
    for make in (
        ip.generate.pbox,
        ip.generate.intervals,
        ip.generate.neighbourhood,
        ip.generate.mass_function,
    ):
        model = make(size, rng=seed)
        assert model.bounds(gamble) == model.credal_set().bounds(gamble)


def test_few_vertices_on_many_outcomes():
    base = ip.Pmf.uniform(range(60))
    for model in (ip.Vacuous(base.frame), ip.Contamination(base, 0.1), ip.PariMutuel(base, 0.01)):
        assert len(model.vertices()) == 60
    with pytest.raises(ip.LimitError):
        ip.PariMutuel(base, 1).vertices(limit=1000)
