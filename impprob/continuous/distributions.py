"""Posteriors that are given as SciPy distributions."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from impprob.continuous import geometry
from impprob.continuous.cloud import Cloud
from impprob.continuous.contour import Posterior
from impprob.continuous.draws import from_draws
from impprob.continuous.elliptical import DRAWS, Elliptical
from impprob.continuous.evaluation import read_names
from impprob.continuous.guarantee import Estimate, Guarantee
from impprob.continuous.hypotheses import as_hypothesis
from impprob.continuous.parts import Part
from impprob.continuous.reference import TIE, relative_to
from impprob.continuous.regions import IntervalUnion
from impprob.continuous.simulation import read_draws
from impprob.core.errors import InputError, InputTypeError, LimitError
from impprob.core.integers import FloatArray
from impprob.core.numbers import read_rng

_SCAN = 2048
_TAILS = 10.0 ** -np.arange(3.5, 15.5, 0.25)
_MOST_VALUES = 10**7
_TOO_SPREAD = f"the distribution spreads over more than {_MOST_VALUES:,} values; use its draws"
_TINY = 1e-300  # closer to 0, some of SciPy's densities overflow


def from_distribution(
    distribution: Any,
    reference: Any = None,
    *,
    names: Sequence[Any] | None = None,
    draws: int = DRAWS,
    rng: Any = None,
) -> Posterior:
    """A SciPy distribution as a posterior. ``reference`` is a density, flat by default.

    The result is exact for one parameter, and for a multivariate normal or t distribution with a
    flat reference. Any other is simulated with ``draws`` draws, seeded by ``rng``.

    >>> from scipy import stats
    >>> from_distribution(stats.beta(8, 4)).upper(0.5)
    0.171478 (exact)
    """
    from scipy import stats

    if isinstance(distribution, stats.rv_continuous | stats.rv_discrete):
        if distribution.numargs:
            raise InputTypeError(f"give {distribution.name} its parameters, as in stats.beta(8, 4)")
        distribution = distribution()
    if hasattr(distribution, "support") and hasattr(distribution, "cdf"):
        if np.ndim(distribution.support()[0]) or np.isnan(distribution.support()[0]):
            raise InputError("the distribution's parameters must be valid single numbers")
        if hasattr(distribution, "pmf"):
            _check_tail(distribution)
        if _is_discrete(distribution):
            return _enumerated(distribution, reference, names)
        return Univariate(distribution, reference, names)
    if not (hasattr(distribution, "logpdf") and hasattr(distribution, "rvs")):
        raise InputTypeError(
            f"expected a SciPy distribution with a density, not {distribution!r:.60}"
        )
    kind, draws = type(distribution).__name__, read_draws(draws)
    if reference is None and kind == "multivariate_normal_frozen":
        return Elliptical(distribution.mean, distribution.cov, None, names, draws=draws, rng=rng)
    if reference is None and kind == "multivariate_t_frozen":
        return Elliptical(
            distribution.loc, distribution.shape, distribution.df, names, draws=draws, rng=rng
        )
    sample = distribution.rvs(size=draws, random_state=read_rng(rng))
    if kind == "dirichlet_frozen":  # the last share is fixed by the others, and has no density
        alpha = distribution.alpha

        def log_density(points: FloatArray) -> Any:
            return np.log(np.column_stack([points, 1 - points.sum(axis=-1)])) @ (alpha - 1)

        return from_draws(sample[:, :-1], log_density, reference, names=names)
    return from_draws(sample, distribution.logpdf, reference, names=names)


def _is_discrete(distribution: Any) -> bool:
    if not hasattr(distribution, "logpdf"):
        return True
    # SciPy's newer continuous distributions have a pmf too, which is 0.
    return hasattr(distribution, "pmf") and bool(distribution.pmf(distribution.median()) > 0)


def _check_tail(distribution: Any) -> None:
    """Refuse a heavy tail before SciPy searches it for a quantile, which can take all memory."""
    first = float(distribution.support()[0])
    if np.isfinite(first) and distribution.pmf(first) > _TAILS[-1]:
        with np.errstate(all="ignore"):
            far = distribution.pmf(first + 2 * _MOST_VALUES)
        if far * _MOST_VALUES > _TAILS[-1]:
            raise LimitError(_TOO_SPREAD)


def _quantiles(distribution: Any) -> tuple[Any, Any, Any]:
    """The quantile function, the one from above, and the upper tail, by either SciPy's names."""
    if hasattr(distribution, "ppf"):
        return distribution.ppf, distribution.isf, distribution.sf
    return distribution.icdf, distribution.iccdf, distribution.ccdf


def _enumerated(distribution: Any, reference: Any, names: Sequence[Any] | None) -> Posterior:
    below, above, _ = _quantiles(distribution)
    low, high = below(_TAILS[-1]), above(_TAILS[-1])
    if np.isnan(high - low):
        raise LimitError(
            "SciPy finds no quantiles for these parameters; use the distribution's draws"
        )
    if high - low >= _MOST_VALUES:
        raise LimitError(_TOO_SPREAD)
    listed = getattr(getattr(distribution, "dist", None), "xk", None)
    points = (
        np.arange(low, high + 1)
        if listed is None
        else listed + (distribution.support()[0] - listed.min())
    )[:, None].astype(float)
    surprise = relative_to(distribution.logpmf, reference)
    weights = distribution.pmf(points[:, 0])
    return Cloud(
        read_names(names, 1), points, surprise(points, True), Guarantee.EXACT, weights=weights
    )


class Univariate(Posterior):
    """A distribution of one parameter, cut into stretches on which its density is monotone.

    The turning points are found by scanning 2,048 quantiles and the tails, so a narrower bump would
    be missed.
    """

    guarantee = Guarantee.EXACT

    def __init__(self, distribution: Any, reference: Any, names: Sequence[Any] | None) -> None:
        self.names, self._distribution = read_names(names, 1), distribution
        self._relative = relative_to(distribution.logpdf, reference)
        below, above, self._tail = _quantiles(distribution)
        low, high = map(float, distribution.support())
        grid = np.concatenate([below(_TAILS), below(np.arange(1, _SCAN) / _SCAN), above(_TAILS)])
        grid = np.unique(grid[(grid > low) & (grid < high)])
        self._relative(grid[:, None], True)
        if not 0 <= distribution.cdf(2 * grid[0] - grid[-1]) <= 1:  # a circular one repeats itself
            low, high = np.nextafter(grid[[0, -1]], [-np.inf, np.inf])
        # Midpoints show a gap in the support, which no quantile falls in.
        self._support, self._grid = (low, high), np.union1d(grid, grid[1:] / 2 + grid[:-1] / 2)
        span = grid[-1] - grid[0]
        outer = self._outwards(grid[0], low, span), self._outwards(grid[-1], high, span)
        scanned = np.unique(np.concatenate([self._grid, *outer]))
        self._knots = scanned[[0, -1]]
        self._knots = np.array([scanned[0], *sorted(self._turning_points(scanned)), scanned[-1]])
        self._heights = self._surprise(self._knots)

    def _outwards(self, last: float, end: float, span: float) -> FloatArray:
        """Points on the way to an end, as far as the relative density can be computed."""
        with np.errstate(all="ignore"):
            if np.isfinite(end):
                ladder = end + (last - end) * np.geomspace(1, _TINY, 64)
                ladder = np.where(ladder == end, np.nextafter(end, last), ladder)
            else:
                ladder = last + np.sign(end) * span * np.append(0, np.geomspace(0.01, 1e6, 64))
            return np.asarray(ladder[np.isfinite(self._relative(ladder[:, None], False))])

    def _turning_points(self, grid: FloatArray) -> Iterator[float]:
        from scipy.optimize import minimize_scalar

        def heights(values: Any) -> FloatArray:
            return np.maximum(self._surprise(np.atleast_1d(values)), -1e100)

        steps = np.diff(heights(grid))
        for before, after in itertools.pairwise(np.flatnonzero(np.abs(steps) > TIE)):
            if steps[before] * steps[after] < 0:
                start, sign = grid[before], np.sign(steps[before])
                width = grid[after + 1] - start
                found = minimize_scalar(
                    lambda share, a=start, w=width, s=sign: -s * heights(a + share * w)[0],
                    bounds=(0, 1),
                    method="bounded",
                    options={"xatol": 1e-14},
                )
                both = np.array([start + found.x * width, grid[after]])
                yield both[np.argmax(sign * heights(both))]

    @property
    def turns(self) -> FloatArray:
        """Values between which the contour is monotone."""
        return self._knots

    def _surprise(self, values: FloatArray) -> FloatArray:
        # Between the outermost knot and the end of the support the density may underflow.
        (low, high), inner = self._support, values.clip(self._knots[0], self._knots[-1])
        is_beyond = (values < low) | (values > high)
        return np.where(is_beyond, -np.inf, self._relative(inner[:, None], False))

    def _mass(self, lows: Any, highs: Any) -> Any:
        # Each tail is taken from its own side, so that small masses keep their digits.
        cdf, tail = self._distribution.cdf, self._tail
        return np.where(cdf(lows) < 0.5, cdf(highs) - cdf(lows), tail(lows) - tail(highs))

    def _value(self, levels: FloatArray) -> FloatArray:
        """The probability of a density no higher than each level."""
        total = np.zeros(len(levels))
        outer = np.concatenate([self._support[:1], self._knots[1:-1], self._support[1:]])
        for piece in range(len(self._knots) - 1):
            bottom, top = (
                (piece, piece + 1)
                if self._heights[piece] <= self._heights[piece + 1]
                else (piece + 1, piece)
            )
            edge = geometry.bisect(
                lambda values: self._surprise(values) <= levels + TIE / 100,
                np.full(len(levels), self._knots[bottom]),
                np.full(len(levels), self._knots[top]),
            )
            edge = np.where(self._heights[top] <= levels + TIE, outer[top], edge)
            mass = self._mass(np.minimum(outer[bottom], edge), np.maximum(outer[bottom], edge))
            total += np.where(self._heights[bottom] <= levels + TIE, mass, 0)
        return np.where(levels + TIE >= self._heights.max(), 1, np.clip(total, 0, 1))

    def _at(self, points: FloatArray) -> FloatArray:
        return self._value(self._surprise(points[:, 0]))

    def _pieces(self, part: Part) -> list[tuple[float, float]]:
        if not part.predicates:
            return [part.interval()]
        centre, spread = np.median(self._grid), self._grid[-1] - self._grid[0]
        return part.pieces(np.union1d(self._grid, self._knots), centre, spread)

    def _supremum(self, part: Part) -> Estimate:
        low, high = self._support
        ends = np.clip(
            [[max(a, low), min(b, high)] for a, b in self._pieces(part) if a <= high and b >= low],
            *self._knots[[0, -1]],
        ).reshape(-1, 2)
        is_covered = ((ends[:, :1] <= self._knots) & (self._knots <= ends[:, 1:])).any(axis=0)
        heights = np.append(self._surprise(ends.ravel()), self._heights[is_covered])
        value = self._value(heights.max(keepdims=True))[0] if len(heights) else 0
        return Estimate(
            value, Guarantee.APPROXIMATE if part.predicates and value < 1 else Guarantee.EXACT
        )

    def _region(self, alpha: float) -> IntervalUnion:
        grid = np.union1d(self._grid, self._knots)
        heights, alpha = self._surprise(grid), alpha + self.slack(alpha)
        # The least level whose e-value exceeds alpha, narrowed down 64 candidates at a time.
        levels = np.unique(heights[np.isfinite(heights)])
        for _ in range(9):
            first = min(
                int(np.searchsorted(self._value(levels), alpha, side="right")), len(levels) - 1
            )
            levels = np.linspace(levels[max(first - 1, 0)], levels[first], 65)
        pieces = geometry.pieces_where(
            lambda values: self._surprise(values) >= levels[-1] - TIE / 100, grid
        )
        outermost = dict(zip(self._knots[[0, -1]].tolist(), self._support, strict=True))
        return IntervalUnion(
            ([outermost.get(end, end) for end in piece] for piece in pieces),
            self.guarantee,
            *self.names,
        )

    def probability(self, hypothesis: Any) -> Estimate:
        parts = as_hypothesis(hypothesis, self.names).parts(self.names)
        pieces = geometry.merged(piece for part in parts for piece in self._pieces(part))
        total = sum(self._mass(low, high) for low, high in pieces)
        is_searched = any(part.predicates for part in parts)
        return Estimate(total, Guarantee.APPROXIMATE if is_searched else Guarantee.EXACT)
