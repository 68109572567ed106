"""One `Runs` from several, with as few orders of the columns as is cheap."""

from collections.abc import Sequence

import numpy as np

from impprob.core import integers
from impprob.core.integers import Indices
from impprob.core.runs import Runs, check_held, spans


def side_by_side(parts: Sequence[Runs]) -> Runs:
    """One to the right of another."""
    offsets = np.cumsum([0, *(part.shape[1] for part in parts)]).tolist()
    placed = list(zip(parts, offsets, strict=False))
    found = _gathered(
        (len(parts[0]), offsets[-1]),
        [part.rows for part in parts],
        [part.starts + offset for part, offset in placed],
        parts,
    )
    if all(part.orders is None for part in parts):
        return found
    each = np.array([part.choices for part in parts])
    mixes, choices = np.unique(each, axis=1, return_inverse=True)
    check_held(mixes.shape[1] * offsets[-1])
    orders = [part.columns[own] + offset for (part, offset), own in zip(placed, mixes, strict=True)]
    return found.with_orders(np.hstack(orders), choices.ravel())


def stacked(parts: Sequence[Runs]) -> Runs:
    """One below another. None is empty."""
    offsets = np.cumsum([0, *map(len, parts)]).tolist()
    shape, placed = (offsets[-1], parts[0].shape[1]), list(zip(parts, offsets, strict=False))
    if all(part.orders is None for part in parts):
        rows = [part.rows + offset for part, offset in placed]
        return _gathered(shape, rows, [part.starts for part in parts], parts)
    groups = [
        (offset + rows, group)
        for part, offset in placed
        if part.orders is not None
        for rows, group in part.by_order()
    ]
    if plain := [(part, offset) for part, offset in placed if part.orders is None]:
        rows = [offset + np.arange(len(part)) for part, offset in plain]
        groups.append((np.concatenate(rows), stacked([part for part, _ in plain])))
    moved = _aligned([group for _, group in groups])
    known, choices, rows = dict[bytes, int](), np.zeros(shape[0], dtype=np.intp), []
    for (numbers, _), group in zip(groups, moved, strict=True):
        choices[numbers] = known.setdefault(group.columns.tobytes(), len(known))
        rows.append(numbers[group.rows])
    check_held(len(known) * shape[1])
    orders = np.frombuffer(b"".join(known), dtype=np.intp).reshape(len(known), -1)
    found = _gathered(shape, rows, [group.starts for group in moved], moved)
    return found.with_orders(orders, choices)


def _gathered(
    shape: tuple[int, int], rows: list[Indices], starts: list[Indices], parts: Sequence[Runs]
) -> Runs:
    owners, levels = np.concatenate(rows), np.concatenate([part.levels for part in parts])
    reading = np.argsort(owners, kind="stable")
    return Runs.tidied(shape, owners[reading], np.concatenate(starts)[reading], levels[reading])


def _aligned(groups: Sequence[Runs]) -> list[Runs]:
    """The same matrices of one order each. Those that can do without their own share one."""
    plain, shared = np.arange(groups[0].shape[1]), list[Indices]()
    homes = [plain] * len(groups)
    # Those with most to lose by another order have their way.
    for number in np.argsort([-_count_unusual(group) for group in groups], kind="stable"):
        own = groups[number].columns[0]
        is_moved = own != plain
        # Orders that move different columns, as on the variables of different models, make one.
        fits = (one for one in shared if ((one == plain) | (one == own))[is_moved].all())
        if (home := next(fits, None)) is None:
            shared.append(home := plain.copy())
        home[is_moved], homes[number] = own[is_moved], home
    return [
        _along(group, shared[0]) or _along(group, home) or group
        for group, home in zip(groups, homes, strict=True)
    ]


def _count_unusual(runs: Runs) -> int:
    return int((runs.ends - runs.starts)[runs.levels != runs.usual()[runs.rows]].sum())


def _along(runs: Runs, order: Indices) -> Runs | None:
    """The same matrix along another order, unless that costs more than an order of its own."""
    if np.array_equal(order, runs.columns[0]):
        return runs
    (height, width), usual = runs.shape, runs.usual()
    targets = np.argsort(order)[runs.columns[0]]
    # Each run that is not usual falls into pieces, where neighbours do not stay neighbours.
    cuts = np.flatnonzero(np.diff(targets, prepend=-2, append=-2) != 1)
    used = np.flatnonzero(runs.levels != usual[runs.rows])
    firsts = np.searchsorted(cuts, runs.starts[used], "right") - 1
    lasts = np.searchsorted(cuts, runs.ends[used])
    if (lasts - firsts).sum() > 2 * len(runs.levels) + width:
        return None
    owners, pieces = spans(firsts, lasts)
    old, rows = used[owners], np.arange(height)
    starts = np.maximum(runs.starts[old], cuts[pieces])
    lengths = np.minimum(runs.ends[old], cuts[pieces + 1]) - starts
    found = Runs.summed(
        runs.shape,
        np.append(runs.rows[old], rows),
        np.append(targets[starts], 0 * rows),
        np.append(targets[starts] + lengths, np.full(height, width)),
        np.append(integers.plus(runs.levels[old], -usual[runs.rows[old]]), usual),
    )
    return found.with_orders(order[None])
