"""A distribution of one parameter, from a log density that is known up to a constant."""

from collections.abc import Callable
from typing import Any

import numpy as np

from impprob.core.errors import InputError
from impprob.core.integers import FloatArray

_ROOTS, _WEIGHTS = np.polynomial.legendre.leggauss(8)
_NEGLIGIBLE = -60  # a log share of the mass


class Tabulated:
    """It has the methods of a SciPy distribution, by Gauss's rule on the cells of a grid.

    The quantiles are interpolated, and serve to place points.
    """

    def __init__(self, log_density: Callable[[FloatArray], FloatArray], nodes: FloatArray) -> None:
        self._log_density, heights = log_density, log_density(nodes)
        heights = np.where(np.isfinite(heights), heights, -np.inf)
        if heights.max() == -np.inf:
            raise InputError("the posterior density is 0 wherever it was tried")
        sizes = np.maximum(heights[1:], heights[:-1]) + np.log(np.diff(nodes))
        first, last = np.flatnonzero(sizes > sizes.max() + _NEGLIGIBLE)[[0, -1]]
        self._nodes, self._offset = nodes[first : last + 2], heights.max()
        masses = self._integral(self._nodes[:-1], self._nodes[1:])
        self._offset += np.log(masses.sum())
        self._below = np.append(0, np.cumsum(masses)) / masses.sum()
        self._above = np.append(np.cumsum(masses[::-1])[::-1], 0) / masses.sum()

    def _integral(self, lows: Any, highs: Any) -> Any:
        half = (highs - lows) / 2
        logs = self.logpdf((lows + half)[..., None] + half[..., None] * _ROOTS)
        return np.exp(np.where(np.isfinite(logs), logs, -np.inf)) @ _WEIGHTS * half

    def _place(self, values: Any) -> tuple[Any, Any]:
        values = np.clip(values, *self.support())
        return values, np.minimum(
            np.searchsorted(self._nodes, values, "right"), len(self._nodes) - 1
        )

    def support(self) -> tuple[float, float]:
        return self._nodes[0], self._nodes[-1]

    def logpdf(self, values: Any) -> Any:
        return self._log_density(np.ravel(values)).reshape(np.shape(values)) - self._offset

    def cdf(self, values: Any) -> Any:
        values, after = self._place(values)
        return self._below[after - 1] + self._integral(self._nodes[after - 1], values)

    def sf(self, values: Any) -> Any:
        values, after = self._place(values)
        return self._above[after] + self._integral(values, self._nodes[after])

    def ppf(self, shares: Any) -> Any:
        return np.interp(shares, self._below, self._nodes)

    def isf(self, shares: Any) -> Any:
        return np.interp(shares, self._above[::-1], self._nodes[::-1])
