"""Closed-form models, classification, maximality and vertices, beside SciPy and cddlib.

python benchmarks/algebra.py [SEED]
"""

import itertools
import random
import sys
from fractions import Fraction

import numpy as np
import peers
from measuring import best_times, duration, heading, row
from scipy import sparse
from scipy.optimize import linprog
from workloads import build, dense_bounds, random_gambles, random_pmf

import impprob as ip

SEED = int(sys.argv[1]) if len(sys.argv) > 1 else 1


def closed_forms(size):
    """Each model, with the most compact program for it that we know: arguments for linprog."""
    rng, frame = random.Random(SEED), ip.Frame(range(size))
    base, other = (ip.Pmf(frame, random_pmf(size, rng)) for _ in range(2))
    p, tenth = np.array(base.values, dtype=float), Fraction(1, 10)
    total, identity = {"A_eq": np.ones((1, size)), "b_eq": [1]}, sparse.eye_array(size)
    lows, highs = [mass / 2 for mass in base], [mass * 2 for mass in base]
    cdfs = [list(itertools.accumulate(pmf)) for pmf in (base, other)]
    box = list(map(min, *cdfs)), list(map(max, *cdfs))
    contour = sorted(Fraction(rng.randint(1, 1000), 1000) for _ in range(size - 1))
    contour.append(1)

    def plain(**program):
        return lambda cost: linprog(cost, **program).fun

    def in_cumulative_masses(low, high):
        steps = (sparse.eye_array(size, k=-1) - identity).tocsr()
        bounds = np.array([low, high], dtype=float).T
        return lambda cost: (
            linprog(cost - np.append(cost[1:], 0), steps, np.zeros(size), bounds=bounds).fun
        )

    def total_variation(cost):
        moved = np.append(np.ones(size), np.zeros(size))[None]
        bounds = np.column_stack([np.zeros(2 * size), np.append(np.ones(size), p)])
        return (
            cost @ p + linprog(np.append(cost, -cost), moved, [0.1], 2 * moved - 1, [0], bounds).fun
        )

    band = sparse.block_array([[identity, -p[:, None]], [-identity, 0.9 * p[:, None]]]).tocsr()

    def odds_ratio(cost):
        return linprog(
            np.append(cost, 0), band, np.zeros(2 * size), np.append(np.ones(size), 0)[None], [1]
        ).fun

    return {
        "intervals": (
            ip.ProbabilityIntervals(frame, lows, highs),
            plain(bounds=np.array([p / 2, 2 * p]).T, **total),
        ),
        "p-box": (ip.PBox(frame, *box), in_cumulative_masses(*box)),
        "possibility": (
            ip.Possibility(frame, contour),
            in_cumulative_masses([0] * (size - 1) + [1], contour),
        ),
        "contamination": (
            ip.Contamination(base, tenth),
            plain(bounds=np.array([0.9 * p, p + 1]).T, **total),
        ),
        "pari-mutuel": (
            ip.PariMutuel(base, tenth),
            plain(bounds=np.array([0 * p, 1.1 * p]).T, **total),
        ),
        "total variation": (ip.TotalVariation(base, tenth), total_variation),
        "constant odds ratio": (ip.ConstantOddsRatio(base, tenth), odds_ratio),
    }


def gamble_on(model):
    return ip.Gamble(model.frame, random_gambles(len(model.frame), 1, random.Random(SEED))[0])


def sorting(name, model, program):
    gamble = gamble_on(model)
    cost = np.array(gamble.values, dtype=float)
    assert abs(model.lower(gamble) - program(cost)) < 1e-6
    mine, theirs = best_times(lambda: model.lower(gamble), lambda: program(cost), seconds=0.5)
    row(f"{name}, 1,000 outcomes", mine, "SciPy", theirs, 20)


def maximality():
    stated, rng = dense_bounds(10, 20, SEED), random.Random(SEED + 1)
    options = random_gambles(10, 100, rng)
    pairs = list(itertools.permutations(range(100), 2))
    gains = [[a - b for a, b in zip(options[i], options[j], strict=True)] for i, j in pairs]
    lowers = peers.cdd_lowers(10, stated, gains)
    beaten = {j for (_, j), low in zip(pairs, lowers, strict=True) if low > 0}
    assert ip.decision.maximal(build(10, stated), options) == set(range(100)) - beaten
    sample = rng.sample(gains, 495)
    mine, theirs = best_times(
        lambda: ip.decision.maximal(build(10, stated), options),
        lambda: peers.cdd_lowers(10, stated, sample),
    )
    row(
        "maximality, 100 options at (10, 20)", mine, "cddlib, 4,950 pairs from 495", 10 * theirs, 10
    )


def squared_chances(size):
    """A strictly 2-monotone lower probability: the square of a pmf."""
    masses = random_pmf(size, random.Random(SEED))
    events = (frozenset(i for i in range(size) if mask >> i & 1) for mask in range(1, 2**size - 1))
    return {event: sum(masses[i] for i in event) ** 2 for event in events}


def two_monotone():
    values = squared_chances(7)
    stated = [([int(i in event) for i in range(7)], low) for event, low in values.items()]

    def ours():
        return [
            vertex.values
            for vertex in ip.LowerProbability(range(7), values).natural_extension().vertices()
        ]

    assert ours() == sorted(peers.cdd_vertices(7, stated))
    mine, theirs = best_times(ours, lambda: peers.cdd_vertices(7, stated))
    row("5,040 vertices of a 2-monotone model", mine, "cddlib", theirs, 50)


if __name__ == "__main__":
    heading("numpy", "pycddlib", "scipy")
    for name, pair in closed_forms(1000).items():
        sorting(name, *pair)
    maximality()
    two_monotone()
    print("\n| job | impprob |\n|---|---|")
    for name, (model, _) in closed_forms(10_000).items():
        gamble = gamble_on(model)
        (seconds,) = best_times(lambda model=model, gamble=gamble: model.lower(gamble), seconds=0.2)
        print(f"| {name}, 10,000 outcomes | {duration(seconds)} |")
    said = ip.LowerProbability(range(16), squared_chances(16))
    times = best_times(lambda: ip.is_k_monotone(said, 2), lambda: ip.is_belief_function(said))
    print(f"| 2-monotonicity, 16 outcomes | {duration(times[0])} |")
    print(f"| belief test, 16 outcomes | {duration(times[1])} |")
