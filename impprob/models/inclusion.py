"""Membership and inclusion, with their evidence."""

from __future__ import annotations

import random
from dataclasses import dataclass
from typing import Any

import numpy as np

from impprob import models
from impprob.core import integers
from impprob.core.display import counted, show
from impprob.core.errors import FrameMismatchError
from impprob.core.frame import Frame
from impprob.core.gamble import Gamble
from impprob.core.integers import IntArray
from impprob.core.rationals import Vector
from impprob.core.verdict import Evidence, Verdict
from impprob.models.constraints import Constraints
from impprob.models.explanation import Explanation
from impprob.polyhedra import MAX_VERTICES, Optimum
from impprob.polyhedra.redundancy import locate

_FEW_OUTCOMES = 5
_PROBES = 8


@dataclass(frozen=True, eq=False)
class Membership(Evidence):
    """``pmf`` meets every constraint, or is the ``mixture`` of the points that span the set."""

    supports = True
    constraints: Constraints
    pmf: models.Pmf
    mixture: tuple[int, ...] | None

    def is_about(self, model: models.Model) -> bool:
        """Whether this shows membership of that model."""
        return self.constraints is model.constraints()

    def verify(self) -> bool:
        return self.constraints.admits(self.pmf, self.mixture)

    def __str__(self) -> str:
        if self.mixture is None:
            return f"({self.pmf}) meets every constraint."
        return f"({self.pmf}) is a mixture of the points that span the set."


@dataclass(frozen=True, eq=False)
class Separation(Evidence):
    """``pmf`` gives ``gamble`` a lower expectation than any member does."""

    supports = False
    pmf: models.Pmf
    bound: Explanation

    @property
    def gamble(self) -> Gamble:
        """The gamble that separates the pmf from the set."""
        return self.bound.gamble

    def verify(self) -> bool:
        bound = self.bound
        is_plain_lower = bound.side == "lower" and bound.given is None
        return is_plain_lower and bound.verify() and self.pmf.lower(bound.gamble) < bound.value

    def __str__(self) -> str:
        return (
            f"Under ({self.pmf}) the gamble ({self.gamble}) has expectation"
            f" {show(self.pmf.lower(self.gamble))}, below its lower value {show(self.bound.value)}."
        )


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
                and bound.gamble == Gamble.from_vector(self.outer.frame, Vector(row))
                and bound.value >= 0
                and bound.verify()
                for row, bound in zip(rows, self.bounds, strict=True)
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
class Equality(Evidence):
    """Each model lies inside the other."""

    supports = True
    forth: ImpliedConstraints | CoveredVertices
    back: ImpliedConstraints | CoveredVertices

    def verify(self) -> bool:
        forth, back = self.forth, self.back
        return all(
            isinstance(one, ImpliedConstraints | CoveredVertices) and one.verify()
            for one in (forth, back)
        ) and (forth.inner is back.outer and forth.outer is back.inner)

    def __str__(self) -> str:
        return "Each model lies inside the other."


def same_outcomes(one: Frame, other: Frame) -> bool:
    """Whether the frames have the same labels in some order, and no different names for them."""
    try:
        one.positions_in(other)
    except FrameMismatchError:
        return False
    return True


def contains(model: models.Model, candidate: Any) -> Verdict:
    """Whether a pmf, or a list or mapping of masses, is a member."""
    frame, constraints = model.frame, model.constraints()
    pmf, polytope = models.Pmf(frame, candidate), constraints.polytope
    if polytope.mixing is None:
        is_broken = integers.dot(polytope.rows, pmf.vector.numerators) < 0
        if not is_broken.any():
            return Verdict.of(Membership(constraints, pmf, None))
        direction = polytope.rows[is_broken.argmax()]
    else:
        found = locate(pmf.vector.numerators, polytope.mixing, polytope.rows)
        if isinstance(found, Optimum):
            mixture = tuple(found.point(len(polytope.mixing)).tolist())
            return Verdict.of(Membership(constraints, pmf, mixture))
        direction = found
    return Verdict(False, lambda: Separation(pmf, model.explain(direction)))


def is_inside(inner: models.Model, outer: models.Model, limit: int) -> Verdict:
    """Whether every member of ``inner`` is a member of ``outer``."""
    positions = inner.frame.positions_in(outer.frame)

    def outsider(weights: IntArray) -> Verdict:
        pmf = models.Pmf.unchecked(inner.frame, weights)
        return Verdict(
            False, lambda: Outsider(inner.contains(pmf).witness, outer.contains(pmf).witness)
        )

    # A few arbitrary gambles usually tell two sets apart, and that saves the costly part.
    if len(inner.frame) > _FEW_OUTCOMES:
        noise = random.Random(0).randbytes(2 * _PROBES * len(inner.frame))  # np.random loads slowly
        probes = np.frombuffer(noise, "<i2").astype(np.int64).reshape(_PROBES, -1) // 32
        mine, theirs = (
            inner.minimise(probes if positions is None else probes[:, positions]),
            outer.minimise(probes),
        )
        for row in range(_PROBES):
            if mine.value(row) < theirs.value(row):
                return outsider(mine.point(row))
    constraints = outer.constraints()
    if constraints.mixing is None:
        rows = constraints.polytope.rows
        rows = rows if positions is None else rows[:, positions]
        minima = inner.minimise(rows)
        for row, least in enumerate(minima.numerators):
            if least < 0:
                return outsider(minima.point(row))
        return Verdict(
            True,
            lambda: ImpliedConstraints(inner, outer, tuple(map(inner.explain, rows))),
        )
    vertices, members = tuple(inner.vertices(limit)), []
    for vertex in vertices:
        if not (verdict := outer.contains(vertex)):
            return outsider(vertex.vector.numerators)
        members.append(verdict.witness)
    return Verdict.of(CoveredVertices(inner, outer, tuple(members)))
