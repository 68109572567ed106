"""Models that are the core of a 2-monotone lower probability, and so answer by sorting."""

from collections.abc import Iterable

import numpy as np

from impprob.core import integers
from impprob.core.errors import LimitError
from impprob.core.frame import MAX_EVENTS
from impprob.core.integers import BoolArray, Indices, IntArray
from impprob.core.rationals import Vector
from impprob.core.subsets import SetFunction
from impprob.models.base import Model
from impprob.models.closed_form import ClosedFormModel, first_short
from impprob.models.constraints import Constraints
from impprob.models.long_members import least_moments
from impprob.models.pmf import Pmf
from impprob.polyhedra import MAX_VERTICES, Minima

_OPEN = -1  # marks an outcome whose mass is not yet fixed
_ENTRIES_PER_VERTEX, _BITS_PER_ENTRY, _VERY_LONG = 100, 512, 8


class TwoMonotoneModel(Model):
    """The base of those models. Their `minimise` gives every value over one denominator."""

    known_monotonicity: float = 2

    def chain_uppers(self, ranks: Indices) -> Vector:
        # One member attains the upper probability of every event in a chain.
        point = self.minimise(ranks[None].astype(np.int64)).point(0)
        return Pmf.unchecked(self.frame, point).chain_uppers(ranks)

    def minimise_updated(self, costs: IntArray, likelihood: IntArray) -> Minima | None:
        lows, highs = costs.min(axis=1), costs.max(axis=1)
        is_high, iterate = costs == highs[:, None], super().minimise_updated

        def point(row: int) -> IntArray:
            minima = iterate(costs[row : row + 1], likelihood)
            assert minima is not None, "the data can happen"
            return minima.point(0)

        are_events = np.all(is_high | (costs == lows[:, None]))
        if not (are_events or self.has_long_members):
            return iterate(costs, likelihood)
        if not self.minimise(-likelihood[None]).numerators[0]:
            return None
        if not are_events:
            values = [least_moments(self, cost[None], [1], likelihood)[0] for cost in costs]
            return Minima([int(x.p) for x in values], [int(x.q) for x in values], point)
        # For an event, one member makes the data least likely on it and most likely outside it.
        parts = np.concatenate([is_high * likelihood, ~is_high * -likelihood])
        least, most = np.array(self.minimise(parts).numerators, dtype=object).reshape(2, -1)
        inside, outside = np.where(most == 0, 1, least), -most
        return Minima(
            (inside * highs + outside * lows).tolist(), (inside + outside).tolist(), point
        )

    def vertices(self, limit: int = MAX_VERTICES) -> list[Pmf]:
        # Serving the outcomes in some order, each with its most or each with its least, gives
        # every vertex. One of the two ways often needs far fewer orders than the other.
        sides = [_Greedy(self, sign, limit) for sign in (1, -1)]
        rows = min(sides, key=_Greedy.branching).vertices()
        return Pmf.unchecked_rows(self.frame, integers.pack(sorted(rows)))


class _Greedy:
    """Extends partial pmfs one outcome at a time; ``sign=1`` gives each outcome its most."""

    def __init__(self, model: Model, sign: int, limit: int) -> None:
        self._model, self._sign, self._limit = model, sign, limit
        self._size = len(model.frame)
        self._most = max(limit, 1000) * _ENTRIES_PER_VERTEX // max(self._size, 20)
        self._check(self._size)
        alone = model.outcome_lowers() if sign > 0 else model.outcome_uppers()
        whole = self._bounds(np.ones((1, self._size), dtype=bool)).denominator
        # Long numbers count for more. Short of very long ones, a first step is always allowed.
        if (weight := 1 + whole.bit_length() // _BITS_PER_ENTRY) > 1:
            first = min(self._most, 2 * self._size) * (weight <= _VERY_LONG)
            self._most = max(self._most // weight, first)
            self._check(self._size)
        tops = integers.times(alone.numerators.astype(object), whole) // alone.denominator
        self._alone = integers.widen(tops, whole)
        self._first = self._step(np.full((1, self._size), _OPEN, dtype=self._alone.dtype))

    def branching(self) -> int:
        """How many outcomes are still open after a first step."""
        return int((self._step(self._first[:1]) == _OPEN).sum())

    def vertices(self) -> Iterable[tuple[int, ...]]:
        found: set[tuple[int, ...]] = set()
        partial = self._first
        while len(partial):
            rows = set(map(tuple, partial.tolist()))
            unfinished = [row for row in rows if _OPEN in row]
            found |= rows.difference(unfinished)
            self._check(len(found), most=self._limit)
            partial = np.array(unfinished, dtype=partial.dtype)
            partial = self._step(partial) if unfinished else partial
        return found

    def _step(self, partial: IntArray) -> IntArray:
        states, state_of = np.unique(partial == _OPEN, axis=0, return_inverse=True)
        totals = self._bounds(states).numerators
        # Where the bounds of the open outcomes add up to their joint bound, each gets its own.
        is_forced = totals == integers.dot(states.astype(np.int64), self._alone)
        state, outcome = np.nonzero(states & ~is_forced[:, None])
        self._check(len(state))
        without = states[state]
        without[np.arange(len(state)), outcome] = False
        gains = np.where(is_forced[:, None], self._alone, 0).astype(partial.dtype)
        if len(state):
            gains[state, outcome] = totals[state] - self._bounds(without).numerators
        gains = gains[state_of.ravel()]
        # An outcome whose most is its least has no choice, so it starts no branch.
        partial = np.where((partial == _OPEN) & (gains == self._alone), gains, partial)
        is_open = partial == _OPEN
        row, outcome = np.nonzero(is_open)
        self._check(len(row))
        extended = partial[row]
        extended[np.arange(len(row)), outcome] = gains[row, outcome]
        return np.concatenate([extended, partial[~is_open.any(axis=1)]])

    def _bounds(self, events: BoolArray) -> Vector:
        return self._model.event_bounds(len(events), events.__getitem__, self._sign)

    def _check(self, count: int, most: int | None = None) -> None:
        if count > (self._most if most is None else most):
            raise LimitError(
                f"listing the vertices is past the limit of {self._limit:,}; pass a larger limit=,"
                " or ask for bounds, which need no enumeration"
            )


def sorted_minima(costs: IntArray, order: Indices, masses: IntArray, denominator: int) -> Minima:
    """The values when each row's outcomes, in ``order``, get that row's masses."""
    ordered = np.take_along_axis(costs, order, axis=1)

    def point(row: int) -> IntArray:
        weights: IntArray = np.empty_like(masses[row])
        weights[order[row]] = masses[row]
        return weights

    numerators = integers.row_dots(ordered, masses).tolist()
    return Minima(numerators, [denominator] * len(costs), point)


def choquet_minima(table: Vector, costs: IntArray) -> Minima:
    """The Choquet integral of each row, for a set function in binary order."""
    order = np.argsort(-costs, axis=1)
    values = table.numerators[np.cumsum(1 << order, axis=1)]
    before = np.concatenate([np.zeros_like(values[:, :1]), values[:, :-1]], axis=1)
    return sorted_minima(costs, order, integers.plus(values, -before), table.denominator)


class Core(ClosedFormModel, TwoMonotoneModel):
    """The pmfs that dominate a table of lower probabilities, which must be 2-monotone."""

    def __init__(self, table: SetFunction) -> None:
        self.frame, self._table = table.frame, table

    def minimise(self, costs: IntArray) -> Minima:
        return choquet_minima(self._table.vector, costs)

    def separating_cost(self, masses: Vector) -> IntArray | None:
        chances = Pmf.from_vector(self.frame, masses).lower_table(len(self._table)).vector
        mask = first_short(chances, self._table.vector)
        return None if mask is None else mask >> np.arange(len(masses)) & 1

    def lower_table(self, limit: int = MAX_EVENTS) -> SetFunction:
        return self._table

    def _describe(self) -> Constraints:
        return Constraints.from_table(self._table)

    def __repr__(self) -> str:
        return f"Core({self._table!r})"
