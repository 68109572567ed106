"""Whether the upper probability of each event is that of its most plausible outcome."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from impprob.core import integers, matrix, subsets
from impprob.core.display import show
from impprob.core.event import Event
from impprob.core.integers import FloatArray, Indices
from impprob.core.subsets import SetFunction
from impprob.core.verdict import Evidence, Verdict
from impprob.models import CredalSet, Model
from impprob.models.inclusion import probes
from impprob.models.monotonicity import NotNormalised, is_monotone_to_order, is_normalised

_STEPS = 12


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
    if (found := find_larger_union(model)) is not None:
        return Verdict.of(found)
    uppers = model.outcome_uppers()
    ranks = integers.ranks(uppers.order_keys)
    broken = ranks[(model.chain_uppers(ranks).take(ranks) - uppers).signs > 0]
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
class LargerUnion(Evidence):
    """``event`` is more plausible than either of its ``parts``, and so than any of its outcomes.

    ``uppers`` has the upper probability of each part, and then that of the event.
    """

    supports = False
    model: Model
    parts: tuple[Event, Event]
    uppers: tuple[Fraction, ...]

    @property
    def event(self) -> Event:
        """The union of the parts."""
        return self.parts[0] | self.parts[1]

    def verify(self) -> bool:
        bounds = [self.model.explain(event, side="upper") for event in (*self.parts, self.event)]
        return (
            all(why.verify() for why in bounds)
            and tuple(why.value for why in bounds) == self.uppers
            and self.uppers[2] > max(self.uppers[:2])
        )

    def __str__(self) -> str:
        (one, other), (first, second, whole) = self.parts, map(show, self.uppers)
        return (
            f"{one} has upper probability {first}, {other} has {second}, and their union has more:"
            f" {whole}."
        )


def find_larger_union(model: Model) -> LargerUnion | None:
    """Try a few events of every size, if a bound for each outcome is much more work."""
    found = (_larger_union_in(model, event) for event in _suspects(model))
    return next(filter(None, found), None) if model.takes_programs else None


def _larger_union_in(model: Model, outcomes: Indices) -> LargerUnion | None:
    """None if one of the outcomes is as plausible as all of them. Each round halves them."""
    places = np.arange(len(model.frame))
    minima, row = model.minimise(-1 * np.isin(places, outcomes)[None]), 0
    while len(outcomes := outcomes[minima.point(row)[outcomes] > 0]) > 1:
        upper, halves = -minima.value(row), (outcomes[::2], outcomes[1::2])
        sides = np.array([np.isin(places, half) for half in halves])
        minima = model.minimise(-1 * sides)
        uppers = [-minima.value(row) for row in range(2)]
        if upper not in uppers:
            one, other = (Event.from_indicator(model.frame, side) for side in sides)
            return LargerUnion(model, (one, other), (*uppers, upper))
        outcomes = halves[row := uppers.index(upper)]
    return None


def _suspects(model: Model) -> Iterator[Indices]:
    """The whole frame, and then more and fewer of the outcomes that seem least plausible."""
    size = len(model.frame)
    yield np.arange(size)
    order = np.lexsort([probes(1, size)[0], _rough_uppers(model)])
    counts = {size * step // _STEPS for step in range(1, _STEPS)}
    counts |= {size >> shift for shift in range(1, size.bit_length())}
    yield from (order[:count] for count in sorted(counts, reverse=True) if count > 1)


def _rough_uppers(model: Model) -> FloatArray:
    """The most that any one judgement leaves to each outcome. Floats only choose what to try."""
    most = np.ones(len(model.frame))
    if isinstance(model, CredalSet) and model.constraints().mixing is None:
        for gains in matrix.parts(matrix.unit_scaled(model.constraints().polytope.rows)):
            best = gains.max(axis=1, keepdims=True)
            shares = np.divide(best, best - gains, out=np.ones_like(gains), where=gains < best)
            most = np.minimum(most, shares.min(axis=0, initial=1))
    return most
