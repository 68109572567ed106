"""Mass functions as dicts from frozensets to Fractions, and strategies for them."""

import itertools
import math
from fractions import Fraction

import impprob as ip
from impprob import testing
from tests import oracles

EMPTY = frozenset()


def plain(masses):
    return {frozenset(event): mass for event, mass in masses.items()}


def gather(pairs):
    total = {}
    for key, mass in pairs:
        total[key] = total.get(key, 0) + mass
    return {key: mass for key, mass in total.items() if mass}


def choices(sources):
    for choice in itertools.product(*(plain(source).items() for source in sources)):
        sets, masses = zip(*choice, strict=True)
        yield sets, masses, math.prod(masses)


def fold(sources, operation):
    result = plain(sources[0])
    for source in map(plain, sources[1:]):
        result = gather(
            (operation(a, b), x * y) for a, x in result.items() for b, y in source.items()
        )
    return result


def normalized(masses):
    return {key: mass / (1 - masses.get(EMPTY, 0)) for key, mass in masses.items() if key}


def commonality(masses, event):
    return sum(mass for key, mass in plain(masses).items() if key >= event)


def weights(masses):
    """Conjunctive weights, by the alternating product of commonalities."""
    events = oracles.subsets(masses.frame)
    return {
        a: math.prod(
            commonality(masses, b) ** (1 if len(b - a) % 2 else -1) for b in events if b >= a
        )
        for a in events[:-1]
    }


def sources(size=3, *, empty=False, include=None):
    return testing.mass_functions(size, open_world=empty, include=include)


def random_source(frame, count, total, rng):
    """Up to ``count`` focal sets, with masses over exactly ``total``."""
    masks = list(
        {rng.randrange(2 ** len(frame)) | rng.randrange(2 ** len(frame)) for _ in range(count)}
    )
    cuts = sorted({0, total, *(rng.randrange(1, total) for _ in masks[1:])})
    shares = [Fraction(high - low, total) for low, high in itertools.pairwise(cuts)]
    return ip.MassFunction(
        frame, {ip.Event.from_mask(frame, m): s for m, s in zip(masks, shares, strict=False)}
    )
