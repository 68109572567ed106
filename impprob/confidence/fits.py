"""Confidence for the parameters of a family, exactly or to first or higher order."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy import special, stats

from impprob.confidence import densities
from impprob.confidence.distribution import ConfidenceDistribution
from impprob.confidence.pivots import Pivot, from_statistic
from impprob.confidence.simulated import FamilyFocus, FeatureFocus
from impprob.confidence.statistics import Fitted, Focus, Statistics
from impprob.continuous import Estimate, Guarantee
from impprob.continuous.coordinates import gradient
from impprob.continuous.evaluation import by_name, evaluate, in_order, read_floats
from impprob.continuous.guarantee import chance
from impprob.continuous.simulation import Runner, read_seed
from impprob.core.display import listing
from impprob.core.errors import InputError, InputTypeError, UnknownLabelError
from impprob.core.integers import FloatArray
from impprob.core.numbers import level as read_level, read_count
from impprob.im.families import DiscreteUniform, Family, LinkedUniform
from impprob.im.families.base import Feature
from impprob.im.ordering import Ordering

# Each method's statistic for one parameter, and for several.
_STATISTICS = {
    "skovgaard": ("r_star", "w_star_star"),
    "skovgaard-squared": ("r_star", "w_star"),
    "fraser-reid-wu": ("r_star_frw", None),
    "deviance": ("r", "w"),
    "normal": (None, None),
}
METHODS = ("exact", *_STATISTICS)
_BLOCK = 2**18
_quietly = np.errstate(all="ignore")


class ConfidenceFit:
    """Confidence from one data set. A ``feature`` is a name or a function.

    ``method`` is ``"exact"``, by a pivot; at higher order ``"skovgaard"``, ``"skovgaard-squared"``
    or ``"fraser-reid-wu"``; at first order ``"deviance"`` or ``"normal"``. The default is the exact
    one where there is one, and else Skovgaard's. Its covariances take ``draws`` simulated data sets
    unless they have a closed form.
    """

    @_quietly
    def __init__(self, family: Family, data: Any, *, draws: int = 2000, rng: Any = 0) -> None:
        if not isinstance(family, Family):
            raise InputTypeError(f"expected one of im.families, not {family!r:.60}")
        if isinstance(family, DiscreteUniform | LinkedUniform):
            raise InputError(f"the support of {family!r} moves with theta; use an InferentialModel")
        self.family, self._seed = family.given(data), read_seed(rng)
        if not self.family.has_density:
            raise InputError(
                f"{family!r} ranks by a likelihood that is not that of its statistic; use an"
                " InferentialModel, or standardise=False for known margins"
            )
        self._ordering, self._draws = Ordering(self.family, None), read_count(draws, "draws", 10**7)
        if self._draws < 10 * len(self.family.names):
            raise InputError("draws must be at least ten for each parameter")
        self.names, self._known = self.family.names_with_features(), dict[Any, Fitted]()
        self.estimate = dict(zip(self.names, self._ordering.estimate.tolist(), strict=True))

    def _focus(self, interests: tuple[Any, ...]) -> Focus:
        settings, first = (self._draws, self._seed), interests[0]
        if all(interest in self.names for interest in interests):
            places = np.array([self.names.index(interest) for interest in interests])
            return FamilyFocus(self._ordering, places, *settings)
        features = self.family.features()
        if len(interests) > 1 or not (callable(first) or first in features):
            raise UnknownLabelError(
                f"{listing(interests)}: give a function, several parameters, or one of"
                f" {listing([*self.names, *features])}"
            )
        self._fitted(self.names)
        function = partial(evaluate, by_name(first, self.names), is_partial=True)
        feature = Feature(function) if callable(first) else features[first]
        return FeatureFocus(self._ordering, feature, *settings)

    def _fitted(self, interests: tuple[Any, ...]) -> Fitted:
        if interests not in self._known:
            if len(set(interests)) < max(len(interests), 1):
                raise InputError("name at least one parameter, and each only once")
            focus = self._focus(interests)
            fitted = Fitted(focus, focus.data)
            if not fitted.is_regular[0] or not fitted.covariance[0].diagonal().max() < 1e12:
                raise InputError(
                    "the fit does not converge to a peak inside the parameter space, as with an"
                    " empty cell or separated data; an InferentialModel needs no such peak"
                )
            self._known[interests] = fitted
        return self._known[interests]

    def _interests(self, feature: Any) -> tuple[Any, ...]:
        if feature is None:
            return self.names
        return tuple(feature) if isinstance(feature, list | tuple) else (feature,)

    def _exact(self, interests: tuple[Any, ...], *, is_joint: bool) -> Any:
        if (
            is_joint
            or len(self.names) > 1
            or not (interests == self.names or callable(interests[0]))
        ):
            return None
        found = from_statistic(self.family, self._ordering.estimate[0], self._ordering.scales[0])
        return found.transformed(interests[0]) if found and callable(interests[0]) else found

    def _chosen(self, interests: tuple[Any, ...], method: str | None, *, is_joint: bool) -> Any:
        """The exact result, or the name of an approximation."""
        if method is not None and method not in METHODS:
            raise InputError(f"{method!r:.40} is no method; use one of {', '.join(METHODS)}")
        if method in (None, "exact") and (found := self._exact(interests, is_joint=is_joint)):
            return found
        if method == "exact":
            raise InputError(f"no exact pivot is known for {listing(interests)}; use 'skovgaard'")
        if method == "fraser-reid-wu" and len(interests) > 1:
            raise InputError("this method is for one parameter; use 'skovgaard' for several")
        return method or "skovgaard"

    @_quietly
    def marginal(self, feature: Any = None, method: str | None = None) -> ConfidenceDistribution:
        """The confidence distribution of one interest."""
        if len(interests := self._interests(feature)) != 1:
            raise InputError(f"name one of {listing(self.names)}; joint() takes several")
        if not isinstance(chosen := self._chosen(interests, method, is_joint=False), str):
            return self._named(chosen)
        fitted = self._fitted(interests)
        found = _distribution(
            fitted, lambda values: -_checked(fitted, values[:, None], chosen), interests[0], chosen
        )
        return self._named(found)

    def _named(self, found: Any) -> Any:
        found.names = self.names.part(found.names)
        return found

    @_quietly
    def joint(self, names: Sequence[Any] | None = None, method: str | None = None) -> Pivot:
        """The regions of several parameters; by default, of all."""
        interests = self._interests(names)
        if not isinstance(chosen := self._chosen(interests, method, is_joint=True), str):
            return self._named(chosen)
        fitted, power = self._fitted(interests), 2 if len(interests) == 1 else 1
        centres, roots = _spread(fitted)
        return Pivot(
            lambda points: (
                _checked(fitted, np.reshape(points, (-1, len(interests))), chosen) ** power
            ),
            stats.chi2(len(interests)),
            centres[0],
            self.names.part(interests),
            roots[0],
            guarantee=Guarantee.APPROXIMATE,
            is_quadratic=chosen == "normal",
        )

    @_quietly
    def statistics(self, values: Mapping[Any, Any]) -> SimpleNamespace:
        """The `Statistics` at one value of each named interest."""
        fitted, point = (
            self._fitted(tuple(values)),
            read_floats([list(values.values())], "the values"),
        )
        if point.ndim > 2 or not _is_inside(fitted.focus, point)[0]:
            raise InputError("give one value for each interest, inside its range")
        found, wanted = (
            Statistics(fitted, fitted.focus.encode(point)),
            ["w", "gamma", "w_star", "w_star_star"],
        )
        if len(values) == 1:
            wanted += ["r", "m", "r_star", *(["m_frw", "r_star_frw"] * self.family.has_drifts)]
        return SimpleNamespace(**{name: float(getattr(found, name)[0]) for name in wanted})

    @_quietly
    def coverage(
        self,
        feature: Any = None,
        method: str | None = None,
        level: Any = 0.95,
        *,
        at: Any = None,
        side: str | None = None,
        repeats: int = 10_000,
        rng: Any = None,
        workers: int | None = None,
        progress: bool | None = None,
    ) -> Estimate:
        """How often a method's region covers the truth, in data simulated ``at`` a point.

        By default the point is the estimate, which gives the maximum-likelihood epistemic
        confidence of the observed region. A data set on which the method fails counts as a miss.
        With ``side``, an interval misses only if it lies ``"below"`` or ``"above"`` the truth.
        """
        interests, seed = self._interests(feature), read_seed(rng)
        if side not in (None, "below", "above") or (side and len(interests) > 1):
            raise InputError("side is 'below' or 'above', and needs one interest")
        if not isinstance(
            chosen := self._chosen(interests, method, is_joint=len(interests) > 1), str
        ):
            missed = (1 - read_level(level, "level")) / (2 if side else 1)
            return Estimate(1 - missed, chosen.guarantee)  # a pivot needs no simulation
        focus, point = self._fitted(interests).focus, self._point(at)
        truth, power = focus.value(point[None]), 2 if len(interests) == 1 else 1
        bound = special.chdtri(len(interests), float(1 - read_level(level, "level")))
        repeats = read_count(repeats, "repeats", 10**8)
        is_nested = isinstance(focus, FamilyFocus) and chosen not in ("deviance", "normal")
        step = 200 if is_nested else 1 + _BLOCK // (focus.data.size + len(point) ** 2)

        def piece(start: int) -> int:
            with np.errstate(all="ignore"):
                count, generator = min(step, repeats - start), np.random.default_rng([seed, start])
                fitted = Fitted(focus, focus.simulate(point, count, generator))
                if not fitted.is_regular.any():
                    return 0
                found = _statistic(fitted.take(fitted.is_regular), truth, chosen)
                if side:
                    found = (np.minimum if side == "below" else np.maximum)(found, 0)
                return int((found**power <= bound).sum())

        share = sum(Runner(workers, progress).map(piece, range(0, repeats, step))) / repeats
        return chance(share, repeats)

    def _points(self, points: Any) -> FloatArray:
        array = self.family.read_points(read_floats(in_order(points, self.names), "the points"))
        if len(self.names) > 1 and array.shape[-1:] != (len(self.names),):
            raise InputError(f"each point needs a value for {listing(self.names)}")
        return array if len(self.names) > 1 else array[..., None]

    def _point(self, point: Any) -> FloatArray:
        found = self._ordering.estimate if point is None else self._points(point).ravel()
        if len(found) != len(self.names) or not self.family.holds(found):
            raise InputError(f"{point!r:.60} is not a value of {listing(self.names)}")
        return found

    @_quietly
    def normalised_likelihood(
        self, feature: Any = None, weight: Callable[[Any], Any] | None = None
    ) -> ConfidenceDistribution:
        """The profile likelihood of one interest, as a density.

        With a ``weight``, such as the slope of another scale, it is the modified likelihood (13).
        """
        if len(interests := self._interests(feature)) != 1:
            raise InputError(f"name one of {listing(self.names)}; laplace_density() takes all")
        fitted = self._fitted(interests)
        return _distribution(
            fitted, densities.normalised(fitted, weight), interests[0], "likelihood"
        )

    @cached_property
    def _whole(self) -> FamilyFocus:
        self._fitted(self.names)
        return FamilyFocus(self._ordering, np.arange(len(self.names)), self._draws, self._seed)

    @_quietly
    def laplace_density(self, points: Any) -> Any:
        """The likelihood of all parameters, normalised by Laplace's approximation."""
        array, fitted = self._points(points), self._fitted(self.names)
        volume = abs(np.linalg.det(_spread(fitted)[1][0] * np.sqrt(2 * np.pi)))
        heights = self._ordering.height(array.reshape(-1, len(self.names)))
        top = self._ordering.height(self._ordering.estimate[None])
        return (np.exp(heights - top) / volume).reshape(array.shape[:-1])[()]

    @_quietly
    def p_star(self, estimates: Any, at: Any = None) -> Any:
        """The p* density of the estimator (15), with the truth ``at`` a point or the estimate."""
        array = self._points(estimates)
        rows = array.reshape(-1, len(self.names))
        found = densities.p_star(self._whole, self.family, rows, self._point(at))
        return found.reshape(array.shape[:-1])[()]

    def __repr__(self) -> str:
        shown = ", ".join(f"{name} = {value:.6g}" for name, value in self.estimate.items())
        return f"{type(self).__name__}({self.family!r}; {shown})"


def _spread(fitted: Fitted) -> tuple[FloatArray, FloatArray]:
    """The estimates of the interest, and a root of their covariance to first order."""
    focus = fitted.focus
    hats = fitted.hats[:, focus.interest]
    slopes = gradient(focus.decode, hats, np.full(hats.shape[1], 0.01))
    return focus.decode(hats), slopes @ np.linalg.cholesky(fitted.covariance)


def _distribution(fitted: Fitted, probit: Any, name: Any, method: str) -> ConfidenceDistribution:
    centres, roots = _spread(fitted)
    return ConfidenceDistribution(
        probit,
        centres[0, 0],
        abs(roots[0, 0, 0]),
        (float(fitted.focus.ends[0][0]), float(fitted.focus.ends[1][0])),
        name=name if isinstance(name, str) else "theta",
        method=method,
        guarantee=Guarantee.APPROXIMATE,
    )


def _is_inside(focus: Focus, values: FloatArray) -> Any:
    return np.all((values > focus.ends[0]) & (values < focus.ends[1]), axis=1)


def _statistic(fitted: Fitted, values: FloatArray, method: str) -> Any:
    """A normal one that falls as one value rises, or a chi-squared one for several."""
    if method == "normal":
        centres, roots = _spread(fitted)
        if values.shape[1] == 1:
            return ((centres - values) / abs(roots[:, 0]))[:, 0]
        return (np.linalg.solve(roots, (centres - values)[..., None]) ** 2).sum(axis=(1, 2))
    name = _STATISTICS[method][values.shape[1] > 1]
    return getattr(Statistics(fitted, fitted.focus.encode(values)), str(name))


def _checked(fitted: Fitted, values: FloatArray, method: str) -> Any:
    """`_statistic` for the observed data: infinite where the likelihood is 0, and never NaN."""
    if method == "normal":
        return _statistic(fitted, values, method)
    focus, centres = fitted.focus, _spread(fitted)[0]
    signs = np.where(values[:, 0] < centres[0, 0], 1, -1) if values.shape[1] == 1 else 1
    found, rows = signs * np.full(len(values), np.inf), np.flatnonzero(_is_inside(focus, values))
    step = 1 + _BLOCK // focus.data.size
    for start in range(0, len(rows), step):
        found[rows[start : start + step]] = _statistic(
            fitted, values[rows[start : start + step]], method
        )
    for row in np.flatnonzero(np.isnan(found)):
        # Far out the arithmetic overflows. If a point on the way there is hopeless, so is this.
        path = centres + np.geomspace(1, 1e-30, 61)[:, None] * (values[row] - centres)
        first, last = focus.encode(path[[-1, 0]])
        path = np.vstack([path, focus.decode(np.linspace(first, last, 40))])
        if not np.any(Statistics(fitted, focus.encode(path)).w > 60):
            raise InputError(
                f"at {listing(values[row].tolist())} the fit does not converge, or its correction"
                " is undefined; try method='deviance', or an InferentialModel"
            )
        found[row] = np.inf * (signs[row] if np.ndim(signs) else 1)  # type: ignore[index]
    return found
