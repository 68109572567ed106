"""Whether a pmf is a member of a model, with the evidence."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from impprob import models
from impprob.core.display import show
from impprob.core.gamble import Gamble
from impprob.core.verdict import Evidence, Verdict
from impprob.models.constraints import Constraints
from impprob.models.explanation import Explanation
from impprob.polyhedra.redundancy import locate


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


def contains(model: models.Model, candidate: Any) -> Verdict:
    """Whether a pmf, or a list or mapping of masses, is a member."""
    frame, constraints = model.frame, model.constraints()
    pmf, polytope = models.Pmf(frame, candidate), constraints.polytope
    if polytope.mixing is None:
        is_broken = polytope.slacks(pmf.vector.numerators) < 0
        if not is_broken.any():
            return Verdict.of(Membership(constraints, pmf, None))
        direction = polytope.rows[int(is_broken.argmax())]
    else:
        is_inside, found = locate(pmf.vector.numerators, polytope.mixing, polytope.rows)
        if is_inside:
            return Verdict.of(Membership(constraints, pmf, tuple(found.tolist())))
        direction = found
    return Verdict(False, lambda: Separation(pmf, model.explain(direction)))
