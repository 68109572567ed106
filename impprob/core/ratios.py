"""Vectors whose entries keep their own denominators, where a common one would be far longer.

The n bounds of a posterior are short, but over one denominator each is n times as long.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from impprob.core import integers
from impprob.core.integers import FloatArray, Indices, IntArray
from impprob.core.rationals import LONG_BITS, WORKING_COPIES, Vector, check_digits, to_fraction

# A common denominator is long past these bits, and past so many times the average denominator.
_LONG_BITS, _LONG_TIMES = LONG_BITS, 4
_COPIES = 1024  # a denominator that stands alone counts against the limit at most this often

ZERO = Vector(np.zeros(1, dtype=np.int64))


class Ratios(Vector):
    """A `Vector` that works out ``denominator`` and ``numerators`` only when they are read.

    The denominator is the least common multiple of ``factors``, which sums and selections pass
    on, so that both come out as they would for a plain vector.
    """

    __slots__ = ("_bottoms", "_factors", "_tops")

    def __init__(self, tops: IntArray, bottoms: IntArray, factors: frozenset[int]) -> None:
        self._tops, self._bottoms, self._factors = tops, bottoms, factors

    def __getattr__(self, name: str) -> Any:
        if name == "denominator":
            self.denominator = self._common(min(len(self), _COPIES))
        elif name == "numerators":
            self.denominator = self._common(WORKING_COPIES * len(self))
            numerators = integers.pack(self._tops * self.denominator // self._bottoms)
            numerators.setflags(write=False)
            self.numerators = numerators
        return object.__getattribute__(self, name)

    def _common(self, copies: int) -> int:
        from flint import fmpz

        def lcm(one: Any, other: Any) -> Any:
            common = one.lcm(other)
            check_digits(common.bit_length() * copies, len(self))
            return common

        return int(_in_halves(lcm, list(map(fmpz, self._factors))))

    def __len__(self) -> int:
        return len(self._tops)

    def __getitem__(self, position: int) -> Fraction:
        return to_fraction(self._tops[position], self._bottoms[position])

    def __reduce__(self) -> tuple[Any, ...]:
        return Ratios, _parts(self)

    @property
    def signs(self) -> IntArray:
        return self._tops

    @property
    def order_keys(self) -> IntArray:
        return integers.ranks(integers.order_keys(self._tops, self._bottoms))

    def fractions(self) -> tuple[Fraction, ...]:
        return tuple(map(to_fraction, self._tops.tolist(), self._bottoms.tolist()))

    def floats(self) -> FloatArray:
        return integers.quotients(self._tops, self._bottoms)

    def ratios(self) -> list[tuple[int, int]]:
        return [value.as_integer_ratio() for value in self.fractions()]

    def take(self, positions: Indices | None) -> Vector:
        if positions is None:
            return self
        return Ratios(self._tops[positions], self._bottoms[positions], self._factors)

    def dots(self, rows: IntArray) -> list[int]:
        from flint import fmpz

        values, whole = self._in_flint(), fmpz(self.denominator)
        terms = (values[row != 0] * row[row != 0].astype(object) for row in rows)
        return [int((_total(part) * whole).p) for part in terms]

    def running_totals(self, groups: Indices, count: int) -> Vector:
        order = np.argsort(groups, kind="stable")
        parts = np.split(self._in_flint()[order], np.searchsorted(groups[order], range(1, count)))
        sums = itertools.accumulate(map(_total, parts))
        table = np.array([(int(one.p), int(one.q)) for one in sums], dtype=object)
        return Ratios(table[:, 0], table[:, 1], self._factors)

    def _in_flint(self) -> IntArray:
        from flint import fmpq

        return np.array(list(map(fmpq, self._tops, self._bottoms)), dtype=object)

    def __neg__(self) -> Vector:
        return Ratios(-self._tops, self._bottoms, self._factors)

    def __add__(self, other: Vector | Fraction) -> Vector:
        tops, bottoms, factors = _parts(other)
        sums = self._tops * bottoms + tops * self._bottoms
        return Ratios(sums, self._bottoms * bottoms, self._factors | factors)

    def __radd__(self, other: Vector) -> Vector:
        return self + other

    def __mul__(self, other: Vector | Fraction) -> Vector:
        tops, bottoms, _ = _parts(other)
        products = map(to_fraction, self._tops * tops, self._bottoms * bottoms)
        return from_ratios(map(Fraction.as_integer_ratio, products))

    def __rmul__(self, other: Vector) -> Vector:
        return self * other


def from_ratios(ratios: Iterable[tuple[int, int]]) -> Vector:
    """As `Vector.from_ratios`, but the entries stay apart if their common denominator is long."""
    pairs = list(ratios)
    bottoms = [bottom for _, bottom in pairs]
    common, factors, most = 1, frozenset(bottoms), _LONG_BITS
    for factor in factors:
        common = math.lcm(common, factor)
        if common.bit_length() > most:
            most = _LONG_TIMES * sum(map(int.bit_length, bottoms)) // len(pairs)
            if common.bit_length() > most:
                table = np.array(pairs, dtype=object)
                return Ratios(table[:, 0], table[:, 1], factors)
    check_digits(common.bit_length() * len(pairs), len(pairs))
    return Vector(integers.pack([top * (common // bottom) for top, bottom in pairs]), common)


def joined(*vectors: Vector) -> Vector:
    """The entries of one vector after another."""
    if Ratios in map(type, vectors):
        tops, bottoms, factors = zip(*map(_parts, vectors), strict=True)
        return Ratios(np.concatenate(tops), np.concatenate(bottoms), frozenset().union(*factors))
    whole = math.lcm(*(vector.denominator for vector in vectors))
    return Vector(np.concatenate([vector.over(whole) for vector in vectors]), whole)


def with_zero(vector: Vector, positions: Indices) -> Vector:
    """The entries at these positions, and 0 where a position is -1."""
    return joined(vector, ZERO).take(positions)


def greatest_by(groups: Indices, vector: Vector, count: int) -> Vector:
    """The greatest value in each of ``count`` groups, or 0 if it has none."""
    order, places = np.argsort(vector.order_keys), np.full(count, -1)
    np.maximum.at(places, groups[order], np.arange(len(order)))
    return with_zero(vector, np.append(order, -1)[places])


def over_greatest(vector: Vector) -> Vector:
    """The values, divided by the greatest, which is positive."""
    top = int(vector.order_keys.argmax())
    if isinstance(vector, Ratios):
        return vector * (1 / vector[top])
    return Vector(vector.numerators, int(vector.numerators[top]))


def _parts(values: Vector | Fraction) -> tuple[Any, Any, frozenset[int]]:
    """Numerators and denominators as Python ints, and the factors of the common denominator."""
    if isinstance(values, Ratios):
        return values._tops, values._bottoms, values._factors
    whole = values.denominator
    if isinstance(values, Fraction):
        return values.numerator, whole, frozenset([whole])
    return values.numerators.astype(object), np.full(len(values), whole, object), frozenset([whole])


def _total(terms: Iterable[Any]) -> Any:
    from flint import fmpq

    return _in_halves(fmpq.__add__, [fmpq(), *terms])


def _in_halves(combine: Callable[[Any, Any], Any], items: Sequence[Any]) -> Any:
    """Combine numbers of like length, which takes nearly linear time where a loop is quadratic."""
    if (half := len(items) // 2) == 0:
        return items[0]
    return combine(_in_halves(combine, items[:half]), _in_halves(combine, items[half:]))
