"""The values that a function takes along lines, through its turning points, steps and poles."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from impprob.continuous import geometry
from impprob.core.integers import FloatArray, Indices

# A function of the number of a line and of a position on it. The two arrays broadcast.
Along = Callable[[Indices, FloatArray], FloatArray]

# Uneven, so that no staircase looks straight. The outer two show the slope at each end.
_SHARES = np.array([0, 1e-4, 0.23, 0.48, 0.74, 1 - 1e-4, 1])
_CUTS = [0, 2, 3, 4, 6]
_BEND = 0.04
_ROUNDS, _MOST_OPEN = 36, 2**13
_EPS = float(np.finfo(float).eps)


class Stretches(NamedTuple):
    """From ``starts`` to ``stops`` on ``lines``, a function takes all of ``lows`` to ``highs``.

    It is monotone there. A stretch of no length stands for a limit, such as one side of a pole.
    """

    lines: Indices
    starts: FloatArray
    stops: FloatArray
    lows: FloatArray
    highs: FloatArray

    def take(self, chosen: Any) -> "Stretches":
        return Stretches(*(column[chosen] for column in self))

    @property
    def is_wild(self) -> Any:
        """Where the function could not be followed, so that it may take any value."""
        return np.isneginf(self.lows) & np.isposinf(self.highs)

    @property
    def is_level(self) -> Any:
        return self.lows == self.highs

    def image(self) -> FloatArray:
        """Rows of the ends of the intervals of values."""
        return geometry.merged(zip(self.lows.tolist(), self.highs.tolist(), strict=True))

    def within(self, along: Along, low: float, high: float) -> "Stretches":
        """The parts on which the value is from ``low`` to ``high``."""
        met = self.take((self.lows <= high) & (self.highs >= low))
        ends = np.array([met.starts, met.stops])
        values = along(met.lines, ends)
        sides, cut = np.nonzero(((values < low) | (values > high)) & (met.starts < met.stops))
        if len(cut):
            lines, is_below = met.lines[cut], values[sides, cut] < low

            def has_arrived(places: FloatArray) -> Any:
                here = along(lines, places)
                return np.where(is_below, here >= low, here <= high)

            ends[sides, cut] = geometry.bisect(has_arrived, ends[1 - sides, cut], ends[sides, cut])
        ranges = np.maximum(met.lows, low), np.minimum(met.highs, high)
        parts = Stretches(met.lines, ends.min(axis=0), ends.max(axis=0), *ranges)
        # A fine staircase passes for a slope, but may step over the range, by more than rounding.
        margin = 1e-7 * (met.stops - met.starts)
        places = np.array([parts.starts, parts.stops, parts.starts - margin, parts.stops + margin])
        values = along(met.lines, places)
        least = 1e-4 * (met.highs - met.lows) + 1e-6 * abs(values[0])
        is_skipped = (values.min(axis=0) < low) & (values.max(axis=0) > high)
        is_skipped &= np.all(values[:2] == values[2:], axis=0) & (
            abs(values[1] - values[0]) > least
        )
        return parts.take(~is_skipped)


def trace(
    along: Along,
    blurs: FloatArray,
    grid: FloatArray,
    priority: Along,
    far: Any = (),
    wanted: tuple[float, float] = (-np.inf, np.inf),
) -> Stretches:
    """Cut each line at a rising grid, and further until the function is nearly straight.

    Positions are good to the rounding of their size plus their line's entry in ``blurs``. If too
    many cells need cutting, those of low ``priority`` are taken to hold every value, which errs
    towards plausibility. The positions in ``far`` stand for infinity, and get a limit too.
    A cell that looks monotone and misses the ``wanted`` values is not cut.
    """
    count = len(blurs)
    lines = np.repeat(np.arange(count), len(grid) - 1)
    starts, stops = np.tile(grid[:-1], count), np.tile(grid[1:], count)
    found, breaks = [], []
    for depth in range(_ROUNDS + 1):
        places = starts + np.outer(_SHARES, stops - starts)
        places[-1] = stops
        values = along(lines, places)
        lows, highs = np.fmin.reduce(values), np.fmax.reduce(values)
        noise, rise = 4 * _EPS * np.maximum(abs(lows), abs(highs)), values[-1] - values[0]
        is_monotone = np.all(np.diff(values, axis=0) * np.sign(rise) >= -noise, axis=0)
        bend = abs(values - values[0] - np.outer(_SHARES, rise)).max(axis=0)
        is_straight = is_monotone & (bend <= _BEND * abs(rise) + noise)
        if depth == 0:
            blur = _blur(highs - lows, priority(lines, starts))
        # A level stretch with rounding noise turns again and again, however finely it is cut.
        is_noise = _turns_twice(values) & (highs - lows <= 64 * noise + blur) & np.isfinite(bend)
        rounding = _EPS * (abs(starts) + blurs[lines])
        # Where rounding hides the slopes at a cell's ends, a kink may lie just inside one.
        is_faint = is_straight & ((stops - starts <= 1e5 * rounding) | (abs(rise) <= 1e5 * noise))
        lows, highs = _widened(lows, highs, np.where(is_noise | is_faint, highs - lows, 0))
        is_straight |= is_noise
        cells = Stretches(lines, starts, stops, lows, highs)
        found.append(cells.take(is_straight))
        is_idle = is_monotone & ((highs < wanted[0]) | (lows > wanted[1]))
        is_open = ~(is_straight | is_idle | np.isnan(lows))
        is_narrow = stops - starts <= 256 * rounding
        is_narrow |= depth == _ROUNDS
        breaks.append(cells.take(is_open & is_narrow))
        opened = np.flatnonzero(is_open & ~is_narrow)
        if len(opened) > _MOST_OPEN:
            heights = priority(lines[opened], places[:, opened][[0, -1]])
            order = np.argsort(-heights.max(axis=0), kind="stable")
            opened, left = opened[order[:_MOST_OPEN]], opened[order[_MOST_OPEN:]]
            # A fine staircase, or rounding noise, stays within the values that it showed.
            is_known = (is_monotone | (highs - lows < 1e11 * noise))[left] | (depth > 8)
            found.append(cells.take(left[is_known]))
            for ends in starts, stops:
                wild = left[~is_known]
                found.append(_spots(lines[wild], ends[wild], -np.inf, np.inf))
        if not len(opened):
            break
        cuts, lines = places[_CUTS][:, opened], np.tile(lines[opened], len(_CUTS) - 1)
        starts, stops = cuts[:-1].ravel(), cuts[1:].ravel()
    for end in far:
        lines = np.arange(count)
        values = along(lines, end / 16 ** np.arange(3)[:, None])
        found.append(_limits(lines, np.full(count, end), values))
    return _joined([*found, *_around(along, _joined(breaks))])


def _turns_twice(values: FloatArray) -> Any:
    """For each column, whether it has both a rise after a fall and a fall after a rise."""
    slopes = np.diff(values, axis=0)
    moves = np.array([slopes > 0, slopes < 0])
    return (np.logical_or.accumulate(moves, axis=1) & moves[::-1]).any(axis=1).all(axis=0)


def _widened(lows: FloatArray, highs: FloatArray, margins: FloatArray) -> tuple[Any, Any]:
    """Ranges with margins that stop at 0, which is the extreme of many functions."""
    return (
        np.maximum(lows - margins, np.where(lows >= 0, 0, -np.inf)),
        np.minimum(highs + margins, np.where(highs <= 0, 0, np.inf)),
    )


def _blur(ranges: FloatArray, heights: FloatArray) -> float:
    """The rounding noise of a difference of terms that vary as much as the highest cells do."""
    ranges = ranges[np.argsort(-heights, kind="stable")[: len(ranges) // 16 + 1]]
    ranges = ranges[ranges > 0]
    return 1e-12 * float(np.median(ranges)) if len(ranges) else 0.0


def _around(along: Along, breaks: Stretches) -> list[Stretches]:
    """The values at cells that cannot be cut any further, and the limits from either side."""
    if not len(breaks.lines):
        return []
    lines, starts, stops = breaks[:3]
    offsets = np.outer([64, 64 * 16, 64 * 256], stops - starts)
    first, last = along(lines, starts), along(lines, stops)
    # A step may have a value of its own at one float, as the sign has at 0.
    before = geometry.bisect(
        lambda places: abs(along(lines, places) - first) <= abs(last - first) / 4, starts, stops
    )
    step = np.nextafter(before, np.inf)
    between = along(lines, step)
    return [
        _limits(lines, starts, along(lines, starts - offsets)),
        _limits(lines, stops, along(lines, stops + offsets)),
        _spots(lines, starts, first, first),
        _spots(lines, step, between, between),
        _spots(lines, stops, last, last),
    ]


def _limits(lines: Indices, places: FloatArray, values: FloatArray) -> Stretches:
    """From the first of three values, each 16 times as far from a limit as the last, to past it."""
    near, (last, earlier) = values[0], -np.diff(values, axis=0)
    ratio = np.where(abs(last) > 1e-12 * abs(near), last / earlier, 0)
    # Rounding noise does not shrink either, and is large beside a cusp, but it is no pole.
    ratio = np.where((ratio > 0.9) & (abs(last) < 1e-8 * abs(near)), 0, ratio)
    # Aitken's remainder, doubled; changes that do not shrink add up without bound.
    beyond = near + 2 * last * ratio / (1 - ratio)
    beyond = np.where(beyond * np.sign(near) < 0, 0, beyond)
    beyond = np.select([ratio > 0.9, ratio > 0], [last * np.inf, beyond], near)
    return _spots(lines, places, np.minimum(near, beyond), np.maximum(near, beyond))


def _spots(lines: Indices, places: FloatArray, lows: Any, highs: Any) -> Stretches:
    spots = Stretches(*np.broadcast_arrays(lines, places, places, lows, highs))
    return spots.take(spots.lows <= spots.highs)


def _joined(parts: list[Stretches]) -> Stretches:
    return Stretches(*map(np.concatenate, zip(*parts, strict=True)))
