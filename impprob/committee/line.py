"""The real line, cut at the roots of some polynomials in one variable."""

import itertools
import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import sympy
from flint import fmpq_poly
from sympy.polys import rootoftools
from sympy.polys.rootisolation import RealInterval, dup_isolate_real_roots_sqf

from impprob.committee import polynomials
from impprob.committee.clock import Clock, UndecidedError
from impprob.committee.polynomials import Point, Polynomial, fraction, rational

_X = sympy.Symbol("x")
_PLAIN_DEGREE, _MOST_DEGREE = 4, 120
_CLOSE = Fraction(1, 2**112)  # relatively; more digits than a float asks for


def _upper_end(interval: Any) -> Any:
    return -RealInterval((*interval.mobius, not interval.neg), interval.f, interval.dom).a


# SymPy's own `b` flips the sign of the interval and then flips it back. The interval lies in a
# cache for the whole process, so another thread, Ctrl-C or the time limit could negate a root.
RealInterval.b = property(_upper_end)


class Root:
    """The real root at ``index`` of an irreducible polynomial, between two rationals."""

    def __init__(self, factor: Polynomial, single: Any, index: int, ends: Any) -> None:
        self.factor, self._single, self._index = factor, single, index
        self.low, self.high = map(fraction, ends)

    def narrow(self, width: Fraction) -> None:
        dense = _dense(self.factor)
        is_falling = dense(rational(self.low)) > 0
        while self.high - self.low > width:
            middle = (self.low + self.high) / 2
            is_before = (dense(rational(middle)) > 0) == is_falling
            self.low, self.high = (middle, self.high) if is_before else (self.low, middle)

    @cached_property
    def value(self) -> Any:
        if self._single.degree() <= _PLAIN_DEGREE:
            return sympy.rootof(self._single, self._index)
        # SymPy's own way lists the divisors of the coefficients, and closes in on a root in small
        # steps. Either can take very long, so it gets the polynomial and the root ready-made.
        plain = sympy.PurePoly(self._single.clear_denoms(convert=True)[1].primitive()[1])
        plain = -plain if plain.LC() < 0 else plain
        dense, domain = plain.rep.to_list(), plain.rep.dom
        if plain not in rootoftools._reals_cache:
            isolated = dup_isolate_real_roots_sqf(dense, domain, fast=True, blackbox=True)
            rootoftools._reals_cache[plain] = isolated
        while self.high - self.low > _CLOSE * min(abs(self.low), abs(self.high)):
            self.narrow((self.high - self.low) / 2**16)
        ends = tuple(sympy.QQ(end.numerator, end.denominator) for end in (self.low, self.high))
        rootoftools._reals_cache[plain][self._index] = RealInterval(ends, dense, domain)
        return sympy.CRootOf._new(plain, self._index)


class Cell(NamedTuple):
    """A root, where both ends are the same, or the open interval between two. None is infinite.

    ``sample`` is a rational inside the interval, or in the one before the root.
    """

    low: Root | None
    high: Root | None
    sample: Fraction

    @property
    def root(self) -> Root | None:
        return self.low if self.low is self.high else None

    def sign(self, polynomial: Polynomial) -> int:
        """For a product of the polynomials that cut the line."""
        if self.root and not polynomial.gcd(self.root.factor).is_constant():
            return 0
        return polynomials.sign_of(_at(polynomial, self.sample))

    def point(self) -> Point:
        if self.root is None:
            return [rational(self.sample)]
        return [rational(self.root.low) if self.root.low == self.root.high else self.root.value]


def _at(polynomial: Polynomial, value: Fraction) -> Any:
    return polynomial(*[rational(value)] * polynomial.context().nvars())


def roots(cutting: Iterable[Polynomial], clock: Clock) -> list[Root]:
    """In rising order, with intervals that do not meet."""
    found = []
    for factor in polynomials.factors(cutting, clock):
        clock.left()
        if factor.total_degree() > _MOST_DEGREE:
            raise UndecidedError(f"a polynomial's degree is above {_MOST_DEGREE}")
        terms = {(int(sum(powers)),): polynomials.number(c) for powers, c in factor.terms()}
        single = sympy.Poly.from_dict(terms, _X)
        ends = (
            [[-single.TC() / single.LC()] * 2]
            if single.degree() == 1
            else single.intervals(sqf=True, fast=True)
        )
        found += [Root(factor, single, index, pair) for index, pair in enumerate(ends)]
    while True:
        found.sort(key=lambda root: root.low)
        if not (clashes := [(a, b) for a, b in itertools.pairwise(found) if a.high >= b.low]):
            return found
        for root in itertools.chain(*clashes):
            clock.left()
            root.narrow((root.high - root.low) / 16)


def cells(cutting: Iterable[Polynomial], clock: Clock) -> Iterator[Cell]:
    for low, high in itertools.pairwise([None, *roots(cutting, clock), None]):
        start = low.high if low else high.low - 2 if high else Fraction(-1)
        sample = _simplest(start, high.low if high else start + 2)
        yield Cell(low, high, sample)
        if high:
            yield Cell(high, high, sample)


def _simplest(low: Fraction, high: Fraction) -> Fraction:
    """A fraction strictly between, with a small denominator."""
    middle, most = (low + high) / 2, 1
    while not low < (found := middle.limit_denominator(most)) < high:
        most = max(most + 1, most * math.isqrt(most))
    return found


def ratio_at(top: Polynomial, bottom: Polynomial, root: Root | None, clock: Clock) -> Any:
    """The value at a root, or the limit at infinity, of a bounded ratio in its lowest terms."""
    if root is None:
        is_level = top.total_degree() == bottom.total_degree()
        return polynomials.number(
            top.leading_coefficient() / bottom.leading_coefficient() * is_level
        )
    if root.low == root.high:
        return polynomials.number(_at(top, root.low) / _at(bottom, root.low))
    # The value is a root of the resultant: the one whose interval the ratio's own sign brackets.
    for candidate in roots([_resultant(root.factor, top, bottom, clock)], clock):
        if candidate.low == candidate.high:
            return candidate.value  # conjugates of a rational are the same number
        if _sign_at(top - rational(candidate.high) * bottom, root, clock) != _sign_at(
            bottom, root, clock
        ):
            return candidate.value
    raise AssertionError("the value is a real root")


def _resultant(factor: Polynomial, top: Polynomial, bottom: Polynomial, clock: Clock) -> Polynomial:
    """The product of ``top - value * bottom`` over the factor's roots, as a polynomial in value.

    It is interpolated, since one call to FLINT for all of it could not be interrupted.
    """
    modulus, above, below = map(_dense, (factor / factor.leading_coefficient(), top, bottom))
    found, vanishing = fmpq_poly(), fmpq_poly([1])
    for value in range(modulus.degree() + 1):
        clock.left()
        missing = modulus.resultant(above - value * below) - found(value)
        found += vanishing * (missing / vanishing(value))
        vanishing *= fmpq_poly([-value, 1])
    last = top.context().gens()[-1]
    return sum((c * last**power for power, c in enumerate(found.coeffs())), 0 * last)


def _dense(polynomial: Polynomial) -> Any:
    terms = {int(sum(powers)): c for powers, c in polynomial.terms()}
    return fmpq_poly([terms.get(power, 0) for power in range(max(terms, default=0) + 1)])


def _sign_at(polynomial: Polynomial, root: Root, clock: Clock) -> int:
    """It is not 0 there, so a narrow interval around the root bounds it away from 0."""
    while True:
        clock.left()
        reach, value = (
            max(abs(root.low), abs(root.high), Fraction(1)),
            fraction(_at(polynomial, root.low)),
        )
        slope = sum(
            abs(fraction(c)) * int(sum(k)) * reach ** int(sum(k)) for k, c in polynomial.terms()
        )
        if abs(value) > slope * (root.high - root.low):
            return 1 if value > 0 else -1
        root.narrow((root.high - root.low) / 2**16)
