"""The vertices of a polytope with few coordinates, found by minimising over it.

It may be the shadow of one in many variables, whose own vertices are far too many to list.
"""

from collections.abc import Callable

import numpy as np

from impprob.core import integers
from impprob.core.errors import LimitError
from impprob.core.integers import BoolArray, IntArray
from impprob.polyhedra.adjacency import WORD
from impprob.polyhedra.hulls import spanning_rays
from impprob.polyhedra.points import Minima, Points

Minimise = Callable[[IntArray], Minima]
_MOST_COORDINATES = 8
# The work of a question is the number of variables, within these ends, times the answer's words.
_LEAST_WORK, _MOST_VARIABLES = 30, 1000
_WORK_PER_VERTEX, _FREE_QUESTIONS = 2, 30
_VERTICES_PER_SIDE, _FEW_SIDES = 20, 1000


def small_support(minimise: Minimise, size: int) -> BoolArray | None:
    """The coordinates that are not 0 throughout, if they are few."""
    support = np.zeros(size, dtype=bool)
    while (minima := minimise(support[None] - np.int64(1))).numerators[0]:
        support |= minima.point(0) != 0
        if support.sum() > _MOST_COORDINATES:
            return None
    return support


def spanning_points(minimise: Minimise, support: BoolArray, variables: int, limit: int) -> Points:
    """Points whose hull is the polytope. It raises `LimitError` if that takes too much work."""
    asked, work = 0, 0

    def beyond(side: IntArray) -> IntArray | None:
        nonlocal asked, work
        minima = minimise(_spread(side[None], support))
        point = integers.primitive(minima.point(0)[support])
        words = 1 + integers.magnitude(point).bit_length() // WORD
        asked, work = asked + 1, work + max(min(variables, _MOST_VARIABLES) * words, _LEAST_WORK)
        if asked > _FREE_QUESTIONS and work > _WORK_PER_VERTEX * limit:
            raise LimitError("the shadow has too many vertices or facets")
        return point if minima.numerators[0] < 0 else None

    signs = np.eye(support.sum(), dtype=np.int64)
    most_sides = max(limit // _VERTICES_PER_SIDE, min(limit, _FEW_SIDES))
    return Points(_spread(spanning_rays(beyond, signs, limit, most_sides), support))


def _spread(rows: IntArray, support: BoolArray) -> IntArray:
    spread = np.zeros((len(rows), len(support)), dtype=rows.dtype)
    spread[:, support] = rows
    return spread
