"""What every topic provides."""

import textwrap
from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, Self

from impprob.core.errors import InputError
from impprob.core.tables import Table
from impprob.exercises.answers import as_text
from impprob.exercises.dice import LARGEST_DENOMINATOR, Dice

Cells = list[list[str | Fraction]]


@dataclass(frozen=True)
class Mark:
    """True for a right answer. The reason for a wrong one does not give the solution away."""

    is_right: bool
    reason: str

    def __bool__(self) -> bool:
        return self.is_right

    def __str__(self) -> str:
        return f"{'Right' if self.is_right else 'Not yet'}. {self.reason}"


class Exercise(ABC):
    """A problem. ``print`` shows the question, and `check` marks an answer."""

    topic: ClassVar[str]
    summary: ClassVar[str]
    form: ClassVar[str]

    @classmethod
    @abstractmethod
    def propose(cls, dice: Dice) -> Self | None:
        """A random problem, or None if it lacks the property or its numbers are awkward."""

    @property
    @abstractmethod
    def question(self) -> str:
        """The problem, and the form of an answer."""

    @property
    @abstractmethod
    def solution(self) -> str:
        """The worked solution."""

    @property
    @abstractmethod
    def answer(self) -> str:
        """One right answer, as a student would type it."""

    @abstractmethod
    def _mark(self, text: str) -> Mark: ...

    def check(self, answer: Any) -> Mark:
        """Mark an answer on its merits: text, or a list of numbers, names and sets.

        An answer that cannot be read raises `InputError`.
        """
        try:
            return self._mark(as_text(answer))
        except InputError as error:
            raise InputError(f"the answer: {error}. {self.form}") from None

    def __str__(self) -> str:
        return self.question

    def __repr__(self) -> str:
        return f"Exercise({self.topic})"

    def _repr_markdown_(self) -> str:
        return f"```text\n{self.question}\n```"


def page(*parts: str | Table) -> str:
    """Wrapped paragraphs and indented tables."""
    return "\n\n".join(
        textwrap.fill(part, 88, break_on_hyphens=False)
        if isinstance(part, str)
        else textwrap.indent(str(part), "    ")
        for part in parts
    )


def if_rounded(value: Fraction) -> str:
    """A reminder, for a wrong value that looks like a rounded decimal."""
    is_long = value.denominator > LARGEST_DENOMINATOR
    return " If you rounded, give the exact fraction." if is_long else ""
