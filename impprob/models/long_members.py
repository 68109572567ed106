"""Answers of a 2-monotone model whose members are too long to write down.

Only the order of a cost decides which member is least for it, so short costs can stand for long
ones. Numbers are FLINT's, since reducing a long `Fraction` takes quadratic time.
"""

from typing import Any

import numpy as np

from impprob.core import integers
from impprob.core.integers import IntArray
from impprob.models.base import Model


def expectations(model: Model, cost: IntArray, rows: IntArray) -> list[Any]:
    """Each row's expectation under one member that is least for the cost."""
    from flint import fmpq

    # Steps so steep that adding a row changes no order, and so adds its expectation.
    steps = integers.times(np.argsort(np.argsort(cost)), 2 * int(np.abs(rows).max()) + 1)
    minima = model.minimise(np.concatenate([steps[None], integers.plus(rows, steps)]))
    alone, *sums = minima.numerators
    return [fmpq(total - alone, minima.denominators[0]) for total in sums]


def least_updated(model: Model, cost: IntArray, likelihood: IntArray) -> Any:
    """The least expectation after Bayes' rule, by Dinkelbach's iteration; the data can happen."""
    rows = np.array([cost.astype(object) * likelihood, likelihood], dtype=object)
    # Two outcomes change order at values that are more than one step of this grid apart, so one
    # of the grid points around a value orders them as it does.
    grid = int(likelihood.max()) ** 2 + 1

    def ratios(*costs: IntArray) -> list[Any]:
        pairs = (expectations(model, one, rows) for one in costs)
        return [total / chance for total, chance in pairs if chance]

    (value,) = ratios(-likelihood)
    while True:
        below = int((value * grid).floor())
        found = ratios(*(rows[0] * grid - rows[1] * near for near in (below, below + 1)))
        if (least := min(found, default=value)) >= value:
            return value
        value = least
