"""The examples of Reimann et al., and counterexamples to statements as they are printed."""

import itertools
import json
from fractions import Fraction
from math import comb
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import impprob as ip
from impprob import continuous, threeway
from impprob.threeway import ConstantLoss, Decision, RegionTest

CASES = json.loads((Path(__file__).parents[1] / "cases/three_way.json").read_text())
AXIOMS = {
    "prop": "propriety",
    "mono": "monotonicity",
    "inter": "intersection consonance",
    "inv1": "one-way invertibility",
    "inv2": "invertibility",
    "union": "union consonance",
}
RISING = [Decision.REJECT, Decision.AGNOSTIC, Decision.ACCEPT]


def case(name):
    return CASES[name]["inputs"], CASES[name]["expected"]


def pmf(masses):
    return ip.Pmf(range(1, len(masses) + 1), masses)


def constant_loss(stated):
    return ConstantLoss(
        false_accept=stated["lambda_PN"],
        false_reject=stated["lambda_NP"],
        agnostic_if_true=stated["lambda_BP"],
        agnostic_if_false=stated["lambda_BN"],
    )


def monotone_tables(size):
    tables = [()]
    for mask in range(2**size):
        below = [mask ^ 1 << bit for bit in range(size) if mask >> bit & 1]
        tables = [
            (*table, favour)
            for table in tables
            for favour in range(max((table[other] for other in below), default=0), 3)
        ]
    return tables


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_the_numbers_of_tests_that_meet_the_axioms(size):
    frame, expected = ip.Frame(range(size)), case(f"count-n{size}")[1]
    # Every test that is counted is monotone, so the others need not be listed.
    tables = itertools.product(range(3), repeat=2**size) if size < 4 else monotone_tables(size)

    def meets(table, *names):
        return all(
            threeway.check_axiom(frame, lambda event: RISING[table[event.mask]], AXIOMS[name])
            for name in names
        )

    printed = [table for table in tables if meets(table, "inv1", "prop", "inter", "mono")]
    with_union = sum(meets(table, "union") for table in printed)
    assert expected == {
        "total": 3**2**size,
        "printed_one_way": len(printed),
        "two_way": sum(meets(table, "inv2") for table in printed),
        "region_based": sum(
            bool(threeway.is_logically_coherent(frame, lambda e, t=table: RISING[t[e.mask]]))
            for table in printed
        ),
        "printed_violating_union_consonance": len(printed) - with_union,
        "printed_plus_union": with_union,
        "printed_all_singletons_rejected": sum(
            not any(table[1 << bit] for bit in range(size)) for table in printed
        ),
    }


@pytest.mark.parametrize("name", ["thm26-counterexample", "thm31-oneway", "thm34"])
def test_axioms(name):
    given, expected = case(name)
    if "test" in given:
        frame = ip.Frame(given["frame"])

        def decide(event):
            return Decision(given["test"][str(event).replace(" ", "")])
    else:
        decide = threeway.PosteriorTest(pmf(given["posterior"]), given["alpha"], given["beta"])
        frame = decide.frame
    for key, holds in expected.items():
        verdict = (
            threeway.check_axiom(frame, decide, AXIOMS[key])
            if key in AXIOMS
            else threeway.is_logically_coherent(frame, decide)
        )
        assert (bool(verdict), verdict.verify()) == (holds, True)


@pytest.mark.parametrize("name", ["sym", "asym", "nohalf"])
def test_thresholds(name):
    given, expected = case(f"ec-thresholds-{name}")
    loss = constant_loss(given)
    for key, found in {"alpha": loss.reject_below, "beta": loss.accept_above}.items():
        assert found == Fraction(expected[key])
        best = threeway.bayes_decisions(pmf([found, 1 - found]), loss, 1)
        assert best == set(map(Decision, expected[f"bayes_actions_at_{key}"]))


def test_a_coherent_bayes_test_need_not_come_from_an_hpd_set():
    given, expected = case("thm31-tie")
    posterior, loss = pmf(given["posterior"]), constant_loss(given["loss"])
    decide = RegionTest(posterior.frame, set(given["region"]))
    levels = [threeway.hpd(posterior, Fraction(step, 8)) for step in range(8)]
    assert expected == {
        "is_bayes": bool(threeway.is_bayes(decide, posterior, loss)),
        "coherent": bool(threeway.is_logically_coherent(posterior.frame, decide)),
        "region_is_hpd": decide.region in levels,
        "ties_to_undecided_test_is_region_test_of": [
            list(threeway.region_behind(posterior.frame, threeway.bayes_test(posterior, loss)))
        ],
    }


def test_equation_3():
    given, expected = case("eq3")
    size, region = given["k"], set(given["region"])

    def masses(divisor):
        return [
            Fraction(1, 2 * size * divisor) + Fraction(2 * size - 1, 2 * size * 2) * (x in region)
            for x in range(1, size + 1)
        ]

    with pytest.raises(ip.InputError, match=expected["printed_total_mass"]):
        pmf(masses(given["size_X"]))
    assert pmf(masses(size)) == pmf(expected["corrected"])
    loss = ConstantLoss(
        false_accept=size, false_reject=size, agnostic_if_true=1, agnostic_if_false=1
    )
    decide = threeway.bayes_test(pmf(expected["corrected"]), loss)
    assert (str(loss.reject_below), str(loss.accept_above)) == (expected["alpha"], expected["beta"])
    assert threeway.region_behind(decide.frame, decide) == region


def test_the_loss_of_table_3_is_no_constant_loss_on_two_outcomes():
    given, expected = case("thm32-k2")
    with pytest.raises(ip.InputError, match="less than half"):
        constant_loss(given)

    def loss(hypothesis, decision, x):
        is_right = (x in hypothesis) == (decision is Decision.ACCEPT)
        return (
            given["lambda_BN"]
            if decision is Decision.AGNOSTIC
            else 0
            if is_right
            else given["lambda_PN"]
        )

    assert bool(threeway.is_proper([1, 2], loss)) == expected["is_EC"]
    tied = pmf([expected["alpha"], expected["beta"]])
    assert threeway.bayes_decisions(tied, loss, 1) == set(Decision)


@pytest.mark.parametrize("name", ["ex33-x0", "ex33-x1"])
def test_example_3_3(name):
    given, expected = case(name)
    loss = ConstantLoss.from_thresholds(given["alpha"], given["beta"])
    decide = threeway.bayes_test(pmf(given["posterior"]), loss)
    found = {str(list(event)): str(decide(event)) for event in decide.frame.events()}
    assert found == expected["decisions"]
    assert list(threeway.region_behind(decide.frame, decide)) == expected["region"]


def test_the_witness_of_lemma_a6():
    given, expected = case("lemmaA6-witness")
    single, union = (
        ConstantLoss.from_thresholds(given[key], 0.95) for key in ("alpha_A", "alpha_AuB")
    )
    loss = threeway.HypothesisLoss({frozenset({1, 2}): union}, default=single)
    posterior = threeway.incoherent_posterior([1, 2, 3], loss)
    assert [str(posterior.lower(event)) for event in ({1}, {2}, {1, 2})] == expected["corrected"]
    with pytest.raises(ip.InputError):
        pmf([*expected["printed"][:2], 0])
    decide = threeway.bayes_test(posterior, loss)
    assert not threeway.check_axiom(posterior.frame, decide, "union consonance")


@pytest.mark.parametrize("name", ["generic", "tied-posterior", "boundary"])
def test_the_gfbst_loss(name):
    given, expected = case(f"gfbst-{name}")
    posterior = pmf(given["posterior"])
    loss = threeway.GfbstLoss(b=given["b"], v=given["v"], c=given["c"])
    assert loss.threshold == Fraction(expected["threshold"])
    for ties, key in (("agnostic", "undecided"), ("decide", "decided")):
        region = threeway.bayes_test(posterior, loss, ties=ties).region
        assert list(region) == expected[f"region_ties_{key}"]
    for event in posterior.frame.events():
        row, losses = (
            expected["hypotheses"][str(list(event))],
            threeway.expected_losses(posterior, loss, event),
        )
        assert threeway.e_value(posterior, event) == Fraction(row["ev"])
        assert [str(losses[said]) for said in Decision] == row["loss_accept_undecided_reject"]
        assert threeway.bayes_decisions(posterior, loss, event) == set(map(Decision, row["bayes"]))


def urn(N, n, x, k):  # noqa: N803, the paper's names
    """The posterior of Example 2.5 by Bayes's rule, and the paper's region."""
    frame = ip.Frame(range(N + 1))
    weights = [comb(N, blue) * comb(blue, x) * comb(N - blue, n - x) for blue in frame]
    region = frame.where(lambda blue: abs(Fraction(N - n, 2) + x - blue) < Fraction(k))
    return ip.Pmf(frame, weights, normalize=True), region


def test_example_2_5():
    given, expected = case("ex25")
    posterior, region = urn(**given)
    decide = threeway.gfbst(posterior, 1 - Fraction(expected["mass"]))
    assert list(map(str, posterior.values)) == expected["posterior_theta_0_to_N"]
    assert list(decide.region) == list(region) == expected["region"]
    hypotheses = {"theta>=5": range(5, 11), "theta>=6": range(6, 11), "theta<=4": range(5)}
    assert {key: str(decide(set(x))) for key, x in hypotheses.items()} == expected["decisions"]
    assert threeway.e_value(posterior, 4) == Fraction(expected["ev_theta_eq_4"])


def test_the_regions_of_example_2_5_are_not_always_hpd_sets():
    (narrow, wide), (_, expected) = case("ex25-edge")
    with pytest.raises(ip.InputError, match="region is empty"):
        threeway.from_region(urn(**narrow)[1])
    posterior, region = urn(**wide)
    assert list(region) == expected["region"]
    assert list(threeway.hpd(posterior, 0)) == expected["support"]


def test_continuous_e_values():
    given, expected = case("ev-normal")
    found = threeway.e_value(stats.norm(given["mean"], given["sd"]), given["theta0"])
    assert found == pytest.approx(expected["ev"], abs=1e-12)
    given, expected = case("ev-beta")
    posterior = stats.beta(given["a"], given["b"])
    assert threeway.e_value(posterior, given["theta0"]) == pytest.approx(expected["ev"], abs=1e-8)
    assert threeway.hpd(posterior) == [pytest.approx(tuple(expected["hpd95"]), abs=1e-8)]


def test_three_normal_means():
    given, expected = case("anova")
    precisions = given["n"] / np.square(given["sd"])
    variances = 1 / (precisions + 1 / given["prior_var"])
    means = variances * (precisions * given["means"] + given["prior_mean"] / given["prior_var"])
    assert [*means, *variances] == pytest.approx(expected["post_mean"] + expected["post_var"])
    normal = stats.multivariate_normal(means, np.diag(variances))
    posterior = continuous.from_distribution(normal, names=["mu1", "mu2", "mu3"])
    decisions = threeway.pairwise(threeway.gfbst(posterior, alpha=0.5))
    for text, row in expected["hypotheses"].items():
        one, other = continuous.parameters(*text.split(">"))
        found = (
            posterior.probability(one > other),
            *map(posterior.upper, (one > other, one <= other)),
        )
        assert found == pytest.approx((row["posterior"], row["ev"], row["ev_complement"]), abs=1e-9)
        assert str(decisions[tuple(text.split(">"))]) == row["gfbst"]
