"""The kernel of an inferential model: the chance of the cells that rank no higher than a level."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from impprob.core import integers
from impprob.core.integers import Indices, IntArray
from impprob.models import Model

_BLOCK = 2**18


class Tails:
    """For each parameter, the cumulative chance of the outcomes in rising order of rank.

    ``ranks`` and ``masses`` have one row per parameter and one column per outcome. The masses are
    integers over ``denominator``, or floats.
    """

    def __init__(self, ranks: Indices, masses: Any, denominator: int = 1) -> None:
        self.ranks, self.denominator = ranks, denominator
        order = np.argsort(ranks, axis=1, kind="stable")
        ordered = np.take_along_axis(masses, order, axis=1)
        sums = np.concatenate([np.zeros_like(ordered[:, :1]), np.cumsum(ordered, axis=1)], axis=1)
        self._sums = sums.ravel()
        # With each row's ranks shifted past those of the row before, one search serves all rows.
        self._rows = np.arange(len(ranks))
        self._shifts = self._rows * (int(ranks.max()) + 1)
        self._keys = (np.take_along_axis(ranks, order, axis=1) + self._shifts[:, None]).ravel()

    def steps(self) -> tuple[Indices, Any]:
        """Each parameter's ranks in rising order, and its cumulative chance at each."""
        rising = self._keys.reshape(self.ranks.shape) - self._shifts[:, None]
        return rising, self._sums.reshape(len(rising), -1)[:, 1:]

    def at(self, levels: Indices) -> IntArray:
        """Each parameter's chance of a rank up to a level; parameters run along the last axis."""
        counts = np.searchsorted(self._keys, levels + self._shifts, side="right")
        return np.asarray(self._sums[counts + self._rows])

    def batches(self, levels: Indices) -> Iterator[IntArray]:
        """One row of chances for each level, a few rows at a time."""
        step = max(1, _BLOCK // len(self._rows))
        for start in range(0, len(levels), step):
            yield self.at(levels[start : start + step, None])

    def upper(self, prior: Model, levels: Indices) -> list[Fraction]:
        """The upper probability, over parameter and outcome, of a rank up to each level."""
        return [
            Fraction(-top, bottom * self.denominator)
            for chances in self.batches(levels)
            for top, bottom in zip(*prior.minimise(-chances)[:2], strict=True)
        ]


def relative_ranks(joint: IntArray, tie_tolerance: float = 0) -> Indices:
    """Rank the cells by their value over the best in their outcome's column."""
    keys = integers.order_keys(joint, np.maximum(joint.max(axis=0), 1))
    distinct, ranks = np.unique(keys, return_inverse=True)
    if tie_tolerance:
        is_apart = integers.quotients(np.diff(distinct), distinct[1:]) > tie_tolerance
        ranks = np.append(0, np.cumsum(is_apart))[ranks]
    return ranks.reshape(keys.shape)
