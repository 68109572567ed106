"""Whether a model is all the pmfs that respect its bounds on the events of some family.

The plain way takes a bound for each event. On a large model, a few members mostly show a no, and
the judgements themselves a yes.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from impprob.algebra import approximation
from impprob.core import integers, matrix
from impprob.core.integers import BoolArray, Indices, IntArray
from impprob.core.matrix import Matrix
from impprob.core.rationals import CompactRows
from impprob.core.verdict import Evidence, Verdict
from impprob.models import CredalSet, Model, Pmf
from impprob.models.constraints import Constraints
from impprob.models.event_rows import EventRows
from impprob.models.inclusion import probes
from impprob.models.membership import Separation
from impprob.models.precision import first_members
from impprob.models.recognition import checked_twin
from impprob.polyhedra import Minima, Optimum, Polytope

_PROBES = _FACES = 4


class Family(NamedTuple):
    """``outer`` is the least model of its kind around a given one; ``has`` marks its own rows."""

    what: str
    outer: Callable[[Model], Model]
    has: Callable[[EventRows], BoolArray]


def _has_floors(said: EventRows) -> BoolArray:
    return said.is_bound & np.isin(said.sizes, 1)


def _has_intervals(said: EventRows) -> BoolArray:
    return said.is_bound & np.isin(said.sizes, (1, said.width - 1))


def _has_stretches(said: EventRows) -> BoolArray:
    return said.is_stretch(np.arange(said.width))


FLOORS = Family("its lower bounds on outcomes", approximation.outer_contamination, _has_floors)
INTERVALS = Family("its bounds on outcomes", approximation.outer_intervals, _has_intervals)
STRETCHES = Family("its distribution functions", approximation.outer_pbox, _has_stretches)


@dataclass(frozen=True, eq=False)
class Comparison(Evidence):
    """Whether the pmfs that respect ``what`` the model says lie inside the model."""

    what: str
    inclusion: Any

    @property
    def supports(self) -> bool:  # type: ignore[override]
        return bool(self.inclusion.supports)

    @property
    def pmf(self) -> Any:
        """For a no, a pmf that respects them and is no member."""
        return self.inclusion.pmf

    @property
    def gamble(self) -> Any:
        """For a no, a gamble to which that pmf gives less than its lower value."""
        return self.inclusion.gamble

    def verify(self) -> bool:
        return bool(self.inclusion.verify())

    def __str__(self) -> str:
        if self.supports:
            return f"Every pmf that respects {self.what} is a member."
        return f"({self.pmf}) respects {self.what}, and is no member.\n{self.inclusion.separation}"


@dataclass(frozen=True, eq=False)
class Between(Evidence):
    """``pmf`` is no member, although it respects the bounds of these ``members`` together."""

    supports = False
    model: Model
    family: Family
    members: tuple[Pmf, ...]
    separation: Separation

    @property
    def pmf(self) -> Pmf:
        """The pmf that is no member."""
        return self.separation.pmf

    @property
    def gamble(self) -> Any:
        """A gamble to which it gives less than the model's lower value."""
        return self.separation.gamble

    def verify(self) -> bool:
        around = _around(self.family, self.members)
        verdicts = [*map(self.model.contains, self.members), around.contains(self.pmf)]
        return (
            all(one and one.verify() for one in verdicts)
            and self.separation.bound.is_about(self.model)
            and self.separation.verify()
        )

    def __str__(self) -> str:
        return f"A pmf between {len(self.members)} members is no member. {self.separation}"


@dataclass(frozen=True, eq=False)
class StatedBounds(Evidence):
    """Each constraint is a bound of the family, or follows from those by one of ``proofs``."""

    supports = True
    model: Model
    family: Family
    proofs: tuple[Optimum, ...]

    def verify(self) -> bool:
        polytope = self.model.constraints().polytope
        if polytope.mixing is not None:
            return False
        own, rest = _split(polytope.rows, self.family)
        ones = np.ones(polytope.size, dtype=np.int64)
        return len(self.proofs) == len(rest) and all(
            proof.numerator >= 0 and proof.verify(own, ones, rest[row])
            for row, proof in enumerate(self.proofs)
        )

    def __str__(self) -> str:
        return f"The judgements come to {self.family.what}."


def is_envelope(model: Model, family: Family) -> Verdict:
    """Whether every pmf that respects the model's bounds on the family's events is a member."""
    found = shortcut(model, family)
    return compared(family.what, family.outer(model) <= model) if found is None else found


def compared(what: str, verdict: Verdict) -> Verdict:
    """The same answer, worded as one about the pmfs that respect ``what`` the model says."""
    return Verdict(verdict.holds, lambda: Comparison(what, verdict.witness))


def shortcut(model: Model, family: Family) -> Verdict | None:
    """`is_envelope`, if a few programs settle it and the plain way takes many."""
    if not model.takes_programs:
        return None
    if (first := first_members(model)).proof is not None:
        return compared(family.what, Verdict.of(first))
    members = list(first.pmfs)
    found = _from_probes(model, family, members)
    if found is None and isinstance(model, CredalSet) and model.constraints().mixing is None:
        found = _from_judgements(model, family, members)
    return None if found is None else compared(family.what, found)


def _from_probes(model: Model, family: Family, members: list[Pmf]) -> Verdict | None:
    """Try the bounds of a few gambles, and add the members that attain them to the list."""
    size, bounds = len(model.frame), list[tuple[IntArray, Fraction]]()
    for cost in [*probes(_PROBES, size), np.arange(size), -np.arange(size)]:
        members += _attaining(model, least := model.minimise(cost[None]))
        bounds.append((cost, least.value(0)))
        if (found := _refuted(model, family, members, bounds)) is not None:
            return found
    return None


def _from_judgements(model: Model, family: Family, members: list[Pmf]) -> Verdict | None:
    """Try the judgements that the stated bounds of the family do not imply."""
    rows = model.constraints().polytope.rows
    own, rest = _split(rows, family)
    constraints = Constraints(model.frame, CompactRows(own, [1] * len(own)))
    cutting = _cutting(CredalSet.from_constraints(constraints, checked_twin(constraints)), rest)
    if not len(cutting):
        return Verdict(True, partial(_stated, model, family, constraints.polytope, rest))
    bounds = [(rest[row], Fraction()) for row in cutting[:_FACES].tolist()]
    costs = np.outer([1, -1], probes(1, len(model.frame)))
    for gamble, _ in bounds:
        # Members on the judgement's own face mostly have a pmf between them that lies beyond it.
        if (ends := Polytope(matrix.stack([rows, -gamble[None]])).minimise(costs)) is not None:
            members += _attaining(model, ends)
        if (found := _refuted(model, family, members, bounds)) is not None:
            return found
    return None


def _split(rows: Matrix, family: Family) -> tuple[Matrix, Matrix]:
    """The rows that are bounds of the family, and the others."""
    is_own = family.has(EventRows(rows))
    own, rest = (matrix.compact(rows.take(np.flatnonzero(one), 0)) for one in (is_own, ~is_own))
    return own, rest


def _cutting(model: Model, rows: Matrix) -> Indices:
    """The rows that some member breaks, from the deepest cut."""
    tops, bottoms = list[int](), list[int]()
    for minima in map(model.minimise, matrix.parts(rows)):
        tops, bottoms = tops + minima.numerators, bottoms + minima.denominators
    least, sizes = integers.pack(tops), matrix.row_sizes(rows)
    broken = np.flatnonzero(least < 0)
    depths = integers.quotients(least, integers.times(integers.pack(bottoms), sizes))
    return broken[np.argsort(depths[broken], kind="stable")]


def _stated(model: Model, family: Family, own: Polytope, rest: Matrix) -> StatedBounds:
    proofs = (own.solve(rest[row]) for row in range(len(rest)))
    return StatedBounds(model, family, tuple(filter(None, proofs)))


def _attaining(model: Model, ends: Minima) -> list[Pmf]:
    return [Pmf.unchecked(model.frame, ends.point(row)) for row in range(len(ends.numerators))]


def _around(family: Family, members: Sequence[Pmf]) -> Model:
    points = np.array([member.vector.numerators for member in members])
    hull = Constraints.from_points(members[0].frame, points)
    return family.outer(CredalSet.from_constraints(hull))


def _refuted(
    model: Model, family: Family, members: list[Pmf], bounds: list[tuple[IntArray, Fraction]]
) -> Verdict | None:
    """A no, if a pmf between the members breaks one of these bounds, which every member meets."""
    minima = _around(family, members).minimise(np.array([cost for cost, _ in bounds]))
    row = next((row for row, (_, least) in enumerate(bounds) if minima.value(row) < least), None)
    if row is None:
        return None
    pmf, cost = Pmf.unchecked(model.frame, minima.point(row)), bounds[row][0]
    return Verdict(
        False, lambda: Between(model, family, tuple(members), Separation(pmf, model.explain(cost)))
    )
