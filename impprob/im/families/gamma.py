"""The gamma family."""

from typing import Any

import numpy as np
from scipy import special

from impprob.core.errors import InputError
from impprob.core.integers import FloatArray
from impprob.im.families.base import TINY, Family
from impprob.im.families.samples import read_sample, require

_BLOCK = 2**20


class Gamma(Family):
    """A gamma sample, with the parameters ``shape`` and ``scale``. All scales share a simulation.

    The statistic is the log of the mean, and how far that exceeds the mean of the logs.
    """

    names, lows, highs = ("shape", "scale"), (TINY, TINY), (np.inf, np.inf)

    def _read(self, data: Any) -> Any:
        sample = read_sample(data, least=2)
        require(sample > 0, sample, "positive")
        self.design = self._size = len(sample)
        statistic = _summarise(np.log(sample)[None])
        if statistic[0, 1] < 1e-12:
            raise InputError("the data have no spread, or less than a millionth of their size")
        return statistic

    def log_likelihood(self, statistics: FloatArray, points: FloatArray) -> Any:
        shape, shift = points[..., 0], statistics[..., 0] - np.log(points[..., 1])
        each = shape * (shift - statistics[..., 1]) - np.exp(shift) - special.gammaln(shape)
        return self._size * each

    def best(self, statistics: FloatArray, points: FloatArray) -> Any:
        shape = self.estimate(statistics)[:, 0]  # the scale is left out, since it may underflow
        each = shape * (np.log(shape) - statistics[:, 1] - 1) - special.gammaln(shape)
        return self._size * each

    def estimate(self, statistics: FloatArray) -> FloatArray:
        shape = first = _rough_shape(statistics[:, 1])
        for _ in range(5):  # each round gains more than a digit
            shape = shape * first / _rough_shape(np.log(shape) - special.digamma(shape))
        return np.column_stack([shape, np.exp(statistics[:, 0]) / shape])

    def simulate(self, point: FloatArray, count: int, rng: np.random.Generator) -> FloatArray:
        (shape, scale), step, blocks = point, max(1, _BLOCK // self._size), []
        for start in range(0, count, step):
            size = min(step, count - start), self._size
            logs = np.log(rng.standard_gamma(shape + (shape < 1), size))
            if shape < 1:  # drawn directly, such values underflow
                logs -= rng.standard_exponential(size) / shape
            blocks.append(_summarise(logs))
        return np.vstack(blocks) + np.array([np.log(scale), 0])

    def representative(self, points: FloatArray) -> FloatArray:
        return np.column_stack([points[:, 0], np.ones(len(points))])


def _summarise(logs: FloatArray) -> FloatArray:
    top = logs.max(axis=1)
    lowered = logs - top[:, None]
    log_mean = np.log(np.exp(lowered).mean(axis=1))
    return np.column_stack([top + log_mean, log_mean - lowered.mean(axis=1)])


def _rough_shape(gap: Any) -> Any:
    """Within 1.5% of the shape at which its log exceeds its digamma by this gap."""
    return (3 - gap + np.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)
