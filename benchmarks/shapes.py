"""Bounds on inputs of many shapes, one at a time and in batches, beside cddlib and SciPy.

    python benchmarks/shapes.py [SEED]

Each job builds its model and asks for 20 lower values, which are compared with cddlib's. The peer
is the faster of the two; cddlib is left out where one program takes it more than a second.
"""

import itertools
import random
import sys
from fractions import Fraction

import numpy as np
import peers
from measuring import best_times, heading, row
from workloads import build, dense_bounds, random_gambles, random_pmf

RNG = random.Random(int(sys.argv[1]) if len(sys.argv) > 1 else 7)
ASKED = 20


def below(gambles, slack):
    centre = random_pmf(len(gambles[0]), RNG)
    means = (sum(x * y for x, y in zip(gamble, centre, strict=True) if x) for gamble in gambles)
    return [
        (gamble, Fraction(int(1000 * mean // 1), 1000) - slack)
        for gamble, mean in zip(gambles, means, strict=True)
    ]


def events(size, count, most):
    chosen = (set(RNG.sample(range(size), RNG.randint(1, most))) for _ in range(count))
    return [[int(at in event) for at in range(size)] for event in chosen]


def comparisons(size, count):
    """All are tight at the uniform pmf."""
    pairs = (sorted(RNG.sample(range(size), 2)) for _ in range(count))
    return [([(at == i) - (at == j) for at in range(size)], 0) for i, j in pairs]


def margins(side):
    cells = list(itertools.product(range(side), repeat=3))
    return [[int(cell[axis] == x) for cell in cells] for axis in range(3) for x in range(side)]


def long(bounds):
    return [([x + Fraction(1, RNG.randrange(10**29, 10**30)) for x in g], low) for g, low in bounds]


def computed(bounds):
    return [([float(x) * np.pi for x in g], float(low) * np.pi) for g, low in bounds]


SHAPES = {
    "sparse events, 60 outcomes, 120 judgements": lambda: below(events(60, 120, 4), 0),
    "degenerate comparisons, 30 outcomes, 90 judgements": lambda: comparisons(30, 90),
    "1,000 outcomes, 5 judgements": lambda: dense_bounds(1000, 5, RNG.random()),
    "5 outcomes, 5,000 judgements": lambda: dense_bounds(5, 5000, RNG.random()),
    "30-digit denominators at (10, 20)": lambda: long(dense_bounds(10, 20, RNG.random())),
    "computed floats at (20, 40)": lambda: computed(dense_bounds(20, 40, RNG.random())),
    "margins of a 6 by 6 by 6 product": lambda: below(margins(6), Fraction(1, 50)),
}


def compare(name, bounds):
    size = len(bounds[0][0])
    gambles = random_gambles(size, ASKED, RNG)
    rows, floats = peers.as_floats(bounds, gambles)

    def singly():
        model = build(size, bounds)
        return [model.lower(gamble) for gamble in gambles]

    rivals = {"SciPy": lambda: peers.scipy_lowers(rows, floats)}
    assert np.allclose(np.array(singly(), dtype=float), rivals["SciPy"](), atol=1e-6)
    if size < 100 and len(bounds) < 1000 and not isinstance(bounds[0][1], float):
        rivals["cddlib"] = lambda: peers.cdd_lowers(size, bounds, gambles)
        assert singly() == rivals["cddlib"]()
    one, many, *theirs = best_times(
        singly, lambda: build(size, bounds).lower_many(gambles), *rivals.values(), seconds=0.5
    )
    best, peer = min(zip(theirs, rivals, strict=True))
    row(f"{name}, one at a time", one, peer, best, 2)
    row("the same in a batch", many, peer, best, 2)


if __name__ == "__main__":
    heading("highspy", "python-flint", "pycddlib", "scipy")
    for title, make in SHAPES.items():
        compare(title, make())
