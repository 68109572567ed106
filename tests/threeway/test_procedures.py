from fractions import Fraction as F

import pytest
from hypothesis import given, strategies as st
from scipy import stats

import impprob as ip
from impprob import testing, threeway
from impprob.threeway import Decision

ACCEPT, AGNOSTIC, REJECT = Decision.ACCEPT, Decision.AGNOSTIC, Decision.REJECT
CUTOFFS = st.fractions(0, 1, max_denominator=6)


def test_a_decision_has_no_truth_value():
    for decision in Decision:
        with pytest.raises(TypeError, match="no truth value"):
            bool(decision)


def test_an_e_value_on_the_cutoff_is_rejected():
    posterior = ip.Pmf(list("abcde"), ["1/2", "3/10", "3/20", "1/25", "1/100"])
    assert ip.outer_consonant(posterior).values == (1, F(1, 2), F(1, 5), F(1, 20), F(1, 100))
    decide = threeway.gfbst(posterior, alpha="1/20")
    assert decide.region == set("abc")
    found = [decide(set(event)) for event in ("a", "ab", "abc", "d", "de", "cd")]
    assert found == [AGNOSTIC, AGNOSTIC, ACCEPT, REJECT, REJECT, AGNOSTIC]


@given(testing.pmfs(), CUTOFFS.filter(lambda alpha: alpha < 1))
def test_the_gfbst_follows_its_e_values(posterior, alpha):
    def e_value(event):
        best = max((posterior[x] for x in event), default=-1)
        return 1 - sum(mass for mass in posterior.values if mass > best)

    decide = threeway.gfbst(posterior, alpha)
    for event in posterior.frame.events():
        expected = (
            REJECT if e_value(event) <= alpha else ACCEPT if e_value(~event) <= alpha else AGNOSTIC
        )
        assert decide(event) is expected


@given(testing.pmfs(), st.lists(CUTOFFS, min_size=2, max_size=2, unique=True).map(sorted))
def test_cutoffs_and_ties(posterior, cutoffs):
    low, high = cutoffs
    cautious = threeway.PosteriorTest(posterior, reject_below=low, accept_above=high)
    decisive = threeway.PosteriorTest(posterior, low, high, ties="decide")
    for event in posterior.frame.events():
        mass = sum(posterior[x] for x in event)
        assert cautious(event) is (REJECT if mass < low else ACCEPT if mass > high else AGNOSTIC)
        assert decisive(event) is (REJECT if mass <= low else ACCEPT if mass >= high else AGNOSTIC)


def test_bad_input():
    pmf = ip.Pmf.uniform([1, 2])
    for make, cause in [
        (lambda: threeway.RegionTest([1, 2], set()), "region is empty"),
        (lambda: threeway.RegionTest([1, 2], {3}), "3 is not one of"),
        (lambda: threeway.PosteriorTest(pmf, 0.7, 0.3), "7/10 and 3/10"),
        (
            lambda: threeway.PosteriorTest(pmf, 0.5, 0.5, ties="decide"),
            "reject_below < accept_above",
        ),
        (lambda: threeway.PosteriorTest(pmf, 0.3, 0.7, ties="up"), "ties"),
        (lambda: threeway.gfbst(pmf, alpha=1), "alpha"),
        (lambda: threeway.gfbst(ip.CredalSet([1, 2])), "single pmf"),
        (lambda: threeway.from_contour(pmf), "Possibility"),
    ]:
        with pytest.raises(ip.InputError, match=cause):
            make()


@pytest.mark.parametrize("ties", ["agnostic", "decide"])
@pytest.mark.parametrize("rest", [F(1, 4), F(1, 20), F(1, 10), F(3, 10), F(1, 3), F(1, 10**6)])
def test_rounding_breaks_no_tie_of_a_scipy_posterior(rest, ties):
    both = stats.bernoulli(float(1 - rest)), ip.Pmf([0, 1], [rest, 1 - rest])
    losses = (
        threeway.GfbstLoss(b=2 / rest - 1, v=1, c=1),
        threeway.ConstantLoss.from_thresholds(rest, 1 - rest),
    )
    is_decided = ties == "decide"
    for posterior, loss in ((x, y) for x in both for y in losses):
        decide = threeway.bayes_test(posterior, loss, ties=ties)
        assert [decide(0), decide(1)] == ([REJECT, ACCEPT] if is_decided else [AGNOSTIC] * 2)
    decide = threeway.gfbst(both[0], rest)
    assert decide(0) is REJECT
    assert decide.region == [(1, 1)]
    assert threeway.gfbst(both[0], rest * F(99_999, 100_000))(0) is AGNOSTIC


def test_rounding_breaks_no_tie_of_a_density():
    loss = threeway.ConstantLoss.from_thresholds(0.3, 0.9)
    assert threeway.bayes_test(stats.uniform(), loss, ties="decide")((0.1, 0.4)) is REJECT
