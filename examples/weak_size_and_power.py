"""Size and power at 5% of the two weak-belief tests, beside the usual ones.

The rivals are the likelihood-ratio test of equal rates and the Kolmogorov–Smirnov test, each at
its true 5% point. Both weak-belief tests are our own constructions.
"""

import numpy as np
from scipy import stats

from impprob import plot, weak

RUNS, ALPHA = 3000, 0.05
rng = np.random.default_rng(0)


def show(name, *rejections):
    print(f"  {name:26}", *(f"{np.mean(rejected):12.3f}" for rejected in rejections))


def log_ratio(times):
    """Minus the log of the likelihood ratio, for each observation."""
    return np.log(times.mean(axis=1)) - np.log(times).mean(axis=1)


def largest_gap(samples):
    size = samples.shape[1]
    above = np.sort(samples) - np.arange(size) / size
    return np.maximum(above, 1 / size - above).max(axis=1)


print(f"Shares of {RUNS} data sets rejected; standard errors are at most {0.5 / RUNS**0.5:.3f}.")
rates = weak.EqualRates(100, ALPHA, rng=rng)
cut = np.quantile(log_ratio(rng.exponential(size=(40_000, 100))), 1 - ALPHA)
print(f"Equal rates, n = 100, omega = {rates.omega:.3f}: weak belief, likelihood ratio")
for name, factor, count in [
    ("all equal (size)", 1, 0),
    ("half of them doubled", 2, 50),
    ("half of them tripled", 3, 50),
    ("five divided by ten", 0.1, 5),
]:
    times = rng.exponential(size=(RUNS, 100)) / np.where(np.arange(100) < count, factor, 1)
    show(name, rates.plausibility(times) <= ALPHA, log_ratio(times) > cut)

one = weak.OneSample(20, ALPHA, rng=rng)
cut = stats.kstwo(20).isf(ALPHA)
print(f"Uniformity, n = 20, omega = {one.omega:.2f}: weak belief, Kolmogorov-Smirnov")
for shapes in [(1, 1), (0.6, 0.6), (0.6, 0.8), (1.6, 1.6), (2, 1)]:
    samples = rng.beta(*shapes, (RUNS, 20))
    name = "uniform (size)" if shapes == (1, 1) else f"Beta{shapes}"
    show(name, one.plausibility(samples, stats.uniform()) <= ALPHA, largest_gap(samples) > cut)

if plot.is_available():
    plausibilities = one.plausibility(rng.uniform(size=(RUNS, 20)), stats.uniform())
    plot.validity(plausibilities).set_title("The test of uniformity is tuned to 5% alone")
    plot.show()
