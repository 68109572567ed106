"""Which rays of a cone are neighbours, read off the constraints that each meets with equality."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from impprob.core.integers import SCRAMBLE, Indices
from impprob.core.runs import spans

WORD = 64
_BLOCK = 2**17
_PAIRS_PER_EDGE = 100  # comparing so many pairs takes as long as looking up one edge

Bits = NDArray[np.uint64]


def neighbours(tight: Bits, inside: Indices, outside: Indices, width: int) -> Iterator[Indices]:
    """Pairs of a ray inside and a ray outside that span a two-dimensional face, in batches."""
    # A neighbour shares its constraints with the rays outside, and with many rows few rays do.
    shared = _count(tight & np.bitwise_or.reduce(tight[outside]))
    inside = inside[shared[inside] >= width - 2]
    # A ray with no more tight constraints than it needs has independent ones, so counting
    # settles its pairs. Two degenerate rays are neighbours if no third lies on their face.
    is_degenerate = _count(tight) > width - 1
    loose = ~tight[is_degenerate].T.copy()
    mine, theirs = (side[~is_degenerate[side]] for side in (inside, outside))
    parts = [(inside, outside)]
    if len(mine) * len(theirs) > _PAIRS_PER_EDGE * width * (len(mine) + len(theirs)):
        yield _by_edges(tight, mine, theirs, width)
        parts = [(inside[is_degenerate[inside]], outside), (mine, outside[is_degenerate[outside]])]
    for sides in parts:
        for pairs in _sharing_enough(tight, *sides, width):
            doubtful = np.flatnonzero(is_degenerate[pairs].all(axis=0))
            if len(doubtful):
                faces = tight[pairs[0, doubtful]] & tight[pairs[1, doubtful]]
                pairs = np.delete(pairs, doubtful[_rays_on(faces, loose) > 2], axis=1)
            yield pairs


def _sharing_enough(
    tight: Bits, inside: Indices, outside: Indices, width: int
) -> Iterator[Indices]:
    theirs, step = tight[outside].T.copy(), max(1, _BLOCK // (len(outside) or 1))
    for start in range(0, len(inside), step):
        block = inside[start : start + step]
        found = np.flatnonzero(_shared_bits(tight[block], theirs) >= width - 2)
        if len(found):
            yield np.array([block[found // len(outside)], outside[found % len(outside)]])


def _by_edges(tight: Bits, inside: Indices, outside: Indices, width: int) -> Indices:
    """Rays with no constraint to spare are neighbours if they agree after each drops one."""
    codes = np.cumprod(np.full(WORD * tight.shape[1], SCRAMBLE, dtype=np.uint64))
    codes ^= codes >> np.uint64(29)

    def edges(rays: Indices) -> Bits:
        flags = np.unpackbits(tight[rays].view(np.uint8), axis=1, bitorder="little").view(bool)
        own = codes[np.flatnonzero(flags) % len(codes)].reshape(len(rays), width - 1)
        return np.ravel(own.sum(axis=1, keepdims=True) - own)

    mine, theirs = edges(inside), edges(outside)
    my_order, their_order = np.argsort(mine), np.argsort(theirs)
    mine, theirs = mine[my_order], theirs[their_order]
    other, one = spans(np.searchsorted(mine, theirs), np.searchsorted(mine, theirs, "right"))
    pairs = inside[my_order[one] // (width - 1)], outside[their_order[other] // (width - 1)]
    # Equal sums of codes may be chance.
    is_edge = _count(tight[pairs[0]] & tight[pairs[1]]) >= width - 2
    return np.unique(np.array(pairs)[:, is_edge], axis=1)


def _rays_on(faces: Bits, loose: Bits) -> Indices:
    """How many rays meet all constraints of each face. ``loose`` has a ray in each column."""
    step = max(1, _BLOCK // loose.shape[1])
    blocks = (
        _shared_bits(faces[start : start + step], loose) for start in range(0, len(faces), step)
    )
    return np.concatenate([np.count_nonzero(block == 0, axis=1) for block in blocks])


def _shared_bits(rows: Bits, columns: Bits) -> NDArray[np.integer]:
    """For each row and each column, the number of bits that both have."""
    counts = np.zeros((len(rows), columns.shape[1]), dtype=np.min_scalar_type(WORD * len(columns)))
    for word, column in zip(rows.T, columns, strict=True):
        counts += np.bitwise_count(word[:, None] & column)
    return counts


def _count(rows: Bits) -> NDArray[np.integer]:
    """The number of bits in each row. `einsum` adds along a short axis much faster than `sum`."""
    counts: NDArray[np.integer] = np.einsum("ij->i", np.bitwise_count(rows), dtype=np.uint32)
    return counts


def to_bits(flags: NDArray[np.bool_]) -> Bits:
    packed = np.zeros((len(flags), -(-flags.shape[1] // WORD) * 8), dtype=np.uint8)
    packed[:, : -(-flags.shape[1] // 8)] = np.packbits(flags, axis=1, bitorder="little")
    return packed.view("<u8")
