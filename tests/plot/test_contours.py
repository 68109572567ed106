import numpy as np
import pytest
from scipy import stats

import impprob as ip
from impprob import confidence, continuous, im, plot, weak
from tests.plot.drawn import MATCH, new, parts, texts

Z = stats.norm.isf(0.025)
NORMAL_MEANS = {
    "fit": lambda x: im.InferentialModel(im.families.NormalMean()).infer(x),
    "weak": lambda x: weak.WeakBelief(weak.NormalMean(), weak.Intervals(0.5)).infer(x),
    "pivot": lambda x: confidence.Pivot(lambda t: (t - x) ** 2, stats.chi2(1), [x]),
    "confidence": lambda x: confidence.Pivot(lambda t: t - x, stats.norm(), [x]).distribution(),
    "posterior": lambda x: continuous.from_distribution(stats.norm(x)),
}


def cuts(ax):
    return [tuple(x.get_xdata()) for x in parts(ax, "cut")]


@pytest.mark.parametrize("seen", [1.2, -5000])
@pytest.mark.parametrize("kind", NORMAL_MEANS)
def test_each_kind_of_contour_of_a_normal_mean(kind, seen):
    ax = plot.contour(NORMAL_MEANS[kind](seen), ax=new())
    nodes, values = parts(ax, "contour")[0].get_data()
    assert np.allclose(values, 2 * stats.norm.sf(abs(nodes - seen)), atol=1e-6)
    assert np.allclose(np.array(cuts(ax)) - seen, [(-Z, Z)], atol=1e-6)
    assert Z < seen - nodes[0] < 3 * Z
    assert Z < nodes[-1] - seen < 3 * Z
    assert "α = 0.05" in texts(ax)


def test_a_cut_that_runs_off_the_picture_gets_no_end():
    ax = plot.contour(NORMAL_MEANS["fit"](0), ax=new(), limits=(-3, 1))
    assert np.allclose(cuts(ax), [(-Z, 1)])
    assert [x.get_text() for x in ax.texts] == ["α = 0.05", "-1.96"]
    assert [x.get_xdata()[0] for x in ax.lines if x.get_marker() == ">"] == [1]


def test_a_confidence_curve_with_two_intervals():
    ax = plot.confidence_curve(NORMAL_MEANS["confidence"](0), [0.5, 0.95], ax=new())
    nodes, values = parts(ax, "contour")[0].get_data()
    assert np.allclose(values, 2 * stats.norm.cdf(abs(nodes)) - 1)
    assert np.allclose(cuts(ax), [stats.norm.interval(0.95), stats.norm.interval(0.5)])


def test_a_whole_parameter_is_drawn_at_whole_numbers():
    fit = im.InferentialModel(im.families.DiscreteUniform(size=2)).infer(10)
    ax = plot.contour(fit, ax=new())
    nodes, values = parts(ax, "contour")[0].get_data()
    assert (nodes == nodes.round()).all()
    assert np.allclose(values, np.where(nodes < 10, 0, (10 / nodes) ** 2))
    assert cuts(ax) == [(10, 44)]


def test_a_finite_cut_is_strict_and_may_have_pieces():
    ax = plot.contour(ip.Possibility([4, 1, 2, 3], ["1/2", 1, "1/2", "1/20"]), ax=new())
    assert parts(ax, "contour")[0].get_xydata().tolist() == [[1, 1], [2, 0.5], [3, 0.05], [4, 0.5]]
    assert cuts(ax) == [(1, 2), (4, 4)]
    named = plot.contour(ip.Possibility(MATCH, [1, "1/20", "1/2"]), ax=new())
    assert parts(named, "out")[0].get_xydata().tolist() == [[1, 0.05]]


def test_a_finite_contour_on_a_grid():
    grid = ip.Frame.product(a=range(4), b=range(4))
    ax = plot.contour(ip.Possibility(grid, [int(a + b < 2) for a, b in grid]), ax=new())
    assert parts(ax, "cut")[0].get_offsets().tolist() == [[0, 0], [0, 1], [1, 0]]


@pytest.mark.parametrize("correlation", [0, -0.95])
def test_the_cut_of_two_parameters_is_the_whole_ellipse(correlation):
    centre, sds = np.array([1000, 0]), np.array([2, 1e-3])
    shape = np.array([[1, correlation], [correlation, 1]])
    law = stats.multivariate_normal(centre, shape * np.outer(sds, sds))
    ax = plot.contour(continuous.from_distribution(law), ax=new())
    outline = (parts(ax, "cut")[0].get_paths()[0].vertices - centre) / sds
    radius = stats.chi2(2).isf(0.05) ** 0.5
    radii = np.sqrt(np.sum(outline @ np.linalg.inv(shape) * outline, axis=1))
    assert np.allclose(radii, radius, rtol=0.02)  # it is traced on a grid
    assert np.allclose([-outline.min(axis=0), outline.max(axis=0)], radius, rtol=0.02)
    assert np.ptp(ax.get_xlim()) < 4 * radius * sds[0]


def test_the_range_of_a_gamma_fit_is_around_its_estimate():
    data = np.random.default_rng(0).gamma(7, 3, 25)
    ax = plot.contour(im.InferentialModel(im.families.Gamma(), rng=0).infer(data), ax=new())
    shape, _, scale = stats.gamma.fit(data, floc=0)
    assert parts(ax, "cut")[0].get_paths()[0].contains_point((shape, scale))
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("shape", "scale")
    assert ax.get_ylim()[1] < 4 * scale


def test_exact_error_rates_of_a_valid_and_an_invalid_rule():
    table = im.FiniteModel(["ill", "well"], ["+", "-"], [[0.9, 0.1], [0.2, 0.8]])
    ax = plot.validity(im.InferentialModel(table), ax=new())
    plot.validity(im.is_strongly_valid(table, {"+": [1, 0.05], "-": [0.1, 1]}.get), ax=ax)
    valid, invalid = (x.get_xydata()[:-1].tolist() for x in parts(ax, "rates"))
    assert valid == [[0, 0], [0.1, 0.1], [0.2, 0.2], [1, 1]]
    assert invalid == [[0, 0], [0.05, 0.2], [0.1, 0.2], [1, 1]]


def test_error_rates_from_draws_and_from_a_function():
    ax = plot.validity([0.5, 0.1, 0.5, 0.9], ax=new())
    plot.validity(lambda alpha: alpha**2, ax=ax)
    drawn, squared = parts(ax, "rates")
    assert drawn.get_xydata().tolist() == [[0, 0], [0.1, 0.25], [0.5, 0.75], [0.9, 1], [1, 1]]
    assert np.allclose(squared.get_ydata(), squared.get_xdata() ** 2)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda ax: plot.contour(ip.Vacuous(MATCH).credal_set(), ax=ax), "outer_consonant"),
        (lambda ax: plot.contour(NORMAL_MEANS["fit"](0), 1.5, ax=ax), "alpha"),
        (lambda ax: plot.contour(NORMAL_MEANS["fit"](0), ax=ax, limits=(1, 0)), "low < high"),
        (lambda ax: plot.confidence_curve(0.95, ax=ax), "one parameter"),
        (lambda ax: plot.validity([0.5, 2], ax=ax), "from 0 to 1"),
        (lambda ax: plot.validity(NORMAL_MEANS["fit"](0), ax=ax), "simulated values"),
        (
            lambda ax: plot.contour(
                continuous.from_distribution(stats.multivariate_normal([0, 0, 0])), ax=ax
            ),
            "draw a marginal",
        ),
    ],
)
def test_bad_input(draw, message):
    with pytest.raises(ip.InputError, match=message):
        draw(new())
