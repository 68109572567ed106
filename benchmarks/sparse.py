"""A judgement or two for each of many outcomes, beside SciPy on a sparse matrix.

    python benchmarks/sparse.py [OUTCOMES]

Each job builds its model and asks for 20 upper values. SciPy's matrix is built beforehand.
"""

import sys
from fractions import Fraction

import numpy as np
from measuring import best_times, heading, row
from scipy import optimize, sparse

import impprob as ip
from impprob import P

RNG = np.random.default_rng(7)
SIZE = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
ASKED = 20


def around(events, number):
    """For each event, a lower and an upper bound: the signs of its outcomes, and a least value."""
    centre = RNG.dirichlet(np.full(SIZE, 5))
    for event in events:
        chance = centre[event].sum()
        yield dict.fromkeys(event, 1), number(chance * RNG.uniform(0.5, 0.9))
        yield dict.fromkeys(event, -1), -number(chance * RNG.uniform(1.1, 1.5))


def typed(value):
    return Fraction(round(value * 10**7), 10**7)


def judgement(signs, least):
    more, less = ({x for x in signs if signs[x] == sign} for sign in (1, -1))
    if more and less:
        return P(more) >= P(less) + least
    return P(more) >= least if more else P(less) <= -least


SINGLES, PAIRS = [[x] for x in range(SIZE)], [[x, x + 1] for x in range(SIZE - 1)]
SHAPES = {
    "intervals and one comparison": [*around(SINGLES, typed), ({0: 1, 1: 1, 2: 1, 3: -1}, 0)],
    "bounds on pairs": list(around(PAIRS, typed)),
    "bounds on pairs, in computed floats": list(around(PAIRS, float)),
    "outcomes in falling order": [({x: 1, y: -1}, 0) for x, y in PAIRS],
}
ASKS = {
    "outcomes": np.eye(ASKED, SIZE, dtype=int)[:, RNG.permutation(SIZE)],
    "gambles": RNG.integers(-99, 100, (ASKED, SIZE)),
}


def compare(name, bounds, gambles):
    judgements = [judgement(*bound) for bound in bounds]
    entries = [(-sign, at, x) for at, (signs, _) in enumerate(bounds) for x, sign in signs.items()]
    values, rows, columns = zip(*entries, strict=True)
    table = sparse.csc_array((values, (rows, columns)), shape=(len(bounds), SIZE))
    program = table, [-float(least) for _, least in bounds], np.ones((1, SIZE)), [1]

    def ours():
        model = ip.CredalSet(range(SIZE), judgements)
        return [model.upper(gamble) for gamble in gambles]

    def theirs():
        return [-optimize.linprog(-gamble, *program).fun for gamble in gambles]

    assert np.allclose(np.array(ours(), dtype=float), theirs(), rtol=1e-4, atol=1e-7)
    mine, other = best_times(ours, theirs, seconds=0.5)
    row(name, mine, "SciPy", other, 2)


if __name__ == "__main__":
    heading("highspy", "python-flint", "scipy")
    for shape, said in SHAPES.items():
        for ask, asked in ASKS.items():
            compare(f"{shape}: {ask}", said, asked)
