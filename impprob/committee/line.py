"""The real line, cut at the roots of some polynomials in one variable."""

import itertools
import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import sympy
from sympy.polys import rootoftools
from sympy.polys.rootisolation import dup_isolate_real_roots_sqf

from impprob.committee import polynomials
from impprob.committee.clock import Clock, UndecidedError
from impprob.committee.polynomials import Point, Polynomial, fraction, rational

_X = sympy.Symbol("x")
_PLAIN_DEGREE, _MOST_DEGREE = 4, 120


class Root:
    """The real root at ``index`` of an irreducible polynomial, between two rationals."""

    def __init__(self, factor: Polynomial, single: Any, index: int, ends: Any) -> None:
        self.factor, self._single, self._index = factor, single, index
        self.low, self.high = map(fraction, ends)

    def narrow(self, width: Fraction) -> None:
        if self.high - self.low > width:
            ends = map(sympy.Rational, (self.low, self.high))
            self.low, self.high = map(
                fraction, self._single.refine_root(*ends, eps=width, fast=True)
            )

    @cached_property
    def value(self) -> Any:
        if self._single.degree() <= _PLAIN_DEGREE:
            return sympy.rootof(self._single, self._index)
        # SymPy's own way lists the divisors of the coefficients, and isolates the roots in small
        # steps. Either can take very long, so it gets the polynomial and its roots ready-made.
        plain = sympy.PurePoly(self._single.clear_denoms(convert=True)[1].primitive()[1])
        plain = -plain if plain.LC() < 0 else plain
        if plain not in rootoftools._reals_cache:
            rootoftools._reals_cache[plain] = dup_isolate_real_roots_sqf(
                plain.rep.to_list(), plain.rep.dom, fast=True, blackbox=True
            )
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
    relation = top - top.context().gens()[-1] * bottom
    for candidate in roots([root.factor.resultant(relation, 0)], clock):
        if candidate.low == candidate.high:
            return candidate.value  # conjugates of a rational are the same number
        if _sign_at(top - rational(candidate.high) * bottom, root, clock) != _sign_at(
            bottom, root, clock
        ):
            return candidate.value
    raise AssertionError("the value is a real root")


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
