"""The contour of one parameter, or of a feature that the family names."""

import copy
from functools import partial
from typing import Any

import numpy as np

from impprob.continuous import Guarantee, IntervalUnion
from impprob.continuous.curve import Curve
from impprob.core.integers import FloatArray
from impprob.im import search
from impprob.im.families import LinearRegression
from impprob.im.families.base import Feature
from impprob.im.laws import Law, Profile


class Marginal(Curve):
    """The contour of a quantity with a known way to move points to each of its values."""

    def __init__(self, law: Law, scope: str, feature: Any, *, is_profile: bool) -> None:
        self._law, self._is_profile = law, is_profile
        ordering, family = law.ordering, law.family
        self._axis = family.names.index(feature) if feature in family.names else None
        self.names = family.names_with_features().part((feature,))
        self.method, self.scope = "profile" if is_profile else "extension", scope
        if (axis := self._axis) is not None:
            ends = family.lows[axis], family.highs[axis]
            known = Feature(lambda points: points[:, axis], search.along_axis(ordering, axis), ends)
        else:
            known = family.feature(feature)
        assert known.place is not None, "only a user's function has none"
        self._feature, self._ends, self._place = known, known.ends, known.place
        is_closed = isinstance(family, LinearRegression) and axis is not None and not ordering.prior
        self._linear = family if is_closed and isinstance(family, LinearRegression) else None
        is_exact = is_closed and (is_profile or self._law.is_pivotal)
        self.guarantee = Guarantee.EXACT if is_exact else Guarantee.APPROXIMATE
        # Simulation moves an end by several times this share of a cell, and ends round outwards.
        self._is_slow = self._law.is_slow and not (is_profile or is_closed)
        self._tolerance = 1e-10 if is_exact else 2e-2 if self._is_slow else 2e-3
        self._splits, self._enough = 2 if self._is_slow else 3, 1.0
        self._found: dict[float, tuple[FloatArray | None, float]] = {}

    def _region(self, alpha: float) -> IntervalUnion:
        if not self._is_slow:
            return super()._region(alpha)
        # A search may stop at its first point above alpha.
        hasty = copy.copy(self)
        hasty._enough, hasty._found = float(np.nextafter(alpha, 1)), {}
        vars(hasty).pop("_scan", None)
        return Curve._region(hasty, alpha)

    def _error(self, point: FloatArray, value: float) -> float:
        if self._is_profile or self.guarantee is Guarantee.EXACT or not 0 < value < 1:
            return 0.0
        best, found = self._best(float(point[0]))
        return 0.0 if best is None else self._law.error(best, found)

    def _best(self, value: float) -> tuple[FloatArray | None, float]:
        if value not in self._found:
            best, place = self._highest(value), partial(self._place, value)
            self._found[value] = (
                (None, 0.0) if best is None else search.around(self._law, place, best, self._enough)
            )
        return self._found[value]

    def _highest(self, value: float) -> FloatArray | None:
        ordering = self._law.ordering
        best = None if ordering.prior else ordering.family.likeliest(self.names[0], value)
        with np.errstate(all="ignore"):
            return search.highest(ordering, partial(self._place, value)) if best is None else best

    @property
    def _precision(self) -> float:  # type: ignore[override]
        nodes, values = self._scan
        widths = np.diff(nodes)[np.maximum(values[1:], values[:-1]) > 0.3]
        return float(np.median(widths)) * self._tolerance if len(widths) else self._tolerance

    def _nodes(self) -> FloatArray:
        ordering, family = self._law.ordering, self._law.family
        cloud = np.random.default_rng(0).standard_normal((400, len(family.names))) @ ordering.root.T
        with np.errstate(all="ignore"):
            points = ordering.peak + cloud
            values = self._feature.value(points[family.holds(points)]).astype(float)
            peaks = self._feature.value(np.vstack([ordering.peak, ordering.candidates]))
        low, middle, high = np.quantile(values[np.isfinite(values)], [0.16, 0.5, 0.84])
        centre = peaks[0] if np.isfinite(peaks[0]) else middle
        scale = (high - low) / 2
        offsets = scale * np.array([0.5, 1, 1.5, 2, 2.5, 3, 4, 6, 10, 30, 1e3, 1e6])
        nodes = [centre - offsets, centre + offsets, [centre], peaks[np.isfinite(peaks)]]
        shares = np.array([0.5, 0.2, 0.05, 1e-3, 1e-6])
        nodes += [end + (centre - end) * shares for end in self._ends if np.isfinite(end)]
        return np.unique(np.clip(np.concatenate(nodes), *self._ends))

    def _at(self, points: FloatArray) -> FloatArray:
        values, found = points[:, 0], np.zeros(len(points))
        is_inside = (self._ends[0] <= values) & (values <= self._ends[1])
        with np.errstate(all="ignore"):
            if self._linear is not None and self._axis is not None:
                best, p_values = self._linear.profile(self._axis, values[is_inside])
                found[is_inside] = p_values if self._is_profile else self._law.at(best)
            else:
                found[is_inside] = [self._searched(value) for value in values[is_inside]]
        return found

    def _searched(self, value: float) -> float:
        if not self._is_profile:
            return self._best(value)[1]
        if (best := self._highest(value)) is None:
            return 0.0
        return float(Profile(self._law.ordering).at(best[None])[0])

    def __repr__(self) -> str:
        return f"Marginal({self.names[0]}; {self.method}, {self.guarantee})"
