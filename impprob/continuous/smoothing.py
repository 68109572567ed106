"""A kernel estimate of a density from draws alone."""

from typing import Any

import numpy as np
from scipy import special, stats

from impprob.continuous.cloud import standardiser, thinned
from impprob.core.integers import FloatArray

_KERNELS, _RANKED = 5_000, 20_000
_MARGIN = 2  # standard errors


class KernelEstimate:
    """The log density at some of the draws, which are ``points``, and a generous one elsewhere."""

    def __init__(self, draws: FloatArray) -> None:
        standardiser(draws)
        self._lows, self._highs = draws.min(axis=0), draws.max(axis=0)
        self.points = thinned(draws, _RANKED)
        self._step = -(-len(self.points) // _KERNELS)
        self._kernels = kernels = stats.gaussian_kde(self.points[:: self._step].T)
        self._own = 1 / (kernels.n * np.sqrt(np.linalg.det(2 * np.pi * kernels.covariance)))

    def at_points(self) -> Any:
        """A tested point has no kernel of its own, so neither may the draws it is ranked among."""
        densities, count = self._kernels(self.points.T), self._kernels.n
        densities[:: self._step] = (densities[:: self._step] - self._own) * count / (count - 1)
        return self._logs(densities, self.points)

    def __call__(self, points: FloatArray) -> Any:
        """Raised by its noise, so that a draw ranks higher only if it clearly is more plausible."""
        points = points.reshape(len(points), -1)
        densities = self._kernels(points.T)
        noise = np.sqrt(densities * self._own / 2 ** (points.shape[1] / 2))
        return self._logs(densities + _MARGIN * noise, points)

    def _logs(self, densities: FloatArray, points: FloatArray) -> Any:
        # At an edge, part of the kernel covers ground where no draw can fall.
        points = np.clip(points, self._lows, self._highs)
        widths = np.sqrt(self._kernels.covariance.diagonal())
        below, above = (special.ndtr((end - points) / widths) for end in (self._lows, self._highs))
        return np.log(np.maximum(densities, 1e-300)) - np.log(above - below).sum(axis=1)
