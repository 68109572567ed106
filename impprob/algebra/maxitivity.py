"""Whether the upper probability of each event is that of its most plausible outcome."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from impprob.core import integers, matrix, subsets
from impprob.core.display import show
from impprob.core.event import Event
from impprob.core.integers import Indices
from impprob.core.subsets import SetFunction
from impprob.core.verdict import Evidence, Verdict
from impprob.models import CredalSet, Model
from impprob.models.inclusion import probes
from impprob.models.monotonicity import NotNormalised, is_monotone_to_order, is_normalised

_PAIRS = 6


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
    """Try a few arbitrary events of every size, if a bound for each outcome is much more work."""
    if not model.takes_programs:
        return None
    upper, places = cache(model.upper), np.arange(len(model.frame))
    for sides in _splits(_suspects(model)):
        one, other = (Event.from_indicator(model.frame, np.isin(places, side)) for side in sides)
        uppers = tuple(map(upper, (one, other, one | other)))
        if uppers[2] > max(uppers[:2]):
            return LargerUnion(model, (one, other), uppers)
    return None


def _suspects(model: Model) -> Indices:
    """The outcomes in an arbitrary order, without those that plainly have upper probability 1."""
    order = np.argsort(probes(1, len(model.frame))[0], kind="stable")
    if not isinstance(model, CredalSet) or model.constraints().mixing is not None:
        return order
    rows = model.constraints().polytope.rows
    losses = matrix.by_row(lambda entry: (entry < 0).astype(np.int64), rows)
    return order.compress(matrix.dot(np.ones(len(rows), dtype=np.int64), losses)[order])


def _splits(outcomes: Indices) -> Iterator[tuple[Indices, Indices]]:
    rest = outcomes
    while half := len(rest) // 2:
        yield rest[:half], rest[half:]
        rest = rest[:half]
    for at in range(2, min(2 * _PAIRS, len(outcomes) - 1), 2):
        yield outcomes[at : at + 1], outcomes[at + 1 : at + 2]
