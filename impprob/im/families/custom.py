"""Users' own families."""

import contextlib
import itertools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from impprob.continuous.coordinates import Ends
from impprob.continuous.evaluation import read_floats, real
from impprob.core.errors import InputError, InputTypeError, LimitError
from impprob.core.integers import FloatArray, Indices
from impprob.im.families import newton
from impprob.im.families.base import Family
from impprob.im.families.samples import read_sample

_MOST_TRIES_PER_DRAW = 500
_RUNAWAY = 300  # the log of a distance from an end that no real estimate has
_FAILURES = (ArithmeticError, RuntimeError, ValueError)


class Custom(Family):
    """A family from a log-likelihood and a simulator. ``parameters`` maps names to ``(low, high)``.

    ``theta`` is a number, or a tuple for several parameters.

    - ``log_likelihood(data, theta)`` gives a number, or one for each observation. The second form
      is much faster, if it also works on rows of data sets with a column of values for ``theta``.
    - ``simulate(theta, data, rng)`` gives a new data set like the observed ``data``.
    - ``maximiser(data)`` gives the best ``theta``. Without it Newton's method climbs from the
      tested value, for observed and simulated data alike.
    - ``statistic(data)`` is applied to every data set before the other functions see it.
    - ``ancillary(data)`` gives a discrete value; only data sets with the observed one are kept.
    - ``pivot`` is True if the ordering has the same law at every ``theta``, or is the SciPy
      distribution of minus twice the log relative likelihood.
    - ``ordering(data, theta)`` replaces the relative likelihood; higher is more plausible.

    A simulated data set on which a function fails counts in favour of ``theta``.
    """

    has_drifts = False

    def __init__(
        self,
        log_likelihood: Callable[[Any, Any], Any],
        simulate: Callable[[Any, Any, np.random.Generator], Any],
        parameters: Mapping[Any, tuple[Any, Any]] | None = None,
        *,
        maximiser: Callable[[Any], Any] | None = None,
        statistic: Callable[[Any], Any] | None = None,
        ancillary: Callable[[Any], Any] | None = None,
        pivot: Any = None,
        ordering: Callable[[Any, Any], Any] | None = None,
    ) -> None:
        if not (callable(log_likelihood) and callable(simulate)):
            raise InputTypeError("give the functions log_likelihood and simulate")
        parameters = parameters or {"theta": (-np.inf, np.inf)}
        if not hasattr(parameters, "values") or {np.shape(x) for x in parameters.values()} != {
            (2,)
        }:
            raise InputError("parameters maps each name to (low, high); an end may be infinite")
        self.names = tuple(parameters)
        self.lows, self.highs = np.array([list(map(real, x)) for x in parameters.values()]).T
        if np.any(self.lows >= self.highs):
            raise InputError("each parameter's low end must be below its high end")
        if ordering and hasattr(pivot, "sf"):
            raise InputError("with an ordering of your own, pivot can only be True")
        self._function, self._simulate, self._maximiser = log_likelihood, simulate, maximiser
        self._statistic, self._ancillary = statistic or (lambda data: data), ancillary
        self._pivot, self.ordering, self._axes = pivot, ordering, Ends(self.lows, self.highs)

    def _read(self, data: Any) -> Any:
        self._data = np.atleast_1d(read_floats(data, "the data"))
        if not self._data.size:
            raise InputError("there are no observations")
        statistic = read_floats(self._statistic(self._data), "the statistic")
        self._shape, self._is_batched = statistic.shape, False
        rows = statistic.reshape(1, -1)
        with np.errstate(all="ignore"):
            self._centre = self.estimate(rows)
            if not np.isfinite(self.log_likelihood(rows, self._centre)).all():
                self._function(statistic, self._theta(self._centre[0]))  # its own error says more
                raise InputError(
                    "the fit failed: no value that was tried gives the data a finite"
                    " log-likelihood; check the support and the ends, or give maximiser="
                )
            is_far = abs(self._axes.free(self._centre))[0, np.isfinite(self.lows)] > _RUNAWAY
            gain = self.best(rows, self._centre) - self.log_likelihood(rows, self._centre)
            if (is_far.any() or not gain[0] < 1) and not self._maximiser:
                raise InputError("the fit failed: the likelihood grows without bound")
            if np.isnan(self.simulate(self._centre[0], 20, np.random.default_rng(0))).all():
                self._simulate(self._theta(self._centre[0]), self._data, np.random.default_rng(0))
                raise InputError("simulate gives nothing but NaN, even at the estimate")
            self._is_batched = self._works_in_batches(rows)
        return statistic

    def _theta(self, point: Any) -> Any:
        return point[0] if len(self.names) == 1 else tuple(point)

    def _works_in_batches(self, rows: FloatArray) -> bool:
        rows = np.vstack([rows, self.simulate(self._centre[0], 2, np.random.default_rng(0))])
        points = self._axes.bounded(self._axes.free(self._centre) + np.array([[0], [0.01], [0.02]]))
        try:
            together = self._in_a_batch(rows, points)
        except (*_FAILURES, IndexError, TypeError):
            return False
        return np.allclose(together, self.log_likelihood(rows, points), rtol=1e-11, atol=0)

    def _in_a_batch(self, statistics: FloatArray, points: FloatArray) -> Any:
        terms = self._function(statistics, self._theta(points.T[..., None]))
        return np.reshape(terms, (len(points), -1)).sum(axis=1)

    def each(self, function: Any, statistics: FloatArray, points: FloatArray) -> Any:
        """A function of data and theta on each pair, with NaN where it fails."""
        shape = np.broadcast_shapes(statistics.shape[:-1], points.shape[:-1])
        rows, places = (
            np.broadcast_to(x, (*shape, x.shape[-1])).reshape(-1, x.shape[-1])
            for x in (statistics, points)
        )
        if function is self._function and self._is_batched and len(rows):
            with contextlib.suppress(*_FAILURES):  # then the rows that fail are found one by one
                return self._in_a_batch(rows, places).reshape(shape)
        found = [
            np.sum(_attempt(function, row.reshape(self._shape), self._theta(point)))
            for row, point in zip(rows, places, strict=True)
        ]
        return np.array(found, dtype=float).reshape(shape)

    def log_likelihood(self, statistics: FloatArray, points: FloatArray) -> Any:
        return self.each(self._function, statistics, points)

    def _climb(self, statistics: FloatArray, starts: FloatArray) -> tuple[Any, Any]:
        def objective(rows: Indices, free: FloatArray) -> Any:
            return self.log_likelihood(statistics[rows], self._axes.bounded(free))

        free, values = newton.maximise(
            objective, newton.by_differences(objective, starts.shape), self._axes.free(starts)
        )
        return self._axes.bounded(free), values

    def estimate(self, statistics: FloatArray) -> FloatArray:
        if self._maximiser:
            found = (_attempt(self._maximiser, row.reshape(self._shape)) for row in statistics)
            return np.array([np.broadcast_to(x, len(self.names)) for x in found], dtype=float)
        # Each row starts from the best of a few guesses that are made from its own values.
        plain = np.tile(self._axes.bounded(np.zeros(len(self.names))), (len(statistics), 1))
        spread = statistics.std(axis=1)
        summaries = [np.median(statistics, axis=1), spread, 1 / spread]
        summaries += [statistics.min(axis=1) - spread / 9, statistics.max(axis=1) + spread / 9]
        starts, heights = plain.copy(), np.full(len(statistics), -np.inf)
        for _, axis, guess in itertools.product(
            range(2), range(len(self.names)), [None, *summaries]
        ):
            tried = starts.copy()
            tried[:, axis] = plain[:, axis] if guess is None else guess
            tried = np.where((tried > self.lows) & (tried < self.highs), tried, starts)
            is_better = (found := self.log_likelihood(statistics, tried)) > heights
            starts[is_better], heights[is_better] = tried[is_better], found[is_better]
        return np.asarray(self._climb(statistics, starts)[0])

    def best(self, statistics: FloatArray, points: FloatArray) -> Any:
        if self._maximiser:
            return super().best(statistics, points)
        count = max(len(statistics), len(points))
        return self._climb(
            *(np.broadcast_to(x, (count, x.shape[1])) for x in (statistics, points))
        )[1]

    def simulate(self, point: FloatArray, count: int, rng: np.random.Generator) -> FloatArray:
        found, kept = np.full((count, int(np.prod(self._shape))), np.nan), 0
        wanted: Any = self._ancillary and self._ancillary(self._data)
        for _ in range(count * _MOST_TRIES_PER_DRAW):
            try:
                data = np.atleast_1d(self._simulate(self._theta(point), self._data.copy(), rng))
                if self._ancillary and not np.array_equal(self._ancillary(data), wanted):
                    continue
                statistic = np.ravel(self._statistic(data))
            except _FAILURES:
                statistic = found[kept]
            if statistic.size != found.shape[1]:
                raise InputError(
                    f"simulate gave {statistic.size} numbers, and the data have {found.shape[1]}"
                )
            found[kept], kept = statistic, kept + 1
            if kept == count:
                return found
        raise LimitError(
            "the observed value of the ancillary is too rare; simulate given it instead"
        )

    def landmarks(self) -> FloatArray:
        return np.quantile(self.observed, np.linspace(0, 1, min(len(self.observed) + 1, 25)))

    def representative(self, points: FloatArray) -> FloatArray:
        return np.tile(self._centre, (len(points), 1)) if self._pivot is True else points

    def p_values(self, points: FloatArray) -> FloatArray | None:
        if not hasattr(self._pivot, "sf"):
            return None
        top = self.log_likelihood(self.observed, self._centre)
        return np.asarray(self._pivot.sf(2 * (top - self.log_likelihood(self.observed, points))))


class Distribution(Custom):
    """A sample from a SciPy family. A keyword is ``(low, high)`` if unknown, and a number if known.

    For example ``Distribution(stats.weibull_min, c=(0, inf), scale=(0, inf))``. ``maximiser`` and
    ``pivot`` are as for `Custom`.
    """

    def __init__(
        self, family: Any, *, maximiser: Any = None, pivot: Any = None, **keywords: Any
    ) -> None:
        free = {name: ends for name, ends in keywords.items() if np.ndim(ends)}
        if not free or not (hasattr(family, "rvs") and callable(family)):
            raise InputError(
                "give a SciPy family such as stats.gamma, and (low, high) for a keyword"
            )
        needed = {name.strip() for name in (family.shapes or "").split(",")} - {""}
        if wrong := (needed ^ keywords.keys()) - set(
            shifts := ["loc", "scale"][: 1 + hasattr(family, "pdf")]
        ):
            raise InputError(
                f"{family.name} has the parameters {sorted(needed) + shifts}; check {sorted(wrong)}"
            )
        self._family, self._keywords, self.has_drifts = family, keywords, hasattr(family, "pdf")
        density = family.logpmf if hasattr(family, "logpmf") else family.logpdf
        super().__init__(
            lambda data, theta: density(data, **self._filled(theta)),
            lambda theta, data, rng: self._draw(theta, np.shape(data), rng),
            free,
            maximiser=maximiser,
            pivot=pivot,
        )

    def law(self, point: FloatArray) -> Any:
        """The distribution of one observation."""
        return self._family(**self._filled(self._theta(point)))

    def _filled(self, theta: Any) -> dict[str, Any]:
        values = [theta] if len(self.names) == 1 else theta
        return self._keywords | dict(zip(self.names, values, strict=True))

    def _draw(self, theta: Any, size: tuple[int, ...], rng: np.random.Generator) -> Any:
        return self._family.rvs(size=size, random_state=rng, **self._filled(theta))

    def _read(self, data: Any) -> Any:
        return super()._read(read_sample(data, least=len(self.names)))

    def simulate(self, point: FloatArray, count: int, rng: np.random.Generator) -> FloatArray:
        size = count, len(self._data)
        return np.broadcast_to(_attempt(self._draw, self._theta(point), size, rng), size).astype(
            float
        )


def _attempt(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except _FAILURES:
        return np.nan
