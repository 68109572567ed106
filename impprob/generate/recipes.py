"""Models built from small whole numbers, whoever draws them.

``draw(low, high)`` gives an integer between its arguments, both included. The seeded generators
pass a random one, and the Hypothesis strategies one that shrinks towards zero. Nothing is
filtered: every draw gives a model of the promised kind.
"""

import itertools
import string
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from numbers import Integral
from typing import Any, Literal, get_args

from impprob.core.errors import InputError, check_choice
from impprob.core.event import Event
from impprob.core.frame import Frame, as_frame
from impprob.core.gamble import Gamble
from impprob.core.judgement import E, Judgement, P
from impprob.models import (
    Assessment,
    Capacity,
    ConstantOddsRatio,
    Contamination,
    CredalSet,
    ImpreciseDirichlet,
    LowerProbability,
    MassFunction,
    Model,
    PariMutuel,
    PBox,
    Pmf,
    Possibility,
    ProbabilityIntervals,
    TotalVariation,
    UpperProbability,
    Vacuous,
)

Draw = Callable[[int, int], int]
Kind = Literal["any", "coherent", "incoherent", "sure-loss"]
Include = Literal["whole", "empty"] | None

_MOST_WEIGHT = 6
_MOST_REWARD = 5


def frame(size: int) -> Frame:
    """The letters from ``a``; past 26 outcomes, the numbers from 0."""
    return Frame(list(string.ascii_lowercase[:size]) if 0 <= size <= 26 else range(size))


def read_frame(given: Any) -> Frame:
    """A frame, its labels or its size."""
    return frame(int(given)) if isinstance(given, Integral) else as_frame(given)


def check_kind(kind: str, kinds: Any, thing: str) -> None:
    check_choice(kind, get_args(kinds), f"kind of {thing}")


def weights(draw: Draw, size: int) -> list[int]:
    """Small weights, often zero or tied, and not all zero."""
    drawn = [max(0, draw(0, _MOST_WEIGHT + 1) - 1) for _ in range(size)]
    if not any(drawn):
        drawn[draw(0, size - 1)] = 1
    return drawn


def event(draw: Draw, frame: Frame, *, empty: bool = True) -> Event:
    labels = [label for label in frame if draw(0, 1)]
    return Event(frame, labels if labels or empty else [frame.labels[draw(0, len(frame) - 1)]])


def partition(draw: Draw, frame: Frame) -> list[Event]:
    """Each outcome joins a cell, or starts one."""
    cells: list[list[Any]] = []
    for label in frame:
        if (position := draw(0, len(cells))) == len(cells):
            cells.append([])
        cells[position].append(label)
    return [Event(frame, cell) for cell in cells]


def gamble(draw: Draw, frame: Frame) -> Gamble:
    return Gamble(frame, [draw(-_MOST_REWARD, _MOST_REWARD) for _ in frame]) / draw(1, 3)


def pmf(draw: Draw, frame: Frame) -> Pmf:
    return Pmf(frame, weights(draw, len(frame)), normalize=True)


def possibility(draw: Draw, frame: Frame) -> Possibility:
    return Possibility(frame, weights(draw, len(frame)), normalize=True)


def hull(draw: Draw, frame: Frame) -> CredalSet:
    count = draw(1, min(len(frame), 6) + 2)
    return CredalSet.from_vertices(frame, [pmf(draw, frame) for _ in range(count)])


def credal_set(draw: Draw, frame: Frame) -> CredalSet:
    return (
        assessment(draw, frame, "coherent").natural_extension() if draw(0, 1) else hull(draw, frame)
    )


def proportion(draw: Draw) -> Fraction:
    bottom = draw(1, _MOST_WEIGHT)
    return Fraction(draw(0, bottom), bottom)


def mass_function(
    draw: Draw, frame: Frame, *, open_world: bool = False, include: Include = None
) -> MassFunction:
    if include not in (None, "whole", "empty"):
        raise InputError(f"include is 'whole', 'empty' or None, not {include!r}")
    masses: Counter[Event] = Counter()
    for weight in weights(draw, draw(1, min(len(frame), 6) + 2)):
        masses[event(draw, frame, empty=open_world)] += weight
    if include:
        masses[frame.whole if include == "whole" else ~frame.whole] += draw(1, _MOST_WEIGHT)
    return MassFunction(frame, masses, normalize=True)


def intervals(draw: Draw, frame: Frame) -> ProbabilityIntervals:
    """Intervals around a pmf, which need not be reachable."""
    centre = pmf(draw, frame).values
    lower = [mass * (1 - proportion(draw)) for mass in centre]
    return ProbabilityIntervals(
        frame, lower, [mass + (1 - mass) * proportion(draw) for mass in centre]
    )


def pbox(draw: Draw, frame: Frame) -> PBox:
    cdfs = [list(itertools.accumulate(pmf(draw, frame).values)) for _ in range(2)]
    return PBox(frame, list(map(min, *cdfs)), list(map(max, *cdfs)))


def neighbourhood(draw: Draw, frame: Frame) -> Model:
    base, radius = pmf(draw, frame), proportion(draw)
    match draw(0, 4):
        case 0:
            return Contamination(base, radius)
        case 1:
            return PariMutuel(base, 2 * radius)
        case 2:
            return TotalVariation(base, radius)
        case 3:
            return ConstantOddsRatio(base, radius % 1)
    return ImpreciseDirichlet(frame, [draw(0, 3) for _ in frame], strength=draw(1, 2))


def vacuous(draw: Draw, frame: Frame) -> Vacuous:
    return Vacuous(frame)


MODELS: tuple[Callable[[Draw, Frame], Model], ...] = (
    pmf,
    possibility,
    credal_set,
    mass_function,
    intervals,
    pbox,
    neighbourhood,
    vacuous,
)


def capacity(draw: Draw, frame: Frame) -> Capacity:
    """Each event gets a little more than the best of its subsets."""
    heights = [0]
    for mask in range(1, frame.count_events()):
        below = max(heights[mask ^ 1 << bit] for bit in range(len(frame)) if mask >> bit & 1)
        heights.append(below + draw(0, 2))
    top = heights[-1] = heights[-1] or 1
    return Capacity(frame, lambda event: Fraction(heights[event.mask], top))


def lower_probability(draw: Draw, frame: Frame) -> LowerProbability:
    return LowerProbability.of(hull(draw, frame))


def upper_probability(draw: Draw, frame: Frame) -> UpperProbability:
    return UpperProbability.of(hull(draw, frame))


def assessment(draw: Draw, frame: Frame, kind: Kind, *, conditional: bool = False) -> Assessment:
    """Bounds that a few pmfs attain, then spoiled as ``kind`` asks."""
    check_kind(kind, Kind, "assessment")
    members, judgements = hull(draw, frame), []
    for _ in range(draw(kind in ("incoherent", "sure-loss"), min(len(frame), 8) + 2)):
        given = event(draw, frame, empty=False) if conditional and draw(0, 1) else None
        if draw(0, 1):
            subject: Event | Gamble = gamble(draw, frame)
            quantity = E(subject, given)
        else:
            subject = event(draw, frame)
            quantity = P(subject, given)
        # A condition that no member reaches is judged by a uniform second layer.
        judge = members if given is None or members.upper(given) else Pmf.uniform(frame)
        low, high = judge.bounds(subject, given)
        shift = Fraction(draw(-1, 1), draw(2, 6)) if kind == "any" else 0
        relation = ("<=", ">=", "==" if low == high else ">=")[draw(0, 2)]
        judgements.append(
            Judgement(quantity, relation, (high if relation == "<=" else low) + shift)
        )
    if kind in ("incoherent", "sure-loss"):
        subject = gamble(draw, frame)
        price, gap = members.lower(subject), Fraction(1, draw(1, 6))
        clash = E(subject) >= price - gap if kind == "incoherent" else E(subject) <= price - gap
        judgements.insert(draw(0, len(judgements)), clash)
        judgements.insert(draw(0, len(judgements)), E(subject) >= price)
    return Assessment(frame, judgements)
