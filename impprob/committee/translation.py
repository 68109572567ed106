"""Judgements and SymPy's expressions as polynomials. No text is ever parsed here."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import sympy
from sympy.logic import boolalg

from impprob.committee import polynomials
from impprob.committee.pieces import Piece
from impprob.committee.polynomials import Condition, Polynomial, power, product, rational
from impprob.core.errors import InputError, InputTypeError, LimitError
from impprob.core.frame import Frame
from impprob.core.judgement import Expression, Judgement
from impprob.core.numbers import exact
from impprob.core.reading import read_gamble

MAX_EXPONENT = 2000
MAX_CASES = 1000
_ASSUMED = {
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}


class Ratio(NamedTuple):
    """An expression where its ``guards`` are positive. Its size is at most ``bound``."""

    top: Polynomial
    bottom: Polynomial
    guards: list[Polynomial]
    bound: int


def ratio(frame: Frame, piece: Piece, expression: Expression) -> Ratio:
    chances: dict[int, Polynomial] = {}
    terms, bound = [], abs(expression.constant)
    for coefficient, quantities in expression.terms:
        top, used, size = (
            piece.ring.constant(rational(coefficient)),
            Counter[int](),
            abs(coefficient),
        )
        for quantity in quantities:
            within = frame.whole if quantity.given is None else frame.event(quantity.given)
            if not within:
                raise InputError(f"the condition of {quantity} is empty, so it cannot happen")
            gamble = read_gamble(frame, quantity.subject).fractions()
            places = within.indicator.nonzero()[0].tolist()
            if within.mask not in chances:
                chances[within.mask] = sum(piece.weights[at] for at in places)
            parts = (rational(gamble[at]) * piece.weights[at] for at in places if gamble[at])
            top, size = (
                product(top, sum(parts, piece.ring.constant(0))),
                size * max(map(abs, gamble)),
            )
            used[within.mask] += 1
        terms.append((top, used))
        bound += size
    most = Counter({mask: max(used[mask] for _, used in terms) for mask in chances})

    def times(polynomial: Polynomial, counts: Counter[int]) -> Polynomial:
        for mask in counts.elements():
            polynomial = product(polynomial, chances[mask])
        return polynomial

    bottom = times(piece.ring.constant(1), most)
    top = sum(
        (times(top, most - used) for top, used in terms), rational(expression.constant) * bottom
    )
    return Ratio(top, bottom, [x for x in chances.values() if x != piece.total], math.ceil(bound))


def stated(frame: Frame, piece: Piece, judgement: Judgement) -> tuple[Condition, list[Polynomial]]:
    """What a judgement says where its guards are positive, and the guards."""
    top, _, guards, _ = ratio(frame, piece, judgement.left - judgement.right)
    return Condition.of(top, judgement.relation), guards


def required(frame: Frame, piece: Piece, judgement: Judgement) -> Condition:
    """A judgement that also holds where a condition has no probability.

    Its polynomial is 0 there, so only a strict one needs the excuse.
    """
    condition, guards = stated(frame, piece, judgement)
    return (
        condition._replace(unless=math.prod(guards))
        if guards and judgement.is_strict
        else condition
    )


class Reader:
    """Reads expressions and constraints in some symbols."""

    def __init__(self, *items: Any) -> None:
        found = {x for item in items if isinstance(item, sympy.Basic) for x in item.free_symbols}
        self.symbols = tuple(sorted(found, key=str))
        if len(set(map(str, found))) < len(found):
            raise InputError("two symbols have the same name and different assumptions; use one")
        self.ring = polynomials.ring(len(found))
        self._variables = dict(zip(self.symbols, self.ring.gens(), strict=False))

    def quotient(self, value: Any) -> tuple[Polynomial, Polynomial]:
        """A numerator and a denominator, with nothing cancelled."""
        one = self.ring.constant(1)
        if not isinstance(value, sympy.Basic) or value.is_Rational or value.is_Float:
            return one * rational(exact(value)), one
        if value.is_Symbol:
            return self._variables[value], one
        if value.is_Pow and value.exp.is_Integer:
            if abs(value.exp) > MAX_EXPONENT:
                raise LimitError(f"an exponent is beyond the limit of {MAX_EXPONENT:,}")
            top, bottom = (power(x, abs(int(value.exp))) for x in self.quotient(value.base))
            return (
                (top, bottom) if value.exp > 0 else (product(bottom, bottom), product(top, bottom))
            )
        if not (value.is_Add or value.is_Mul):
            raise InputError(
                f"{value!s:.60} is no polynomial or ratio of them with rational coefficients, so no"
                " exact method applies; for a root, add a symbol s with Eq(s**2, x) and s >= 0"
            )
        top, bottom = self.quotient(value.args[0])
        for above, below in map(self.quotient, value.args[1:]):
            if value.is_Mul:
                top, bottom = product(top, above), product(bottom, below)
            else:
                common = bottom.gcd(below)
                top = product(top, below / common) + product(above, bottom / common)
                bottom = product(bottom, below / common)
        return top, bottom

    def cases(self, constraints: Sequence[Any]) -> list[list[Condition]]:
        """Lists of conditions, one of which must hold. A symbol's assumptions count too."""
        assumed = []
        for symbol, variable in self._variables.items():
            if symbol.is_rational or symbol.is_irrational or symbol.is_real is False:
                raise InputError(
                    f"{symbol} must be a real symbol; for a few values, leave out its assumption"
                    f" and write Contains({symbol}, FiniteSet(...))"
                )
            relations = [x for name, x in _ASSUMED.items() if getattr(symbol, f"is_{name}")]
            assumed += [Condition.of(variable, relation) for relation in relations[:1]]
        return self._joined([[assumed], *map(self._cases, constraints)])

    def _joined(self, parts: Sequence[list[list[Condition]]]) -> list[list[Condition]]:
        if math.prod(map(len, parts)) > MAX_CASES:
            raise LimitError(f"the constraints fall into more than {MAX_CASES:,} cases")
        return [list(itertools.chain(*chosen)) for chosen in itertools.product(*parts)]

    def _cases(self, constraint: Any) -> list[list[Condition]]:
        if isinstance(constraint, bool):
            raise InputTypeError(
                f"a constraint is {constraint}, as Python's == and != give; write Eq or Ne"
            )
        if isinstance(constraint, boolalg.BooleanAtom):
            return [[]] if constraint else []
        if isinstance(constraint, sympy.Contains) and hasattr(constraint.args[1], "as_relational"):
            return self._cases(constraint.args[1].as_relational(constraint.args[0]))
        if isinstance(constraint, sympy.And):
            return self._joined(list(map(self._cases, constraint.args)))
        if isinstance(constraint, sympy.Or):
            return [case for part in constraint.args for case in self._cases(part)]
        if isinstance(constraint, boolalg.BooleanFunction) and constraint.to_nnf() != constraint:
            return self._cases(constraint.to_nnf())
        if not isinstance(constraint, sympy.Rel):
            raise InputTypeError(
                f"{constraint!r:.60} is no constraint; give SymPy relations such as b > 0. Text is"
                " not evaluated"
            )
        if (gap := constraint.lhs - constraint.rhs).has(sympy.oo, -sympy.oo):
            return self._cases(constraint.func(gap.subs(dict.fromkeys(gap.free_symbols, 0)), 0))
        top, bottom = self.quotient(gap)
        defined = [] if bottom.is_constant() else [Condition(bottom, "!=")]
        return [[Condition.of(product(top, bottom), constraint.rel_op), *defined]]
