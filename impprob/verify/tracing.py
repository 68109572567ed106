"""A claim as formulas: it is run on unknown models and numbers, for every choice of events.

Outcomes that no mentioned event tells apart are merged. Each class holds the images of its models,
so the merged formula is true of the class on its cells just if the first is true on the frame.
"""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, NoReturn

from impprob.core.errors import InputError, LimitError
from impprob.core.event import Event
from impprob.core.frame import Frame
from impprob.generate import recipes
from impprob.verify import kinds
from impprob.verify.claims import Claim
from impprob.verify.classes import Beliefs, Class, Monotone, Pmfs, Possibilities
from impprob.verify.codes import Code
from impprob.verify.symbols import (
    MisuseError,
    Polynomial,
    Tree,
    Unknown,
    collected,
    denied,
    terms_of,
)

_ELSE = "verify.find_counterexample takes any claim"


class UnknownModel:
    """It has the values of events that a model of its class has."""

    def __init__(self, frame: Frame, place: int, kind: Class) -> None:
        self.frame, self._place, self._kind = frame, place, kind
        self._is_stated, self._whole = (
            isinstance(kind, Monotone) and kind.order == 1,
            frame.whole.mask,
        )

    def _value(self, mask: int) -> Any:
        if mask in (0, self._whole):
            return Unknown(terms_of(int(mask > 0)))
        return Unknown.of("lower", self._place, mask)

    def _mask(self, event: Any, given: Any) -> int:
        if self._is_stated:
            raise MisuseError('over="monotone" gives a statement; read it as statement[a]')
        if given is not None or isinstance(event, list | dict) or hasattr(event, "vector"):
            raise MisuseError(
                f"a proof takes the values of events, with no gamble or given=; {_ELSE}"
            )
        is_own = type(event) is Event and event.frame is self.frame
        return int(event.mask if is_own else self.frame.event(event).mask)

    def lower(self, event: Any, given: Any = None) -> Any:
        return self._value(self._mask(event, given))

    def upper(self, event: Any, given: Any = None) -> Any:
        return 1 - self._value(self._whole ^ self._mask(event, given))

    def bounds(self, event: Any, given: Any = None) -> tuple[Any, Any]:
        return self.lower(event, given), self.upper(event, given)

    def __getitem__(self, key: Any) -> Any:
        if self._is_stated:
            return self._value(self.frame.key_mask(key))
        if type(self._kind) in (Pmfs, Possibilities):
            return self.upper({self.frame.labels[self.frame.index(key)]})
        raise MisuseError("a model has .lower(a) and .upper(a); only a statement has [a]")

    def __getattr__(self, name: str) -> Any:
        if isinstance(self._kind, Beliefs) and name in ("belief", "plausibility"):
            return self.lower if name == "belief" else self.upper
        raise MisuseError(
            f"in a proof a model has .lower, .upper, .bounds and .frame, not .{name}; {_ELSE}"
        )

    def _refuse(self, *others: Any) -> NoReturn:
        raise MisuseError(f"a proof compares the values of events, not whole models; {_ELSE}")

    @property  # type: ignore[misc]
    def __class__(self) -> NoReturn:  # type: ignore[override]
        raise MisuseError(f"in a proof a model has no type to ask for; {_ELSE}")

    __eq__ = __ne__ = __le__ = __ge__ = __iter__ = __contains__ = _refuse
    __hash__ = None  # type: ignore[assignment]


class Question(NamedTuple):
    """Whether some models on ``size`` cells make a tree true."""

    size: int
    tree: Tree


class Case(NamedTuple):
    """The known arguments; when the claim fails, with an outcome of each cell; when it applies."""

    codes: tuple[Code | None, ...]
    fails: tuple[Question, list[int]]
    applies: Tree


def cases(claim: Claim, size: int, limit: int) -> Iterator[Case]:
    frame, choices = recipes.frame(size), list[Sequence[tuple[Any, Any]]]()
    for place, (name, kind) in enumerate(zip(claim.names, claim.kinds, strict=True)):
        if isinstance(kind, Class):
            choices.append([(None, UnknownModel(frame, place, kind))])
        elif isinstance(kind, kinds.Numbers):
            choices.append([(None, Unknown.of("number", place))])
        elif type(kind) in (kinds.Events, kinds.Partitions, kinds.Choices, kinds.Frames):
            listed = dict.fromkeys(kind.tidy(code) or code for code in kind.listed(size, 1))
            choices.append([(code, kind.build(frame, code)) for code in listed])
        else:
            raise InputError(
                f"a proof takes models, events, partitions, numbers and lists, which {name} is"
                f" not; {_ELSE}"
            )
    if (count := math.prod(map(len, choices))) > limit:
        raise LimitError(
            f"the events have {count:,} combinations, above the limit of {limit:,}; raise limit="
        )
    failure = functools.cache(lambda tree: merged(denied(tree), size))
    for chosen in itertools.product(*choices):
        codes, values = zip(*chosen, strict=True)
        found = claim.call(values, lambda: "")
        yield Case(codes, failure(found.tree), found.applies)


def atoms(tree: Tree) -> Iterator[tuple[Any, ...]]:
    """All of them, also within maxima, in order."""
    if isinstance(tree, bool):
        return
    if tree[0] in ("and", "or"):
        for part in tree[1]:
            yield from atoms(part)
        return
    for monomial, _ in tree[1]:
        for atom in monomial:
            yield atom
            for polynomial in atom[1] if atom[0] == "max" else ():
                yield from atoms((">", polynomial))


def merged(tree: Tree, size: int) -> tuple[Question, list[int]]:
    """The question on cells, and one outcome of each."""
    masks = list(dict.fromkeys(atom[2] for atom in atoms(tree) if atom[0] == "lower"))
    cells = {tuple([mask >> at & 1 for mask in masks]): at for at in reversed(range(size))}
    outcomes = [cells[key] for key in sorted(cells, reverse=True)]
    renamed = {x: sum((x >> at & 1) << cell for cell, at in enumerate(outcomes)) for x in masks}

    def atom(old: tuple[Any, ...]) -> tuple[Any, ...]:
        if old[0] == "max":
            return "max", tuple(map(polynomial, old[1]))
        return (*old[:2], renamed[old[2]]) if old[0] == "lower" else old

    def polynomial(old: Polynomial) -> Polynomial:
        return collected((tuple(sorted(map(atom, monomial))), c) for monomial, c in old)

    def changed(old: Tree) -> Tree:
        if isinstance(old, bool):
            return old
        return old[0], tuple(map(changed, old[1])) if old[0] in ("and", "or") else polynomial(
            old[1]
        )

    return Question(len(outcomes), changed(tree)), outcomes
