"""Superadditivity, maxitivity and precision, and the evidence of the classification."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from impprob.core import integers, subsets
from impprob.core.display import show
from impprob.core.event import Event
from impprob.core.integers import Indices
from impprob.core.subsets import SetFunction
from impprob.core.verdict import Evidence, Verdict
from impprob.models import Model, PBox, Pmf, Possibility
from impprob.models.intervals import IntervalModel
from impprob.models.monotonicity import NotNormalised, is_monotone_to_order, is_normalised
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


@dataclass(frozen=True, eq=False)
class Maxitivity(Evidence):
    """An ``event`` whose upper probability is not its best outcome's, or None when there is none.

    For a model it is enough to look at each outcome together with the less plausible ones.
    """

    source: Model | SetFunction
    event: Event | None

    @property
    def supports(self) -> bool:  # type: ignore[override]
        return self.event is None

    def _upper(self, event: Any) -> Fraction:
        if isinstance(self.source, Model):
            return self.source.upper(event)
        return 1 - self.source[~self.source.frame.event(event)]

    def verify(self) -> bool:
        if self.event is not None:
            return self._upper(self.event) != max(map(self._upper, self.event), default=0)
        source = self.source
        return bool(is_maxitive(source) if isinstance(source, Model) else is_maxitive_table(source))

    def __str__(self) -> str:
        if self.event is None:
            return "The upper probability of each event is that of its most plausible outcome."
        upper, best = self._upper(self.event), max(map(self._upper, self.event))
        return (
            f"{self.event} has upper probability {show(upper)}, and its best outcome {show(best)}."
        )


def is_maxitive(model: Model) -> Verdict:
    """Compare each outcome with the event of all that are no more plausible."""
    uppers = model.outcome_uppers()
    ranks = integers.ranks(uppers.numerators)
    broken = ranks[(model.chain_uppers(ranks).take(ranks) - uppers).numerators > 0]
    event = Event.from_indicator(model.frame, ranks <= broken.min()) if len(broken) else None
    return Verdict.of(Maxitivity(model, event))


def is_maxitive_table(table: SetFunction) -> Verdict:
    """Compare every event of a table of lower values with its outcomes."""
    if not is_normalised(table):
        return Verdict.of(NotNormalised(table))
    uppers = integers.plus(-table.vector.numerators[::-1], table.vector.denominator)
    best = subsets.sweep(np.where(subsets.sizes(len(uppers)) == 1, uppers, 0), np.maximum)
    if len(broken := np.flatnonzero(best != uppers)) and uppers[broken[0]] < 0:
        return is_monotone_to_order(table, 1)
    return Verdict.of(
        Maxitivity(table, Event.from_mask(table.frame, int(broken[0])) if len(broken) else None)
    )


@dataclass(frozen=True, eq=False)
class Members(Evidence):
    """The one member, or two different ones."""

    model: Model
    pmfs: tuple[Pmf, ...]

    @property
    def supports(self) -> bool:  # type: ignore[override]
        return len(self.pmfs) == 1

    def verify(self) -> bool:
        if self.supports:
            verdict = self.model <= self.pmfs[0]
            return bool(verdict) and verdict.verify()
        verdicts = [self.model.contains(pmf) for pmf in self.pmfs]
        return self.pmfs[0] != self.pmfs[1] and all(one and one.verify() for one in verdicts)

    def __str__(self) -> str:
        if self.supports:
            return f"The only member is ({self.pmfs[0]})."
        return f"Both ({self.pmfs[0]}) and ({self.pmfs[1]}) are members."


def is_precise(model: Model) -> Verdict:
    """Whether the upper probabilities of the outcomes add up to 1."""
    frame = model.frame
    # One gamble tells two members apart in most models, which spares a bound for each outcome.
    ends = model.minimise(np.outer([1, -1], np.arange(len(frame))))
    first, second = (Pmf.unchecked(frame, ends.point(row)) for row in range(2))
    if first != second:
        return Verdict.of(Members(model, (first, second)))
    has_room = (model.outcome_uppers() - first.vector).numerators > 0
    if not has_room.any():
        return Verdict.of(Members(model, (first,)))
    cost = -(np.arange(len(frame)) == has_room.argmax()).astype(np.int64)
    return Verdict.of(
        Members(model, (first, Pmf.unchecked(frame, model.minimise(cost[None]).point(0))))
    )
