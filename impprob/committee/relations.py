"""The relations of Joyce's essay. Those that a member can hold alone are judgements.

Give such a judgement to `Committee` to assume it, or to `Committee.agrees` and `Committee.vote`.
"""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from impprob.algebra.conditioning import read_partition
from impprob.committee.clock import Clock
from impprob.committee.committee import Committee, or_unknown
from impprob.committee.evidence import Finding, finding
from impprob.committee.members import as_expression, shown
from impprob.committee.polynomials import sign_of
from impprob.core.errors import ImpossibleConditionError, InputError, InputTypeError
from impprob.core.event import Event
from impprob.core.frame import Frame, as_frame
from impprob.core.judgement import E, Judgement, P
from impprob.core.verdict import Evidence, Verdict
from impprob.decision.choice import Choice, Problem
from impprob.models import ComparativeProbability, Vacuous

MAX_SEQUENCE = 10**5


def _events(*events: Any) -> list[Event]:
    frames = [event.frame for event in events if isinstance(event, Event)]
    if not frames:
        raise InputTypeError("give an Event, such as frame.event({'a', 'b'}) or frame.where(x=1)")
    return [frames[0].event(event) for event in events]


def more_probable(event: Any, other: Any) -> Judgement:
    """``P(event) > P(other)``."""
    return P(event) > P(other)


def evidence_for(evidence: Any, hypothesis: Any) -> tuple[Judgement, Judgement]:
    """The evidence can happen, and learning it raises the probability of the hypothesis."""
    return P(evidence) > 0, P(hypothesis, given=evidence) > P(hypothesis)


def independent(event: Event, other: Event) -> Judgement:
    """The probability of both is the product of the probabilities."""
    event, other = _events(event, other)
    return P(event & other) == P(event) * P(other)


def complementary(event: Event, other: Event) -> Judgement:
    """The first is as probable given the second as its negation is given the second's."""
    event, other = _events(event, other)
    return P(event, given=other) == P(~event, given=~other)


def preferred(option: Any, other: Any) -> Judgement:
    """The first gamble has the greater expectation."""
    return E(option) > E(other)


@or_unknown
def maximal(committee: Committee, options: Any) -> Any:
    """The options to which no other is `preferred` by every member, as a `decision.Choice`.

    It is `decision.maximal` for a committee, and takes its options in the same forms.
    """
    problem, clock = Problem(Vacuous(committee.frame), options), committee._clock()
    gambles = list(map(problem.gamble, range(len(problem))))

    def rival(option: int, clock: Clock, means: list[list[Any]]) -> int | None:
        """``means`` has the expectations under each member so far, which clear many pairs."""
        for other, gamble in enumerate(gambles):
            if any(sign_of(row[option] - row[other]) >= 0 for row in means):
                continue
            if (
                member := committee._dissenter([preferred(gamble, gambles[option])], clock)
            ) is None:
                return other
            means.append(list(map(member.value, gambles)))
        return None

    means: list[list[Any]] = []
    rivals = [rival(option, clock, means) for option in range(len(problem))]

    def reason(option: int) -> Finding:
        better, name = rivals[option], problem.name(option)
        text = f"Against each other option, some member finds {name} at least as good."
        if better is not None:
            text = f"Every member prefers {problem.name(better)} to {name}."
        return Finding(
            better is None, text, lambda: rival(option, committee._clock(), []) == better
        )

    return Choice.of(problem, (at for at, x in enumerate(rivals) if x is None), reason)


def _constant_sum(committee: Committee, events: Iterable[Any], barred: int | None) -> Verdict:
    listed = [committee.frame.event(event) for event in events]
    if not listed:
        raise InputError("give at least one event")
    total = reduce(operator.add, map(P, listed))
    values = committee._range(total, committee._clock())
    holds = values.is_FiniteSet and len(values) == 1
    return finding(
        holds and (len(listed) if barred is None else barred) not in values,
        f"The values of {total} are {shown(values)}.",
        lambda: committee.range(total) == values,
        values=values,
    )


@or_unknown
def are_contraries(committee: Committee, events: Iterable[Any]) -> Any:
    """Whether all members give the events' probabilities one sum, which is below their number."""
    return _constant_sum(committee, events, None)


@or_unknown
def are_subcontraries(committee: Committee, events: Iterable[Any]) -> Any:
    """Whether all members give the events' probabilities one sum, which is above 0."""
    return _constant_sum(committee, events, 0)


@or_unknown
def dilates(committee: Committee, event: Any, partition: Any) -> Any:
    """Whether an event's or a gamble's range widens on both sides, whichever cell is observed.

    The witness has the ``prior`` range and the ``posteriors``. Impossible cells are skipped.
    """
    frame = committee.frame

    def ranges() -> tuple[Any, dict[Event, Any]]:
        clock, found = committee._clock(), {}
        for cell in read_partition(frame, partition):
            try:
                found[cell] = committee._range(as_expression(frame, event, cell), clock)
            except ImpossibleConditionError:
                continue
        return committee._range(as_expression(frame, event), clock), found

    prior, posteriors = ranges()
    moves = [gap for x in posteriors.values() for gap in (prior.inf - x.inf, x.sup - prior.sup)]
    after = "; ".join(f"{shown(values)} given {cell}" for cell, values in posteriors.items())
    return finding(
        all(sign_of(gap) > 0 for gap in moves),
        f"The range is {shown(prior)} before, and {after}.",
        lambda: ranges() == (prior, posteriors),
        prior=prior,
        posteriors=posteriors,
    )


@dataclass(frozen=True, eq=False)
class Sequences(Evidence):
    """Each event in ``greater`` was ranked at least as high as its partner in ``lesser``.

    Some were ranked higher, and yet the first sequence never holds more truths than the second.
    """

    supports = False
    greater: tuple[Event, ...]
    lesser: tuple[Event, ...]
    cancellation: Any

    def verify(self) -> bool:
        gaps = sum(
            1 * x.indicator - 1 * y.indicator
            for x, y in zip(self.greater, self.lesser, strict=True)
        )
        return bool(np.max(gaps) <= 0 and self.cancellation.verify())

    def __str__(self) -> str:
        greater, lesser = (", ".join(map(str, side)) for side in (self.greater, self.lesser))
        return f"{greater} are ranked above {lesser} in turn, but never hold more truths."


def scott_condition(frame: Frame, comparisons: Iterable[Any]) -> Verdict:
    """Whether some pmf represents comparisons such as ``P(a) > P(b)``.

    The witness has such a ``pmf``, or the sequences ``greater`` and ``lesser`` that rule one out.
    """
    order = ComparativeProbability(frame := as_frame(frame), comparisons)
    for judgement in order.judgements:
        for side in (judgement.left, judgement.right):
            if len(side.terms) != 1 or side.terms[0].coefficient != 1:
                raise InputError(f"{judgement} must compare one event with one event")
    if verdict := order.is_representable():
        return verdict
    pairs: list[list[Event]] = []
    for judgement, stake in zip(order.judgements, verdict.witness.stakes, strict=True):
        pair = [
            frame.event(x.terms[0].factors[0].subject) for x in (judgement.left, judgement.right)
        ]
        is_turned = (judgement.relation[0] == "<") != (stake < 0)
        if len(pairs) + abs(stake) > MAX_SEQUENCE:
            return verdict
        pairs += [pair[::-1] if is_turned else pair] * int(abs(stake))
    greater, lesser = zip(*pairs, strict=True)
    return Verdict.of(Sequences(greater, lesser, verdict.witness))
