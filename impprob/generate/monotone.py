"""Recipes for lower probabilities with a chosen degree of monotonicity."""

from fractions import Fraction
from numbers import Integral

import numpy as np

from impprob.core import subsets
from impprob.core.errors import InputError, LimitError
from impprob.core.frame import Frame
from impprob.generate.recipes import Draw
from impprob.models import CredalSet, LowerProbability, Pmf

_MOST_OUTCOMES = 10


def set_function(draw: Draw, frame: Frame) -> LowerProbability:
    top = draw(1, 6)
    uncertain = list(frame.events())[1:-1]
    return LowerProbability(frame, {event: Fraction(draw(0, top), top) for event in uncertain})


def check_order(k: int) -> None:
    if not isinstance(k, Integral) or k < 2:
        raise InputError(f"k must be a whole number from 2, not {k!r}; a capacity is 1-monotone")


def k_monotone(draw: Draw, frame: Frame, k: int, *, strict: bool = False) -> LowerProbability:
    """Each set gets the least Moebius mass that its subsets allow, or a little more.

    The function is k-monotone just when the masses of the sets between A and B have a sum from 0,
    for every A of 1 to k outcomes and every B that holds it.
    """
    check_order(k)
    if len(frame) > _MOST_OUTCOMES:
        raise LimitError(
            f"this lists pairs of events, on up to {_MOST_OUTCOMES} outcomes, not {len(frame)};"
            " a mass function is k-monotone for every k"
        )
    # A set of k + 1 outcomes can have negative mass once all its k-subsets have some.
    dip = sum(1 << x for x in _distinct(draw, frame, k + 1, "a strict one")) if strict else 0
    masks = np.arange(frame.count_events())
    masses, is_small = np.zeros_like(masks), (masks > 0) & (np.bitwise_count(masks) <= k)
    for mask in range(1, len(masks)):
        is_inside = masks & mask == masks
        between = subsets.sweep(masses * is_inside, np.add, upwards=False)
        spare = 0 if mask == dip else max(0, draw(0, 4) - 2)
        is_under_dip = mask & dip == mask and mask.bit_count() == k
        masses[mask] = spare + is_under_dip - between[is_inside & is_small].min()
    heights = subsets.sweep(masses, np.add, upwards=True).tolist()
    top = heights[-1] = heights[-1] or 1
    return LowerProbability(
        frame, {event: Fraction(heights[event.mask], top) for event in frame.events()}
    )


def not_two_monotone(draw: Draw, frame: Frame) -> LowerProbability:
    """The envelope of pmfs that agree on two events A and B, but not on their intersection.

    The least probabilities of the union and the intersection then come from different members,
    and add up to less than those of A and B.
    """
    # The cells are: neither event, A alone, B alone, both.
    cells = [[x] for x in _distinct(draw, frame, 4, "a coherent one that is not 2-monotone")]
    for x in sorted(set(range(len(frame))).difference(*cells)):
        cells[draw(0, 3)].append(x)
    shared, moved = [max(0, draw(0, 3) - 1) for _ in cells], draw(1, 3)
    members = []
    for shift in [0, moved, *(draw(0, moved) for _ in range(draw(0, 2)))]:
        weights, extras = [0] * len(frame), (shift, moved - shift, moved - shift, shift)
        for cell, weight, extra in zip(cells, shared, extras, strict=True):
            for _ in range(weight + extra):
                weights[cell[draw(0, len(cell) - 1)]] += 1
        members.append(Pmf(frame, weights, normalize=True))
    return LowerProbability.of(CredalSet.from_vertices(frame, members))


def _distinct(draw: Draw, frame: Frame, count: int, wanted: str) -> list[int]:
    if len(frame) < count:
        raise InputError(
            f"among lower probabilities, {wanted} needs {count} outcomes, and the frame has"
            f" {len(frame)}; use a larger frame"
        )
    left = list(range(len(frame)))
    return [left.pop(draw(0, len(left) - 1)) for _ in range(count)]
