"""Exact belief functions beside the floats of pybelief, evtools and pyds.

    python benchmarks/belief.py [SEED]

Each job is the operation and one look-up, on sources that were built beforehand, except in the
classroom case. Every peer that can do the job is timed, and the fastest is shown.
"""

import random
import sys
from fractions import Fraction
from functools import reduce

import numpy as np
import pybelief
import pyds
from evtools import combinations, conversions
from evtools.dsvector import DSVector
from measuring import best_times, heading, row

import impprob as ip
from impprob import belief

RNG = random.Random(int(sys.argv[1]) if len(sys.argv) > 1 else 1)


class Source:
    """The same masses for each library: counts over a total, or full-precision floats."""

    def __init__(self, frame, weights, *, floats):
        total = sum(weights.values())
        rounded = {mask: weight / total for mask, weight in weights.items()}
        exact = rounded if floats else {mask: Fraction(w, total) for mask, w in weights.items()}
        events = {mask: ip.Event.from_mask(frame, mask) for mask in weights}
        self.ours = ip.MassFunction(frame, {events[mask]: mass for mask, mass in exact.items()})
        self.pybelief = pybelief.MassFunction(frame.labels, rounded)
        self.pyds = pyds.MassFunction({frozenset(events[mask]): m for mask, m in rounded.items()})
        if len(frame) <= 20:
            self.array = np.zeros(2 ** len(frame))
            self.array[list(rounded)] = list(rounded.values())
            self.evtools = DSVector.from_dense(list(frame), self.array)


def frame_of(size):
    return ip.Frame([f"x{number}" for number in range(size)])


def random_source(frame, masks, floats):
    draw = RNG.random if floats else lambda: RNG.randint(1, 1000)
    return Source(frame, {mask: draw() for mask in masks}, floats=floats)


def with_arrays(sources, mask):
    masses = conversions.qtom(reduce(np.multiply, (conversions.mtoq(one.array) for one in sources)))
    return masses[mask] / masses[1:].sum()


def compare(job, floats, target, ours, peers):
    """With floats the target is to keep level with the object interfaces."""
    if floats:
        peers.pop("evtools arrays", None)
    for name, peer in peers.items():
        assert abs(ours() - peer()) <= 1e-6 * ours(), name
    mine, *theirs = best_times(ours, *peers.values(), seconds=1)
    fastest, name = min(zip(theirs, peers, strict=True))
    row(f"{job}{', floats' * floats}", mine, name, fastest, 1 if floats else target)


def dempster(job, sources, floats, target, names):
    mask = max(ip.combine([one.ours for one in sources]).items(), key=lambda pair: pair[1])[0].mask
    event = ip.Event.from_mask(sources[0].ours.frame, mask)
    labels = frozenset(event)
    peers = {
        "pybelief": lambda: reduce(
            pybelief.MassFunction.combine_dempster, [s.pybelief for s in sources]
        )[mask],
        "pyds": lambda: reduce(pyds.MassFunction.combine_conjunctive, [s.pyds for s in sources])[
            labels
        ],
        "evtools arrays": lambda: with_arrays(sources, mask),
        "evtools": lambda: combinations.dempster(
            *(s.evtools for s in sources), method="dense"
        ).dense[mask],
    }
    compare(
        job,
        floats,
        target,
        lambda: ip.combine([one.ours for one in sources]).mass(event),
        {name: peers[name] for name in names},
    )


def sparse(size, floats):
    frame = frame_of(size)
    sources = [
        random_source(frame, {RNG.randrange(1, 2**size) for _ in range(200)}, floats)
        for _ in range(2)
    ]
    dempster(
        f"Dempster, 200 × 200 focal sets, {size} outcomes",
        sources,
        floats,
        10,
        ["pybelief", "pyds"],
    )


def dense(size, floats):
    frame = frame_of(size)
    sources = [random_source(frame, range(1, 2**size), floats) for _ in range(2)]
    dempster(
        f"Dempster, dense, {size} outcomes",
        sources,
        floats,
        3,
        ["evtools" if floats else "evtools arrays"],
    )
    one, mask = sources[0], 2**size - 2
    event = ip.Event.from_mask(frame, mask)
    peers = {
        "evtools arrays": lambda: conversions.mtobel(one.array)[mask],
        "pybelief": lambda: one.pybelief.belief_function()[mask],
    }
    compare(
        f"belief table, {size} outcomes", floats, 3, lambda: belief.table(one.ours)[event], peers
    )


def many_simple(floats):
    frame, sources = frame_of(10), []
    for _ in range(1000):
        support = RNG.uniform(1, 30) if floats else RNG.randint(1, 30)
        sources.append(
            Source(frame, {RNG.randrange(1, 1023): support, 1023: 100 - support}, floats=floats)
        )
    # pybelief raises on this job, and evtools's objects give a wrong result.
    dempster(
        "1,000 simple sources, 10 outcomes",
        sources,
        floats,
        10,
        ["pyds" if floats else "evtools arrays"],
    )


def classroom():
    labels, sets = ["a", "b", "c"], [frozenset(one) for one in ("a", "ab", "abc", "b", "bc")]
    keys, numbers = (sets[:3], sets[2:]), ((5, 3, 2), (1, 6, 3))
    rounded = [
        {key: n / 10 for key, n in zip(*pair, strict=True)}
        for pair in zip(keys, numbers, strict=True)
    ]
    exact = [{key: ip.exact(mass) for key, mass in masses.items()} for masses in rounded]

    def ours(first, second):
        frame = ip.Frame(labels)
        return ip.combine(ip.MassFunction(frame, first), ip.MassFunction(frame, second)).belief(
            sets[1]
        )

    def theirs():
        first, second = (pybelief.MassFunction(labels, named_focal_elements=one) for one in rounded)
        return first.combine_dempster(second).belief(sets[1])

    assert abs(ours(*exact) - theirs()) < 1e-12
    for name, masses in (("Fractions", exact), ("typed decimals", rounded)):
        times = best_times(
            lambda m=masses: [ours(*m) for _ in range(200)], lambda: [theirs() for _ in range(200)]
        )
        row(f"classroom case, {name}", times[0] / 200, "pybelief", times[1] / 200, 0.5)


if __name__ == "__main__":
    heading("numpy", "pybelief", "evtools-dst", "py_dempster_shafer")
    classroom()
    for floats in (False, True):
        sparse(20, floats)
        sparse(60, floats)
        for size in (14, 16) if floats else (14, 16, 18):
            dense(size, floats)
        many_simple(floats)
