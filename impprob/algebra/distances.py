"""Distances between models."""

from fractions import Fraction

import numpy as np

from impprob.algebra.systems import System
from impprob.algebra.variables import on_one_frame
from impprob.core import integers
from impprob.core.errors import InputError
from impprob.core.frame import MAX_EVENTS
from impprob.models import Model, Pmf, Statement
from impprob.models.constraints import check_entries
from impprob.models.two_monotone import TwoMonotoneModel
from impprob.polyhedra import MAX_VERTICES, LinearProgram, Optimum


def distance(
    model: Model | Statement,
    other: Model | Statement,
    kind: str = "hausdorff",
    limit: int | None = None,
) -> Fraction:
    """A distance between two models, built on total variation.

    - ``"hausdorff"``: the farthest that a member of one is from the other model. It is also the
      greatest gap between lower values of a gamble with values from 0 to 1. It takes a program for
      each vertex, up to ``limit``, except between pmfs or small 2-monotone models.
    - ``"events"``: the greatest gap between lower probabilities, over up to ``limit`` events.
    - ``"nearest"``: between the two closest members; 0 when the models meet.

    >>> from impprob import Pmf, Vacuous
    >>> pmf, anything = Pmf([0, 1], [0.3, 0.7]), Vacuous([0, 1])
    >>> [distance(pmf, anything, kind) for kind in ("hausdorff", "nearest")]
    [Fraction(7, 10), Fraction(0, 1)]
    """
    model, other = on_one_frame([model, other])
    if kind not in ("hausdorff", "events", "nearest"):
        raise InputError(f"{kind!r} is no distance; use hausdorff, events or nearest")
    if kind == "nearest" or (isinstance(model, Pmf) and isinstance(other, Pmf)):
        return _nearest(model, other)
    # A 2-monotone lower value is a mixture of those of events, so some event has the greatest gap.
    is_monotone = all(isinstance(one, TwoMonotoneModel | Pmf) for one in (model, other))
    is_small = len(model.frame) < (limit or MAX_EVENTS).bit_length()
    if kind == "events" or (kind == "hausdorff" and is_monotone and is_small):
        tables = [one.lower_table(limit or MAX_EVENTS).vector for one in (model, other)]
        gaps = tables[0] - tables[1]
        return abs(gaps[int(np.abs(gaps.numerators).argmax())])
    pairs = (model, other), (other, model)
    return max(
        _nearest(vertex, far)
        for near, far in pairs
        for vertex in near.vertices(limit or MAX_VERTICES)
    )


def _nearest(model: Model, other: Model) -> Fraction:
    if isinstance(model, Pmf) and isinstance(other, Pmf):
        gaps = model.vector - other.vector
        return Fraction(integers.total(np.abs(gaps.numerators)), 2 * gaps.denominator)
    # The variables are the mass that two members share, then what each has beyond it.
    size = len(model.frame)
    check_entries(9 * size, model.frame)
    shared, mine, theirs = np.eye(3 * size, dtype=np.int64).reshape(3, size, -1)
    system = System(3 * size)
    system.require(model, shared + mine)
    system.require(other, shared + theirs)
    balance = (mine - theirs).sum(axis=0)
    system.add(np.array([balance, -balance]))
    weights, cost = (
        np.pad(part.sum(axis=0), (0, system.width - 3 * size)) for part in (shared + mine, mine)
    )
    found = LinearProgram(system.rows(), weights).solve(cost)
    assert isinstance(found, Optimum), "each model has a member"
    return found.value
