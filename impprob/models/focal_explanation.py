"""The certificate of a mass function's lower or upper value."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from impprob import models
from impprob.core import integers
from impprob.core.display import show_label
from impprob.core.event import Event
from impprob.core.gamble import Gamble
from impprob.core.rationals import Vector
from impprob.core.tables import Prose, Table
from impprob.models.explanation import DirectExplanation, read_bound


class Share(NamedTuple):
    """A focal set, its mass, and the outcome that gets it."""

    focal_set: Event
    mass: Fraction
    outcome: Any


@dataclass(frozen=True, eq=False, repr=False)
class FocalExplanation(DirectExplanation):
    """Each focal set gives its mass to its worst outcome, or for an upper value to its best.

    With ``given``, worst means least in ``gamble - value``, which counts 0 outside the condition.
    """

    model: models.MassFunction
    shares: tuple[Share, ...]

    @property
    def summed(self) -> dict[Event, Fraction]:
        """The focal sets that add to the value; for an event, its belief or its plausibility."""
        counts = self.gamble if self.given is None else self.gamble * self.given
        return {share.focal_set: share.mass for share in self.shares if counts[share.outcome]}

    def _is_proved(self, margin: Vector) -> bool:
        gains = Gamble.from_vector(self._frame, margin)
        received = dict.fromkeys(self._frame, Fraction(0))
        for focal_set, mass, outcome in self.shares:
            if outcome not in focal_set or gains[outcome] > min(gains[x] for x in focal_set):
                return False
            received[outcome] += mass
        is_complete = [share[:2] for share in self.shares] == list(self.model.items())
        return is_complete and received == dict(self.pmf.items())

    def __str__(self) -> str:
        rows = [
            (str(focal_set), mass, show_label(outcome), self.gamble[outcome])
            for focal_set, mass, outcome in self.shares
        ]
        return Prose.of(
            f"{self._claim}: each focal set gives its mass"
            f" to its {'worst' if self.side == 'lower' else 'best'} outcome.",
            Table(["focal set", "mass", "outcome", "reward"], rows),
        )


def explain_by_focal_sets(
    model: models.MassFunction, gamble: Any, given: Any, side: str
) -> FocalExplanation:
    """Find the value, then the outcome that each focal set favours."""
    frame = model.frame
    gamble, condition, value, order = read_bound(model, gamble, given, side)
    chosen = model.cheapest(order)
    weights = integers.sum_by(chosen, model.focal_sets().arrays[1], len(frame))
    shares = tuple(
        Share(*item, frame.labels[x])
        for item, x in zip(model.items(), chosen.tolist(), strict=True)
    )
    pmf = models.Pmf.unchecked(frame, weights)
    return FocalExplanation(gamble, condition, side, value, pmf, model, shares)
