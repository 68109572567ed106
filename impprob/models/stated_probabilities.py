"""Lower and upper probabilities, stated for some or all events."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, ClassVar, Self

from impprob.core.display import listing, show
from impprob.core.errors import InputError, InputTypeError, LimitError, named
from impprob.core.event import Event, indicators
from impprob.core.frame import MAX_EVENTS, Frame, as_frame
from impprob.core.numbers import ratio
from impprob.models.base import Model
from impprob.models.coherence import LooseBound
from impprob.models.constraints import Constraints, check_entries
from impprob.models.statements import Statement


class StatedProbability(Statement):
    """One bound for each listed event. Keys are labels, frozensets, tuples of labels or events."""

    _relation: ClassVar[str]

    def __init__(self, frame: Frame, values: Any) -> None:
        self.frame = frame = as_frame(frame)
        if not hasattr(values, "items"):
            raise InputTypeError(f"expected a mapping from events to values, not {values!r:.60}")
        check_entries(len(values), frame)
        stated: dict[int, tuple[int, int]] = {}
        for key, value in values.items():
            event = frame.key_event(key)
            if event.mask in stated:
                raise InputError(f"the event {event} is a duplicate; give it one value")
            try:
                stated[event.mask] = ratio(value)
            except (InputError, LimitError) as error:
                raise named(f"the value for {event}", error) from None
        self._stated = stated
        events, bounds = indicators(list(stated), len(frame)), list(stated.values())
        self._constraints = Constraints.from_event_bounds(frame, events, self._relation, bounds)

    @classmethod
    def of(cls, model: Model, limit: int = MAX_EVENTS) -> Self:
        """A model's bounds on all events. Past ``limit`` events it raises `LimitError`."""
        events = list(model.frame.events(limit))
        rows = indicators([event.mask for event in events], len(model.frame))
        values = model.lower_many(rows) if cls._relation == ">=" else model.upper_many(rows)
        return cls(model.frame, dict(zip(events, values, strict=True)))

    def items(self) -> Iterator[tuple[Event, Fraction]]:
        """The listed events with their stated values."""
        for mask, value in self._stated.items():
            yield Event.from_mask(self.frame, mask), Fraction(*value)

    def __getitem__(self, event: Any) -> Fraction:
        """The stated value. Unless listed, the empty event has 0 and the whole frame 1."""
        mask = (event := self.frame.key_event(event)).mask
        if mask in self._stated:
            return Fraction(*self._stated[mask])
        if event and ~event:
            raise InputError(f"no value is stated for {event}; `lower` and `upper` give its bounds")
        return Fraction(bool(event))

    def _with_corrections(self, loose: Iterable[LooseBound]) -> Self:
        tighter = {bound.index: bound.implied for bound in loose}
        items = enumerate(self.items())
        return type(self)(self.frame, {event: tighter.get(row, old) for row, (event, old) in items})

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return set(self.frame) == set(other.frame) and dict(self.items()) == dict(other.items())

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def __repr__(self) -> str:
        pairs = listing(list(self.items()), lambda pair: f"{pair[0]}: {show(pair[1])}")
        return f"{type(self).__name__}({pairs})"


class LowerProbability(StatedProbability):
    """``P(event) >= value`` for each listed event.

    >>> said = LowerProbability(["a", "b", "c"], {"a": 0.2, "b": 0.3, ("a", "b"): 0.4})
    >>> said[{"a", "b"}], said.lower({"a", "b"})
    (Fraction(2, 5), Fraction(1, 2))
    """

    _relation = ">="


class UpperProbability(StatedProbability):
    """``P(event) <= value`` for each listed event.

    >>> UpperProbability(["a", "b"], {"a": 0.2}).lower("b")
    Fraction(4, 5)
    """

    _relation = "<="
