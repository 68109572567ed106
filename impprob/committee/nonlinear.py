"""Any polynomial conditions, by z3."""

import operator
from collections.abc import Sequence
from typing import Any

import flint
import sympy

from impprob.committee.clock import Clock, UndecidedError
from impprob.committee.polynomials import Condition, Point, Polynomial
from impprob.core.extras import require

_RELATIONS = {">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}


class Solver:
    """One question. It has a context of its own, since threads cannot share one."""

    def __init__(self, clock: Clock) -> None:
        try:
            self.z3 = require("z3", "prove")
        except ModuleNotFoundError as error:
            raise UndecidedError(f"no simpler method applies, and {error}") from None
        self._clock, self._context = clock, self.z3.Context()

    def unknowns(self, name: str, count: int) -> list[Any]:
        return [self.z3.Real(f"{name}{place}", self._context) for place in range(count)]

    def term(self, polynomial: Polynomial, unknowns: Sequence[Any]) -> Any:
        terms = [self.z3.RealVal(0, self._context)]
        for powers, coefficient in polynomial.terms():
            parts = [x for x, count in zip(unknowns, powers, strict=False) for _ in range(count)]
            terms.append(self.z3.Product(self.z3.RealVal(str(coefficient), self._context), *parts))
        return self.z3.Sum(terms)

    def all_of(self, conditions: Sequence[Condition], unknowns: Sequence[Any]) -> Any:
        found = []
        for polynomial, relation, unless in conditions:
            holds = _RELATIONS[relation](self.term(polynomial, unknowns), 0)
            found.append(
                holds if unless is None else self.z3.Or(holds, self.term(unless, unknowns) == 0)
            )
        return self.z3.And(*found, self._context)

    def never(self, unknowns: Sequence[Any], *statements: Any) -> Any:
        """That no values of the unknowns make all the statements true."""
        denial = self.z3.Not(self.z3.And(*statements))
        return self.z3.ForAll(list(unknowns), denial) if unknowns else denial

    def find(
        self, unknowns: Sequence[Any], *statements: Any, is_nested: bool = False
    ) -> Point | None:
        z3 = self.z3
        solver = z3.Tactic("nra" if is_nested else "qfnra-nlsat", self._context).solver()
        solver.set(timeout=max(1, min(int(1000 * self._clock.left()), 2**31)))
        solver.add(*statements)
        if (status := solver.check()) == z3.unknown:
            if "interrupted from keyboard" in (reason := solver.reason_unknown()):
                raise KeyboardInterrupt
            is_late = reason in ("timeout", "canceled")
            raise self._clock.failure() if is_late else UndecidedError(f"z3 gave up: {reason}")
        if status == z3.unsat:
            return None
        return [self._number(solver.model().eval(x, model_completion=True)) for x in unknowns]

    def _number(self, value: Any) -> Any:
        if self.z3.is_rational_value(value):
            return flint.fmpq(value.numerator_as_long(), value.denominator_as_long())
        coefficients = [sympy.Rational(one.as_fraction()) for one in value.poly()]
        roots = sympy.Poly(coefficients[::-1], sympy.Symbol("x")).sqf_part().real_roots()
        return roots[value.index() - 1]
