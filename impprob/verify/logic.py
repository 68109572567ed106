"""Connectives that serve a search and a proof alike, and that notice a premise that never holds."""

from collections.abc import Iterable
from contextvars import ContextVar
from typing import Any

from impprob.verify.symbols import Formula, Tree, Unknown, as_formula, denied, joined, terms_of

# What the claim that is running has assumed about unknown values.
premises: ContextVar[list[Tree]] = ContextVar("premises")


class NotApplicableError(Exception):
    """An assumption of the claim is false for these arguments."""


def _listed(items: tuple[Any, ...]) -> Iterable[Any]:
    return items[0] if len(items) == 1 and isinstance(items[0], Iterable) else items


def assume(condition: Any) -> None:
    """Leave out the arguments for which the condition is false."""
    tree = as_formula(condition).tree
    if tree is False:
        raise NotApplicableError
    if tree is not True:
        premises.get().append(tree)


def implies(premise: Any, conclusion: Any) -> Formula:
    """If the one, then the other. A function as the conclusion is called only where needed."""
    given = as_formula(premise).tree
    if given is False:
        return Formula(True, applies=False)
    then = as_formula(conclusion() if callable(conclusion) else conclusion)
    return Formula(joined("or", [denied(given), then.tree]), joined("and", [given, then.applies]))


def all_of(*conditions: Any) -> Formula:
    """Like ``all``, of several conditions or of one iterable."""
    return Formula.join("and", list(map(as_formula, _listed(conditions))))


def any_of(*conditions: Any) -> Formula:
    """Like ``any``."""
    parts = list(map(as_formula, _listed(conditions)))
    return Formula.join("or", parts) if parts else Formula(False)


def negation(condition: Any) -> Formula:
    """Like ``not``."""
    return ~as_formula(condition)


def maximum(*values: Any) -> Any:
    """Like ``max``."""
    listed = list(_listed(values))
    if len(listed) == 1 or not any(isinstance(value, Unknown) for value in listed):
        return max(listed)
    return Unknown.of("max", tuple(map(terms_of, listed)))


def minimum(*values: Any) -> Any:
    """Like ``min``."""
    return -maximum(-value for value in _listed(values))
