"""A judgement of independence, solved: the same pmfs as products, to which corners apply."""

from collections.abc import Callable, Sequence
from typing import Any

from impprob.committee import polynomials
from impprob.committee.polynomials import Condition, Polynomial


def _cells(equation: Polynomial, size: int) -> list[list[int]] | None:
    """Four sets of outcomes, if the equation may equate the outer and the inner product."""

    def halfway(first: int, second: int) -> Any:
        point = [polynomials.rational((at == first) + (at == second)) / 2 for at in range(size - 1)]
        return polynomials.value_at(equation, point)

    if equation.total_degree() != 2:
        return None
    rows: dict[Any, list[int]] = {}
    for first in range(size):
        rows.setdefault(tuple(halfway(first, x) for x in range(size)), []).append(first)
    if len(rows) != 4:
        return None
    (row, head), *others = rows.items()
    *inner, tail = sorted((cell for _, cell in others), key=lambda cell: abs(row[cell[0]]))
    return [head, *inner, tail]


def solved(
    conditions: Sequence[Condition], size: int
) -> tuple[Callable[[Polynomial], Polynomial], list[Condition]] | None:
    """For conditions on all masses but the last: a change of variables, and the new conditions.

    The new variables are two margins, and the shares of the outcomes within each of four cells.
    """
    equations = (one.polynomial for one in conditions if one.relation == "==")
    if (cells := next(filter(None, (_cells(x, size) for x in equations)), None)) is None:
        return None
    ring = polynomials.ring(size - 2)
    x, y, *shares, spare = ring.gens()
    masses, bounds = dict[int, Polynomial](), [x, 1 - x, y, 1 - y]
    for cell, chance in zip(
        cells, [x * y, x * (1 - y), (1 - x) * y, (1 - x) * (1 - y)], strict=True
    ):
        parts = [shares.pop() for _ in cell[1:]]
        parts.append(ring.constant(1) - sum(parts))
        masses |= {at: chance * part for at, part in zip(cell, parts, strict=True)}
        bounds += parts

    def changed(polynomial: Polynomial) -> Polynomial:
        return polynomial.compose(*(masses[at] for at in range(size - 1)), spare, ctx=ring)

    kept = [one.mapped(changed) for one in conditions]
    if not any(
        new.polynomial.is_zero() and old.relation == "==" and not old.is_linear
        for old, new in zip(conditions, kept, strict=True)
    ):
        return None
    return changed, [*(Condition(bound, ">=") for bound in bounds), *kept]
