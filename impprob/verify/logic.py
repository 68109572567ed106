"""Connectives that serve a search and a proof alike, and that notice a premise that never holds."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any, NamedTuple

from impprob.verify.symbols import Formula, Tree, Unknown, as_formula, denied, joined, terms_of


class _Run(NamedTuple):
    """What a running claim has assumed, and when each of its implications applies."""

    premises: list[Tree]
    implications: list[Tree]


_running: ContextVar[_Run] = ContextVar("running")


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
        _running.get().premises.append(tree)


def implies(premise: Any, conclusion: Any) -> Formula:
    """If the one, then the other. A function as the conclusion is called only where needed."""
    given = as_formula(premise).tree
    is_called = callable(conclusion) and given is not False
    then = evaluated(conclusion) if is_called else as_formula(given is False or conclusion)
    found = _under(given, then)
    if run := _running.get(None):
        run.implications.append(found.applies)
    return found


def _under(premise: Tree, then: Formula) -> Formula:
    return Formula(
        joined("or", [denied(premise), then.tree]), joined("and", [premise, then.applies])
    )


def evaluated(claim: Callable[[], Any]) -> Formula:
    """Its truth, under what it assumes itself."""
    token = _running.set(run := _Run([], []))
    try:
        returned = claim()
    except NotApplicableError:
        return Formula(True, applies=False)
    finally:
        _running.reset(token)
    found = as_formula(returned)
    if run.implications and found is not returned:  # Python's own `all` forgets the premises
        found = Formula(found.tree, joined("or", run.implications))
    return _under(joined("and", run.premises), found) if run.premises else found


def all_of(*conditions: Any) -> Formula:
    """Like ``all``, of several conditions or of one iterable."""
    return Formula.join("and", list(map(as_formula, _listed(conditions))))


def any_of(*conditions: Any) -> Formula:
    """Like ``any``."""
    parts = [one for one in map(as_formula, _listed(conditions)) if one.tree is not False]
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
