"""Superadditivity, and what holds for a whole class of models."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from impprob.core import integers
from impprob.core.display import show
from impprob.core.event import Event
from impprob.core.integers import Indices
from impprob.core.subsets import SetFunction
from impprob.core.verdict import Evidence, Verdict
from impprob.models import Model, PBox, Pmf, Possibility
from impprob.models.intervals import IntervalModel
from impprob.models.two_monotone import TwoMonotoneModel

_VECTOR_BITS = 10


@dataclass(frozen=True, eq=False)
class ByConstruction(Evidence):
    """The ``claim`` is a theorem about the model's class. A number claims that k-monotonicity."""

    supports = True
    model: Model
    claim: str | float

    def verify(self) -> bool:
        if isinstance(self.claim, str):
            return isinstance(self.model, _CLASSES.get(self.claim, ()))
        return isinstance(self.model, Model) and self.model.known_monotonicity >= self.claim

    def __str__(self) -> str:
        return f"It holds for every {type(self.model).__name__}."


_CLASSES: dict[str, Any] = {
    "coherent": Model,
    "possibility measure": Possibility,
    "its bounds on events": (TwoMonotoneModel, Pmf),
    "its bounds on outcomes": (IntervalModel, Pmf),
    "its distribution functions": (PBox, Pmf),
}


@dataclass(frozen=True, eq=False)
class Superadditivity(Evidence):
    """Two disjoint ``events`` whose union has too little, or None when there are none."""

    table: SetFunction
    events: tuple[Event, Event] | None

    @property
    def supports(self) -> bool:  # type: ignore[override]
        return self.events is None

    def verify(self) -> bool:
        if self.events is None:
            return bool(is_superadditive(self.table))
        one, other = self.events
        return not one & other and self.table[one | other] < self.table[one] + self.table[other]

    def __str__(self) -> str:
        if self.events is None:
            return "No two disjoint events have more together than their union."
        one, other = self.events
        terms = [f"L({event}) = {show(self.table[event])}" for event in (one | other, one, other)]
        return f"{terms[0]} is less than the sum of {terms[1]} and {terms[2]}."


def is_superadditive(table: SetFunction) -> Verdict:
    """Compare every pair of disjoint events."""
    size, values = len(table.frame), table.vector.numerators
    values = integers.widen(values, 2 * integers.magnitude(values))
    low = min(size, _VECTOR_BITS)
    first, second = _disjoint_pairs(low)
    for high_first, high_second in zip(*_disjoint_pairs(size - low), strict=True):
        if high_first <= high_second:
            one, other = first | high_first << low, second | high_second << low
            if len(broken := np.flatnonzero(values[one | other] < values[one] + values[other])):
                a, b = (Event.from_mask(table.frame, int(side[broken[0]])) for side in (one, other))
                return Verdict.of(Superadditivity(table, (a, b)))
    return Verdict.of(Superadditivity(table, None))


def _disjoint_pairs(size: int) -> tuple[Indices, Indices]:
    first = second = np.zeros(1, dtype=np.intp)
    for bit in 1 << np.arange(size):
        first, second = (
            np.concatenate([first, first | bit, first]),
            np.concatenate([second, second, second | bit]),
        )
    return first, second
