"""Time and memory at a usual size and at ten times that size. Arguments choose rows by a word."""

import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

import numpy as np
from measuring import duration
from refusals import in_child, load_packages
from scipy import stats

import impprob as ip
from impprob import (
    E,
    P,
    belief,
    capacities,
    confidence,
    continuous,
    decision,
    im,
    io,
    threeway,
    weak,
)

rng = np.random.default_rng(20)


def pmf(size):
    return ip.Pmf(range(size), rng.integers(1, 1000, size), normalize=True)


def gambles(count, size):
    return rng.integers(-99, 100, (count, size))


def band(size):
    return ip.outer_intervals(ip.TotalVariation(pmf(size), Fraction(1, 3 * size)))


def prices(count, size):
    centre = pmf(size)
    return [E(row) >= int(centre.lower(row)) - 5 for row in gambles(count, size)]


def stretches(count, size):
    frame, centre = ip.Frame(range(size)), pmf(size)
    events = [frame.between(*sorted(rng.integers(size, size=2).tolist())) for _ in range(count)]
    return frame, [P(one) >= Fraction(int(950 * centre.lower(one)), 1000) for one in events]


def outcome_bounds(size):
    shares = rng.integers(1, 1000, size).tolist()
    return range(size), [
        P(k).between(Fraction(share, 800 * size), Fraction(share, 300 * size))
        for k, share in enumerate(shares)
    ]


def masses(count, size):
    sets = {frozenset(np.flatnonzero(row).tolist()) for row in rng.random((count, size)) < 0.6}
    weights = {one: int(rng.integers(1, 1000)) for one in sets - {frozenset()}}
    return ip.MassFunction(range(size), weights, normalize=True)


def dense(count):
    size = round(np.log2(count))
    table = np.append(0, rng.integers(1, 1000, 2**size - 1))
    return belief.from_array(range(size), table, normalize=True)


def hull(count, size):
    return ip.CredalSet.from_vertices(
        range(size), rng.integers(1, 1000, (count, size)), normalize=True
    )


def bound(frame, judgements):
    return ip.CredalSet(frame, judgements).bounds(gambles(1, len(frame))[0])


def partial_prior(points):
    theta = ip.Frame.grid(0, 1, points)
    prior = ip.Assessment(theta, [P(theta.between(0, 0.6)) >= 0.9])
    return im.InferentialModel(im.FiniteModel.binomial(20, theta), prior).infer(12).region(0.05)


def regression(count):
    predictors = rng.normal(size=(count, 3))
    return predictors, rng.gamma(4, np.exp(predictors @ [0.2, -0.1, 0.3]))


def problem(size):
    said = [f"P(x{k}) <= {2 + k % 3}/{size}" for k in range(size)]
    return f"outcomes = {[f'x{k}' for k in range(size)]}\njudgements = {said}\nask = ['P(x0)']"


def command(text):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "problem.toml")).write_text(text)
        run = [sys.executable, "-m", "impprob", "run", path]
        subprocess.run(run, check=True, stdout=subprocess.DEVNULL, timeout=15)


def conditionals(count):
    centre, said = pmf(10), []
    for given in (set(rng.choice(10, 4, replace=False).tolist()) for _ in range(count)):
        share = centre.lower(min(given), given=given)
        said.append(P(min(given), given=given) >= Fraction(int(90 * share), 100))
    return ip.Assessment(range(10), said)


def ladder(size):
    """The masses at its vertices shrink geometrically, so floats cannot find them."""
    said = [P(k, given={k, k + 1, k + 2}) >= 0.2 for k in range(size - 2)]
    return ip.Assessment(range(size), said)


def dense_set(size):
    return ip.CredalSet(range(size), prices(10, size))


def blocks(size):
    return [set(range(start, size, 5)) for start in range(5)]


def binomial_table(points):
    return im.InferentialModel(im.FiniteModel.binomial(20, ip.Frame.grid(0, 1, points)))


def marginal_region(family, data):
    return im.InferentialModel(family, rng=0).infer(data).marginal(0).region(0.05)


def superadditive(model, a, b):
    return model.lower(a | b) >= model.lower(a) + model.lower(b & ~a)


# A name, the usual n, the making of the arguments (not timed), and the job.
JOBS = [
    ("read n computed floats", 10**4, lambda n: [ip.Frame(range(n)), rng.random(n)], ip.Gamble),
    ("two bounds, n judgements on 6 outcomes", 500, lambda n: [range(6), prices(n, 6)], bound),
    ("two bounds, 10 judgements on n outcomes", 1000, lambda n: [range(n), prices(10, n)], bound),
    ("two bounds, 2n bounds on n outcomes", 100, outcome_bounds, bound),
    ("two bounds, 2n stretches of n outcomes", 100, lambda n: stretches(2 * n, n), bound),
    (
        "coherence, n judgements on 10 outcomes",
        50,
        lambda n: [ip.Assessment(range(10), prices(n, 10))],
        ip.Assessment.is_coherent,
    ),
    (
        "vertices, n judgements on 5 outcomes",
        100,
        lambda n: [ip.CredalSet(range(5), prices(n, 5))],
        ip.CredalSet.vertices,
    ),
    ("facets, n pmfs on 5 outcomes", 50, lambda n: [hull(n, 5)], ip.CredalSet.facets),
    (
        "conditional bounds, intervals on n outcomes",
        1000,
        lambda n: [band(n), gambles(1, n)[0], set(range(n // 2))],
        ip.Model.bounds,
    ),
    (
        "membership, intervals on n outcomes",
        1000,
        lambda n: [band(n), pmf(n)],
        lambda m, p: m.contains(p),
    ),
    (
        "membership, n focal sets on 20 outcomes",
        50,
        lambda n: [m := masses(n, 20), belief.pignistic(m)],
        lambda m, p: m.contains(p),
    ),
    (
        "inclusion, contamination on n outcomes",
        100,
        lambda n: [ip.Contamination(p := pmf(n), 0.1), ip.TotalVariation(p, 0.2)],
        ip.Model.is_inside,
    ),
    ("outer p-box, 20 pmfs on n outcomes", 1000, lambda n: [hull(20, n)], ip.outer_pbox),
    (
        "outer p-box of a posterior and a bound, n outcomes",
        100,
        lambda n: [ip.update(ip.Contamination(pmf(n), 0.1), stats.binom.pmf(7, 20, rng.random(n)))],
        lambda posterior: ip.outer_pbox(posterior).bounds({0, 1}),
    ),
    ("vertices, n pmfs on 5 outcomes", 200, lambda n: [hull(n, 5)], ip.CredalSet.vertices),
    (
        "vertices on 3 classes of n outcomes, 2n stretches",
        30,
        lambda n: [ip.CredalSet(*stretches(2 * n, n))],
        lambda model: ip.image(model, lambda x: 3 * x // len(model.frame)).vertices(),
    ),
    (
        "vertices of a ball given 4 of n outcomes",
        100,
        lambda n: [ip.TotalVariation(pmf(n), Fraction(1, 3 * n))],
        lambda model: ip.condition(model, set(range(4))).vertices(),
    ),
    (
        "about n facets of a ball",
        1000,
        lambda n: [ip.TotalVariation(pmf(round(np.log2(n))), 0.1).credal_set()],
        ip.CredalSet.facets,
    ),
    ("upper entropy, intervals on n outcomes", 100, lambda n: [band(n)], ip.upper_entropy),
    (
        "lower variance, intervals on n outcomes",
        100,
        lambda n: [band(n), gambles(1, n)[0]],
        ip.lower_variance,
    ),
    (
        "marginal of a product, n by 10 outcomes",
        100,
        lambda n: [band(n), band(10)],
        lambda x, y: ip.marginal(ip.product("irrelevance", x=x, y=y), "y").bounds({0}),
    ),
    (
        "maximality, n options on 10 outcomes",
        50,
        lambda n: [band(10), dict(enumerate(gambles(n, 10)))],
        decision.maximal,
    ),
    (
        "E-admissibility, n options on 10 outcomes",
        20,
        lambda n: [band(10), dict(enumerate(gambles(n, 10)))],
        decision.e_admissible,
    ),
    (
        "Dempster, n by 200 focal sets, 40 outcomes",
        200,
        lambda n: [masses(n, 40), masses(200, 40)],
        ip.combine,
    ),
    (
        "PCR6, n by 30 focal sets, 6 outcomes",
        6,
        lambda n: [masses(n, 6), masses(30, 6)],
        lambda *m: ip.combine(*m, rule="pcr6"),
    ),
    ("DSmP, about n focal sets, dense", 2**12, lambda n: [dense(n)], belief.dsmp),
    ("Shapley values, about n events", 2**12, lambda n: [dense(n)], ip.capacities.shapley),
    (
        "possibility from a pmf on n outcomes",
        10**4,
        lambda n: [pmf(n)],
        ip.possibility.from_probability,
    ),
    (
        "GFBST and a decision, n outcomes",
        10**4,
        lambda n: [pmf(n)],
        lambda p: threeway.gfbst(p)({0}),
    ),
    (
        "e-value from n draws",
        10**5,
        lambda n: [x := rng.normal(size=n), -x * x / 2],
        lambda *x: continuous.from_draws(*x).region(0.05),
    ),
    ("binomial with a partial prior, n points", 101, lambda n: [n], partial_prior),
    (
        "gamma regression and an interval, n rows",
        1000,
        regression,
        lambda *x: confidence.gamma_regression(*x).precision().interval(),
    ),
    (
        "calibrate `OneSample(n)`",
        20,
        lambda n: [n],
        lambda n: weak.OneSample(n, rng=0).decide(rng.normal(size=n), stats.norm()),
    ),
    ("calibrate `EqualRates(n)`", 20, lambda n: [n], lambda n: weak.EqualRates(n, rng=0)),
    (
        "a committee's range, n outcomes",
        10,
        lambda n: [range(n), prices(5, n)],
        lambda *x: ip.Committee(*x).range({0}),
    ),
    (
        "search n random models",
        50,
        lambda n: [n],
        lambda n: ip.verify.find_counterexample(
            superadditive, over="belief", min_size=5, max_size=5, cases=n, samples=n, rng=0
        ),
    ),
    (
        "generate a credal set on n outcomes",
        10,
        lambda n: [range(n)],
        lambda frame: ip.generate.credal_set(frame, rng=0),
    ),
    (
        "mark n exercises",
        5,
        lambda n: [n],
        lambda n: [(x := ip.exercises.draw("sure-loss", rng=k)).check(x.answer) for k in range(n)],
    ),
    (
        "save and load intervals on n outcomes",
        1000,
        lambda n: [band(n)],
        lambda m: io.loads(io.dumps(m)),
    ),
    (
        "corrections, n judgements on 10 outcomes",
        100,
        lambda n: [ip.Assessment(range(10), prices(n, 10))],
        ip.Assessment.corrected,
    ),
    (
        "corrections, n conditional judgements",
        10,
        lambda n: [conditionals(n)],
        ip.Assessment.corrected,
    ),
    (
        "coherence, a ladder of n conditional judgements",
        12,
        lambda n: [ladder(n)],
        ip.Assessment.is_coherent,
    ),
    (
        "explain and verify, n outcomes",
        100,
        lambda n: [dense_set(n), gambles(1, n)[0]],
        lambda m, g: m.explain(g).verify(),
    ),
    ("quantile, n outcomes", 100, lambda n: [dense_set(n), gambles(1, n)[0], 0.5], ip.quantile),
    ("distance, pmfs on n outcomes", 1000, lambda n: [pmf(n), pmf(n)], ip.distance),
    (
        "least distance, intervals on n outcomes",
        10,
        lambda n: [band(n), band(n), "nearest"],
        ip.distance,
    ),
    (
        "classify, n judgements on 5 outcomes",
        10,
        lambda n: [ip.CredalSet(range(5), prices(n, 5))],
        lambda m: str(ip.classify(m)),
    ),
    ("outer consonant, n outcomes", 100, lambda n: [band(n)], ip.outer_consonant),
    ("outer belief, about n events", 24, lambda n: [dense_set(round(np.log2(n)))], ip.outer_belief),
    (
        "outer 2-monotone, about n events",
        24,
        lambda n: [dense_set(round(np.log2(n)))],
        ip.outer_two_monotone,
    ),
    (
        "dilation, n outcomes",
        100,
        lambda n: [dense_set(n), set(range(n // 2)), blocks(n)],
        ip.dilates,
    ),
    (
        "intersection and a bound, n outcomes",
        100,
        lambda n: [[dense_set(n), ip.Contamination(pmf(n), 0.9)]],
        lambda x: ip.intersection(x).lower(0),
    ),
    (
        "mixture and a bound, n outcomes",
        100,
        lambda n: [[dense_set(n), band(n)]],
        lambda x: ip.mixture(x).lower(0),
    ),
    (
        "minimax regret, n options on 10 outcomes",
        10,
        lambda n: [dense_set(10), gambles(n, 10)],
        decision.minimax_regret,
    ),
    (
        "Choquet integral, intervals on n outcomes",
        1000,
        lambda n: [band(n), gambles(1, n)[0]],
        capacities.choquet,
    ),
    (
        "strong validity, n parameters",
        21,
        lambda n: [binomial_table(n)],
        lambda m: bool(m.is_strongly_valid()),
    ),
    (
        "e-value on a grid of n points",
        10**5,
        lambda n: [np.linspace(-9, 9, n)],
        lambda x: continuous.from_grid(x, -(x**2)).upper(1),
    ),
    (
        "e-value from n draws alone",
        2000,
        lambda n: [rng.normal(size=n)],
        lambda x: continuous.from_draws(x).upper(1),
    ),
    (
        "a simulated marginal region, gamma regression on n rows",
        20,
        lambda n: [im.families.GammaRegression((x := regression(n))[0]), x[1]],
        marginal_region,
    ),
    ("`impprob run`, n bounds on n outcomes", 20, lambda n: [problem(n)], command),
]


def measure(make, job, size):
    ended = in_child(lambda: make(size), job, seconds=20)
    if ended.outcome != "done":
        print(ended.outcome, file=sys.stderr)
    return ended


def main(words):
    load_packages()
    print("| job | n | time | at 10n | growth | memory at 10n |\n|---|---|---|---|---|---|")
    for name, size, make, job in JOBS:
        if words and not any(word in name for word in words):
            continue
        usual, large = measure(make, job, size), measure(make, job, 10 * size)
        times = [duration(x.seconds) if x.outcome == "done" else "failed" for x in (usual, large)]
        growth = "" if "failed" in times else f"{large.seconds / usual.seconds:.1f}×"
        memory = "" if job is command else f"{large.megabytes:.0f} MB"  # it has its own process
        cells = name, f"{size:,}", *times, growth, memory
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
