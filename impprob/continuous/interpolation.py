"""A log density between the draws at which it is known."""

from functools import cached_property
from typing import Any

import numpy as np

from impprob.continuous.moments import standardised, standardiser, thinned
from impprob.core.integers import FloatArray

UNLIKELY_GAP = 20  # a ball that should hold this many draws is all but never empty
_MOST_DRAWS = 20_000


class Interpolant:
    """A log density between draws: a normal one, corrected by a plane through the nearest draws."""

    def __init__(self, points: FloatArray, values: FloatArray) -> None:
        self._points, self._values = (
            thinned(points, _MOST_DRAWS),
            thinned(values, _MOST_DRAWS),
        )

    @cached_property
    def _fitted(self) -> tuple[FloatArray, FloatArray, Any, FloatArray]:
        from scipy.spatial import KDTree

        # Repeated draws would crowd out the neighbours that give a slope.
        centre, root = standardiser(self._points)
        standard = standardised(self._points, centre, root)
        first = np.unique(standard @ np.sqrt(np.arange(2, len(centre) + 2)), return_index=True)[1]
        standard = standard[first]
        return (
            centre,
            root,
            KDTree(standard, balanced_tree=False),
            self._values[first] + (standard**2).sum(axis=1) / 2,
        )

    def __call__(self, points: FloatArray) -> FloatArray:
        centre, root, tree, residuals = self._fitted
        standard = standardised(points.reshape(len(points), -1), centre, root)
        distances, nearest = tree.query(standard, k=min(8 * (len(centre) + 1), tree.n))
        # Weights that fall to 0 at the farthest neighbour keep the result continuous.
        roots = 1.001 - (distances / distances[:, -1:]) ** 2
        offsets = tree.data[nearest] - standard[:, None]
        design = (
            np.concatenate([np.ones_like(offsets[..., :1]), offsets], axis=-1) * roots[..., None]
        )
        levels = (np.linalg.pinv(design)[:, 0] * roots * residuals[nearest]).sum(axis=1)
        # Far from every draw the density must be low, or draws would have fallen there.
        closest = tree.data[nearest[:, 0]]
        spacing = tree.query(closest, k=nearest.shape[1])[0][:, -1]
        missing = nearest.shape[1] * (distances[:, 0] / spacing) ** len(centre)
        ceiling = residuals[nearest[:, 0]] - (closest**2).sum(axis=1) / 2
        ceiling += np.log(UNLIKELY_GAP / np.maximum(missing, 1e-300))
        values: FloatArray = np.minimum(levels - (standard**2).sum(axis=1) / 2, ceiling)
        return values
