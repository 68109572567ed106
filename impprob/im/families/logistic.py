"""Logistic regression."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from impprob.continuous.evaluation import read_names
from impprob.core.errors import InputError, naming
from impprob.core.integers import FloatArray, Indices
from impprob.im.families import newton
from impprob.im.families.base import Family
from impprob.im.families.samples import read_counts, read_design

_BLOCK = 2**20
_MOST_TABLE_WORK = 2 * 10**7
_NODES_PER_ROOT = 16
_AHEAD = 12  # rows of the table that are filled before they are needed
# Interpolation overstates the greatest log-likelihood; this much less lets the contour reach 1.
_SLACK = 2e-3


class LogisticRegression(Family):
    """The data are the successes in each row's ``trials``.

    ``predictors`` are as for `LinearRegression`. A separated sample, observed or simulated, counts
    with the supremum of its likelihood.
    """

    def __init__(self, predictors: Any, trials: Any = 1, *, intercept: bool = True) -> None:
        self._rows, names = read_design(predictors, intercept=intercept)
        self.names = read_names(names, len(names))
        self.lows, self.highs = np.full(len(names), -np.inf), np.full(len(names), np.inf)
        with naming("trials"):
            counts = read_counts(trials, least=1)
        if len(counts) not in (1, len(self._rows)):
            raise InputError(f"there are {len(counts)} trials for {len(self._rows)} rows")
        self._row_trials = np.broadcast_to(counts, len(self._rows))
        self._matrix, groups = np.unique(self._rows, axis=0, return_inverse=True)
        self._trials = np.bincount(groups.ravel(), self._row_trials).astype(np.int64)
        # Newton's method works on orthogonal columns, whatever the scales of the predictors.
        self._turn = np.linalg.inv(np.linalg.qr(self._matrix * np.sqrt(self._trials)[:, None])[1])
        total = int(self._trials.sum())
        self._nodes = int(_NODES_PER_ROOT * np.sqrt(total)) + 2
        is_small = total * self._nodes * len(self._matrix) <= _MOST_TABLE_WORK
        self._table = None
        if intercept and len(names) == 2 and is_small:
            self._table = np.full((total + 1, self._nodes + 1), np.nan)
            rising = np.repeat(self._matrix[:, 1], self._trials)
            self._least = np.append(0, np.cumsum(rising))
            self._widths = (np.append(0, np.cumsum(rising[::-1])) - self._least) / self._nodes

    def _read(self, data: Any) -> Any:
        if np.size(data) != len(self._rows):
            raise InputError(f"there are {np.size(data)} responses for {len(self._rows)} rows")
        return read_counts(data, self._row_trials) @ self._rows

    def log_likelihood(self, statistics: FloatArray, points: FloatArray) -> Any:
        logits = points @ self._matrix.T
        totals = (np.maximum(logits, 0) + np.log1p(np.exp(-abs(logits)))) @ self._trials
        return np.einsum("...k,...k->...", statistics, points) - totals

    def _fit(self, statistics: FloatArray) -> tuple[FloatArray, FloatArray]:
        step, matrix = max(1, _BLOCK // len(self._matrix)), self._matrix @ self._turn
        if len(statistics) > step:
            fits = [self._fit(statistics[at : at + step]) for at in range(0, len(statistics), step)]
            return np.vstack([fit[0] for fit in fits]), np.concatenate([fit[1] for fit in fits])
        size, turned = len(self.names), statistics @ self._turn
        squares = (matrix[:, None] * matrix[..., None]).reshape(len(matrix), -1)

        def derivatives(rows: Indices, points: FloatArray) -> tuple[FloatArray, FloatArray]:
            chances = special.expit(points @ matrix.T)
            means = chances * self._trials
            bends = ((means * (1 - chances)) @ squares).reshape(-1, size, size)
            return turned[rows] - means @ matrix, bends + 1e-13 * np.eye(size)

        points, values = newton.maximise(
            lambda rows, points: self.log_likelihood(statistics[rows], points @ self._turn.T),
            derivatives,
            np.zeros(statistics.shape),
        )
        return points @ self._turn.T, values

    def estimate(self, statistics: FloatArray) -> FloatArray:
        return self._fit(statistics)[0]

    def best(self, statistics: FloatArray, points: FloatArray) -> Any:
        if self._table is None:
            return self._fit(statistics)[1]
        # With one predictor, the maximum is read from a table with a row for each total.
        totals = statistics[:, 0].astype(np.intp)
        if np.isnan(self._table[totals.min() : totals.max() + 1, 0]).any():
            self._fill(
                self._table,
                np.arange(len(self._table))[max(totals.min() - _AHEAD, 0) : totals.max() + _AHEAD],
            )
        places = (statistics[:, 1] - self._least[totals]) / np.maximum(self._widths, 1e-300)[totals]
        places = places.clip(0, self._nodes - 1e-12)
        before = places.astype(np.intp)
        cells = totals * (self._nodes + 1) + before
        left = self._table.take(cells)
        return left + (self._table.take(cells + 1) - left) * (places - before)

    def _fill(self, table: FloatArray, totals: Indices) -> None:
        totals = totals[np.isnan(table[totals, 0])]
        sums = self._least[totals, None] + self._widths[totals, None] * np.arange(self._nodes + 1)
        statistics = np.column_stack([np.repeat(totals, self._nodes + 1), sums.ravel()])
        table[totals] = self._fit(statistics)[1].reshape(sums.shape) - _SLACK

    def simulate(self, point: FloatArray, count: int, rng: np.random.Generator) -> FloatArray:
        chances, step = special.expit(self._matrix @ point), max(1, _BLOCK // len(self._matrix))
        sizes = [(min(step, count - at), len(chances)) for at in range(0, count, step)]
        return np.vstack(
            [rng.binomial(self._trials, chances, size) @ self._matrix for size in sizes]
        )

    def sampler(self, count: int, seed: int) -> Callable[[FloatArray], FloatArray]:
        groups = len(self._trials)
        if groups * count > _BLOCK or self._trials.sum() * 10 > groups * count:
            return super().sampler(count, seed)
        # All points invert the same uniform numbers, which are sorted once for each group.
        uniform = np.random.default_rng(seed).random((groups, count)) + np.arange(groups)[:, None]
        order = np.argsort(uniform, axis=None)
        rising, places = uniform.ravel()[order], np.empty((groups, count), dtype=np.intp)
        places.ravel()[order] = np.arange(len(order))
        group = np.repeat(np.arange(groups), self._trials + 1)
        successes = np.concatenate([np.arange(trials + 1.0) for trials in self._trials])
        trials = self._trials[group]

        def draw(point: FloatArray) -> FloatArray:
            below = special.bdtr(successes, trials, special.expit(self._matrix @ point)[group])
            ends = np.searchsorted(rising, np.maximum.accumulate(below + group))
            ends[1:] -= ends[:-1].copy()
            return np.asarray((self._matrix.T @ successes.repeat(ends).take(places)).T)

        return draw
