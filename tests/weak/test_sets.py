import numpy as np
import pytest
from scipy import special, stats

import impprob as ip
from impprob import weak
from impprob.core.errors import InputError, LimitError
from impprob.threeway import Decision


def own_boxes(omega, size=1):
    return weak.CustomSets(lambda u: (u - omega * u, u + omega * (1 - u)), size=size)


def own_cubes(u, v):
    return abs(v - 0.5).max(axis=-1) <= abs(u - 0.5).max(axis=-1)


@pytest.mark.parametrize(
    ("closed", "drawn"),
    [
        (weak.Intervals(0.3), own_boxes(0.3)),
        (weak.Boxes(0.4, 2), own_boxes(0.4, 2)),
        (weak.Boxes(0.7, 3), own_boxes(0.7, 3)),
        (weak.NestedBoxes(2), weak.CustomSets(contains=own_cubes, size=2)),
    ],
    ids=repr,
)
def test_closed_forms_against_drawn_sets(closed, drawn):
    targets = np.random.default_rng(0).random((20, closed.size))
    assert closed.miss(targets) == pytest.approx(drawn.miss(targets, rng=1), abs=0.02)
    found = drawn.credibility(0.1, draws=5000, rng=2)
    assert found == pytest.approx(float(closed.credibility(0.1)), abs=4 * found.error)


@pytest.mark.parametrize("shares", [[0.3, 0.7], [0.2, 0.3, 0.5]])
def test_balls_against_their_definition(shares):
    centres = stats.dirichlet(np.ones(len(shares))).rvs(50_000, random_state=0)
    expected = np.mean(special.rel_entr(centres, shares).sum(axis=1) > 0.1)
    balls = weak.KullbackLeiblerBalls(0.1, len(shares))
    assert balls.miss(shares, draws=50_000, rng=1) == pytest.approx(expected, abs=0.012)


@pytest.mark.parametrize("omega", [0, 0.7, 3])
def test_ordered_boxes_against_their_definition(omega):
    rng, target, law = np.random.default_rng(0), [0.1, 0.2, 0.6], stats.beta([1, 2, 3], [3, 2, 1])
    levels = law.cdf(np.sort(rng.random((20_000, 3))))
    width = (1 + (rng.beta(omega, 1, (20_000, 1)) if omega else 0)) / 2
    lows, highs = law.ppf((1 - width) * levels), law.ppf(levels + width * (1 - levels))
    expected = 1 - np.all((lows <= target) & (target <= highs), axis=1).mean()
    assert weak.OrderedBoxes(omega, 3).miss(target, rng=1) == pytest.approx(expected, abs=0.02)


def test_verdicts_and_the_efficiency_order():
    assert not weak.Intervals("499999/1000000").is_credible()
    assert weak.Intervals().is_credible().verify()
    assert weak.Points().is_credible().verify()
    assert not own_boxes(0.2).is_credible(rng=0)
    assert weak.is_at_least_as_efficient(weak.Intervals(0.5), weak.Intervals(0.6))
    assert not weak.is_at_least_as_efficient(weak.Vacuous(), own_boxes(0.6), rng=0)


@pytest.mark.parametrize("method", ["root", "stochastic"])
def test_the_maximal_belief_of_growing_and_shrinking_families(method):
    def found(family, **options):
        return weak.maximal_belief(family, 0.1, method=method, draws=50_000, rng=0, **options).omega

    assert found(weak.Intervals) == pytest.approx(0.5, abs=0.03)
    assert found(own_boxes) == pytest.approx(0.5, abs=0.03)
    assert found(lambda x: weak.Intervals(1 - x / 8), within=(2, 8)) == pytest.approx(4, abs=0.2)


def test_stochastic_approximation_without_a_bound():
    found = weak.maximal_belief(
        lambda omega: weak.KullbackLeiblerBalls(omega, 5), method="stochastic", rng=0
    )
    assert found.omega == pytest.approx(0.354, rel=0.04)


def test_the_maximal_belief_of_finite_sets():
    die = ip.Pmf.uniform(range(6))

    def near(omega):
        return weak.FiniteSets(die, lambda u: {v for v in range(6) if abs(u - v) <= omega})

    # An end is caught by 1 + omega of the six draws, which must be more than 0.2 of them.
    assert weak.maximal_belief(near, 0.2, within=(0, 5)).omega == pytest.approx(1)
    assert weak.maximal_belief(near, 0.2, within=(2, 5)).omega == 2


@pytest.mark.parametrize("method", ["root", "stochastic"])
@pytest.mark.parametrize("family", [weak.Intervals, own_boxes])
def test_a_family_with_no_credible_member(family, method):
    with pytest.raises(InputError, match="no member of the family is credible"):
        weak.maximal_belief(family, within=(0, 0.3), method=method, rng=0)


def test_the_sizes_of_the_two_tests():
    rng = np.random.default_rng(1)
    rates, one = weak.EqualRates(4, 0.1, draws=4000, rng=0), weak.OneSample(4, 0.1, rng=0)
    for decisions in (
        rates.decide(rng.exponential(7, (4000, 4))),
        one.decide(rng.normal(size=(4000, 4)), stats.norm()),
    ):
        assert decisions.count(Decision.REJECT) / 4000 == pytest.approx(0.1, abs=0.02)
    assert rates.decide([1, 1, 1, 1000]) is Decision.REJECT
    assert one.decide([0.2, 0.4, 0.6, 1.5], stats.uniform()) is Decision.REJECT


RATES, ONE = weak.EqualRates(3, omega=0.2, rng=0), weak.OneSample(3, omega=1, rng=0)


@pytest.mark.parametrize(
    ("job", "words"),
    [
        (lambda: weak.Intervals(1.5), "omega must be between"),
        (lambda: weak.OrderedBoxes(-1, 3), "at least 0"),
        (lambda: weak.Intervals().miss([0.5, 2]), "outside 0 to 1"),
        (lambda: weak.Intervals().credibility(0), "above 0"),
        (lambda: own_boxes(0.5).credibility(1e-6), "too few"),
        (lambda: weak.CustomSets(lambda u: (u + 0.1, u + 0.2)), "does not hold"),
        (lambda: weak.CustomSets(lambda u: u), "two arrays"),
        (lambda: weak.CustomSets(contains=lambda u, v: u - v), "True or False"),
        (lambda: weak.maximal_belief(weak.Intervals(0.5)), "function from omega"),
        (lambda: weak.maximal_belief(weak.Boxes), "function from omega"),
        (lambda: weak.maximal_belief(weak.Intervals, method="newton"), "method"),
        (lambda: weak.maximal_belief(weak.Intervals, within=(1, 0)), "within"),
        (lambda: weak.EqualRates(1), "2 or more"),
        (lambda: RATES.plausibility([1, 0, 2]), "observation 2"),
        (lambda: RATES.plausibility([1, 2]), "calibrated for 3"),
        (lambda: ONE.plausibility([1, 2, 3], stats.norm.pdf), "density"),
        (lambda: ONE.plausibility([1, 2, 3], stats.poisson(2)), "continuous"),
    ],
)
def test_bad_input(job, words):
    with pytest.raises(InputError, match=words):
        job()


def test_too_many_observations():
    with pytest.raises(LimitError, match="limit"):
        weak.OneSample(10**5)


def test_a_simulation_does_not_call_a_near_miss_credible():
    """The credibility of these sets is 0.06."""
    assert isinstance(own_boxes(0.4).is_credible(rng=1), ip.Unknown)
