"""What backs the answers about committees."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from impprob.committee.members import Member
from impprob.core.errors import ImpprobError, InputTypeError
from impprob.core.judgement import Judgement
from impprob.core.tables import Explained
from impprob.core.verdict import Evidence, Verdict


def _shown(judgements: Sequence[Judgement]) -> str:
    return " and ".join(map(str, judgements))


@dataclass(frozen=True, eq=False)
class Dissent(Evidence):
    """``member`` disagrees with one of the judgements."""

    supports = False
    judgements: Sequence[Judgement]
    member: Member

    def verify(self) -> bool:
        return self.member.verify() and False in map(self.member.agrees, self.judgements)

    def __str__(self) -> str:
        return f"The member ({self.member}) denies {_shown(self.judgements)}."


@dataclass(frozen=True, eq=False)
class Unanimity(Evidence):
    """No member dissents.

    For linear conditions ``proofs`` has Farkas's certificates. Corners and roots are gone through
    again by ``search``. z3 gives no certificate, so its answers cannot be verified.
    """

    supports = True
    judgements: Sequence[Judgement]
    proofs: Sequence[Any]
    search: Callable[[], Any]

    def verify(self) -> bool:
        if any(isinstance(proof, str) for proof in self.proofs):
            raise ImpprobError("this answer rests on z3, which gives no certificate to verify")
        return all(proof.verify(*program) for proof, *program in self.proofs) and not self.search()

    def __str__(self) -> str:
        return f"Every member agrees that {_shown(self.judgements)}."


@dataclass(frozen=True, eq=False)
class Vote(Explained):
    """Whether ``"all"``, ``"some"`` or ``"none"`` of the members agree, with one from each side."""

    judgements: Sequence[Judgement]
    agrees: Member | None
    dissents: Member | None

    @property
    def status(self) -> str:
        return "all" if self.dissents is None else "none" if self.agrees is None else "some"

    def verify(self) -> bool:
        """Whether each member that is given belongs to the committee, and is on its side."""
        return all(
            member.verify() and (False in map(member.agrees, self.judgements)) is not side
            for member, side in ((self.agrees, True), (self.dissents, False))
            if member is not None
        )

    def __bool__(self) -> NoReturn:
        raise InputTypeError("a vote has three outcomes; read .status, or ask committee.agrees()")

    def __str__(self) -> str:
        who = {
            "all": "All members agree",
            "some": "Only some members agree",
            "none": "No member agrees",
        }
        sides = {"for": self.agrees, "against": self.dissents}
        lines = [f"{side}: ({member})" for side, member in sides.items() if member]
        return "\n".join([f"{who[self.status]} that {_shown(self.judgements)}.", *lines])

    def __repr__(self) -> str:
        return f"Vote({self.status})"


class Finding(Evidence):
    """A reason, with its objects as attributes. ``check`` repeats the exact steps behind it."""

    def __init__(self, holds: bool, text: str, check: Callable[[], Any], **objects: Any) -> None:
        self._holds, self._text, self._check = holds, text, check
        self.__dict__.update(objects)

    @property
    def supports(self) -> bool:  # type: ignore[override]
        return self._holds

    def verify(self) -> bool:
        return bool(self._check())

    def __str__(self) -> str:
        return self._text


def finding(holds: bool, text: str, check: Callable[[], Any], **objects: Any) -> Verdict:
    return Verdict.of(Finding(holds, text, check, **objects))
