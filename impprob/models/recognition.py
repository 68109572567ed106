"""Judgements that amount to a closed form, which then answers for them."""

from impprob.core.rationals import Vector
from impprob.models.constraints import Constraints
from impprob.models.loss import refuse_loss
from impprob.models.probability_intervals import ProbabilityIntervals


def checked_twin(constraints: Constraints) -> ProbabilityIntervals | None:
    """The same set in a closed form, if one is known. A loss raises `SureLossError`."""
    is_plain = constraints.conditions is None and constraints.mixing is None
    if not is_plain or (box := constraints.polytope.program().box) is None or box.is_empty:
        refuse_loss(constraints)
        return None
    bounds = Vector(box.low, box.whole), Vector(box.high, box.whole)
    return ProbabilityIntervals.from_vectors(constraints.frame, *bounds)
