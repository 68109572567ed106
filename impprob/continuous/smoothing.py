"""A kernel estimate of a density from draws alone."""

from typing import Any

import numpy as np
from scipy import special, stats

from impprob.continuous.moments import standardiser, thinned
from impprob.core.integers import FloatArray

_KERNELS, _RANKED = 5_000, 20_000
_MARGIN = 2  # standard errors


class KernelEstimate:
    """A generous log density, up to a constant. ``points`` are some of the draws."""

    def __init__(self, draws: FloatArray) -> None:
        self._centre, root = standardiser(draws)
        self._unit = np.linalg.norm(root, axis=1)  # keeps the densities within floats
        self._lows, self._highs = map(self._scaled, (draws.min(axis=0), draws.max(axis=0)))
        self.points = thinned(draws, _RANKED)
        self._step = -(-len(self.points) // _KERNELS)
        self._kernels = kernels = stats.gaussian_kde(self._scaled(self.points[:: self._step]).T)
        self._own = np.exp(-np.linalg.slogdet(2 * np.pi * kernels.covariance)[1] / 2) / kernels.n

    def _scaled(self, points: FloatArray) -> Any:
        return (points - self._centre) / self._unit

    def at_points(self) -> tuple[Any, Any]:
        """The generous log densities of the draws, and the plain ones that rank them."""
        points, count = self._scaled(self.points), self._kernels.n
        densities = self._kernels(points.T)
        generous = self._generous(densities, points)
        # A tested point has no kernel of its own, so neither may its rivals.
        densities[:: self._step] = (densities[:: self._step] - self._own) * count / (count - 1)
        return generous, self._logs(densities, points)

    def __call__(self, points: FloatArray) -> Any:
        points = self._scaled(points.reshape(len(points), -1))
        return self._generous(self._kernels(points.T), points)

    def _generous(self, densities: FloatArray, points: FloatArray) -> Any:
        """Raised by its noise, so that a draw ranks higher only if it clearly is more plausible."""
        noise = np.sqrt(densities * self._own / 2 ** (points.shape[1] / 2))
        return self._logs(densities + _MARGIN * noise, points)

    def _logs(self, densities: FloatArray, points: FloatArray) -> Any:
        # At an edge, part of the kernel covers ground where no draw can fall.
        points = np.clip(points, self._lows, self._highs)
        widths = np.sqrt(self._kernels.covariance.diagonal())
        below, above = (special.ndtr((end - points) / widths) for end in (self._lows, self._highs))
        return np.log(np.maximum(densities, 1e-300)) - np.log(above - below).sum(axis=1)
