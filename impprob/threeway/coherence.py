"""The logical coherence of a test of all hypotheses."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from impprob.core.errors import InputTypeError
from impprob.core.event import Event
from impprob.core.frame import MAX_EVENTS, Frame, as_frame
from impprob.core.integers import IntArray
from impprob.core.verdict import Evidence, Verdict
from impprob.threeway.decision import ACCEPT, AGNOSTIC, BY_FAVOUR, REJECT, Decision
from impprob.threeway.procedures import RegionTest, ThresholdTest

Decide = Callable[[Event], Decision]

_AXIOMS = {
    "propriety": "the whole frame must be accepted",
    "monotonicity": "a hypothesis must fare no worse than one that it contains",
    "invertibility": "a hypothesis is accepted just when its complement is rejected",
    "intersection consonance": "the intersection of two accepted hypotheses must be accepted",
}


@dataclass(frozen=True, eq=False)
class Violation(Evidence):
    """The ``decisions`` on ``hypotheses`` break ``axiom``."""

    supports = False
    decide: Decide
    axiom: str
    hypotheses: tuple[Event, ...]
    decisions: tuple[Decision, ...]

    def verify(self) -> bool:
        if self.decisions != tuple(map(self.decide, self.hypotheses)):
            return False
        favours = [BY_FAVOUR.index(decision) for decision in self.decisions]
        match self.axiom, self.hypotheses:
            case "propriety", (whole,):
                return not ~whole and favours[0] != ACCEPT
            case "monotonicity", (smaller, larger):
                return smaller <= larger and favours[0] > favours[1]
            case "invertibility", (one, other):
                return one == ~other and sum(favours) != ACCEPT + REJECT
            case "intersection consonance", (one, other, both):
                return both == one & other and favours[0] == favours[1] == ACCEPT != favours[2]
        return False

    def __str__(self) -> str:
        found = zip(self.hypotheses, self.decisions, strict=True)
        listed = "; ".join(f"{hypothesis}: {decision}" for hypothesis, decision in found)
        return f"It breaks {self.axiom}: {_AXIOMS[self.axiom]}. {listed}."


@dataclass(frozen=True, eq=False)
class RegionBased(Evidence):
    """The test is the region test of ``region``, and every region test is coherent."""

    supports = True
    decide: Decide
    region: Event

    def verify(self) -> bool:
        if not self.region:
            return False
        frame, expected = self.region.frame, RegionTest(self.region.frame, self.region)
        if not (isinstance(self.decide, ThresholdTest) and self.decide.frame == frame):
            return all(
                self.decide(event) is expected(event) for event in frame.events(2 ** len(frame))
            )
        # A monotone test is fixed by its decisions on these hypotheses.
        found, wanted = self.decide.on_single_outcomes(), expected.on_single_outcomes()
        return np.array_equal(found, wanted) and all(
            self.decide(event) is expected(event) for event in (self.region, ~self.region)
        )

    def __str__(self) -> str:
        return f"It is the test of the region {self.region}, so it meets every axiom."


def is_logically_coherent(frame: Frame, decide: Decide, limit: int = MAX_EVENTS) -> Verdict:
    """Whether a test meets propriety, monotonicity, invertibility and intersection consonance.

    ``decide`` is any function from an event to a `Decision`. The witness of a yes has the test's
    ``region``; that of a no has the ``axiom`` and the ``hypotheses`` that break it. Union
    consonance follows from the four.

    >>> from impprob import Pmf
    >>> from impprob.threeway import PosteriorTest
    >>> posterior = Pmf(["a", "b", "c"], [0.2, 0.2, 0.6])
    >>> verdict = is_logically_coherent(posterior.frame, PosteriorTest(posterior, 0.3, 0.7))
    >>> verdict.witness.axiom, verdict.witness.hypotheses
    ('intersection consonance', (Event({b, c}), Event({a, c}), Event({c})))

    A `RegionTest` or `PosteriorTest` takes O(n log n) on any frame. Any other function is called
    on all ``2**n`` events, up to ``limit``, and checked in O(n 2**n).

    See Reimann, Izbicki, Stern, Stern and Esteves, *Logical coherence in Bayesian simultaneous
    three-way hypothesis tests*, Definition 1.6. Its invertibility goes one way only; here it goes
    both ways, without which a coherent test need not come from a region.
    """
    frame = as_frame(frame)
    if not callable(decide):
        raise InputTypeError(
            f"decide must be a function from an event to a Decision, not {decide!r:.60}"
        )
    if isinstance(decide, ThresholdTest):
        frame.positions_in(decide.frame)
        frame = decide.frame

    def favour(hypothesis: Event) -> int:
        decision: Any = decide(hypothesis)
        if not isinstance(decision, Decision):
            raise InputTypeError(
                f"the test returned {decision!r:.60} for {hypothesis}; it must return"
                " Decision.ACCEPT, Decision.AGNOSTIC or Decision.REJECT"
            )
        return BY_FAVOUR.index(decision)

    def violation(axiom: str, *hypotheses: Event) -> Verdict:
        return Verdict.of(Violation(decide, axiom, hypotheses, tuple(map(decide, hypotheses))))

    if favour(frame.whole) != ACCEPT:
        return violation("propriety", frame.whole)
    if isinstance(decide, ThresholdTest):
        alone, without = decide.on_single_outcomes()
    else:
        table = np.fromiter(map(favour, frame.events(limit)), dtype=np.int8)
        if pair := _drop_in_favour(table):
            return violation("monotonicity", *(Event.from_mask(frame, mask) for mask in pair))
        singles = 1 << np.arange(len(frame))
        alone, without = table[singles], table[frame.whole.mask ^ singles]

    # A monotone test is coherent just when it treats single outcomes, its region and their
    # complements as the region test does.
    positions = np.arange(len(frame))
    if len(unmirrored := np.flatnonzero(alone + without != ACCEPT + REJECT)):
        single = Event.from_indicator(frame, positions == unmirrored[0])
        return violation("invertibility", single, ~single)
    is_kept = alone >= AGNOSTIC
    region = Event.from_indicator(frame, is_kept)
    if favour(region) != ACCEPT:

        def shrunk(last: int) -> Event:
            return Event.from_indicator(frame, is_kept | (positions > last))

        last = bisect_left(range(len(frame)), True, key=lambda end: favour(shrunk(end)) != ACCEPT)
        all_but_last = Event.from_indicator(frame, positions != last)
        return violation("intersection consonance", shrunk(last - 1), all_but_last, shrunk(last))
    if favour(~region) != REJECT:
        return violation("invertibility", region, ~region)
    return Verdict.of(RegionBased(decide, region))


def _drop_in_favour(table: IntArray) -> tuple[int, int] | None:
    """Masks of a hypothesis and of one with one more outcome that fares worse, if there are any."""
    for bit in range(len(table).bit_length() - 1):
        halves = table.reshape(-1, 2, 1 << bit)
        high, low = np.nonzero(halves[:, 0] > halves[:, 1])
        if len(high):
            smaller = int(high[0]) << bit + 1 | int(low[0])
            return smaller, smaller | 1 << bit
    return None
