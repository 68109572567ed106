"""The polytope of all lower probabilities of a class."""

from fractions import Fraction
from typing import Any

import numpy as np

from impprob.core import integers
from impprob.core.errors import LimitError
from impprob.core.event import Event
from impprob.core.numbers import read_count
from impprob.generate import recipes
from impprob.models import LowerProbability
from impprob.polyhedra import MAX_VERTICES, extreme_rays, irredundant_rows
from impprob.verify.classes import Beliefs, Coherent, Monotone, Possibilities, dense, require_class


def _check(size: int, most: int) -> None:
    if read_count(size, "size") > most:
        raise LimitError(f"the polytope of this class is listed for up to {most} outcomes")


def coherence_inequalities(size: int) -> list[dict[Event, int]]:
    """The facets of the coherent lower probabilities: weighted sums of values that are at least 0.

    >>> coherence_inequalities(2)[-1]
    {Event({a}): -1, Event({b}): -1, Event({a, b}): 1}
    """
    _check(size, 4)
    events = list(recipes.frame(size).events())[1:]
    rows = (zip(events, row, strict=True) for row in _coherence_rows(size).tolist() if any(row))
    signs = [{event: 1} for event in events[:-1] if len(event) == 1]
    return signs + [{event: weight for event, weight in row if weight} for row in rows]


def extreme_points(over: str, size: int, limit: int = MAX_VERTICES) -> list[LowerProbability]:
    """The lower probabilities of a class that are no mixture of others.

    >>> len(extreme_points("coherent", 3)), len(extreme_points("2-monotone", 4))
    (8, 41)
    """
    kind = require_class(over)
    _check(size, 4 if isinstance(kind, Coherent) else 5 if isinstance(kind, Monotone) else 10)
    frame = recipes.frame(size)
    masks = range(1, 2**size)
    if isinstance(kind, Coherent):
        tables = extreme_rays(_coherence_rows(size), limit)
    else:  # possibility measures have the same hull as belief functions
        (polytope,) = (Beliefs() if isinstance(kind, Possibilities) else kind).polytopes(
            size, masks
        )
        rays = extreme_rays(integers.pack(dense([*polytope.rows, {}], polytope.count)), limit)
        tables = integers.dot(
            rays, integers.pack(dense(list(map(polytope.lower, masks)), polytope.count)).T
        )
    events = list(frame.events())[1:]
    return [
        LowerProbability(frame, {x: Fraction(y, row[-1]) for x, y in zip(events, row, strict=True)})
        for row in sorted(tables.tolist())
    ]


def _coherence_rows(size: int) -> Any:
    """If stakes on events add up to one event plus a constant, their prices do so at most."""
    masks, found = range(1, 2**size - 1), [[0] * (2**size - 1)]
    indicators = np.array(
        [[mask >> at & 1 for mask in masks] for at in range(size)], dtype=np.int64
    )
    for own in range(-1 if masks else 0, len(masks)):
        signs = np.where(np.arange(len(masks)) == own, -1, 1)
        gaps = (indicators * signs)[1:] - (indicators * signs)[0]
        for stakes in extreme_rays(np.vstack([gaps, -gaps])) * signs:
            found.append([*(-stakes).tolist(), int(indicators[0] @ stakes)])
    rows = np.array(sorted(set(map(tuple, found)), key=lambda row: sum(map(abs, row))))
    return rows[irredundant_rows(rows) or [0]]
