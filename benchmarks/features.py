"""The public functions and families that no other benchmark times, at n and at 10n.

    python benchmarks/features.py [WORD ...]

A row shows the slowest call on one kind of input. With words, the calls whose names hold one are
each shown.
"""

import io
import itertools
import sys
from fractions import Fraction
from functools import partial

import matplotlib
import numpy as np
from measuring import duration
from refusals import load_packages
from scaling import band, blocks, dense, dense_set, gambles, masses, measure, pmf, prices, rng
from scipy import stats

import impprob as ip
from impprob import (
    P,
    belief,
    capacities,
    committee,
    confidence,
    continuous,
    decision,
    im,
    plot,
    possibility,
    threeway,
    weak,
)
from impprob.im import families

LOSS = threeway.ConstantLoss(
    false_accept=4, false_reject=4, agnostic_if_true=1, agnostic_if_false=1
)


def outcomes(events):
    return round(np.log2(events))


def half(model):
    return set(model.frame.labels[: len(model.frame) // 2])


def cells(model):
    return blocks(len(model.frame))


def gamble(model):
    return gambles(1, len(model.frame))[0]


def contour(size):
    return ip.outer_consonant(pmf(size))


def doubtful(events):
    return belief.discount(dense(events), rate=0.5)


def region_test(model):
    return threeway.RegionTest(model.frame, half(model))


def open_set(size):
    return ip.Committee(range(size), [P(x) < Fraction(2, size) for x in range(size)])


def binomial(points):
    return im.FiniteModel.binomial(5, ip.Frame.grid(0, 1, points))


def circle(size):
    return weak.FiniteAssociation(lambda theta, u: (theta + u) % size, range(size), pmf(size))


def normal_fit(data):
    return im.InferentialModel(families.NormalMean(1)).infer(data)


def normal_sample(theta, generator):
    return generator.normal(theta, size=5)


def on(function, *others, **options):
    """A call on the input. An argument that is a `Made` is made from that input."""

    def call(made):
        found = function(
            made, *(x.make(made) if isinstance(x, Made) else x for x in others), **options
        )
        return finish(found)

    return function.__name__, call


def by(function, call):
    return function.__name__, lambda made: finish(call(function, made))


class Made:
    def __init__(self, make):
        self.make = make


def finish(found):
    """Lazy results are made to do their work."""
    if isinstance(found, ip.Model):
        return found.lower(gamble(found))
    if hasattr(found, "figure"):
        return found.figure.savefig(io.BytesIO(), format="png")
    return bool(found) if isinstance(found, ip.Verdict) else found


def fitted(family, make, data):
    """One value of the contour, at the estimate moved a little."""

    def call(size):
        fit = im.InferentialModel(make(family, size), rng=0).infer(data(size))
        point = np.array(list(fit.estimate.values())) * 0.98
        return fit(point if len(point) > 1 else point[0])

    return family.__name__, call


def plain(family, _):
    return family()


def normal(size):
    return rng.normal(1, size=size)


def positive(size):
    return rng.gamma(3, size=size)


def pairs(size):
    return rng.gamma(3, size=(size, 2))


def custom(family, _):
    return family(
        lambda data, mean: -((data - mean) ** 2) / 2,
        lambda mean, data, generator: generator.normal(mean, size=len(data)),
        {"mean": (-np.inf, np.inf)},
    )


def weights(frame):
    return dict.fromkeys(list(frame.events())[1:-1], 0.5)


HALF, CELLS, GAMBLE, SAME = Made(half), Made(cells), Made(gamble), Made(lambda made: made)
# The input, the usual n, its making (not timed), and the calls.
GROUPS = [
    (
        "10 judgements on n outcomes",
        30,
        dense_set,
        [
            *map(on, (ip.is_precise, ip.outer_contamination)),
            *(on(f, HALF, CELLS) for f in (ip.contracts, ip.updating_incurs_sure_loss)),
            *(on(f, GAMBLE) for f in (ip.distribution_function, ip.upper_variance)),
            on(ip.condition, HALF),
            on(ip.update, Made(lambda m: rng.integers(1, 9, len(m.frame)) / 10)),
            on(ip.jeffrey, CELLS, [0.2] * 5),
            on(ip.image, lambda x: x % 5),
            on(ip.convex_hull, Made(lambda m: pmf(len(m.frame)))),
            on(ip.marginal_extension, Made(lambda m: [ip.Vacuous(["x", "y"])] * len(m.frame))),
            by(
                ip.vacuous_extension,
                lambda f, m: f(
                    ip.marginal(j := ip.product("irrelevance", x=m, y=pmf(2)), "x"), j.frame
                ),
            ),
        ],
    ),
    (
        "5 judgements, about n events",
        24,
        lambda n: ip.CredalSet(range(k := outcomes(n)), prices(5, k)),
        [
            *map(
                on,
                (
                    ip.hartley,
                    ip.is_determined_by_events,
                    ip.is_intervals,
                    ip.is_monotone,
                    ip.is_pbox,
                    ip.is_possibility,
                    ip.is_superadditive,
                    ip.lower_entropy,
                    ip.mobius,
                    ip.outer_by_events,
                ),
            ),
        ],
    ),
    (
        "a pmf with about n orders of outcomes",
        500,
        lambda n: pmf(6 if n < 1000 else 7),
        [on(ip.outer_possibilities)],
    ),
    (
        "n options on 10 outcomes",
        20,
        lambda n: (dense_set(10), gambles(n, 10)),
        [
            by(f, lambda f, x: f(*x))
            for f in (
                decision.gamma_maximax,
                decision.gamma_maximin,
                decision.hurwicz,
                decision.interval_dominance,
                decision.preferences,
            )
        ],
    ),
    (
        "n focal sets on 20 outcomes",
        100,
        lambda n: masses(n, 20),
        [
            *map(
                on,
                (
                    belief.aggregate_uncertainty,
                    belief.deng_entropy,
                    belief.jirousek_shenoy_entropy,
                    belief.nonspecificity,
                    belief.pal_entropy,
                    belief.plausibility_transform,
                    belief.strife,
                ),
            ),
            *(
                on(f, Made(lambda m: belief.discount(m, rate=0.1)))
                for f in (
                    belief.conflict,
                    belief.clashes,
                    belief.is_specialisation,
                    belief.jousselme_distance,
                    belief.lp_distance,
                    belief.tessem_distance,
                )
            ),
            on(belief.discount, rate=0.1),
            by(belief.reinforce, lambda f, m: f(belief.discount(m, rate=0.5), rate=0.5)),
            on(belief.summarize, 10),
            by(belief.inner_consonant, lambda f, m: f(belief.decondition(m, ip.Frame(range(21))))),
            on(belief.coarsen, dict(enumerate(blocks(20)))),
            on(belief.refine, {x: [2 * x, 2 * x + 1] for x in range(20)}),
            on(belief.decondition, ip.Frame(range(30))),
        ],
    ),
    (
        "a mass on each of about n events",
        64,
        doubtful,
        [
            *map(on, (belief.to_array, capacities.to_array, capacities.banzhaf)),
            *(
                on(f, SAME)
                for f in (belief.is_below_in_commonality, belief.is_below_in_plausibility)
            ),
            by(
                belief.decombine,
                lambda f, m: f(ip.combine(m, m), m),
            ),
            by(belief.from_likelihoods, lambda f, m: f(m.frame, [0.5] * len(m.frame))),
            by(belief.from_table, lambda f, m: f(m.frame, m.lower_table())),
            by(
                belief.from_weights,
                lambda f, m: f(m.frame, weights(m.frame)).normalized(),
            ),
            on(capacities.interaction, {0, 1}),
            on(capacities.is_k_additive, 2),
        ],
    ),
    (
        "a pmf on n outcomes",
        1000,
        pmf,
        [
            *map(on, (belief.inverse_pignistic, threeway.e_values)),
            by(belief.bayesian, lambda f, p: f(p.frame, p.values)),
            by(belief.categorical, lambda f, p: f(p.frame, half(p))),
            by(belief.from_counts, lambda f, p: f(p.frame, p.vector.numerators)),
            by(belief.from_observations, lambda f, p: f(range(10), [x % 10 for x in p.frame])),
            on(belief.from_multivalued_map, lambda x: {x % 10, x % 7}, range(10)),
            *(on(f, HALF) for f in (threeway.e_value, threeway.tangent_set)),
            *(
                on(f, LOSS, HALF)
                for f in (threeway.bayes_decisions, threeway.expected_losses, threeway.region_loss)
            ),
            by(threeway.bayes_test, lambda f, p: f(p, LOSS)(half(p))),
            on(threeway.bayes_region, LOSS),
            on(threeway.hpd, 0.05),
            by(threeway.from_region, lambda f, p: f(p.frame.event(half(p)))(0)),
            by(threeway.incoherent_posterior, lambda f, p: f(p.frame, LOSS)),
            by(threeway.is_consistent, lambda f, p: f(p.frame, [(x, "reject") for x in half(p)])),
        ],
    ),
    (
        "a test of about n hypotheses",
        512,
        lambda n: pmf(outcomes(n)),
        [
            by(threeway.check_axiom, lambda f, p: f(p.frame, region_test(p), "monotonicity")),
            *(
                by(f, lambda f, p: f(p.frame, region_test(p)))
                for f in (threeway.rationalise, threeway.region_behind)
            ),
            by(threeway.is_bayes, lambda f, p: f(threeway.bayes_test(p, LOSS), p, LOSS)),
            by(threeway.is_proper, lambda f, p: f(p.frame, LOSS)),
        ],
    ),
    (
        "a possibility on n outcomes",
        300,
        contour,
        [
            *map(on, (possibility.specificity, possibility.to_probability)),
            *(on(f, SAME) for f in (possibility.consistency, possibility.fuse)),
            on(possibility.condition, HALF),
            by(possibility.extend, lambda f, c: f(lambda x, y: x + y, c, contour(3))),
            on(ip.convert, ip.MassFunction),
            on(capacities.sugeno, Made(lambda c: rng.integers(0, 10, len(c.frame)) / 10)),
            by(threeway.from_contour, lambda f, c: f(c)(half(c))),
        ],
    ),
    (
        "a statistical model with n parameters",
        21,
        binomial,
        [
            *(
                by(f, lambda f, t: finish(f(t)(3)))
                for f in (im.by_conditioning, im.generalised_bayes)
            ),
            on(im.coarsened, {"few": {0, 1, 2, 3}, "many": {2, 3, 4, 5}}),
            on(im.with_missing, 2),
        ],
    ),
    (
        "a family, with n observations",
        30,
        lambda n: n,
        [
            fitted(families.Autoregression, lambda f, _: f(1), lambda n: rng.normal(size=n)),
            *(fitted(f, plain, normal) for f in (families.CauchyLocation, families.Normal)),
            *(fitted(f, plain, pairs) for f in (families.Correlation, families.Nile)),
            fitted(families.Custom, custom, normal),
            fitted(
                families.DiscreteUniform, lambda f, n: f(size=n), lambda n: rng.integers(1, 50, n)
            ),
            fitted(
                families.Distribution, lambda f, _: f(stats.weibull_min, c=(0, np.inf)), positive
            ),
            fitted(families.GammaScale, lambda f, _: f(shape=3), positive),
            fitted(families.LinearRegression, lambda f, n: f(rng.normal(size=(n, 3))), normal),
            fitted(
                families.LinkedUniform, lambda f, n: f(size=n), lambda n: rng.uniform(10, 100, n)
            ),
            fitted(families.Location, lambda f, _: f(stats.logistic()), normal),
            fitted(families.Multinomial, lambda f, _: f(3), lambda n: [n // 2, n // 3, n // 6]),
            fitted(families.Poisson, plain, lambda n: rng.poisson(3, n)),
            fitted(families.TwoBinomials, lambda f, n: f(n, n), lambda n: [n // 2, n // 3]),
            by(
                confidence.normal_regression,
                lambda f, n: f(pairs(n), normal(n)).coefficient(1).interval(),
            ),
        ],
    ),
    (
        "n simulated data sets or points",
        100,
        lambda n: n,
        [
            by(im.coverage_study, lambda f, n: f(normal_fit, normal_sample, 0, repeats=n, rng=0)),
            by(
                im.simulated_checks,
                lambda f, n: f(normal_fit, normal_sample, [0, 1], repeats=n, rng=0),
            ),
            by(continuous.from_distribution, lambda f, n: f(stats.gamma(3))(positive(n))),
            by(confidence.from_estimate, lambda f, n: f(1, 0.5)(normal(n))),
            by(confidence.from_interval, lambda f, n: f(0, 2)(normal(n))),
            by(threeway.standardised_e_value, lambda f, n: [f(x, 3) for x in rng.random(n)]),
            by(weak.maximal_belief, lambda f, n: f(weak.Intervals, draws=100 * n, rng=0)),
            by(
                weak.is_at_least_as_efficient,
                lambda f, n: f(weak.Intervals(0.5), weak.Intervals(0.7), draws=100 * n, rng=0),
            ),
        ],
    ),
    ("an association on n values", 30, circle, [on(weak.dempster_shafer, 0), on(weak.fiducial, 0)]),
    (
        "a committee on n outcomes",
        4,
        open_set,
        [
            *map(on, (committee.is_symmetric, committee.maximum_entropy)),
            *(on(f, [{0}, {1}]) for f in (committee.are_contraries, committee.are_subcontraries)),
            on(committee.same_members, SAME),
            *(
                by(f, lambda f, c: c.vote(f(c.frame.event({0, 1}), c.frame.event({1, 2}))))
                for f in (
                    committee.complementary,
                    committee.evidence_for,
                    committee.independent,
                    committee.more_probable,
                )
            ),
            by(committee.preferred, lambda f, c: c.vote(f(gamble(c), gamble(c)))),
            on(committee.maximal, Made(lambda c: dict(enumerate(gambles(5, len(c.frame)))))),
            by(
                committee.minimum_relative_entropy, lambda f, c: f(pmf(len(c.frame)), [P(0) >= 0.5])
            ),
            by(
                committee.scott_condition,
                lambda f, c: f(c.frame, [P(x) > P(y) for x, y in itertools.pairwise(c.frame)]),
            ),
            by(
                committee.beta_committee,
                lambda f, c: f(2, len(c.frame), strength=2).range("success"),
            ),
        ],
    ),
    (
        "a committee with about n events",
        16,
        lambda n: open_set(outcomes(n)),
        [
            on(f, SAME)
            for f in (
                committee.same_expectation_ranges,
                committee.same_lower_probabilities,
                committee.same_probability_ranges,
            )
        ],
    ),
    (
        "a picture of n judgements, sets or options",
        3,
        lambda n: n,
        [
            by(plot.triangle, lambda f, n: f(ip.CredalSet(range(3), prices(n, 3)))),
            by(plot.tetrahedron, lambda f, n: f(ip.CredalSet(range(4), prices(n, 4)))),
            by(plot.desirable, lambda f, n: f(ip.CredalSet(range(2), prices(n, 2)))),
            by(plot.event_order, lambda f, n: f(ip.CredalSet(range(3), prices(n, 3)))),
            by(plot.focal_sets, lambda f, n: f(masses(n, 8))),
            by(plot.pbox, lambda f, n: f(band(n))),
            by(plot.preferences, lambda f, n: f(dense_set(4), gambles(n, 4))),
            by(plot.confidence_curve, lambda f, n: f(confidence.from_estimate(1, 0.5, n))),
            by(plot.hexagon, lambda f, _: f("accept")),
        ],
    ),
]


def arguments(make, size):
    return [make(size)]


def main(words):
    matplotlib.use("agg")
    load_packages()
    print("| input | n | calls | slowest at 10n | at n | at 10n | growth |")
    print("|---" * 7 + "|")
    failures = 0
    for title, size, make, calls in GROUPS:
        timed = []
        for name, call in calls:
            if not words or any(word in name for word in words):
                ends = [measure(partial(arguments, make), call, n) for n in (size, 10 * size)]
                if any(end.outcome != "done" for end in ends):
                    failures += 1
                    print(f"{name} failed", file=sys.stderr)
                timed.append((ends[1].seconds, ends[0].seconds, name))
        for large, usual, name in timed if words else [max(timed)]:
            times = duration(usual), duration(large), f"{large / usual:.1f}×"
            row = title, f"{size:,}", str(1 if words else len(timed)), f"`{name}`", *times
            print("|", " | ".join(row), "|", flush=True)
    return failures


if __name__ == "__main__":
    sys.exit(f"{failures} failed" if (failures := main(sys.argv[1:])) else 0)
