"""Weak beliefs in closed form on arrays, beside loops and beside simulated focal sets.

python benchmarks/weak.py
"""

import numpy as np
from measuring import best_times, heading, row
from scipy import special

from impprob import weak

RNG = np.random.default_rng(1)
COUNT, DRAWS, OMEGA = 10_000, 10_000, 0.5


def compare(job, ours, peer, theirs, tolerance):
    assert np.allclose(ours(), theirs(), rtol=0, atol=tolerance)
    mine, other = best_times(ours, theirs)
    row(job, mine, peer, other, 2)


def normal_belief():
    lows, highs = RNG.uniform(-3, 1, COUNT), RNG.uniform(1, 5, COUNT)

    def ours():
        fit = weak.WeakBelief(weak.NormalMean(), weak.Intervals(OMEGA)).infer(1.2)
        return fit.belief_between(lows, highs)

    def loop():
        return [
            max((special.ndtr(1.2 - low) - special.ndtr(1.2 - high) - OMEGA) / (1 - OMEGA), 0)
            for low, high in zip(lows.tolist(), highs.tolist(), strict=True)
        ]

    def simulated():
        start = (1 - OMEGA) * RNG.random(DRAWS)
        first, last = 1.2 - special.ndtri(start + OMEGA), 1.2 - special.ndtri(start)
        return ((first >= lows[:, None]) & (last <= highs[:, None])).mean(axis=1)

    job = f"normal mean, belief in {COUNT:,} intervals"
    compare(job, ours, "the formula in a loop", loop, 1e-12)
    compare(job, ours, f"{DRAWS:,} focal sets in NumPy", simulated, 0.03)


def bernoulli_contour():
    thetas, omega = np.linspace(0.001, 0.999, COUNT), 0.1

    def ours():
        return weak.WeakBelief(weak.Bernoulli(100), weak.Intervals(omega)).infer(60).contour(thetas)

    def loop():
        return [
            special.betainc(60, 41, min(theta / (1 - omega), 1))
            - special.betainc(61, 40, max((theta - omega) / (1 - omega), 0))
            for theta in thetas.tolist()
        ]

    def simulated():
        ordered = (1 - omega) * np.sort(RNG.random((DRAWS, 100)))
        first, last = ordered[:, 59].copy(), ordered[:, 60] + omega
        return ((first <= thetas[:, None]) & (thetas[:, None] <= last)).mean(axis=1)

    job = f"100 Bernoulli trials, plausibility of {COUNT:,} points"
    compare(job, ours, "the formula in a loop", loop, 1e-12)
    compare(job, ours, f"{DRAWS:,} focal sets in NumPy", simulated, 0.03)


def equal_rates():
    times = RNG.exponential(size=(500, 20))

    def ours():
        return weak.EqualRates(20, omega=0.7, rng=RNG).plausibility(times)

    def loop():
        centres = RNG.dirichlet(np.ones(20), DRAWS)
        logs = np.log(centres)
        return [np.mean((centres * (logs - np.log(x / x.sum()))).sum(axis=1) <= 0.7) for x in times]

    compare("equal rates, 500 samples of 20", ours, "NumPy, one sample at a time", loop, 0.05)


if __name__ == "__main__":
    heading("impprob", "numpy", "scipy")
    normal_belief()
    bernoulli_contour()
    equal_rates()
