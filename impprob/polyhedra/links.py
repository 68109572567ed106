"""`Runs` as a sparse matrix, in which a long run is the difference of two tail sums."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from impprob.core import integers, matrix
from impprob.core.integers import Indices
from impprob.core.runs import Runs, spans

SHORT = 4  # entries


class Linked(NamedTuple):
    """The entries that are not zero, row by row, with a further column and row for each link.

    A link is the sum of the columns from some place to the end of an order, and its row, which
    comes to 0, says so. ``chains`` has the number of each link's order.
    """

    rows: Indices
    columns: Indices
    values: NDArray[Any]
    chains: Indices


def linked(table: Runs, count: int) -> Linked:
    """The same products, with links in the first ``count`` rows."""
    (height, width), levels, size = table.shape, table.levels, len(table.levels)
    if levels.dtype.kind != "f":
        levels = integers.widen(levels, 2 * integers.magnitude(levels))
    # A short run stands out from the long one before it, or else from the one after it.
    is_long = (table.ends - table.starts > SHORT) & (table.rows < count)
    before = np.maximum.accumulate(np.where(is_long, np.arange(size), -1))
    after = np.minimum.accumulate(np.where(is_long, np.arange(size), size)[::-1])[::-1]
    nearest = np.where(before >= table.firsts[table.rows], before, after)
    ground = np.append(levels, 0)[nearest] * (nearest < table.firsts[table.rows + 1])
    steps = ground - np.where(table.starts > 0, np.roll(ground, 1), 0)
    stepping = np.flatnonzero(steps)
    cuts, tails = np.unique(table.stretches[0][stepping], return_inverse=True)
    # Link k reads: the sum from cut k to the next, - z[k] + z[k + 1] == 0, within one order.
    chains, links = cuts // width, np.arange(len(cuts))
    ends = np.minimum(np.append(cuts[1:], table.columns.size), (chains + 1) * width)
    owners, places = spans(cuts, ends[: len(cuts)])
    inner = np.flatnonzero(chains[1:] == chains[:-1])
    parts: tuple[Any, ...] = (
        matrix.entries(table.with_levels(levels - ground)),
        (table.rows[stepping], width + tails, steps[stepping]),
        (height + owners, table.columns.ravel()[places], np.ones_like(owners)),
        (height + links, width + links, -np.ones_like(links)),
        (height + inner, width + inner + 1, np.ones_like(inner)),
    )
    rows, columns, values = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(rows, kind="stable")
    return Linked(rows[order], columns[order], values[order], chains)
