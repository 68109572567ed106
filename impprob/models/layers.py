"""Conditions of probability zero, by the algorithm of Walley, Pelessoni and Vicig.

A pmf says nothing about a judgement whose condition it gives probability zero. Those judgements
are left to a next pmf, and so on: the pmfs are the *layers* of one conditional probability.
"""

from typing import NamedTuple

import numpy as np

from impprob.core import matrix
from impprob.core.event import Event
from impprob.core.integers import BoolArray, Indices, IntArray
from impprob.models.constraints import Constraints
from impprob.polyhedra import Infeasibility, LinearProgram


class Layers(NamedTuple):
    """Weights of successive pmfs, the judgements that none reaches, and why there is no next.

    ``obstacle`` is on the rows of ``constraints.subset(remaining)``.
    """

    points: list[IntArray]
    remaining: Indices
    obstacle: Infeasibility | None


def peel(constraints: Constraints, avoid: BoolArray | None = None) -> Layers:
    """Find layers that give ``avoid`` probability zero, for as long as there are any.

    With nothing to avoid, the judgements avoid partial loss just when none remains. Otherwise the
    remaining ones are those that bear on the natural extension given ``avoid``.
    """
    points: list[IntArray] = []
    remaining = np.arange(len(constraints))
    while len(remaining):
        columns = constraints.reach(remaining)
        columns = columns if avoid is None else columns & ~avoid
        if not columns.any():
            break
        polytope = constraints.subset(remaining).polytope
        ones = np.ones(int(columns.sum()), dtype=np.int64)
        is_whole = len(ones) == len(columns)
        rows = polytope.rows if is_whole else polytope.rows.take(np.flatnonzero(columns), 1)
        program = polytope.program() if is_whole else LinearProgram(rows, ones)
        found = program.find_point()
        if isinstance(found, Infeasibility):
            return Layers(points, remaining, found)
        part = found.point(len(ones))
        point = np.zeros(len(columns), dtype=part.dtype)
        point[columns] = part
        points.append(point)
        remaining = remaining[~reached(constraints, point)[remaining]]
    return Layers(points, remaining, None)


def reached(constraints: Constraints, point: IntArray) -> BoolArray:
    """For each judgement, whether the point gives its condition positive probability."""
    if constraints.conditions is None:
        return np.ones(len(constraints), dtype=bool)
    support = Event.from_indicator(constraints.frame, point > 0)
    return np.asarray(constraints.conditions & support.mask != 0)


def first_signs(constraints: Constraints, points: list[IntArray]) -> tuple[BoolArray, IntArray]:
    """Which judgements a layer reaches, and each gamble's sign under the first that does."""
    is_reached = np.zeros(len(constraints), dtype=bool)
    signs = np.zeros(len(constraints), dtype=np.int64)
    for point in points:
        is_new = reached(constraints, point) & ~is_reached
        support = np.flatnonzero(point)
        values = matrix.dot(constraints.gambles.numerators.take(support, 1), point[support])
        signs[is_new] = np.sign(values[is_new])
        is_reached |= is_new
    return is_reached, signs


def agrees(constraints: Constraints, signs: IntArray) -> bool:
    """Whether those signs break no judgement."""
    return bool(np.all(signs >= 0) and not signs[constraints.equations].any())
