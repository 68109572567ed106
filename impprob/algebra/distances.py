"""Distances between models."""

from fractions import Fraction

import numpy as np

from impprob.algebra.systems import System
from impprob.algebra.variables import on_one_frame
from impprob.core.errors import InputError
from impprob.core.frame import MAX_EVENTS
from impprob.models import Model, Statement
from impprob.models.constraints import check_entries
from impprob.polyhedra import MAX_VERTICES, LinearProgram, Optimum


def distance(
    one: Model | Statement,
    other: Model | Statement,
    kind: str = "hausdorff",
    limit: int | None = None,
) -> Fraction:
    """A distance between two models, built on total variation.

    - ``"hausdorff"``: the farthest that a member of one is from the other model. It is also the
      greatest gap between lower values of a gamble with values from 0 to 1. It takes a program for
      each vertex, up to ``limit``.
    - ``"events"``: the greatest gap between lower probabilities, over up to ``limit`` events.
    - ``"nearest"``: between the two closest members; 0 when the models meet.

    >>> from impprob import Pmf, Vacuous
    >>> pmf, anything = Pmf([0, 1], [0.3, 0.7]), Vacuous([0, 1])
    >>> [distance(pmf, anything, kind) for kind in ("hausdorff", "nearest")]
    [Fraction(7, 10), Fraction(0, 1)]
    """
    first, second = on_one_frame([one, other])
    if kind == "nearest":
        return _nearest(first, second)
    if kind == "events":
        tables = [model.lower_table(limit or MAX_EVENTS).vector for model in (first, second)]
        gaps = tables[0] - tables[1]
        return abs(gaps[int(np.abs(gaps.numerators).argmax())])
    if kind != "hausdorff":
        raise InputError(f"{kind!r} is no distance; use hausdorff, events or nearest")
    pairs = (first, second), (second, first)
    return max(
        _nearest(vertex, far)
        for near, far in pairs
        for vertex in near.vertices(limit or MAX_VERTICES)
    )


def _nearest(first: Model, second: Model) -> Fraction:
    # The variables are the mass that two members share, then what each has beyond it.
    size = len(first.frame)
    check_entries(9 * size, first.frame)
    shared, extra_first, extra_second = np.eye(3 * size, dtype=np.int64).reshape(3, size, -1)
    system = System(3 * size)
    system.require(first, shared + extra_first)
    system.require(second, shared + extra_second)
    balance = (extra_first - extra_second).sum(axis=0)
    system.add(np.array([balance, -balance]))
    weights, cost = (
        np.pad(part.sum(axis=0), (0, system.width - 3 * size))
        for part in (shared + extra_first, extra_first)
    )
    found = LinearProgram(system.rows(), weights).solve(cost)
    assert isinstance(found, Optimum), "each model has a member"
    return found.value
