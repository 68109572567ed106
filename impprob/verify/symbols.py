"""Stand-ins for unknown real numbers, and the formulas that comparing them gives.

A polynomial is a sorted tuple of (monomial, coefficient). A monomial is a sorted tuple of atoms:
``("lower", model, mask)``, ``("number", name)`` or ``("max", polynomials)``. A formula's tree is
True, False, ``(relation, polynomial)`` against 0, or ``("and" | "or", trees)``.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NoReturn

from impprob.core.errors import InputTypeError
from impprob.core.numbers import exact

Polynomial = tuple[tuple[tuple[Any, ...], Any], ...]
Tree = Any

BRANCHING = (
    "the claim branches on a value that a proof leaves unknown. In place of if, and, or, not, all,"
    " any, max, min and chains like x <= y <= z, use verify.implies, all_of, any_of, negation,"
    " maximum and minimum; or use verify.find_counterexample, which takes any function"
)


class MisuseError(InputTypeError):
    """A claim that is not written as it must be. The message says how."""


def collected(terms: Iterable[tuple[tuple[Any, ...], Any]]) -> Polynomial:
    sums: dict[tuple[Any, ...], Any] = {}
    for monomial, coefficient in terms:
        sums[monomial] = sums.get(monomial, 0) + coefficient
    return tuple(sorted([term for term in sums.items() if term[1]]))


def _negated(polynomial: Polynomial) -> Polynomial:
    return tuple([(monomial, -coefficient) for monomial, coefficient in polynomial])


def terms_of(value: Any) -> Polynomial:
    if isinstance(value, Unknown):
        return value.terms
    number = value if type(value) is int else exact(value)
    return (((), number),) if number else ()


class Unknown:
    """A polynomial in unknown values."""

    __array_ufunc__ = None
    __slots__ = ("terms",)

    def __init__(self, terms: Polynomial) -> None:
        self.terms = terms

    @classmethod
    def of(cls, *atom: Any) -> "Unknown":
        return cls((((atom,), 1),))

    def __add__(self, other: Any) -> "Unknown":
        return Unknown(collected(self.terms + terms_of(other)))

    def __mul__(self, other: Any) -> "Unknown":
        pairs = ((tuple(sorted(x + y)), a * b) for x, a in self.terms for y, b in terms_of(other))
        return Unknown(collected(pairs))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Unknown":
        return Unknown(_negated(self.terms))

    def __pos__(self) -> "Unknown":
        return self

    def __abs__(self) -> "Unknown":
        return Unknown.of("max", (self.terms, _negated(self.terms)))

    def __sub__(self, other: Any) -> "Unknown":
        return Unknown(collected(self.terms + _negated(terms_of(other))))

    def __rsub__(self, other: Any) -> "Unknown":
        return (-self).__add__(other)

    def __truediv__(self, other: Any) -> "Unknown":
        if isinstance(other, Unknown):
            self.__rtruediv__(other)
        return self * (Fraction(1) / exact(other))

    def __rtruediv__(self, other: Any) -> NoReturn:
        raise MisuseError("a proof cannot divide by an unknown value; multiply both sides by it")

    def __pow__(self, exponent: Any) -> "Unknown":
        if type(exponent) is not int or not 0 <= exponent <= 20:
            raise MisuseError("in a proof, an exponent is a whole number from 0 to 20")
        return self * self ** (exponent - 1) if exponent else Unknown(terms_of(1))

    def __ge__(self, other: Any) -> "Formula":
        return Formula(compared(">=", (self - other).terms))

    def __gt__(self, other: Any) -> "Formula":
        return Formula(compared(">", (self - other).terms))

    def __le__(self, other: Any) -> "Formula":
        return ~self.__gt__(other)

    def __lt__(self, other: Any) -> "Formula":
        return ~self.__ge__(other)

    def __eq__(self, other: object) -> "Formula":  # type: ignore[override]
        return (self >= other) & (self <= other)

    def __ne__(self, other: object) -> "Formula":  # type: ignore[override]
        return ~(self == other)

    def __bool__(self) -> NoReturn:
        raise MisuseError(BRANCHING)

    __hash__ = __float__ = __int__ = __bool__


def compared(relation: str, polynomial: Polynomial) -> Tree:
    if any(monomial for monomial, _ in polynomial):
        return relation, polynomial
    value = polynomial[0][1] if polynomial else 0
    return bool(value > 0 if relation == ">" else value >= 0)


def joined(kind: str, trees: Iterable[Tree]) -> Tree:
    neutral, parts = kind == "and", dict[Tree, None]()
    for tree in trees:
        if tree is not neutral:
            if isinstance(tree, bool):
                return tree
            parts.update(dict.fromkeys(tree[1] if tree[0] == kind else [tree]))
    return (kind, tuple(parts)) if len(parts) > 1 else next(iter(parts), neutral)


def denied(tree: Tree) -> Tree:
    if isinstance(tree, bool):
        return not tree
    kind, body = tree
    if kind in ("and", "or"):
        return "or" if kind == "and" else "and", tuple(map(denied, body))
    return ">" if kind == ">=" else ">=", _negated(body)


class Formula:
    """A truth value. ``applies`` says when it is more than an implication with a false premise."""

    __array_ufunc__ = None
    __slots__ = ("applies", "tree")

    def __init__(self, tree: Tree, applies: Tree = True) -> None:
        self.tree, self.applies = tree, applies

    @staticmethod
    def join(kind: str, parts: list["Formula"]) -> "Formula":
        applies = joined("or", (part.applies for part in parts))
        return Formula(joined(kind, (part.tree for part in parts)), applies)

    def __and__(self, other: Any) -> "Formula":
        return self.join("and", [self, as_formula(other)])

    def __or__(self, other: Any) -> "Formula":
        return self.join("or", [self, as_formula(other)])

    __rand__, __ror__ = __and__, __or__

    def __invert__(self) -> "Formula":
        return Formula(denied(self.tree))

    def __eq__(self, other: object) -> "Formula":  # type: ignore[override]
        return Formula(((self & other) | (~self & ~as_formula(other))).tree)

    def __ne__(self, other: object) -> "Formula":  # type: ignore[override]
        return ~(self == other)

    def __bool__(self) -> bool:
        if not isinstance(self.tree, bool):
            raise MisuseError(BRANCHING)
        return self.tree

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return repr(self.tree)


def as_formula(value: Any) -> Formula:
    """Refuses anything but a truth value."""
    if isinstance(value, Formula):
        return value
    if type(value).__name__ not in ("bool", "Verdict", "BooleanTrue", "BooleanFalse"):
        shown = "a number" if isinstance(value, Unknown) else f"{value!r:.60}"
        raise MisuseError(
            f"a claim must give True or False, not {shown}; return a comparison, as in"
            " `return model.lower(a) <= model.upper(a)`, and negate with verify.negation, not ~"
        )
    return Formula(bool(value))
