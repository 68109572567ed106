"""Satellite conjunction, in which a probability of collision falls as the data get worse."""

from typing import Any

import numpy as np
from scipy import optimize, stats

from impprob.confidence.distribution import ConfidenceDistribution, probit_of
from impprob.continuous.evaluation import read_floats
from impprob.core.errors import InputError
from impprob.core.integers import FloatArray
from impprob.core.numbers import level, positive


class Conjunction:
    """A displacement in a plane is seen with normal errors of spread ``sd`` on each axis.

    The objects collide if its true length is at most ``radius``. Methods take the observed length.

    >>> sharp, blurred = Conjunction(sd=5), Conjunction(sd=100)
    >>> print(f"{sharp.probability(5):.5f} {blurred.probability(5):.5f}")
    0.01207 0.00005
    >>> print(f"{sharp.confidence(5):.3f} {blurred.confidence(5):.3f}")
    0.613 0.999
    """

    def __init__(self, sd: Any, radius: Any = 1) -> None:
        self.sd, self.radius = float(positive(sd, "sd")), float(positive(radius, "radius"))

    def _squared(self, distance: Any) -> Any:
        lengths = read_floats(distance, "the distance")
        if np.any(lengths < 0):
            raise InputError("a distance cannot be negative")
        return (lengths / self.sd) ** 2

    def probability(self, distance: Any) -> Any:
        """The posterior probability of a collision under a flat prior. It is greatest at 0."""
        return stats.ncx2.cdf(self._squared(self.radius), 2, self._squared(distance))

    def confidence(self, distance: Any) -> Any:
        """The confidence of a collision, which is a valid p-value for it."""
        return stats.ncx2.sf(self._squared(distance), 2, self._squared(self.radius))

    def plausibility(self, distance: Any) -> Any:
        """The upper probability of a collision in the inferential model for the displacement."""
        gaps = np.maximum(np.sqrt(self._squared(distance)) - self.radius / self.sd, 0)
        return np.exp(-(gaps**2) / 2)

    def distribution(self, distance: Any) -> ConfidenceDistribution:
        """The confidence distribution of the true length, which has an atom at 0."""
        seen = float(self._squared(distance))

        def probit(lengths: FloatArray) -> Any:
            # Beyond 40 standard errors both tails are settled, and the series would be slow.
            law = stats.ncx2(2, np.minimum(lengths / self.sd, np.sqrt(seen) + 40) ** 2)
            return probit_of(law.sf(seen), law.cdf(seen))

        centre = self.sd * np.sqrt(seen + 1)
        return ConfidenceDistribution(probit, centre, self.sd, (0.0, np.inf), name="distance")

    def false_confidence(
        self, threshold: Any, true_distance: Any = 0, of: str = "probability"
    ) -> float:
        """How often the ``probability``, ``confidence`` or ``plausibility`` is below a level."""
        if of not in (measures := ("probability", "confidence", "plausibility")):
            raise InputError(f"of is one of {', '.join(measures)}, not {of!r:.40}")
        least, measure = (
            float(positive(level(threshold, "threshold"), "threshold")),
            getattr(self, of),
        )
        if measure(0) <= least:
            return 1.0
        edge = optimize.brentq(lambda x: measure(x) - least, 0, self.radius + 40 * self.sd)
        return float(stats.ncx2.sf(self._squared(edge), 2, self._squared(true_distance)))

    def blinding_sd(self, threshold: Any) -> float:
        """The spread beyond which the probability is below the threshold for all data."""
        least = float(positive(level(threshold, "threshold"), "threshold"))
        return float(self.radius / np.sqrt(-2 * np.log1p(-least)))

    def __repr__(self) -> str:
        return f"Conjunction(sd={self.sd:g}, radius={self.radius:g})"
