"""Judgements that amount to a closed form, which then answers for them."""

from fractions import Fraction

import numpy as np

from impprob.core.frame import Frame
from impprob.core.integers import IntArray
from impprob.core.rationals import Vector
from impprob.models.constraints import Constraints
from impprob.models.intervals import IntervalModel
from impprob.models.loss import refuse_loss

_FEW = 32  # with at most this many outcomes or judgements, a program is quick enough


class _Bounded(IntervalModel):
    def __init__(self, frame: Frame, lower: list[Fraction], upper: list[Fraction]) -> None:
        self._set_bounds(frame, Vector.read(lower), Vector.read(upper))


def checked_twin(constraints: Constraints) -> IntervalModel | None:
    """The same set in a closed form, if one is known. A loss raises `SureLossError`."""
    if (twin := _as_intervals(constraints)) is None:
        refuse_loss(constraints)
    return twin


def _as_intervals(constraints: Constraints) -> IntervalModel | None:
    """The same set, if it has a member and each of many judgements bounds a single outcome."""
    is_plain = constraints.conditions is None and constraints.mixing is None
    if not is_plain or min(len(constraints), len(constraints.frame)) <= _FEW:
        return None
    rows = constraints.polytope.rows
    if _spikes(rows[:1]) is None or (spikes := _spikes(rows)) is None:
        return None
    lower, upper = [Fraction(0)] * rows.shape[1], [Fraction(1)] * rows.shape[1]
    for place, spike, rest in spikes:
        bound = Fraction(rest, rest - spike)  # where spike * p + rest * (1 - p) is 0
        if spike > rest:
            lower[place] = max(lower[place], bound)
        else:
            upper[place] = min(upper[place], bound)
    if sum(lower) <= 1 <= sum(upper) and all(map(Fraction.__le__, lower, upper)):
        return _Bounded(constraints.frame, lower, upper)
    return None


def _spikes(rows: IntArray) -> list[tuple[int, int, int]] | None:
    """If each row is constant but for one entry: its place, its value, and the constant."""
    rest = np.sort(rows[:, :3])[:, 1]
    differs = rows != rest[:, None]
    if np.any(differs.sum(axis=1) != 1):
        return None
    return list(
        zip(differs.argmax(axis=1).tolist(), rows[differs].tolist(), rest.tolist(), strict=True)
    )
