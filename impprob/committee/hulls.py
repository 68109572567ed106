"""The closed convex hull of a committee, where it is a polytope."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from impprob.committee import polynomials
from impprob.committee.clock import Clock, UndecidedError
from impprob.committee.pieces import Piece
from impprob.committee.polynomials import affine_row, fraction
from impprob.core import integers
from impprob.core.errors import LimitError
from impprob.core.judgement import E, Judgement
from impprob.models import CredalSet, Pmf
from impprob.polyhedra import facets

_MOST_CUTS = 24


def is_connected(piece: Piece) -> bool:
    """Whether it is known to be, so that each of its ranges is an interval."""
    return piece.system() is not None or piece.is_multilinear or piece.as_products is not None


def is_stated_outright(committee: Any) -> bool:
    """Whether it is all pmfs that meet linear judgements, with no excuse for a strict one."""
    piece, *others = committee.pieces
    is_plain = piece.is_plain and not others
    return is_plain and all(one.is_linear and one.unless is None for one in piece.domain)


def stated_gambles(piece: Piece) -> Iterator[tuple[list[Fraction], str]]:
    """A plain piece's linear judgements, each as a gamble and its relation to 0."""
    for polynomial, relation, _ in piece.conditions[len(piece.weights) :]:
        if polynomial.total_degree() <= 1:
            *slopes, constant = affine_row(polynomial)
            yield [*(slope + constant for slope in slopes), constant], relation


def _spanning(piece: Piece, clock: Clock) -> list[list[Fraction]] | None:
    """Weights whose hull is the piece's, if it is linear or multilinear."""
    piece = piece if piece.as_products is None else piece.as_products[1]
    if all(weight.total_degree() <= 1 for weight in piece.weights) and (system := piece.system()):
        system.find(clock)
        try:
            rays = np.array(system.rays(), dtype=object)
        except LimitError:
            raise UndecidedError("the hull has too many vertices to list") from None
        rows = list(map(affine_row, piece.weights))
        found = np.dot(rays, np.array(rows, dtype=object).T).tolist()
    elif piece.is_multilinear and all(map(piece.blocks.fits, piece.weights)):
        corners = piece.blocks.corners()
        found = [[fraction(polynomials.value_at(w, x)) for w in piece.weights] for x in corners]
    else:
        return None
    return [row for row in found if any(row)]


def closed_hull(committee: Any, clock: Clock) -> CredalSet:
    frame, first = committee.frame, committee.pieces[0]
    stated = stated_gambles(first) if len(committee.pieces) == 1 and first.is_plain else ()
    judgements = [E(row) == 0 if relation == "==" else E(row) >= 0 for row, relation in stated]
    if is_stated_outright(committee):
        return CredalSet(frame, judgements)  # this needs no vertices
    spans: list[Any] = [
        _spanning(piece, clock) if piece.symbols else [[affine_row(w)[0] for w in piece.weights]]
        for piece in committee.pieces
    ]
    if all(span is not None for span in spans):
        return CredalSet.from_vertices(
            frame, [row for span in spans for row in span], normalize=True
        )
    return _by_cuts(committee, judgements, clock)


def _by_cuts(committee: Any, judgements: list[Judgement], clock: Clock) -> CredalSet:
    """Cut a polytope around the committee until each of its vertices is a limit of members."""
    frame, reached = committee.frame, set[Pmf]()

    def cut(gamble: list[Any]) -> Fraction:
        if not (least := committee._range(E(gamble), clock).inf).is_Rational:
            raise UndecidedError("the hull has an irrational bound, so it may be no polytope")
        judgements.append(E(gamble) >= least)
        return fraction(least)

    for unit in np.eye(len(frame), dtype=int):
        cut(unit.tolist())
        cut((-unit).tolist())
    for _ in range(_MOST_CUTS + len(frame)):
        outer = CredalSet(frame, judgements)
        if not (open_ := [x for x in outer.vertices() if x not in reached]):
            return outer
        # First try the facets that the vertices found so far span, as they may be the hull's own.
        for gamble in sides(list(reached))[0] if reached else []:
            if outer.lower(gamble) < 0:
                cut(gamble)
        rows, _ = sides(outer.vertices())
        tight = [row for row in rows if not open_[0].lower(row)]
        exposing = np.sum([[0] * len(frame), *tight], axis=0, dtype=object).tolist()
        if not cut(exposing):
            reached.add(open_[0])
    raise UndecidedError(f"{_MOST_CUTS} cuts found no polytope, so the hull may be curved")


def sides(points: Sequence[Pmf]) -> tuple[list[list[int]], list[frozenset[int]]]:
    """Gambles that are worth at least 0 on just the hull, and the points that give each 0."""
    weights = integers.pack([point.vector.numerators.tolist() for point in points])
    equations, inequalities = facets(weights)
    rows = [*inequalities.tolist(), *equations.tolist(), *(-equations).tolist()]
    gaps = integers.dot(integers.pack(rows), weights.T)
    return rows, [frozenset(np.flatnonzero(row == 0).tolist()) for row in gaps]
