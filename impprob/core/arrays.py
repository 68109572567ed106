"""Tables of all events as flat arrays, in the orders that other libraries use."""

from typing import Any

import numpy as np

from impprob.core import integers, subsets
from impprob.core.errors import InputError, check_choice
from impprob.core.frame import Frame
from impprob.core.integers import Indices
from impprob.core.rationals import Vector


def masks_in_order(size: int, order: str) -> Indices:
    """The mask at each place of an array.

    ``"binary"`` is the masks themselves. ``"cardinality"`` is by size, and then as
    ``itertools.combinations`` lists them.

    >>> masks_in_order(3, "cardinality").tolist()
    [0, 1, 2, 4, 3, 5, 6, 7]
    """
    masks = np.arange(1 << size)
    if order == "binary":
        return masks
    check_choice(order, ("binary", "cardinality"), "order")
    mirrored = masks.reshape((2,) * size).T.ravel()
    return np.lexsort((-mirrored, subsets.sizes(len(masks))))


def write_array(values: Vector, order: str, *, exact: bool) -> Any:
    """A table in binary order as a float array, or as a list of Fractions."""
    ordered = values.take(masks_in_order(len(values).bit_length() - 1, order))
    if exact:
        return list(ordered.fractions())
    is_long = max(integers.magnitude(ordered.numerators), ordered.denominator) > 2**53
    numerators = ordered.numerators.astype(object) if is_long else ordered.numerators
    return integers.quotients(numerators, ordered.denominator)


def in_binary_order(frame: Frame, array: Any, order: str) -> Any:
    """The entries of an array with one for each event, rearranged."""
    is_flat = array.ndim == 1 if isinstance(array, np.ndarray) else isinstance(array, list | tuple)
    if not is_flat or len(array) != 1 << len(frame):
        found = f"{len(array):,} entries" if is_flat else f"{array!r:.60}"
        raise InputError(
            f"expected a flat array, one entry for each of the 2**{len(frame)} events, not {found}"
        )
    places = np.argsort(masks_in_order(len(frame), order))
    return array[places] if isinstance(array, np.ndarray) else [array[place] for place in places]
