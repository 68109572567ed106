"""The contour that an inferential model gives for observed data."""

import copy
from functools import partial
from typing import Any

import numpy as np
from scipy import special

from impprob.continuous import Contour, Estimate, Guarantee, Intervals, geometry
from impprob.continuous.curve import Curve, spread_grid
from impprob.continuous.evaluation import by_name, evaluate, in_order, read_floats
from impprob.continuous.guarantee import weakest
from impprob.continuous.hypotheses import Hypothesis, as_hypothesis
from impprob.continuous.parts import Part
from impprob.core.display import listing
from impprob.core.errors import InputError, UnknownLabelError
from impprob.core.integers import FloatArray
from impprob.im import search
from impprob.im.families import LinearRegression
from impprob.im.families.base import Feature
from impprob.im.laws import Law
from impprob.im.prior_kinds import parameter_space

_FAR_BELOW = 60  # a fall of the log-likelihood beyond which a slow contour is not scanned


class Fit(Contour):
    """A contour that can be called at any parameter.

    ``guarantee`` is that of its values, and ``search_guarantee`` that of its regions and of its
    upper values. ``scope`` says where it is valid, and ``estimate`` is the most plausible point.
    """

    def __init__(self, law: Law, method: str, scope: str) -> None:
        self._law, self._ordering, self._family = law, law.ordering, law.family
        self.names, self.guarantee, self.method, self.scope = (
            law.family.names_with_features(),
            law.guarantee,
            method,
            scope,
        )
        self.estimate = dict(zip(self.names, law.ordering.peak.tolist(), strict=True))

    def _at(self, points: FloatArray) -> FloatArray:
        return self._law.at(points)

    def contour(self, points: Any) -> Any:
        return super().contour(
            self._family.read_points(read_floats(in_order(points, self.names), "the points"))
        )

    __call__ = contour

    def error(self, point: Any) -> float:
        """At a point: the standard error, or how far a conservative value may be too high."""
        place = self._family.read_points(
            read_floats(in_order(point, self.names), "the point")
        ).ravel()
        return self._law.error(place, float(np.ravel(self.contour(place))[0]))

    def marginal(self, feature: Any, method: str = "extension") -> "Marginal":
        """The contour of a parameter, of a feature that the family names, or of a function.

        ``"extension"`` takes the supremum over all parameters with each value (equation 21), and is
        as valid as the search for it is thorough. ``"profile"`` is shorter, and rests on large
        samples except in a linear model.
        """
        if method not in ("extension", "profile"):
            raise InputError(f"method is 'extension' or 'profile', not {method!r}")
        if method == "profile" and self._ordering.prior is not None:
            raise InputError("the profile likelihood ignores the prior; fit without one")
        with np.errstate(all="ignore"):
            return Marginal(self, feature, is_profile=method == "profile")

    def __repr__(self) -> str:
        return f"Fit({self._family!r}; {self.method} method, {self.guarantee}, {self.scope})"


class CurveFit(Fit, Curve):
    """A fit of one parameter."""

    def __init__(self, law: Law, method: str, scope: str) -> None:
        super().__init__(law, method, scope)
        self._ends = self._family.lows[0], self._family.highs[0]
        self._is_integer, self._splits = self._family.is_integer, 2 if law.is_slow else 8

    @property
    def _least_gap(self) -> float:  # type: ignore[override]
        return self._scale * 2e-3 if self._law.has_bounds else 0

    @property
    def search_guarantee(self) -> Guarantee:
        law = self._law
        found = Guarantee.CONSERVATIVE if law.has_bounds else Guarantee.APPROXIMATE
        return law.guarantee if law.is_monotone else weakest(law.guarantee, found)

    @property
    def _precision(self) -> float:  # type: ignore[override]
        return self._scale * (1e-3 if self._law.is_slow else 1e-10)

    @property
    def _scale(self) -> float:
        with np.errstate(all="ignore"):
            return float(self._ordering.scales[0])

    def _nodes(self) -> FloatArray:
        ordering, step = self._ordering, 0.25 if self._law.is_slow else 0.02
        with np.errstate(all="ignore"):
            centres = ordering.centres
        grids = [spread_grid(x, self._scale, *self._ends, step) for x in centres]
        turns = ordering.prior.turns if ordering.prior else np.empty(0)
        extra = np.concatenate([turns, self._law.landmarks(), ordering.candidates[:, 0]])
        nodes = np.unique(np.clip(np.concatenate([*grids, extra]), *self._ends))
        if not self._law.is_slow or ordering.own:
            return nodes
        with np.errstate(all="ignore"):
            heights = ordering.height(
                nodes[:, None].round() if self._is_integer else nodes[:, None]
            )
        first, last = np.flatnonzero(heights > heights.max() - _FAR_BELOW)[[0, -1]]
        return nodes[max(first - 1, 0) : last + 2]

    def _bound(self, lows: FloatArray, highs: FloatArray) -> FloatArray | None:
        return self._law.bound(lows, highs) if len(lows) else None

    def _error(self, point: FloatArray, value: float) -> float:
        return self._law.error(point, value) if 0 < value < 1 else 0.0


class SurfaceFit(Fit):
    """A fit of several parameters."""

    @property
    def search_guarantee(self) -> Guarantee:
        return Guarantee.APPROXIMATE

    def upper(self, hypothesis: Any) -> Estimate:
        if isinstance(hypothesis, list | np.ndarray):
            return Estimate(self.contour(hypothesis), self.guarantee, self.error(hypothesis))
        return super().upper(as_hypothesis(hypothesis, self.names) & parameter_space(self._family))

    def _supremum(self, part: Part) -> Estimate:
        ordering = self._ordering
        if part.holds(ordering.peak[None])[0] and self._at(ordering.peak[None])[0] >= 1:
            return Estimate(1, self.guarantee)
        with np.errstate(all="ignore"):
            starts = search.starts_within(ordering, part)
            point, value = search.greatest(self._law, search.into_part(ordering, part), starts)
            if point is None and part.predicates:
                bare = Hypothesis.where(part.predicates[0].function)
                bare = bare if part.predicates[0].wanted else ~bare
                geometry.find_inside(
                    lambda x: bare.holds(ordering.peak + x @ ordering.root.T, self.names),
                    len(self.names),
                )
        error = 0 if point is None else self._law.error(point, value)
        return Estimate(value, Guarantee.APPROXIMATE, error)


class Marginal(Curve):
    """The contour of one function of the parameters."""

    def __init__(self, fit: Fit, feature: Any, *, is_profile: bool) -> None:
        self._law, self._is_profile = fit._law, is_profile
        ordering, family = fit._ordering, fit._family
        if isinstance(feature, int) and feature not in fit.names and 0 <= feature < len(fit.names):
            feature = fit.names[feature]
        self._axis = family.names.index(feature) if feature in family.names else None
        self.names = family.names_with_features().part(("theta" if callable(feature) else feature,))
        self.method, self.scope = "profile" if is_profile else "extension", fit.scope
        if (axis := self._axis) is not None:
            ends = family.lows[axis], family.highs[axis]
            known = Feature(lambda points: points[:, axis], search.along_axis(ordering, axis), ends)
        elif callable(feature):
            known = Feature(partial(evaluate, by_name(feature, fit.names), is_partial=True))
        elif feature in list(family.features()):
            known = family.features()[feature]
        else:
            names = listing([*family.names, *family.features()])
            raise UnknownLabelError(f"{feature!r} is not one of {names}, nor a function")
        self._feature, self._ends = known, known.ends
        self._place = known.place or search.along_slope(ordering, known.value)
        is_closed = isinstance(family, LinearRegression) and axis is not None and not ordering.prior
        self._linear = family if is_closed and isinstance(family, LinearRegression) else None
        is_exact = is_closed and (is_profile or self._law.is_pivotal)
        self.guarantee = Guarantee.EXACT if is_exact else Guarantee.APPROXIMATE
        # Simulation moves an end by several times this share of a cell, and ends round outwards.
        self._is_slow = self._law.is_slow and not (is_profile or is_closed)
        self._tolerance = 1e-10 if is_exact else 2e-2 if self._is_slow else 2e-3
        self._splits, self._enough = 2 if self._is_slow else 3, 1.0
        self._found: dict[float, tuple[FloatArray | None, float]] = {}

    def _region(self, alpha: float) -> Intervals:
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
            place = partial(self._place, value)
            self._found[value] = search.greatest(self._law, place, enough=self._enough)
        return self._found[value]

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
        ordering, place = self._law.ordering, partial(self._place, value)
        if not self._is_profile:
            return self._best(value)[1]
        if (best := search.highest(ordering, place)) is None:
            return 0.0
        top, height = ordering.height(np.array([ordering.peak, best]))
        return float(special.chdtrc(1, max(2 * (top - height - ordering.tie), 0)))

    def __repr__(self) -> str:
        return f"Marginal({self.names[0]}; {self.method}, {self.guarantee})"
