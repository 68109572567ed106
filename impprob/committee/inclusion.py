"""A member of one committee that another lacks."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import flint

from impprob.committee import nonlinear, polynomials
from impprob.committee.clock import Clock
from impprob.committee.pieces import Piece
from impprob.committee.polynomials import Condition, Point, Polynomial, power, product
from impprob.core import smt


def stranger(piece: Piece, others: Sequence[Piece], clock: Clock) -> Point | None:
    """A point of the piece whose pmf is in none of the others, which list outcomes alike."""
    if not piece.symbols:
        return None if any(_has(other, piece, [], clock) for other in others) else []
    excuses = [_ways_out(other, piece) for other in others]
    if all(ways is not None for ways in excuses):
        return _outside(piece, [], excuses, clock)
    for point in _trials(piece, clock):
        if not any(_has(other, piece, point, clock) for other in others):
            return point
    mine = nonlinear.unknowns("x", len(piece.symbols))
    *masses, whole = (nonlinear.term(x, mine) for x in (*piece.weights, piece.total))
    statements = [nonlinear.all_of(piece.domain, mine)]
    for other in others:
        theirs = nonlinear.unknowns("y", len(other.symbols))
        *weights, total = (nonlinear.term(x, theirs) for x in (*other.weights, other.total))
        same = [
            f"(= (* {x} {total}) (* {y} {whole}))" for x, y in zip(masses, weights, strict=True)
        ]
        statements.append(smt.never(theirs, nonlinear.all_of(other.domain, theirs), *same))
    return nonlinear.find(mine, statements, clock, is_nested=True)


def _trials(piece: Piece, clock: Clock) -> Iterator[Point]:
    """A few rational points."""
    samples = piece.blocks.samples([], clock) or ()
    for point in itertools.chain([piece.find([], clock) or []], itertools.islice(samples, 30)):
        if all(isinstance(x, flint.fmpq) for x in point) and polynomials.satisfies(
            point, piece.domain
        ):
            yield point


def _has(other: Piece, piece: Piece, point: Point, clock: Clock) -> bool:
    masses, total = [polynomials.value_at(x, point) for x in piece.weights], other.total
    same = [
        Condition(x * sum(masses) - y * total, "==")
        for x, y in zip(other.weights, masses, strict=True)
    ]
    return other.find(same, clock) is not None


def _outside(piece: Piece, held: list[Condition], excuses: list[Any], clock: Clock) -> Point | None:
    """Depth first, one way out of each other piece."""
    pending = [(held, 0)]
    while pending:
        held, depth = pending.pop()
        if (point := piece.find(held, clock)) is not None:
            if depth == len(excuses):
                return point
            pending += [([*held, *way], depth + 1) for way in excuses[depth][::-1]]
    return None


def _ways_out(other: Piece, piece: Piece) -> list[list[Condition]] | None:
    """How a pmf of the piece can miss the other, if that one's masses fix its parameters."""
    if (recovery := _recovery(other)) is None:
        return None
    *tops, scale = (sum(c * x for c, x in zip(row, piece.weights, strict=True)) for row in recovery)

    def placed(polynomial: Polynomial, degree: int | None = None) -> Polynomial:
        """At ``tops / scale``, times a power of the scale."""
        degree, found = degree or int(polynomial.total_degree()), piece.ring.constant(0)
        for powers, coefficient in polynomial.terms():
            term = coefficient * power(scale, degree - int(sum(powers)))
            for top, count in zip(tops, powers, strict=False):
                term = product(term, power(top, int(count))) if count else term
            found += term
        return found

    degree = max(int(x.total_degree()) for x in other.weights)
    weights = [placed(x, degree) for x in other.weights]
    conditions = [Condition(scale, ">"), *(one.mapped(placed) for one in other.domain)]
    total = sum(weights)
    for mine, theirs in zip(piece.weights, weights, strict=True):
        if not (gap := product(mine, total) - product(theirs, piece.total)).is_zero():
            conditions.append(Condition(gap, "=="))
    # A condition that the piece states too cannot fail there, and needs no program to say so.
    shared = set(map(_wording, piece.domain))
    return [way for one in conditions if _wording(one) not in shared for way in one.denials()]


def _wording(condition: Condition) -> str:
    """The same text for conditions that differ by positive factors."""
    return str(condition.mapped(lambda x: x / abs(x.leading_coefficient() or 1)))


def _recovery(piece: Piece) -> list[list[Any]] | None:
    """Weights on the masses that give each parameter and 1, all times the same positive factor."""
    size, one = len(piece.weights), piece.ring.constant(1)
    for factor in (piece.total, one):
        # Monomials are numbered, since each is as long as the frame and slow to look up.
        keys: dict[Any, int] = {}
        columns = [
            {keys.setdefault(powers, len(keys)): c for powers, c in x.terms()}
            for x in (*piece.weights, *(factor * x for x in (*piece.ring.gens()[:-1], one)))
        ]
        table = [[x.get(key, 0) for x in columns] for key in keys.values()]
        reduced, rank = flint.fmpq_mat(table).rref()
        rows = reduced.tolist()[:rank]
        pivots = {next(at for at, x in enumerate(row) if x): row for row in rows}
        if max(pivots) < size:
            wanted = range(size, len(columns))
            return [[pivots[at][k] if at in pivots else 0 for at in range(size)] for k in wanted]
    return None
