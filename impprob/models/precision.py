"""Whether a model has just one member, with the evidence."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from impprob import models
from impprob.core.errors import LimitError
from impprob.core.integers import IntArray
from impprob.core.verdict import Evidence, Verdict

if TYPE_CHECKING:
    from impprob.polyhedra.uniqueness import Departure


@dataclass(frozen=True, eq=False)
class Members(Evidence):
    """The one member, or two different ones.

    For one member of a large description, ``proof`` has constraints that meet in that point
    alone, and stakes which show that every member meets them with equality.
    """

    model: models.Model
    pmfs: tuple[models.Pmf, ...]
    proof: Departure | None = None

    @property
    def supports(self) -> bool:  # type: ignore[override]
        return len(self.pmfs) == 1

    def verify(self) -> bool:
        if not self.supports:
            verdicts = [self.model.contains(pmf) for pmf in self.pmfs]
            return self.pmfs[0] != self.pmfs[1] and all(one and one.verify() for one in verdicts)
        if self.proof is None and self.model.takes_programs:
            masses = zip(self.model.frame, self.pmfs[0].values, strict=True)
            bounds = ((self.model.explain({label}), mass) for label, mass in masses if mass)
            return self.pmfs[0].frame == self.model.frame and all(
                why.verify() and why.value == mass for why, mass in bounds
            )
        if self.proof is None:
            verdict = self.model <= self.pmfs[0]
            return bool(verdict) and verdict.verify()
        polytope = self.model.constraints().polytope
        member = models.Pmf.unchecked(self.model.frame, polytope.point_of(self.proof.end))
        return self.proof.verify(polytope.rows) and member == self.pmfs[0]

    def __str__(self) -> str:
        if self.supports:
            return f"The only member is ({self.pmfs[0]})."
        return f"Both ({self.pmfs[0]}) and ({self.pmfs[1]}) are members."


def is_precise(model: models.Model) -> Verdict:
    """Whether there is just one member."""
    found = first_members(model)
    if found.proof is not None or not found.supports:
        return Verdict.of(found)
    # Another member would take mass from an outcome to which this one gives some.
    frame, (first,) = model.frame, found.pmfs
    support, places = np.flatnonzero(first.vector.numerators), np.arange(len(frame))
    if model.takes_programs:
        least = model.event_bounds(len(support), lambda rows: places == support[rows, None], 1)
    else:
        least = model.outcome_lowers().take(support)
    if not (has_room := (first.vector.take(support) - least).numerators > 0).any():
        return Verdict.of(found)
    cost = (places == support[has_room.argmax()]).astype(np.int64)
    other = models.Pmf.unchecked(frame, model.minimise(cost[None]).point(0))
    return Verdict.of(Members(model, (first, other)))


def sole_member(model: models.Model) -> models.Pmf | None:
    """The only member, if that spares many programs and a few prove it."""
    if not model.takes_programs:
        return None
    found = first_members(model)
    return None if found.proof is None else found.pmfs[0]


def first_members(model: models.Model) -> Members:
    """Two members, or one; without a proof there may be more. They are found once."""
    if "_first_members" not in model.__dict__:
        model.__dict__.setdefault("_first_members", _find_members(model))
    found: Members = model.__dict__["_first_members"]
    return found


def _find_members(model: models.Model) -> Members:
    # The least and the greatest mean position tell two members apart in most models.
    ends = model.minimise(np.outer([1, -1], np.arange(len(model.frame))))
    found = _among(model, map(ends.point, range(2)))
    if not (found.supports and model.takes_programs):
        return found
    from impprob.polyhedra.uniqueness import depart

    try:
        polytope = model.constraints().polytope
    except LimitError:  # its bounds may need no description
        return found
    departure = depart(polytope.rows)
    if departure.is_stuck:
        return Members(model, found.pmfs, departure)
    # Different values of auxiliary variables may stand for the same pmf, or for none.
    return _among(model, [ends.point(0), *map(polytope.point_of, departure)])


def _among(model: models.Model, points: Iterable[IntArray]) -> Members:
    first, *rest = (models.Pmf.unchecked(model.frame, point) for point in points if point.any())
    return Members(model, (first, *[pmf for pmf in rest if pmf != first][:1]))
