"""The values at which a range can start or stop, by eliminating variables.

Equations that are linear in a variable are solved for it. The rest is Lazard's projection: leading
and trailing coefficients, discriminants and resultants.
"""

import itertools
from collections.abc import Iterator, Sequence

from impprob.committee.clock import Clock, UndecidedError
from impprob.committee.polynomials import Polynomial, factors, variables

_MOST_DEGREE = 150
_MOST_WORK = 10**6  # a resultant cannot be interrupted


def critical(
    equations: Sequence[Polynomial], others: Sequence[Polynomial], clock: Clock
) -> Iterator[Polynomial]:
    """Polynomials in the spare variable. Between their roots, the same signs stay possible."""
    clock.left()
    equations = [one for one in equations if not one.is_zero()]
    if any(one.is_constant() for one in equations):
        return
    if settled := [one for one in equations if not _unknowns(one)]:
        yield settled[0]
        return
    choices = [
        (one.derivative(place).total_degree(), len(one), at, place)
        for at, one in enumerate(equations)
        for place in _unknowns(one)
        if one.degrees()[place] == 1
    ]
    if not choices:
        yield from _projected(factors([*equations, *others], clock), clock)
        return
    *_, at, place = min(choices)
    solved, rest = equations[at], [*equations[:at], *equations[at + 1 :]]
    if len(parts := factors([solved], clock)) > 1:
        for part in parts:
            yield from critical([part, *rest], others, clock)
        return
    slope = solved.derivative(place)
    yield from critical(
        [_resultant(solved, one, place, clock) for one in rest],
        factors([slope, *(_resultant(solved, one, place, clock) for one in others)], clock),
        clock,
    )
    yield from critical([slope, solved.subs({place: 0}), *rest], others, clock)


def _unknowns(polynomial: Polynomial) -> list[int]:
    return [at for at in variables(polynomial) if at < polynomial.context().nvars() - 1]


def _resultant(first: Polynomial, second: Polynomial, place: int, clock: Clock) -> Polynomial:
    clock.left()
    degrees = first.degrees()[place], second.degrees()[place]
    if degrees[1] <= 0:
        return second
    work = len(first) * len(second) * (degrees[0] * degrees[1]) ** 2
    if work > _MOST_WORK or first.total_degree() * second.total_degree() > _MOST_DEGREE:
        raise UndecidedError("the polynomials grow too large when the parameters are eliminated")
    return first.resultant(second, place)


def _projected(found: list[Polynomial], clock: Clock) -> list[Polynomial]:
    while places := {place for one in found for place in _unknowns(one)}:
        place = min(places, key=lambda at: sum(one.degrees()[at] ** 2 for one in found))
        using = [one for one in found if one.degrees()[place]]
        found = [one for one in found if not one.degrees()[place]]
        for one in using:
            # The resultant with the derivative holds the discriminant and the leading coefficient.
            found += [one.subs({place: 0}), _resultant(one, one.derivative(place), place, clock)]
        found += [_resultant(*pair, place, clock) for pair in itertools.combinations(using, 2)]
        found = factors(found, clock)
    return found
