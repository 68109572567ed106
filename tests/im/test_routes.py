"""The formulas, the integrals and the simulations against the ranking kernel and each other."""

import itertools

import numpy as np
import pytest
from scipy import optimize, special, stats

import impprob as ip
from impprob import im
from impprob.im import families
from impprob.im.ranking import Tails

RNG = np.random.default_rng(0)


def test_the_kernel_on_scores_counts_ties_and_failures():
    tails = Tails.of_draws(np.array([-2, np.nan, -1, -1, 0]))
    assert tails.shares(np.array([-3, -1, 0])).tolist() == [2 / 6, 5 / 6, 1]
    assert tails.shares(np.array([-1.0])).tolist() == [5 / 6]


@pytest.mark.parametrize("count", [0, 3, 12])
def test_two_tails_agree_with_the_finite_model_and_the_sum_over_tables(count):
    grid = ip.Frame.grid(0, 1, 61)
    exact = im.InferentialModel(families.Binomial(12).on_grid(grid)).infer(count).values
    for family, data in (
        (families.Binomial(12), count),
        (families.Multinomial(2), [count, 12 - count]),
    ):
        found = im.InferentialModel(family).infer(data)(np.arange(61) / 60)
        assert found == pytest.approx(np.array(exact, dtype=float), abs=1e-12)


@pytest.mark.parametrize("dead", [(0, 1, 3), (0, 0, 3), (2, 1, 1), (0, 0, 0)])
def test_the_exact_logistic_contour_is_a_sum_over_all_tables(dead):
    dose, tables = np.array([-0.5, 0.25, 2]), np.array(list(itertools.product(range(4), repeat=3)))

    def logs(table, point):
        logits = point[0] + point[1] * dose
        return table @ logits - 3 * np.logaddexp(0, logits).sum()

    best = [-optimize.minimize(lambda x, y=y: -logs(y, x), [0, 0], tol=1e-9).fun for y in tables]
    fit = im.InferentialModel(families.LogisticRegression(dose, 3), exact=True).infer(dead)
    for point in RNG.normal(size=(5, 2)):
        scores = logs(tables, point) - best
        masses = stats.binom.pmf(tables, 3, special.expit(point[0] + point[1] * dose)).prod(axis=1)
        observed = scores[tables.tolist().index(list(dead))]
        assert fit(point) == pytest.approx(masses[scores <= observed + 1e-6].sum(), abs=1e-10)


@pytest.mark.parametrize(
    ("family", "data", "points"),
    [
        (families.Gamma(), RNG.gamma(0.05, 2, 2), [(0.05, 2), (0.2, 1)]),
        (families.Gamma(), RNG.gamma(500, 2, 3), [(500, 2), (250, 4)]),
        (families.Gamma(), RNG.gamma(1e5, 2, 50), [(1e5, 2)]),
        (families.Correlation(standardise=False), RNG.normal(size=(1, 2)), [-0.9, 0, 0.6]),
        (families.Correlation(standardise=False), RNG.normal(size=(500, 2)), [-0.05, 0.01]),
    ],
)
def test_integrals_agree_with_simulation(family, data, points):
    found = im.InferentialModel(family, exact=True).infer(data)(points)
    drawn = im.InferentialModel(family, draws=100_000, rng=0).infer(data)(points)
    assert found == pytest.approx(drawn, abs=4 * 0.5 / np.sqrt(100_000))


def test_exact_refuses_what_it_cannot_do():
    with pytest.raises(ip.InputError, match="no exact route"):
        im.InferentialModel(families.Autoregression(), exact=True).infer([1, 2, 1])
    prior = im.priors.sure_of(shape=(1, 2), confidence=0.9)
    with pytest.raises(ip.InputError, match="joint method only"):
        im.InferentialModel(families.Gamma(), prior, "fixed-parameter", exact=True).infer([1, 2])


def test_a_marginal_of_counts_reaches_the_top_of_a_dense_slice():
    fit = im.InferentialModel(families.Multinomial(3)).infer([2, 7, 4])
    for value in (0.03, 0.27, 0.41):
        rest = np.linspace(0, 1 - value, 20_001)
        dense = fit(np.column_stack([np.full(len(rest), value), rest])).max()
        assert fit.marginal("p1")(value) == pytest.approx(dense, abs=1e-4)
