"""The exact simplex method: it pivots from a `Corner` until every sign is right."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

from impprob.polyhedra.certificates import Basis, Infeasibility, Optimum
from impprob.polyhedra.corners import Corner, Prices, Tableau

Refine: TypeAlias = Callable[[Corner, Prices], tuple[Corner, Prices]]
_PATIENCE = 4  # pivots


def solve(
    tableau: Tableau, cost: list[int], basis: Basis | None = None, refine: Refine | None = None
) -> Optimum | Infeasibility:
    """Solve from any basis, even a singular one, or else from the best single column.

    ``refine`` takes turns with the pivots. They get twice as many each time, so they would end it
    on their own.
    """
    found: Corner | Optimum | Infeasibility = tableau.corner(basis) or _best_column(tableau, cost)
    most = math.inf if refine is None else _PATIENCE
    while isinstance(found, Corner):
        start = found, found.express(cost)
        found, most = _pivot(cost, *(start if refine is None else refine(*start)), most), 2 * most
    return found


def attempt(
    tableau: Tableau, cost: list[int], basis: Basis | None
) -> Optimum | Infeasibility | None:
    """The result, if a few pivots from this basis reach it."""
    corner = tableau.corner(basis, repair=False)
    found = corner and _pivot(cost, corner, corner.express(cost), _PATIENCE)
    return None if isinstance(found, Corner) else found


def _pivot(
    cost: list[int], corner: Corner, prices: Prices, most: float
) -> Corner | Optimum | Infeasibility:
    """The result, or the corner after so many pivots."""
    tableau, suspect, steps = corner.tableau, corner.basis.suspect, 0
    if min(corner.slacks) < 0:
        # Dual steps need prices that are not negative, so they work on a cost that has them.
        target = cost
        if min(prices.each) < 0:
            target = corner.cost_with([max(price, 0) for price in prices.each])
            prices = corner.express(target)
        while (violated := _negative(tableau, corner.slacks, steps)) is not None:
            if steps >= most:
                return corner
            if not steps and suspect is not None and corner.slacks[suspect] < 0:
                violated = suspect
            parts = corner.express(_constraint(tableau, violated))
            if (released := _least_ratio(prices.each, parts.each)) is None:
                return _farkas(tableau, violated, parts)
            corner, steps = corner.exchange(violated, released), steps + 1
            prices = corner.express(target)
        if target is not cost:
            prices = corner.express(cost)
    while (released := _negative(tableau, prices.each, steps)) is not None:
        if steps >= most:
            return corner
        blocking = _least_ratio(corner.slacks, corner.losses(released))
        assert blocking is not None, "the cost is bounded below"
        corner, steps = corner.exchange(blocking, released), steps + 1
        prices = corner.express(cost)
    basis, slacks, stakes = corner.basis, corner.slacks, prices.each[tableau.width :]
    return Optimum(
        int(prices.value),
        int(prices.scale),
        {column: int(slacks[column]) for column in basis.support if slacks[column]},
        {row: int(stakes[row]) for row in basis.tight if stakes[row]},
        basis,
    )


def _best_column(tableau: Tableau, cost: list[int]) -> Corner:
    """The optimum when the rows are ignored; its prices are never negative."""
    best = _least_ratio(cost, tableau.weights)
    assert best is not None, "some weight is positive"
    return Corner(tableau, Basis([best], []))


def _negative(tableau: Tableau, values: list[Any], steps: int) -> int | None:
    least = min(values)
    if least >= 0:
        return None
    if steps < 20 + 4 * min(tableau.width, tableau.height):
        return values.index(least)
    return next(index for index, value in enumerate(values) if value < 0)  # Bland: no cycles


def _constraint(tableau: Tableau, number: int) -> list[int]:
    if number >= tableau.width:
        return tableau.table[number - tableau.width].tolist()  # type: ignore[no-any-return]
    return [int(column == number) for column in range(tableau.width)]


def _farkas(tableau: Tableau, violated: int, parts: Prices) -> Infeasibility:
    multipliers = [-part for part in parts.each]
    multipliers[violated] = parts.scale
    return Infeasibility({row: int(m) for row, m in enumerate(multipliers[tableau.width :]) if m})


def _least_ratio(tops: list[Any], bottoms: list[Any]) -> int | None:
    """The first position with the least ratio, among those whose bottom is positive."""
    best = None
    for position, bottom in enumerate(bottoms):
        if bottom > 0 and (best is None or tops[position] * bottoms[best] < tops[best] * bottom):
            best = position
    return best
