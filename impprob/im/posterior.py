"""The fixed-data method: the e-value of the posterior under a precise prior (section 6.3)."""

from typing import Any

import numpy as np

from impprob.continuous import Guarantee, Posterior, from_grid
from impprob.continuous.curve import spread_grid
from impprob.continuous.distributions import Univariate
from impprob.continuous.moments import standardised
from impprob.continuous.quadrature import Tabulated
from impprob.core.errors import LimitError
from impprob.core.integers import FloatArray
from impprob.im.laws import Law
from impprob.im.ordering import Ordering
from impprob.im.prior_kinds import Density

_GRID_POINTS = {2: 601, 3: 91, 4: 31}


class FixedData(Law):
    """By quadrature for one parameter, and on a grid for a few."""

    is_pivotal = is_monotone = True

    def __init__(self, ordering: Ordering, prior: Density) -> None:
        super().__init__(ordering)
        self._posterior: Posterior
        family, size = self.family, len(self.family.names)
        self._turns, self._prior, self._plain = np.empty(0), prior, Ordering(family, None)
        if size == 1:
            (distribution,) = prior.distributions
            ends = np.clip(distribution.support(), family.lows[0], family.highs[0])
            quantiles = distribution.ppf(np.linspace(0.001, 0.999, 201))
            scale = min(ordering.scales[0], np.ptp(quantiles) / 6)
            grids = [spread_grid(x, scale, ends[0], ends[1], 0.02) for x in ordering.centres]
            closing = scale * np.geomspace(1e-300, 1, 600)  # the density may be unbounded at an end
            grids += [ends[0] + closing, ends[1] - closing, quantiles, family.landmarks()]
            nodes = np.unique(np.clip(np.concatenate(grids), ends[0], ends[1]))
            nodes = nodes[np.isfinite(nodes)]
            law = Tabulated(lambda values: self._log_density(values[:, None]), nodes)
            self._posterior = curve = Univariate(law, None, None)
            self._turns = curve.turns
            return
        if size not in _GRID_POINTS:
            raise LimitError(
                "a posterior on more than four parameters needs draws; use continuous.from_draws"
            )
        self.guarantee, root = Guarantee.APPROXIMATE, ordering.root
        widths = np.array([np.ptp(one.ppf([0.16, 0.84])) / 2 for one in prior.distributions])
        precision = np.linalg.inv(root @ root.T) + np.diag(widths**-2)
        self._root = np.linalg.cholesky(np.linalg.inv(precision))
        axis = 2 * np.sinh(np.linspace(-3, 3, _GRID_POINTS[size]))
        self._posterior = from_grid(
            [axis] * size, lambda points: self._log_density(ordering.peak + points @ self._root.T)
        )

    def _log_density(self, points: FloatArray) -> FloatArray:
        with np.errstate(all="ignore"):
            points = points.reshape(-1, len(self.family.names))
            return np.fmax(self._plain.height(points) + self._prior.log_density(points), -np.inf)

    def _at(self, points: FloatArray) -> Any:
        if len(self.family.names) == 1:
            return self._posterior.contour(points[:, 0])
        return self._posterior.contour(standardised(points, self.ordering.peak, self._root))

    def landmarks(self) -> FloatArray:
        return self._turns
