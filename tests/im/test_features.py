"""Functions whose arguments are named after features, and what a marginal reports."""

import pickle

import numpy as np
import pytest
from scipy import optimize

import impprob as ip
from impprob import confidence, im, threeway

REJECT, ACCEPT = threeway.Decision.REJECT, threeway.Decision.ACCEPT


def test_an_argument_may_be_named_after_a_feature():
    trial = im.InferentialModel(im.families.TwoBinomials(30, 30)).infer([24, 12])
    decide = threeway.from_contour(pickle.loads(pickle.dumps(trial)))
    assert decide(lambda control, difference: difference > 0) is REJECT
    assert decide(lambda ratio, difference: ratio < 1) is ACCEPT
    assert decide(lambda difference: difference < 0) is ACCEPT
    shares = im.InferentialModel(im.families.Multinomial(3)).infer([30, 5, 65])
    assert threeway.from_contour(shares)(lambda p1, p2, p3: p3 > 0.5) is ACCEPT
    coin = im.InferentialModel(im.families.Multinomial(2)).infer([10, 90])
    assert threeway.from_contour(coin)(lambda p2: p2 > 0.5) is ACCEPT


def test_confidence_reads_features_too():
    fit = confidence.ConfidenceFit(im.families.Multinomial(3), [30, 5, 65])
    assert fit.marginal(lambda p1, p3: p3, "normal").quantile(0.5) == pytest.approx(0.65, abs=1e-4)


@pytest.mark.parametrize("function", [lambda control, x: x > 0, lambda a, b, c: a > 0])
def test_a_function_that_could_be_misread_is_refused(function):
    trial = im.InferentialModel(im.families.TwoBinomials(30, 30)).infer([24, 12])
    with pytest.raises(ip.InputError, match="name each of its arguments after one of"):
        trial.upper(function)


def test_a_simulated_marginal_has_an_error_and_a_floor():
    data = np.random.default_rng(0).gamma(4, size=25)
    shape = im.InferentialModel(im.families.Gamma(), draws=400, rng=0).infer(data).marginal(0)
    found = shape.upper((0, 3))
    assert 0.01 < found < 0.99
    assert found.error == pytest.approx(np.sqrt(found * (1 - found) / 400))
    assert shape(1e4) == 1 / 401
    ((low, high),) = shape.region(0.1)
    assert max(shape([low, high])) <= 0.1 < min(shape([low * 1.05, high / 1.05]))


def test_regions_and_joint_pivots_keep_the_features():
    coin = im.families.Multinomial(2)
    region = im.InferentialModel(coin).infer([10, 90]).region(0.05)
    assert threeway.from_region(region)(lambda p2: p2 > 0.5) is ACCEPT
    fit = confidence.ConfidenceFit(coin, [10, 90])
    for contour in fit.joint(), fit.marginal():
        assert contour.upper(lambda p2: p2 > 0.5) > 0.9
    joint = confidence.ConfidenceFit(im.families.TwoBinomials(30, 30), [24, 12]).joint()
    assert threeway.from_contour(joint)(lambda difference, ratio: difference < 0) is ACCEPT


@pytest.mark.parametrize(
    "fitted", [confidence.ConfidenceFit, lambda family, x: im.InferentialModel(family).infer(x)]
)
def test_a_marginal_refuses_a_function_of_another_quantity(fitted):
    marginal = fitted(im.families.TwoBinomials(10, 10), [8, 4]).marginal("control")
    assert marginal.upper(lambda x: x > 0.5) > 0.9
    for ask in marginal.upper, threeway.from_region(marginal.region(0.05)):
        with pytest.raises(ip.InputError, match="takes treated; name each"):
            ask(lambda treated: treated < 0.5)


@pytest.fixture(scope="module")
def gamma_rows():
    rng = np.random.default_rng(20)
    predictors = rng.normal(size=(20, 3))
    return predictors, rng.gamma(4, np.exp(predictors @ [0.2, -0.1, 0.3]))


def test_a_search_is_not_misled_by_fits_that_fail_at_an_edge(gamma_rows):
    predictors, responses = gamma_rows
    fit = im.InferentialModel(im.families.GammaRegression(predictors), rng=0).infer(responses)
    # The intercept is 1.4 with a standard error near 0.13, so no simulation is as far off as 5.5.
    assert fit.marginal("intercept")(5.5) == 1 / 2001
    assert len(fit.marginal("intercept").region(0.05)) == 1


def test_a_gamma_regression_marginal_is_the_best_over_the_precision(gamma_rows):
    predictors, responses = gamma_rows
    fit = im.InferentialModel(im.families.GammaRegression(predictors), rng=0).infer(responses)

    def deviance(slopes):
        logs = 1.9 + predictors @ slopes
        return np.sum(logs + responses * np.exp(-logs))

    slopes = optimize.minimize(deviance, np.zeros(3)).x
    best = fit([[1.9, *slopes, precision] for precision in np.geomspace(1, 4, 40)]).max()
    found = fit.marginal("intercept").upper(1.9)
    assert 0.05 < best < 0.5
    assert found == pytest.approx(best, abs=2 * found.error)


@pytest.mark.parametrize(
    "fitted", [confidence.infer, lambda family, x: im.InferentialModel(family).infer(x)]
)
def test_a_marginal_goes_by_name_or_position_and_the_only_one_by_neither(fitted):
    pair = fitted(im.families.Normal(), [1, 2, 4])
    assert pair.marginal(1)(2.5) == pair.marginal("sd")(2.5)
    with pytest.raises(ip.InputError, match="name one of mean, sd"):
        pair.marginal()
    with pytest.raises(ip.UnknownLabelError, match="not one of mean, sd"):
        pair.marginal(2)
    region = fitted(im.families.NormalMean(), [0.0]).marginal().region(0.05)
    assert region[0] == pytest.approx((-1.959964, 1.959964))
    assert region.guarantee == "exact"


def test_a_search_does_not_give_up_by_a_large_sample_rule():
    rng = np.random.default_rng(0)
    family = im.families.GammaRegression(rng.normal(size=(20, 18)))
    fit = im.InferentialModel(family, draws=500, rng=0).infer(rng.gamma(4, size=20))
    *coefficients, precision = fit.estimate.values()
    # A marginal is a supremum, so it is no less than the contour at any point with that value.
    direct = fit([*coefficients, precision / 1000])
    assert direct > 0.05
    assert fit.marginal("precision")(precision / 1000) == pytest.approx(direct, abs=0.03)
