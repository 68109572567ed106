"""The coherence checker, region tests and e-values, beside plain Python and NumPy.

python benchmarks/threeway.py [SEED]
"""

import itertools
import sys

import numpy as np
from measuring import best_times, duration, heading, row

import impprob as ip
from impprob import continuous, threeway

RNG = np.random.default_rng(int(sys.argv[1]) if len(sys.argv) > 1 else 1)
FAVOUR = dict(zip(threeway.Decision, (2, 1, 0), strict=True))


def posterior_on(size):
    return ip.Pmf(range(size), RNG.integers(1, 1000, size), normalize=True)


def pairwise_check(frame, decide):
    """The axioms as they are defined, on integer masks, with one call for each hypothesis."""
    favours = [FAVOUR[decide(event)] for event in frame.events()]
    whole = len(favours) - 1
    return favours[whole] == 2 and not any(
        (a & b == a and favours[a] > favours[b])
        or (a ^ b == whole and favours[a] + favours[b] != 2)
        or (favours[a] == favours[b] == 2 != favours[a & b])
        or (favours[a] == favours[b] == 0 != favours[a | b])
        for a, b in itertools.product(range(whole + 1), repeat=2)
    )


def checking():
    decide = threeway.gfbst(posterior_on(10), 0.2)
    frame, table = decide.frame, {event: decide(event) for event in decide.frame.events()}
    jobs = {
        "coherence, 10 outcomes": lambda: threeway.is_logically_coherent(frame, decide),
        "each axiom, 10 outcomes": lambda: all(threeway.check_axioms(frame, decide).values()),
        "coherence of a user's function, 10 outcomes": lambda: threeway.is_logically_coherent(
            frame, table.get
        ),
    }
    assert pairwise_check(frame, decide)
    assert all(job() for job in jobs.values())
    theirs, *times = best_times(lambda: pairwise_check(frame, decide), *jobs.values(), seconds=3)
    for name, ours in zip(jobs, times, strict=True):
        row(name, ours, "pairwise check", theirs, 100)


def draws():
    for size in (1, 5):
        sample = RNG.normal(size=(10**6, size))
        logs = -(sample**2).sum(axis=1) / 2
        jobs = {
            "one e-value": lambda s=sample, d=logs: continuous.from_draws(s, d).upper({0: 1.0}),
            "every draw's e-value": lambda s=sample, d=logs: continuous.from_draws(
                s, d
            ).at_points(),
        }
        theirs, *times = best_times(lambda d=logs: np.argsort(d), *jobs.values(), seconds=3)
        for name, ours in zip(jobs, times, strict=True):
            row(f"{name}, a million draws of {size}", ours, "numpy.argsort", theirs, 0.5)


def large():
    twenty, million = posterior_on(20), posterior_on(10**6)
    cutoffs, decide = threeway.PosteriorTest(twenty, 0.3, 0.7), threeway.gfbst(million)
    half = ip.Event.from_indicator(million.frame, RNG.random(10**6) < 0.5)
    jobs = {
        "each axiom, 20 outcomes": lambda: threeway.check_axioms(twenty.frame, cutoffs),
        "the GFBST, a million outcomes": lambda: threeway.gfbst(million),
        "one of its decisions": lambda: decide(half),
        "its coherence": lambda: threeway.is_logically_coherent(million.frame, decide),
    }
    print("\n| job | time |\n|---|---|")
    for name, seconds in zip(jobs, best_times(*jobs.values()), strict=True):
        print(f"| {name} | {duration(seconds)} |")


if __name__ == "__main__":
    heading("numpy", "scipy")
    checking()
    draws()
    large()
