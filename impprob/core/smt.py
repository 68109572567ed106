"""Questions to z3, as SMT-LIB text that holds numbers and our own names alone.

z3 is kept off the main thread. There it would swallow Ctrl-C, both in its signal
handler and in the finalisers of its objects.
"""

import threading
import weakref
from collections.abc import Callable, Iterable, Sequence
from concurrent import futures
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from flint import fmpz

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


_Found = list[Fraction | Root] | str | None  # the text is a reason for giving up


def number(value: Any) -> str:
    # Python's own integers refuse to be written or read beyond 4,300 digits.
    top, bottom = fmpz(value.numerator), fmpz(value.denominator)
    return f"(/ (- {max(top, 0)} {max(-top, 0)}) {bottom})"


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
        solve = partial(self._solve, unknowns, statement, seconds, tactic)
        is_main = threading.current_thread() is threading.main_thread()  # only it gets Ctrl-C
        if isinstance(found := self._aside(solve) if is_main else solve(), str):
            raise NoAnswerError(found)
        return found

    def _aside(self, solve: Callable[[], _Found]) -> _Found:
        job = self._worker.submit(solve)
        try:
            while futures.wait([job], _GLANCE).not_done:
                pass
        finally:
            while not job.done():  # an interrupt that comes before the search begins is lost
                for context in list(self._contexts):
                    context.interrupt()
                futures.wait([job], _GLANCE)
        return job.result()

    def _solve(
        self, unknowns: Sequence[str], statement: str, seconds: float, tactic: str | None
    ) -> _Found:
        z3 = self._z3
        if getattr(_WORKER, "context", None) not in self._contexts:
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
        return [_fraction(x) if z3.is_rational_value(x) else _root(x) for x in values]


def _fraction(value: Any) -> Fraction:
    return Fraction(*(int(fmpz(part)) for part in value.as_string().split("/")))


def _root(value: Any) -> Root:
    return Root(list(map(_fraction, value.poly())), value.index() - 1, _fraction(value.approx(12)))
