"""Questions to z3, as SMT-LIB text that holds numbers and our own names alone.

z3 works on a thread of its own. On the caller's, it would swallow Ctrl-C, both in its signal
handler and in the finalisers of its objects.
"""

import threading
import weakref
from collections.abc import Iterable, Sequence
from concurrent import futures
from fractions import Fraction
from typing import Any, NamedTuple

from impprob.core.extras import require

_GLANCE = 0.05  # seconds; a wait with no end cannot be interrupted on every system
_WORKER = threading.local()  # holds a context, so that it is freed on its own thread too


class NoAnswerError(Exception):
    """z3 gave up, for this reason."""

    @property
    def is_late(self) -> bool:
        return str(self) in ("timeout", "canceled")


class Root(NamedTuple):
    """An irrational number. ``place`` counts the distinct real roots below it."""

    coefficients: list[Fraction]  # the constant comes first
    place: int
    near: Fraction


def number(value: Any) -> str:
    top = value.numerator
    return f"(/ (- {max(top, 0)} {max(-top, 0)}) {value.denominator})"


def total(terms: Iterable[str]) -> str:
    return f"(+ 0 0 {' '.join(terms)})"


def product(*factors: str) -> str:
    return f"(* 1 {' '.join(factors)})"


def every(statements: Iterable[str]) -> str:
    return f"(and true {' '.join(statements)})"


def never(unknowns: Sequence[str], *statements: str) -> str:
    """That no values of the unknowns make all the statements true."""
    denial, bound = f"(not {every(statements)})", " ".join(f"({x} Real)" for x in unknowns)
    return f"(forall ({bound}) {denial})" if unknowns else denial


class Z3:
    """A context, which is slow to make and which threads cannot share, and its thread."""

    def __init__(self) -> None:
        self._z3 = require("z3", "prove")
        self._worker = futures.ThreadPoolExecutor(1)
        self._contexts: weakref.WeakSet[Any] = weakref.WeakSet()

    def find(
        self, unknowns: Sequence[str], statement: str, seconds: float, tactic: str | None = None
    ) -> list[Fraction | Root] | None:
        """Real values that make the statement true, or None if there are none."""
        job = self._worker.submit(self._solve, unknowns, statement, seconds, tactic)
        try:
            while futures.wait([job], _GLANCE).not_done:
                pass
        finally:
            while not job.done():  # an interrupt that comes before the search begins is lost
                for context in list(self._contexts):
                    context.interrupt()
                futures.wait([job], _GLANCE)
        if isinstance(found := job.result(), str):
            raise NoAnswerError(found)
        return found

    def _solve(
        self, unknowns: Sequence[str], statement: str, seconds: float, tactic: str | None
    ) -> list[Fraction | Root] | str | None:
        z3 = self._z3
        if not self._contexts:
            _WORKER.context = z3.Context()
            self._contexts.add(_WORKER.context)
        context = _WORKER.context
        solver = z3.Tactic(tactic, context).solver() if tactic else z3.Solver(ctx=context)
        solver.set(timeout=max(1, min(int(1000 * seconds), 2**31)), ctrl_c=False)
        declared = " ".join(f"(declare-const {x} Real)" for x in unknowns)
        solver.from_string(f"{declared} (assert {statement})")
        if (status := solver.check()) != z3.sat:
            return None if status == z3.unsat else str(solver.reason_unknown())
        model = solver.model()
        values = (model.eval(z3.Real(x, context), model_completion=True) for x in unknowns)
        return [x.as_fraction() if z3.is_rational_value(x) else _root(x) for x in values]


def _root(value: Any) -> Root:
    coefficients = [one.as_fraction() for one in value.poly()]
    return Root(coefficients, value.index() - 1, value.approx(12).as_fraction())
