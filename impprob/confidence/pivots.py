"""Confidence from a pivot: a function of data and parameters whose law is known."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import optimize, special, stats

from impprob.confidence.distribution import ConfidenceDistribution, probit_of
from impprob.continuous import Contour, Estimate, Guarantee, geometry
from impprob.continuous.coordinates import Ends
from impprob.continuous.evaluation import by_name, evaluate, read_floats, read_names, real
from impprob.continuous.guarantee import weakest
from impprob.continuous.parts import Part
from impprob.core.errors import InputError, InputTypeError
from impprob.core.integers import FloatArray
from impprob.core.numbers import level as read_level, positive
from impprob.im.families import Family
from impprob.im.families.exponential import Exponential
from impprob.im.families.location import Shifted


class Pivot(Contour):
    """``function`` is the pivot at the observed data, with one argument for each parameter.

    ``law`` is its SciPy distribution, and ``estimate`` a point near which searches start, by steps
    of about ``scale``: a number, one for each parameter, or a root of a covariance matrix. The
    regions are ``{function <= bound}``, and the contour is the chance of a larger value.

    >>> radius = Pivot(lambda x, y: (x - 1) ** 2 + y**2, stats.chi2(2), [1, 0], ["x", "y"])
    >>> round(radius.confidence_through([1, 2]), 4), [1, 2] in radius.region(0.05)
    (0.8647, True)
    """

    def __init__(
        self,
        function: Callable[..., Any],
        law: Any,
        estimate: Any,
        names: Sequence[Any] | None = None,
        scale: Any = 1,
        *,
        guarantee: Guarantee = Guarantee.EXACT,
        is_quadratic: bool = False,
    ) -> None:
        if not (callable(function) and hasattr(law, "sf") and hasattr(law, "pdf")):
            raise InputTypeError("give a function, and a continuous law such as stats.chi2(3)")
        self.law, self.guarantee, self._is_quadratic = law, guarantee, is_quadratic
        self._centre = read_floats(estimate, "the estimate").ravel()
        size, scale = len(self._centre), read_floats(scale, "the scale")
        self.names = read_names("theta" if names is None and size == 1 else names, size)
        if scale.shape not in ((), (size,), (size, size)) or not np.abs(scale).max() > 0:
            raise InputError(f"the scale is a number above 0, {size} of them, or a square matrix")
        self._root = scale if scale.ndim == 2 else np.diag(np.broadcast_to(scale, size))
        self._function = by_name(function, self.names, needs_all=True)

    def _values(self, points: FloatArray) -> FloatArray:
        """Outside its domain the pivot is infinite."""
        found = evaluate(self._function, points, is_partial=False).astype(float)
        return np.where(np.isnan(found), np.inf, found)

    def _at(self, points: FloatArray) -> FloatArray:
        return np.asarray(self.law.sf(self._values(points)))

    def value(self, points: Any) -> Any:
        """The pivot at each point."""
        return self._over(self._values, points)

    def extended_likelihood(self, points: Any) -> Any:
        """The density of the pivot, at its value for each point."""
        return self.law.pdf(self.value(points))

    def confidence_below(self, bound: Any) -> Estimate:
        """The confidence of the observed region ``{function <= bound}``, which is its coverage."""
        return Estimate(self.law.cdf(real(bound)), self.guarantee)

    def confidence_through(self, point: Any) -> Estimate:
        """The confidence of the region that has this point on its edge."""
        return self.confidence_below(np.ravel(self.value(point))[0])

    def distribution(self, ends: Any = (-np.inf, np.inf)) -> ConfidenceDistribution:
        """For one parameter, in which the pivot is monotone between ``ends``."""
        centre, (low, high) = float(self._centre[0]), map(real, ends)
        if len(self.names) > 1 or not low < centre < high:
            raise InputError(
                "a distribution needs one parameter, with its estimate inside the ends"
            )
        scale, axis = float(abs(self._root[0, 0])), Ends(low, high)
        with np.errstate(all="ignore"):
            step = min(
                scale * axis.stretch(self._centre)[0], 1 if np.isfinite(ends).any() else np.inf
            )
            nodes = axis.bounded(axis.free(self._centre) + step * np.sinh(np.linspace(-3, 3, 41)))
            rises = np.diff(values := self._values(nodes[:, None]))
        if not np.isfinite(values).all() or rises.min() * rises.max() < 0 or not rises.any():
            raise InputError(
                "the pivot must be finite, and rise or fall throughout; give the parameter's ends,"
                " or use its regions, which need neither"
            )
        sign = np.sign(rises.sum())

        def probit(points: FloatArray) -> Any:
            found = evaluate(self._function, points[:, None], is_partial=True)
            probits = sign * probit_of(self.law.cdf(found), self.law.sf(found))
            return np.where(np.isnan(found), np.sign(points - centre) * np.inf, probits)

        return ConfidenceDistribution(
            probit, centre, scale, (low, high), name=self.names[0], guarantee=self.guarantee
        )

    @property
    def search_guarantee(self) -> Guarantee:
        return self.guarantee if self._is_quadratic else Guarantee.APPROXIMATE

    def _supremum(self, part: Part) -> Estimate:
        rows, bounds = part.relations_around(self._centre, self._root)

        def placed(offsets: FloatArray) -> Any:
            return self._centre + np.atleast_2d(offsets) @ self._root.T

        def holds(offsets: FloatArray) -> Any:
            return part.holds(placed(offsets))

        def values(offsets: FloatArray) -> Any:
            return np.minimum(self._values(placed(offsets)), 1e100)

        start = geometry.nearest(rows, bounds, np.zeros(len(self.names)))
        least, guarantee = values(start)[0], self.search_guarantee
        if part.predicates:
            starts = np.vstack([geometry.find_inside(holds, len(start)), start])
            least = -geometry.climb(lambda x: -values(x), holds, starts[holds(starts)][-64:])
            guarantee = Guarantee.APPROXIMATE
        elif not self._is_quadratic:
            within = [optimize.LinearConstraint(rows, bounds)] if len(rows) else []
            best = optimize.minimize(
                lambda x: values(x)[0], start, method="SLSQP", constraints=within, tol=1e-9
            )
            least = min(least, best.fun) if np.all(rows @ best.x >= bounds - 1e-7) else least
        return Estimate(self.law.sf(least), weakest(guarantee, self.guarantee))


def from_estimate(
    estimate: Any, error: Any, dof: Any = None, *, name: Any = "theta"
) -> ConfidenceDistribution:
    """From an estimate and its standard error: Student's t with ``dof``, or else normal.

    >>> [round(end, 2) for end in from_estimate(1.2, 0.5).interval(0.95)]
    [0.22, 2.18]
    """
    centre, scale = (
        float(read_floats(real(estimate), "the estimate")),
        float(positive(error, "error")),
    )
    return ConfidenceDistribution(
        _standardised(lambda values: (values - centre) / scale, dof),
        centre,
        scale,
        name=name,
        method="normal" if dof is None else "t",
        guarantee=Guarantee.APPROXIMATE,
    )


def from_interval(
    low: Any,
    high: Any,
    level: Any = 0.95,
    *,
    ratio: bool = False,
    estimate: Any = None,
    dof: Any = None,
    name: Any = "theta",
) -> ConfidenceDistribution:
    """From a published interval, which is symmetric; for a ``ratio``, on the log scale.

    With the published ``estimate``, an interval that is not symmetric about it is refused.

    >>> round(from_interval(1.0, 4.0, ratio=True).p_value(1), 3)
    0.05
    """
    ends = read_floats([real(low), real(high)], "the ends")
    share = float(positive(read_level(level, "level"), "level"))
    if not (0 if ratio else -np.inf) < ends[0] < ends[1]:
        raise InputError(f"the ends must rise{' from above 0' if ratio else ''}: {low}, {high}")
    turn = np.log if ratio else np.asarray
    middle, half = turn(ends).mean(), np.diff(turn(ends))[0] / 2
    with np.errstate(all="ignore"):
        if estimate is not None and not abs(turn(real(estimate)) - middle) <= 0.1 * half:
            remedy = "leave out" if ratio else "for a ratio, give"
            raise InputError(f"the interval is not symmetric about {estimate}; {remedy} ratio=True")
    error = half / _law(dof).ppf((1 + share) / 2)
    centre = np.exp(middle) if ratio else middle
    return ConfidenceDistribution(
        _standardised(lambda values: (turn(values) - middle) / error, dof),
        centre,
        error * centre if ratio else error,
        (0.0 if ratio else -np.inf, np.inf),
        name=name,
        method="normal" if dof is None else "t",
        guarantee=Guarantee.APPROXIMATE,
    )


def _law(dof: Any) -> Any:
    return stats.norm if dof is None else stats.t(float(positive(dof, "dof")))


def _standardised(scores: Callable[[FloatArray], Any], dof: Any) -> Callable[[FloatArray], Any]:
    if dof is None:
        return scores
    count = float(positive(dof, "dof"))

    def probit(values: FloatArray) -> Any:
        found = scores(values)
        return -np.sign(found) * special.ndtri(special.stdtr(count, -abs(found)))

    return probit


def from_statistic(family: Family, centre: float, scale: float) -> ConfidenceDistribution | None:
    """Fisher's distribution, where one sufficient statistic rises with the one parameter."""
    if not isinstance(family, Exponential | Shifted):
        return None
    observed, (low, high) = family.observed[0], (family.lows[0], family.highs[0])
    is_discrete = isinstance(family, Exponential) and family.is_discrete

    def from_(least: float) -> Callable[[FloatArray], Any]:
        return lambda theta: probit_of(
            family.at_least(least, theta), family.at_most(least - is_discrete, theta)
        )

    margin = min(scale, high - low) / 4
    return ConfidenceDistribution(
        from_(observed),
        float(np.clip(centre, low + margin, high - margin)),
        scale,
        (low, high),
        name=family.names[0],
        guarantee=Guarantee.CONSERVATIVE if is_discrete else Guarantee.EXACT,
        strict=from_(observed + 1) if is_discrete else None,
    )
