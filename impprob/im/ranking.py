"""The kernel of an inferential model: the chance of the cells that rank no higher than a level."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from impprob.core import integers
from impprob.core.integers import Indices, IntArray
from impprob.im.finite_model import FiniteModel
from impprob.models import Model

_BLOCK = 2**18


class Tails:
    """For each parameter, the cumulative chance of the outcomes in rising order of rank.

    ``ranks`` has one row per parameter and one column per outcome.
    """

    def __init__(self, table: FiniteModel, ranks: Indices) -> None:
        self.ranks, self.denominator = ranks, table.denominator
        order = np.argsort(ranks, axis=1, kind="stable")
        ordered = np.take_along_axis(table.numerators, order, axis=1)
        sums = np.concatenate([np.zeros_like(ordered[:, :1]), np.cumsum(ordered, axis=1)], axis=1)
        self._sums = sums.ravel()
        # With each row's ranks shifted past those of the row before, one search serves all rows.
        self._rows = np.arange(len(ranks))
        self._shifts = self._rows * (int(ranks.max()) + 1)
        self._keys = (np.take_along_axis(ranks, order, axis=1) + self._shifts[:, None]).ravel()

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


def plausibility_ranks(table: FiniteModel, prior_uppers: IntArray) -> Indices:
    """Rank the cells by likelihood times prior upper probability, over each outcome's best."""
    joint = integers.times(table.numerators, prior_uppers[:, None])
    keys = integers.order_keys(joint, np.maximum(joint.max(axis=0), 1))
    distinct, ranks = np.unique(keys, return_inverse=True)
    if not table.is_exact:
        is_apart = integers.quotients(np.diff(distinct), distinct[1:]) > table.tie_tolerance
        ranks = np.append(0, np.cumsum(is_apart))[ranks]
    return ranks.reshape(keys.shape)
