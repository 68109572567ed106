"""Fusing, conditioning and propagating possibility measures."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from impprob.algebra import conditioning
from impprob.algebra.variables import image, on_one_frame
from impprob.belief.sources import list_sources, total_conflict
from impprob.core import integers
from impprob.core.display import show
from impprob.core.errors import InputError, InputTypeError, check_choice
from impprob.core.event import Event
from impprob.core.frame import Frame
from impprob.core.integers import IntArray
from impprob.core.rationals import Rows, Vector
from impprob.models import Possibility

_RULES = ("min", "product", "max", "adaptive")


def fuse(*contours: Possibility, rule: str = "min", normalize: bool = False) -> Possibility:
    """One contour from several on the same outcomes.

    ``"min"`` and ``"product"`` trust all sources. Where those conflict the result stays below 1,
    which is an error unless ``normalize=True``. ``"max"`` trusts at least one. ``"adaptive"`` is
    ``max(min / h, min(max, 1 - h))``, where ``h`` is their `consistency`; it is not associative.

    >>> one, other = Possibility(["a", "b"], [1, 0.4]), Possibility(["a", "b"], [0.8, 1])
    >>> fuse(one, other, rule="min", normalize=True)
    Possibility(a: 1, b: 1/2)
    """
    check_choice(rule, _RULES, "rule of fusion")
    sources, names = list_sources(contours)
    frame, rows, whole = _aligned(sources)
    least, greatest = rows.min(axis=0), rows.max(axis=0)
    if rule == "product":
        least, whole = reduce(integers.times, rows), whole ** len(rows)
    height = int(least.max())
    if rule == "max" or (rule == "adaptive" and not height):
        return Possibility.from_vector(frame, Vector(greatest, whole))
    if rule == "adaptive":
        doubt = integers.times(np.minimum(greatest, whole - height), height)
        return Possibility.from_vector(
            frame, Vector(np.maximum(integers.times(least, whole), doubt), height * whole)
        )
    if not height:
        allowed = [Event.from_indicator(frame, row != 0).mask for row in rows]
        raise total_conflict(allowed, names, "use the max or the adaptive rule")
    if height != whole and not normalize:
        raise InputError(
            f"the sources conflict, so their {rule} reaches only {show(Fraction(height, whole))};"
            " rescale it with normalize=True, or use the adaptive rule"
        )
    return Possibility.from_vector(frame, Vector(least, height))


def consistency(*contours: Possibility) -> Fraction:
    """The greatest possibility that all the contours grant to one outcome."""
    _, rows, whole = _aligned(list_sources(contours)[0])
    return Fraction(int(rows.min(axis=0).max()), whole)


def condition(model: Possibility, event: Any, rule: str = "product") -> Possibility:
    """The contour given an event, and 0 outside it.

    ``"product"`` divides by the event's possibility, as Dempster's rule does. ``"min"`` raises the
    event's most possible outcomes to 1 and leaves the others, so it needs only an order.

    >>> contour = Possibility(["a", "b", "c"], [1, 0.5, 0.2])
    >>> [condition(contour, {"b", "c"}, rule)["c"] for rule in ("product", "min")]
    [Fraction(2, 5), Fraction(1, 5)]
    """
    check_choice(rule, ("product", "min"), "rule")
    scaled = as_contour(conditioning.condition(as_contour(model), event, "dempster"))
    if rule == "product":
        return scaled
    whole = model.vector.denominator
    heights = integers.widen(scaled.vector.numerators, whole).copy()
    heights[heights == scaled.vector.denominator] = whole
    return Possibility.from_vector(model.frame, Vector(heights, whole))


def extend(
    function: Callable[..., Any],
    *contours: Possibility,
    rule: str = "min",
    frame: Frame | None = None,
) -> Possibility:
    """Zadeh's extension principle: the contour of a function with one argument for each contour.

    The joint possibility of the arguments is their ``"min"`` or their ``"product"``. ``frame`` is
    as for `image`. The function is called on every combination.

    >>> about_one = Possibility([0, 1, 2], [0.5, 1, 0.5])
    >>> extend(lambda x, y: x + y, about_one, about_one)
    Possibility(0: 1/2, 1: 1/2, 2: 1, 3: 1/2, 4: 1/2)
    """
    if rule not in ("product", "min") or not callable(function):
        raise InputError("give a function, its contours, and the rule 'min' or 'product'")
    pairs = Frame.product(
        **{str(number): as_contour(one).frame for number, one in enumerate(contours)}
    )
    whole = math.lcm(*(one.vector.denominator for one in contours))
    join: Any = np.minimum if rule == "min" else integers.times
    heights = reduce(
        lambda left, right: join(left[:, None], right).ravel(),
        (one.vector.over(whole) for one in contours),
    )
    joint = Possibility.from_vector(pairs, Vector(heights, int(heights.max())))
    return as_contour(image(joint, lambda arguments: function(*arguments), frame))


def as_contour(contour: Any) -> Possibility:
    """Refuse anything but a possibility measure."""
    if not isinstance(contour, Possibility):
        raise InputTypeError(f"expected a Possibility, not {contour!r:.60}")
    return contour


def _aligned(contours: Sequence[Any]) -> tuple[Frame, IntArray, int]:
    parts = [as_contour(one) for one in on_one_frame(map(as_contour, contours))]
    rows, whole = Rows.stack([part.vector for part in parts], len(parts[0])).aligned()
    return parts[0].frame, integers.widen(rows, whole), whole
