"""Integer masses on sets, held in whichever of three forms was asked for."""

from functools import cached_property

import numpy as np

from impprob.core import integers
from impprob.core.errors import LimitError
from impprob.core.event import indicators
from impprob.core.integers import BoolArray, IntArray

MAX_DENSE_OUTCOMES = 24
MASK_BITS = 63  # masks on more outcomes are Python ints
TINY = 48  # up to this many focal sets, a dict beats arrays


class FocalSets:
    """Positive numerators on masks, which add up to ``denominator``.

    It is made from one form: ``masses``, a dict; ``arrays``, rising masks and their numerators; or
    ``table``, a numerator for every mask. The others are made on first use.
    """

    def __init__(
        self,
        size: int,
        denominator: int,
        *,
        masses: dict[int, int] | None = None,
        arrays: tuple[IntArray, IntArray] | None = None,
        table: IntArray | None = None,
    ) -> None:
        self.size, self.denominator = size, denominator
        self.is_tiny = masses is not None and len(masses) <= TINY
        self.is_dense = table is not None
        if masses is not None:
            self.masses = masses
        if arrays is not None:
            self.arrays = arrays
        if table is not None:
            self.table = table

    @cached_property
    def masses(self) -> dict[int, int]:
        masks, numerators = self.arrays
        return dict(zip(masks.tolist(), numerators.tolist(), strict=True))

    @cached_property
    def arrays(self) -> tuple[IntArray, IntArray]:
        if self.is_dense:
            masks = np.flatnonzero(self.table)
            return masks, self.table[masks]
        listed = sorted(self.masses)
        numerators = integers.pack([self.masses[mask] for mask in listed])
        return self.pack_masks(listed), integers.widen(numerators, self.denominator)

    @cached_property
    def table(self) -> IntArray:
        if self.size > MAX_DENSE_OUTCOMES:
            raise LimitError(
                f"a table of all events on {self.size} outcomes is past the limit of"
                f" {MAX_DENSE_OUTCOMES}; ask for single events, or coarsen the frame"
            )
        masks, numerators = self.arrays
        table = np.zeros(1 << self.size, dtype=numerators.dtype)
        table[masks] = numerators
        return table

    def pack_masks(self, masks: list[int]) -> IntArray:
        """Masks as an array of the kind that this frame needs."""
        return np.array(masks, dtype=np.int64 if self.size <= MASK_BITS else object)

    def members(self) -> BoolArray:
        """One row of truth values for each focal set."""
        return indicators(self.arrays[0].tolist(), self.size)

    def __len__(self) -> int:
        return len(self.masses if "masses" in self.__dict__ else self.arrays[0])

    def at(self, mask: int) -> int:
        """The numerator of one set."""
        if self.is_dense:
            return int(self.table[mask])
        if "masses" in self.__dict__:
            return self.masses.get(mask, 0)
        masks, numerators = self.arrays
        place = int(masks.searchsorted(mask))
        return int(numerators[place]) if place < len(masks) and masks[place] == mask else 0

    def sum_where(self, among: int, pattern: int) -> int:
        """The numerator of all focal sets that agree with ``pattern`` on the bits of ``among``."""
        if self.is_tiny:
            return sum([mass for mask, mass in self.masses.items() if mask & among == pattern])
        if self.is_dense:
            bits = range(self.size - 1, -1, -1)
            corner = tuple(pattern >> bit & 1 if among >> bit & 1 else slice(None) for bit in bits)
            return int(np.sum(self.table.reshape((2,) * self.size)[corner]))
        masks, numerators = self.arrays
        return int(numerators[masks & among == pattern].sum())


def merge(size: int, denominator: int, masks: IntArray, numerators: IntArray) -> FocalSets:
    """Add up positive numerators whose masks are equal. Their sum is ``denominator``."""
    numerators = integers.widen(numerators, denominator)
    if size <= MAX_DENSE_OUTCOMES and 1 << size <= 8 * len(masks):
        table = np.zeros(1 << size, dtype=numerators.dtype)
        np.add.at(table, masks, numerators)
        return FocalSets(size, denominator, table=table)
    order = np.argsort(masks)
    masks = masks[order]
    starts = np.flatnonzero(np.append(True, masks[1:] != masks[:-1]))
    return FocalSets(
        size, denominator, arrays=(masks[starts], np.add.reduceat(numerators[order], starts))
    )
