"""The three answers of a test."""

from enum import Enum
from typing import NoReturn

from impprob.core.errors import InputTypeError


class Decision(Enum):
    """Accept, stay agnostic or reject. It has no truth value; compare it with a member."""

    ACCEPT = "accept"
    AGNOSTIC = "agnostic"
    REJECT = "reject"

    def __bool__(self) -> NoReturn:
        raise InputTypeError(
            "a three-way decision has no truth value; compare it, as in"
            " `decision is Decision.ACCEPT`"
        )

    def __str__(self) -> str:
        return self.value

    def __repr__(self) -> str:
        return f"Decision.{self.name}"


# In rising order of favour. Arrays of decisions hold positions in this tuple.
BY_FAVOUR = (Decision.REJECT, Decision.AGNOSTIC, Decision.ACCEPT)
REJECT, AGNOSTIC, ACCEPT = range(3)
