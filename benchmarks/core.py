"""Bounds, coherence, vertices and start-up, beside cddlib's exact mode and SciPy's floats.

    python benchmarks/core.py [SEED]

Our times include building the model from Fractions. Every answer is compared with the peer's.
"""

import compileall
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import peers
from measuring import best_times, heading, row
from workloads import build, dense_bounds, envelope, random_gambles

import impprob as ip

SEED = int(sys.argv[1]) if len(sys.argv) > 1 else 1


def bounds(size, count, asked, cdd_target, cdd_sample=None, scipy_target=2):
    stated = dense_bounds(size, count, SEED)
    gambles = random_gambles(size, asked, random.Random(SEED + 1))
    floats, sample = peers.as_floats(stated, gambles), gambles[:cdd_sample]

    def ours():
        beliefs = build(size, stated)
        return beliefs.lower_many(gambles) if asked > 1 else [beliefs.lower(gambles[0])]

    assert ours()[:cdd_sample] == peers.cdd_lowers(size, stated, sample)
    assert np.allclose(np.array(ours(), dtype=float), peers.scipy_lowers(*floats), atol=1e-6)
    mine, exact, rounded = best_times(
        ours, lambda: peers.cdd_lowers(size, stated, sample), lambda: peers.scipy_lowers(*floats)
    )
    job = f"{asked} gamble{'s' * (asked > 1)} at ({size}, {count})"
    peer = f"cddlib, from {cdd_sample} gambles" if cdd_sample else "cddlib"
    row(job, mine, peer, exact * asked / len(sample), cdd_target)
    row(job, mine, "SciPy", rounded, scipy_target)


def coherence(name, size, values):
    stated = [([int(i in event) for i in range(size)], low) for event, low in values.items()]
    sample = random.Random(SEED).sample(stated, 100)

    def ours():
        return ip.LowerProbability(ip.Frame(range(size)), values).is_coherent()

    def theirs():
        return peers.cdd_lowers(size, stated, [gamble for gamble, _ in sample])

    assert ours()
    assert theirs() == [low for _, low in sample]
    mine, exact = best_times(ours, theirs)
    job = f"coherence on all events of {size} outcomes, {name}"
    row(job, mine, "cddlib, from 100 events", exact * len(stated) / len(sample), 100)


def vertices(size, count):
    stated = dense_bounds(size, count, SEED)

    def ours():
        return [vertex.values for vertex in build(size, stated).vertices()]

    assert ours() == sorted(peers.cdd_vertices(size, stated))
    mine, exact = best_times(ours, lambda: peers.cdd_vertices(size, stated))
    row(f"{len(ours()):,} vertices at ({size}, {count})", mine, "cddlib", exact, 4)


def start_up():
    def running(code):
        return lambda: subprocess.run([sys.executable, "-c", code], check=True)

    compileall.compile_dir(Path(ip.__file__).parent, quiet=1)  # as an installer does
    for code in ("import impprob", "from impprob import Assessment, P"):
        mine, numpy = best_times(running(code), running("import numpy"), repeats=20)
        row(f"`{code}`", mine, "`import numpy`", numpy, 0.67)


if __name__ == "__main__":
    heading("numpy", "highspy", "python-flint", "pycddlib", "scipy")
    bounds(4, 4, 200, 5)
    bounds(10, 20, 200, 2)
    bounds(30, 60, 200, 15, cdd_sample=40)
    bounds(100, 200, 200, 100, cdd_sample=4)
    bounds(4, 4, 1, None)
    bounds(10, 20, 1, None, scipy_target=None)
    bounds(30, 60, 1, None, scipy_target=None)
    coherence("envelope of 5 pmfs", 10, envelope(10, 5, SEED))
    coherence("envelope of 50 pmfs", 10, envelope(10, 50, SEED))
    vertices(8, 16)
    vertices(10, 20)
    start_up()
