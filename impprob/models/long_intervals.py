"""Reachable probability intervals, answered without putting their bounds over one denominator."""

from bisect import bisect_left
from fractions import Fraction

import numpy as np

from impprob.core import integers
from impprob.core.integers import IntArray
from impprob.core.rationals import Vector


def are_reachable(lower: Vector, upper: Vector) -> bool:
    """Whether some pmf attains each bound: no interval is empty, or wider than the sums allow."""
    widths, ones = upper - lower, np.ones((1, len(lower)), dtype=np.int64)
    widest: Fraction = widths[int(widths.order_keys.argmax())]
    whole = lower.denominator
    slack = min(whole - lower.dots(ones)[0], upper.dots(ones)[0] - whole)
    return bool(widths.signs.min() >= 0) and widest * whole <= slack


def least_value(bounds: Vector, cost: IntArray) -> int:
    """The least expectation times the denominator. ``bounds`` has the lower, then the upper ones.

    Outcomes below some cost are at their upper bounds, and those above it at their lower ones.
    """
    whole, levels = bounds.denominator, np.unique(cost).tolist()

    def uses_all_mass(level: int) -> bool:
        is_high = cost <= level
        return bounds.dots(1 * np.append(~is_high, is_high)[None])[0] >= whole

    level: int = levels[bisect_left(levels, True, hi=len(levels) - 1, key=uses_all_mass)]
    excess = integers.plus(cost, -level)
    factors = np.append(np.maximum(excess, 0), np.minimum(excess, 0))
    return level * whole + bounds.dots(factors[None])[0]
