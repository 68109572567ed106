"""Seeded random models, built from small integer weights.

Each function takes a frame or its size, and ``rng``: a seed, or a NumPy ``Generator``.

>>> pmf(3, rng=0) == pmf(3, rng=0)
True
"""

from typing import Any

import numpy as np

from impprob.core.event import Event
from impprob.core.frame import Frame, as_frame
from impprob.core.gamble import Gamble
from impprob.core.numbers import read_rng
from impprob.generate import recipes
from impprob.models import (
    Assessment,
    Capacity,
    CredalSet,
    LowerProbability,
    MassFunction,
    Model,
    PBox,
    Pmf,
    Possibility,
    ProbabilityIntervals,
)

__all__ = [
    "assessment",
    "capacity",
    "credal_set",
    "event",
    "gamble",
    "intervals",
    "lower_probability",
    "mass_function",
    "neighbourhood",
    "pbox",
    "pmf",
    "possibility",
]


def event(frame: Frame | int, *, rng: Any = None) -> Event:
    """An event that holds each outcome with chance 1/2."""
    return recipes.event(*_start(frame, rng))


def gamble(frame: Frame | int, *, rng: Any = None) -> Gamble:
    """A gamble with rewards from -5 to 5, over a denominator of at most 3."""
    return recipes.gamble(*_start(frame, rng))


def pmf(frame: Frame | int, *, rng: Any = None) -> Pmf:
    """A pmf from weights 0 to 6."""
    return recipes.pmf(*_start(frame, rng))


def possibility(frame: Frame | int, *, rng: Any = None) -> Possibility:
    """A possibility measure from weights 0 to 6."""
    return recipes.possibility(*_start(frame, rng))


def credal_set(frame: Frame | int, *, rng: Any = None) -> CredalSet:
    """A credal set, from a few pmfs or from a few coherent judgements."""
    return recipes.credal_set(*_start(frame, rng))


def mass_function(frame: Frame | int, *, rng: Any = None) -> MassFunction:
    """A mass function with a few focal sets."""
    return recipes.mass_function(*_start(frame, rng))


def intervals(frame: Frame | int, *, rng: Any = None) -> ProbabilityIntervals:
    """Probability intervals, which need not be reachable."""
    return recipes.intervals(*_start(frame, rng))


def pbox(frame: Frame | int, *, rng: Any = None) -> PBox:
    """A p-box between two distribution functions."""
    return recipes.pbox(*_start(frame, rng))


def neighbourhood(frame: Frame | int, *, rng: Any = None) -> Model:
    """A neighbourhood of a pmf, or an imprecise Dirichlet model."""
    return recipes.neighbourhood(*_start(frame, rng))


def capacity(frame: Frame | int, *, rng: Any = None) -> Capacity:
    """A capacity, which need not be coherent."""
    return recipes.capacity(*_start(frame, rng))


def lower_probability(frame: Frame | int, *, rng: Any = None) -> LowerProbability:
    """A coherent lower probability on all events."""
    return recipes.lower_probability(*_start(frame, rng))


def assessment(
    frame: Frame | int,
    kind: recipes.Kind = "coherent",
    *,
    conditional: bool = False,
    rng: Any = None,
) -> Assessment:
    """Judgements that are ``"coherent"``, ``"incoherent"`` without a loss, a ``"sure-loss"``, or
    ``"any"`` of those.
    """
    return recipes.assessment(*_start(frame, rng), kind, conditional=conditional)


def _start(frame: Frame | int, rng: Any) -> tuple[recipes.Draw, Frame]:
    generator = read_rng(rng)

    def draw(low: int, high: int) -> int:
        return int(generator.integers(low, high, endpoint=True))

    return draw, recipes.frame(int(frame)) if isinstance(frame, int | np.integer) else as_frame(
        frame
    )
