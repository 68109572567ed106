"""Whether one model lies inside another, with the evidence."""

from __future__ import annotations

import random
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np

from impprob import models
from impprob.core import matrix
from impprob.core.display import counted
from impprob.core.errors import FrameMismatchError
from impprob.core.frame import Frame
from impprob.core.gamble import Gamble
from impprob.core.integers import IntArray
from impprob.core.matrix import Matrix
from impprob.core.rationals import Vector
from impprob.core.runs import check_held
from impprob.core.verdict import Evidence, Verdict
from impprob.models.explanation import Explanation
from impprob.models.membership import Membership, Separation
from impprob.models.precision import sole_member
from impprob.polyhedra import MAX_VERTICES
from impprob.polyhedra.box import FEW

_FEW_OUTCOMES = 5
_PROBES = 8


@dataclass(frozen=True, eq=False)
class Outsider(Evidence):
    """``pmf`` is a member of one model, and ``gamble`` separates it from the other."""

    supports = False
    member: Membership
    separation: Separation

    @property
    def pmf(self) -> models.Pmf:
        """The member that the other model lacks."""
        return self.member.pmf

    @property
    def gamble(self) -> Gamble:
        """A gamble to which that member gives less than the other model's lower value."""
        return self.separation.gamble

    def verify(self) -> bool:
        return self.member.verify() and self.separation.verify() and self.pmf == self.separation.pmf

    def __str__(self) -> str:
        return f"One model has a member that the other lacks. {self.separation}"


@dataclass(frozen=True, eq=False)
class ImpliedConstraints(Evidence):
    """Under the inner model, each constraint of the outer one has a lower value of at least 0."""

    supports = True
    inner: models.Model
    outer: models.Model
    bounds: tuple[Explanation, ...]

    def verify(self) -> bool:
        rows = self.outer.constraints().polytope.rows
        return (
            self.outer.constraints().mixing is None
            and len(rows) == len(self.bounds)
            and all(
                bound.is_about(self.inner)
                and (bound.side, bound.given) == ("lower", None)
                and bound.gamble == Gamble.from_vector(self.outer.frame, Vector(rows[row]))
                and bound.value >= 0
                and bound.verify()
                for row, bound in enumerate(self.bounds)
            )
        )

    def __str__(self) -> str:
        return f"The inner model implies the outer one's {counted(len(self.bounds), 'constraint')}."


@dataclass(frozen=True, eq=False)
class CoveredVertices(Evidence):
    """Each vertex of the inner model is a member of the outer one.

    That the inner model's list of vertices is complete rests on the enumeration, which has no
    short proof.
    """

    supports = True
    inner: models.Model
    outer: models.Model
    members: tuple[Membership, ...]

    def verify(self) -> bool:
        vertices = self.inner.vertices(max(MAX_VERTICES, 100 * len(self.members)))
        return [member.pmf for member in self.members] == vertices and all(
            member.is_about(self.outer) and member.verify() for member in self.members
        )

    def __str__(self) -> str:
        vertices = counted(len(self.members), "vertex", "vertices")
        return f"The outer model holds the inner one's {vertices}."


@dataclass(frozen=True, eq=False)
class WithinDefinition(Evidence):
    """The models have one description, or the inner one meets the bounds that define the outer."""

    supports = True
    inner: models.Model
    outer: models.Model

    def verify(self) -> bool:
        costs = _deciding_costs(self.inner, self.outer)
        if costs is None:
            return False
        gambles = [Gamble.from_vector(self.outer.frame, Vector(cost)) for cost in costs]
        return all(
            why.verify() and why.value >= self.outer.lower(why.gamble)
            for why in map(self.inner.explain, gambles)
        )

    def __str__(self) -> str:
        return "The inner model meets the bounds that define the outer one."


Inclusion: TypeAlias = ImpliedConstraints | CoveredVertices | WithinDefinition


@dataclass(frozen=True, eq=False)
class Equality(Evidence):
    """Each model lies inside the other."""

    supports = True
    forth: Inclusion
    back: Inclusion

    def verify(self) -> bool:
        forth, back = self.forth, self.back
        return all(isinstance(one, Inclusion) and one.verify() for one in (forth, back)) and (
            forth.inner is back.outer and forth.outer is back.inner
        )

    def __str__(self) -> str:
        return "Each model lies inside the other."


def same_outcomes(one: Frame, other: Frame) -> bool:
    """Whether the frames have the same labels in some order, and no different names for them."""
    try:
        one.positions_in(other)
    except FrameMismatchError:
        return False
    return True


def is_inside(inner: models.Model, outer: models.Model, limit: int) -> Verdict:
    """Whether every member of ``inner`` is a member of ``outer``."""
    positions = inner.frame.positions_in(outer.frame)

    def outsider(weights: IntArray) -> Verdict:
        pmf = models.Pmf.unchecked(inner.frame, weights)
        return Verdict(
            False, lambda: Outsider(inner.contains(pmf).witness, outer.contains(pmf).witness)
        )

    if (costs := _deciding_costs(inner, outer)) is not None:
        found = _lower_member(inner, outer, costs)
        return Verdict.of(WithinDefinition(inner, outer)) if found is None else outsider(found)
    # A few arbitrary gambles usually tell two sets apart, and that saves the costly part.
    count = _PROBES if len(inner.frame) > _FEW_OUTCOMES else 0
    if (found := _lower_member(inner, outer, probes(count, len(inner.frame)))) is not None:
        return outsider(found)
    constraints = outer.constraints()
    if constraints.mixing is None and (len(constraints) <= FEW or sole_member(inner) is None):
        rows = constraints.polytope.rows
        rows = rows if positions is None else rows.take(positions, 1)
        for minima in map(inner.minimise, matrix.parts(rows)):
            for row, least in enumerate(minima.numerators):
                if least < 0:
                    return outsider(minima.point(row))
        return Verdict(True, partial(_implied, inner, outer, rows))
    vertices, members = tuple(inner.vertices(limit)), []
    for vertex in vertices:
        if not (verdict := outer.contains(vertex)):
            return outsider(vertex.vector.numerators)
        members.append(verdict.witness)
    return Verdict.of(CoveredVertices(inner, outer, tuple(members)))


def probes(count: int, size: int) -> IntArray:
    """Gambles with no pattern, which are the same every time."""
    noise = random.Random(0).randbytes(2 * count * size)  # np.random loads slowly
    return np.frombuffer(noise, "<i2").astype(np.int64).reshape(count, size) // 32


def _implied(inner: models.Model, outer: models.Model, rows: Matrix) -> ImpliedConstraints:
    check_held(rows.size)  # each explanation has a gamble and a pmf
    bounds = (inner.explain(rows[row]) for row in range(len(rows)))
    return ImpliedConstraints(inner, outer, tuple(bounds))


def equals(one: models.Model, other: models.Model, limit: int) -> Verdict:
    """Whether each lies inside the other."""
    if _deciding_costs(one, other) is None and (
        _deciding_costs(other, one) is not None or other.constraints().mixing is not None
    ):
        one, other = other, one  # the direction that may need no enumeration goes first
    forth = is_inside(one, other, limit)
    back = forth and is_inside(other, one, limit)
    return Verdict(True, lambda: Equality(forth.witness, back.witness)) if back else back


def _deciding_costs(inner: models.Model, outer: models.Model) -> IntArray | None:
    # On a few outcomes the explicit certificates are short, and teach more.
    if len(inner.frame) <= _FEW_OUTCOMES:
        return None
    if inner.shares_description(outer):
        return np.zeros((0, len(inner.frame)), dtype=np.int64)
    return outer.deciding_costs(models.on_frame(inner, outer.frame))


def _lower_member(inner: models.Model, outer: models.Model, costs: IntArray) -> IntArray | None:
    """A member of ``inner`` under which one of the costs is below its least value in ``outer``."""
    if not len(costs):
        return None
    positions = inner.frame.positions_in(outer.frame)
    mine = inner.minimise(costs if positions is None else costs[:, positions])
    theirs = outer.minimise(costs)
    lower = (mine.point(row) for row in range(len(costs)) if mine.value(row) < theirs.value(row))
    return next(lower, None)
