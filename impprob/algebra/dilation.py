"""What conditioning on each cell of a partition does to the bounds of an event."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from impprob.algebra.conditioning import condition, read_partition
from impprob.core.event import Event
from impprob.core.gamble import Gamble
from impprob.core.reading import read_gamble
from impprob.core.tables import Prose, Table
from impprob.core.verdict import Evidence, Verdict
from impprob.models import Model, Statement, as_model

Bounds = tuple[Fraction, Fraction]


@dataclass(frozen=True, eq=False)
class Shifts(Evidence):
    """The bounds before conditioning (``prior``) and given each cell (``posteriors``)."""

    effect: str
    gamble: Gamble
    models: tuple[Model, ...]
    prior: Bounds
    posteriors: dict[Event, Bounds]

    @property
    def supports(self) -> bool:  # type: ignore[override]
        lows, highs = zip(*self.posteriors.values(), strict=True)
        return _EFFECTS[self.effect](*self.prior, lows, highs)

    @cached_property
    def certificates(self) -> tuple[Any, ...]:
        """Why each bound is what it is. They are found on first use."""
        return tuple(
            model.explain(self.gamble, side=side)
            for model in self.models
            for side in ("lower", "upper")
        )

    def verify(self) -> bool:
        bounds = [bound for pair in (self.prior, *self.posteriors.values()) for bound in pair]
        return bounds == [one.value for one in self.certificates] and all(
            one.verify() for one in self.certificates
        )

    def __str__(self) -> str:
        rows = [("nothing", *self.prior), *((str(cell), *b) for cell, b in self.posteriors.items())]
        table = Table(["given", "lower", "upper"], rows)
        return Prose.of(f"There is {'' if self.supports else 'no '}{self.effect}:", table)


_EFFECTS: dict[str, Callable[..., bool]] = {
    "strict dilation": lambda low, high, lows, highs: max(lows) < low and high < min(highs),
    "dilation": lambda low, high, lows, highs: (
        (max(lows) <= low and high <= min(highs)) and (max(lows), min(highs)) != (low, high)
    ),
    "strict contraction": lambda low, high, lows, highs: low < min(lows) and max(highs) < high,
    "contraction": lambda low, high, lows, highs: (
        (low <= min(lows) and max(highs) <= high) and (min(lows), max(highs)) != (low, high)
    ),
    "sure loss": lambda low, high, lows, highs: min(lows) > high or max(highs) < low,
}


def dilates(
    model: Model | Statement,
    event: Any,
    partition: Any,
    rule: str = "regular",
    *,
    strict: bool = True,
) -> Verdict:
    """Whether the bounds of an event or gamble widen on both sides, whichever cell is observed.

    ``partition`` is a list of events or the name of a variable; cells that cannot happen are
    skipped. With ``strict=False`` one side may stay where it was.

    >>> from impprob import Assessment, Frame, P
    >>> coins = Frame.product(first=["H", "T"], second=["H", "T"])
    >>> fair = [P(coins.where(first="H")) == 0.5, P(coins.where(second="H")) == 0.5]
    >>> dilates(Assessment(coins, fair), coins.where(second="H"), "first")
    Verdict(True)
    """
    return _detect("strict dilation" if strict else "dilation", model, event, partition, rule)


def contracts(
    model: Model | Statement,
    event: Any,
    partition: Any,
    rule: str = "regular",
    *,
    strict: bool = True,
) -> Verdict:
    """Whether the bounds narrow on both sides, whichever cell is observed; see `dilates`."""
    return _detect("strict contraction" if strict else "contraction", model, event, partition, rule)


def updating_incurs_sure_loss(
    model: Model | Statement, event: Any, partition: Any, rule: str = "regular"
) -> Verdict:
    """Whether the bounds move past the prior ones on the same side, whichever cell is observed.

    Dempster's rule and the geometric rule can do this; regular and natural extension cannot.
    """
    return _detect("sure loss", model, event, partition, rule)


def _detect(
    effect: str, beliefs: Model | Statement, event: Any, partition: Any, rule: str
) -> Verdict:
    model = as_model(beliefs)
    gamble = Gamble.from_vector(model.frame, read_gamble(model.frame, event))
    cells = [cell for cell in read_partition(model.frame, partition) if model.upper(cell)]
    models = (model, *(condition(model, cell, rule) for cell in cells))
    prior, *posteriors = (one.bounds(gamble) for one in models)
    return Verdict.of(
        Shifts(effect, gamble, models, prior, dict(zip(cells, posteriors, strict=True)))
    )
