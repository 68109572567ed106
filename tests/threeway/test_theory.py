"""The checker and the theorems, against their definitions."""

import itertools
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st
from scipy import stats

import impprob as ip
from impprob import testing, threeway
from impprob.threeway import ConstantLoss, Decision, Field, Modality, RegionTest

ACCEPT, AGNOSTIC, REJECT = Decision
FAVOUR = {REJECT: 0, AGNOSTIC: 1, ACCEPT: 2}
SMALL = st.integers(1, 4)
POSTERIORS = testing.pmfs(SMALL)
TESTS = testing.three_way_tests(SMALL)


@given(TESTS)
def test_each_axiom_has_a_smallest_witness(drawn):
    frame, table = drawn.frame, drawn.table
    pairs = list(itertools.product(table, repeat=2))
    broken = {
        "propriety": [frame.whole] * (table[frame.whole] is not ACCEPT),
        "monotonicity": [a for a, b in pairs if a <= b and FAVOUR[table[a]] > FAVOUR[table[b]]],
        "invertibility": [a for a in table if FAVOUR[table[a]] + FAVOUR[table[~a]] != 2],
        "intersection consonance": [
            a & b for a, b in pairs if table[a] is table[b] is ACCEPT is not table[a & b]
        ],
        "union consonance": [
            a | b for a, b in pairs if table[a] is table[b] is REJECT is not table[a | b]
        ],
    }
    for axiom, verdict in threeway.check_axioms(frame, table.get).items():
        assert (bool(verdict), verdict.verify()) == (not broken[axiom], True)
        if not verdict:
            witness = verdict.witness.hypotheses[-1 if "consonance" in axiom else 0]
            assert len(witness) == min(map(len, broken[axiom]))
    assert bool(threeway.is_logically_coherent(frame, table.get)) != any(broken.values())


@given(TESTS, st.data())
def test_reported_decisions_against_all_regions(drawn, data):
    frame, table = drawn.frame, drawn.table
    reported = data.draw(st.lists(st.sampled_from(list(table.items())), max_size=5))

    def fitting(said):
        tests = (RegionTest(frame, region) for region in table if region)
        return [one.region for one in tests if all(one(h) is wanted for h, wanted in said)]

    verdict = threeway.is_consistent(frame, reported)
    assert (bool(verdict), verdict.verify()) == (bool(fitting(reported)), True)
    if verdict:
        assert verdict.witness.region == max(fitting(reported), key=len)
    else:
        clash = verdict.witness.decisions
        assert not fitting(clash)
        assert all(map(fitting, itertools.combinations(clash, len(clash) - 1)))


@given(POSTERIORS, SMALL, SMALL, SMALL, st.data())
def test_the_gfbst_is_the_bayes_test_of_its_loss(posterior, v, extra, c, data):
    frame, b = posterior.frame, v + extra
    reference = data.draw(st.lists(SMALL, min_size=len(frame), max_size=len(frame)))
    loss = threeway.GfbstLoss(b=b, v=v, c=c, reference=reference)
    density = {x: posterior[x] / weight for x, weight in zip(frame, reference, strict=True)}

    def tangent_mass(hypothesis):
        top = max((density[x] for x in hypothesis), default=-1)
        return sum(posterior[x] for x in frame if density[x] > top)

    tests = [threeway.bayes_test(posterior, loss, ties=ties) for ties in ("agnostic", "decide")]
    assert tests[1].region == threeway.gfbst(posterior, loss.threshold, reference).region
    for event in frame.events():
        against, behind = tangent_mass(event), tangent_mass(~event)
        rest = 1 - against - behind
        losses = {  # the paper's Table 2
            ACCEPT: (b + c) * against + b * rest,
            AGNOSTIC: (v + c) * (against + behind) + v * rest,
            REJECT: b * rest + (b + c) * behind,
        }
        best = {decision for decision in Decision if losses[decision] == min(losses.values())}
        assert threeway.expected_losses(posterior, loss, event) == losses
        assert threeway.e_value(posterior, event, reference) == 1 - against
        assert {decide(event) for decide in tests} == best
        assert (len(best) > 1) == (Fraction(v + c, b + c) in (1 - against, 1 - behind))
    for decide in tests:
        assert all(threeway.check_axioms(frame, decide).values())
        assert threeway.is_bayes(decide, posterior, loss)


@given(POSTERIORS, testing.constant_losses(), st.sampled_from(["agnostic", "decide"]))
def test_thresholds_give_the_least_expected_loss(posterior, loss, ties):
    def spelled_out(hypothesis, decision, x):
        if_true = {ACCEPT: 0, AGNOSTIC: loss.agnostic_if_true, REJECT: loss.false_reject}
        if_false = {ACCEPT: loss.false_accept, AGNOSTIC: loss.agnostic_if_false, REJECT: 0}
        return (if_true if x in hypothesis else if_false)[decision]

    frame = posterior.frame
    quick, plain = (threeway.bayes_test(posterior, one, ties=ties) for one in (loss, spelled_out))
    assert list(map(quick, frame.events())) == list(map(plain, frame.events()))
    assert threeway.is_proper(frame, spelled_out)
    if coherent := threeway.is_logically_coherent(frame, quick):  # Lemma A.3
        risks = [posterior.lower(threeway.region_loss(posterior, loss, e)) for e in frame.events()]
        assert coherent.witness.region == threeway.bayes_region(posterior, loss, ties=ties)
        assert risks[coherent.witness.region.mask] == min(risks)


@pytest.mark.parametrize("size", range(1, 6))
def test_every_coherent_test_is_the_only_bayes_test_of_some_loss(size):
    frame = ip.Frame(range(size))
    for region in list(frame.events())[1:]:
        decide = RegionTest(frame, region)
        posterior, loss = threeway.rationalise(frame, decide)
        for event in frame.events():
            assert threeway.bayes_decisions(posterior, loss, event) == {decide(event)}


@given(testing.hypothesis_losses(range(3)), st.sampled_from(["agnostic", "decide"]))
def test_no_constant_loss_is_always_coherent(loss, ties):
    posterior = threeway.incoherent_posterior(range(3), loss)
    decide = threeway.bayes_test(posterior, loss, ties=ties)
    assert not threeway.is_logically_coherent(range(3), decide)


def test_a_test_that_is_not_bayes_has_a_witness():
    posterior, loss = ip.Pmf(["a", "b"], [0.9, 0.1]), ConstantLoss.from_thresholds(0.3, 0.7)
    verdict = threeway.is_bayes(RegionTest(["a", "b"], {"a", "b"}), posterior, loss)
    assert (bool(verdict), verdict.verify(), verdict.witness.hypothesis) == (False, True, {"a"})
    assert "says agnostic" in str(verdict)


@given(testing.pmfs(), st.fractions(0, "9/10", max_denominator=10))
def test_hpd_is_the_smallest_level_set_with_enough_mass(posterior, alpha):
    frame = posterior.frame
    levels = [frame.where(lambda x, y=y: posterior[x] >= posterior[y]) for y in frame]
    enough = [event for event in levels if posterior.lower(event) >= 1 - alpha]
    assert threeway.hpd(posterior, alpha) == min(enough, key=len)


def test_a_coarser_field():
    posterior = ip.Pmf(range(4), [0.4, 0.25, 0.3, 0.05])
    field = Field(posterior.frame, [{0}, {1, 2}, {3}])
    decide = threeway.gfbst(posterior, 0.45, field=field)
    assert [set(atom) for atom in field.atoms] == [{0}, {1, 2}, {3}]
    assert threeway.region_behind(field, decide) == decide.region == {1, 2}
    loss = threeway.GfbstLoss(b=31, v=13, c=9 / 5, field=field)
    assert threeway.is_bayes(decide, posterior, loss)
    assert threeway.bayes_test(posterior, loss).region == {1, 2}
    assert threeway.is_consistent(field, [({0}, "reject")]).witness.region == {1, 2, 3}
    with pytest.raises(ip.InputError, match="outside the field"):
        decide({0, 1})


def test_a_simultaneous_test():
    regions = {0: {1, 2}, 1: {3, 4}, 2: {2, 3}}
    both = threeway.SimultaneousTest.from_regions([1, 2, 3, 4], [0, 1, 2], regions)
    assert [part({1, 2}) for part in (both.positive, both.negative, both.boundary)] == [
        {0},
        {1},
        {2},
    ]
    assert both.region_estimator() == regions
    assert both.is_logically_coherent().verify()
    broken = threeway.SimultaneousTest([1, 2], [0, 1], [RegionTest([1, 2], 1), lambda _: REJECT])
    assert "Observe 1. It breaks propriety" in str(broken.is_logically_coherent())


def test_the_hexagon():
    relations = [a.relation(b) for a, b in itertools.permutations(Modality, 2)]
    counts = {"contradictory": 6, "contrary": 6, "subcontrary": 6, "implies": 6, "is implied by": 6}
    assert {name: relations.count(name) for name in relations} == counts
    assert Modality.NECESSARY.relation(Modality.POSSIBLE) == "implies"


def test_pairwise_comparisons_on_a_product_frame():
    frame = ip.Frame.product(a=range(4), b=range(4), c=range(4))
    decide = threeway.from_region(frame.where(a={0, 1}, b={1}, c={3}))
    assert threeway.pairwise(decide, 1) == {
        ("a", "b"): ACCEPT,
        ("a", "c"): REJECT,
        ("b", "c"): REJECT,
    }


def test_twenty_outcomes_are_checked_in_full():
    posterior = ip.Pmf(range(20), range(1, 21), normalize=True)
    verdicts = threeway.check_axioms(posterior.frame, threeway.PosteriorTest(posterior, 0.3, 0.7))
    failed = {axiom for axiom, verdict in verdicts.items() if not verdict and verdict.verify()}
    assert failed == {"union consonance", "intersection consonance"}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: threeway.from_region([]), "region is empty"),
        (lambda: threeway.SimultaneousTest.from_regions([1], [0], [set()]), "observation 0.*empty"),
        (lambda: threeway.GfbstLoss(b=1, v=2, c=1), "less than b"),
        (lambda: threeway.GfbstLoss(b=3, v=2, c=0), "c"),
        (lambda: threeway.gfbst(ip.Pmf([1, 2], [0.5, 0.5]), reference=[1, 0]), "of 2 is zero"),
        (lambda: threeway.gfbst([0.5, 0.5]), "from_draws"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ip.InputError, match=message):
        call()


@given(st.lists(st.integers(0, 3), min_size=2, max_size=5).filter(any), st.integers(0, 4))
def test_the_best_region_of_each_kind_of_loss_follows_lemma_a_3(weights, kind):
    frame = ip.Frame(range(len(weights)))
    posterior = ip.Pmf(frame, weights, normalize=True)
    quarter, third = (ConstantLoss.from_thresholds(low, "3/4") for low in ("1/4", "1/3"))
    halves = Field(frame, [{0, 1}, *({x} for x in range(2, len(frame)))])
    loss = [
        quarter,
        threeway.HypothesisLoss({0: third}, quarter),
        threeway.GfbstLoss(b=5, v=1, c=1),
        threeway.GfbstLoss(b=3, v=1, c=1, reference=[x + 1 for x in frame], field=halves),
        threeway.CustomLoss(lambda event, decision, x: quarter.costs(event)[decision][x]),
    ][kind]
    losses = {x: threeway.expected_losses(posterior, loss, x) for x in frame}
    extras = {x: found[AGNOSTIC] - found[REJECT] for x, found in losses.items()}
    assert set(threeway.bayes_region(posterior, loss)) == {x for x in frame if extras[x] <= 0}
    decided = threeway.bayes_region(posterior, loss, ties="decide")
    assert set(decided) == {x for x in frame if extras[x] < 0}
    assert posterior.lower(threeway.region_loss(posterior, loss, {0, 1})) == extras[0] + extras[1]


@pytest.mark.parametrize(
    "loss", [ConstantLoss.from_thresholds("1/4", "3/4"), threeway.GfbstLoss(b=7, v=1, c=1)]
)
def test_ties_are_treated_alike_for_a_scipy_distribution(loss):
    # The outcome 1 has the probability and the e-value 1/4, which is each loss's cut-off.
    for posterior in ip.Pmf([0, 1], [0.75, 0.25]), stats.rv_discrete(values=([0, 1], [0.75, 0.25])):
        assert [threeway.bayes_test(posterior, loss)(x) for x in (0, 1)] == [AGNOSTIC, AGNOSTIC]
        decide = threeway.bayes_test(posterior, loss, ties="decide")
        assert [decide(0), decide(1)] == [ACCEPT, REJECT]


def test_e_values_and_regions_on_a_field():
    posterior = ip.Pmf(["a", "b", "c"], [0.3, 0.3, 0.4])
    field = Field(posterior.frame, [{"a", "b"}, {"c"}])
    assert threeway.e_value(posterior, "c", field=field) == Fraction(2, 5)
    assert set(threeway.hpd(posterior, 0.4, field=field)) == {"a", "b"}
    with pytest.raises(ip.InputError, match="outside the field"):
        threeway.e_value(posterior, "a", field=field)
