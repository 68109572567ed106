"""Outcomes and events as tables spell them."""

import json
import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from impprob.core.display import show_label
from impprob.core.errors import InputError, NotRepresentableError, naming
from impprob.core.frame import Frame, as_frame
from impprob.core.numbers import exact
from impprob.io.cells import DATE, spell
from impprob.io.table import IGNORED, SUMMARY, Typed

_QUOTED = r""""(?:[^"\\]|\\.)*"|'[^']*'|“[^“”]*”"""
_UNION = r"[,;|\u222a\u2228]|\s(?i:or)\s"
_MEMBER = re.compile(
    rf"\s*+(?:({_QUOTED})\s*|((?:\([^()]*\)|(?!{_UNION})[^{{}}()\"])*+))({_UNION}|\Z)", re.DOTALL
)
_JOINER = re.compile(r"\s*(?:[+&/∩∧,]|\sand\s|\s)\s*")
_CONNECTIVES = re.compile(
    r"\b(?:or|and|n?either|nor|not|but|except|given|if|to|at|least|most|more|less|fewer|than)\b"
    r"|\^c$|[()¬~!<>=≤≥,]|(?<=\d)[-–](?=\d)",
    re.IGNORECASE,
)
_OPEN_ENDS = ("more", "less", "fewer")  # as in "2 or more"
_EMPTY, _WHOLE = ("∅", "empty", "EMPTY"), ("Θ", "Ω")
_PERHAPS_WHOLE = ("theta", "omega", "frame", "all", "any", "*", "θ")
_REMEDY = 'write a set as {a, b} and a label with odd signs as {"label"}, or state the outcomes'


class Quoted(str):
    """A label in quotes, which means just what it says."""


class Phrase(NamedTuple):
    """Some labels, or all but those."""

    labels: list[Any]
    is_negated: bool = False


def read_word(text: str) -> Any:
    """A label without quotes: a number if it is written as one."""
    if isinstance(text, Typed):
        return exact(text.value)
    text = " ".join(text.split())
    if re.search(r"[\x00-\x1f\x7f\u200b\ufeff]", text):
        raise InputError(f"{text!r:.40} holds an invisible character; type it again")
    is_numeric = re.fullmatch(
        r"-?(0|[1-9][0-9]*)(/[1-9][0-9]*|\.[0-9]+(e-[0-9]+)?|e-[0-9]+)?", text
    )
    return exact(text) if is_numeric and not _is_season(text) else text


def stated_frame(outcomes: Iterable[Any]) -> Frame:
    """The frame for outcomes that the user states. Text is read as a table's would be."""
    with naming("outcomes"):
        frame = as_frame(outcomes)
        if frame is outcomes:
            return frame
        return Frame(
            read_word(unicodedata.normalize("NFC", x)) if type(x) is str else x for x in frame
        )


def read_label(cell: str) -> Any:
    """The one label in a cell."""
    if not cell:
        raise InputError("it is empty; give each row and column a label")
    if not cell.startswith("{"):
        return read_word(cell.replace(",", ".") if re.fullmatch(r"-?\d+,\d+", cell) else cell)
    labels = _members(cell)
    if len(labels) != 1:
        raise InputError(f"expected one outcome, not the set {cell:.60}")
    return labels[0]


def read_phrase(cell: str, *, has_bars: bool) -> Phrase:
    """The event in a cell. ``has_bars`` says that ``a|b`` is a union, as it is among masses."""
    if isinstance(cell, Typed):
        return Phrase([read_word(cell)])
    if not cell:
        raise InputError("it is empty; name the event, or write {} for the empty one")
    if cell in _EMPTY + _WHOLE:
        return Phrase([], cell in _WHOLE)
    if cell.isalnum():
        return Phrase([read_word(cell)])
    if re.fullmatch(r"-?\d+,\d+", cell):
        raise InputError(f"{cell!r:.40} may be a number or a set; write a point, or braces")
    cell = cell[2:-1].strip() if cell.startswith("P(") and cell.endswith(")") else cell
    is_negated = cell[:4].lower() == "not "
    rest = cell[4:].strip() if is_negated else cell
    labels = _members(rest, has_bars)
    if is_negated and len(labels) > 1 and rest[0] not in "{[":
        raise InputError(f"it is unclear how far the 'not' of {cell!r:.60} reaches; use braces")
    return Phrase(labels, is_negated)


def _members(cell: str, has_bars: bool = True) -> list[Any]:
    is_list = cell[:1] + cell[-1:] == "[]" and not re.fullmatch(r"\[[-\d., ;]+\]", cell)
    inner = cell[1:-1].strip() if is_list or cell[:1] + cell[-1:] == "{}" else cell
    labels: list[Any] = []
    if inner is cell and cell[:1] in "[(" and cell[-1:] in "])" and re.search(r"\d", cell):
        return [read_word(cell)] if cell else []  # an interval, such as [0, 10)
    position = 0
    while position < len(inner):
        found = _MEMBER.match(inner, position)
        if not found or not (found[1] or found[2].strip()):
            raise InputError(f"cannot read {cell!r:.60} as an event; {_REMEDY}")
        if not has_bars and found[3] == "|":
            raise InputError(
                f"the bar in {cell!r:.60} may mean 'or' or 'given'; write a set as {{a, b}}, and a"
                " condition in a column headed 'given'"
            )
        if found[1]:
            try:
                labels.append(
                    Quoted(json.loads(found[1]) if found[1][0] == '"' else found[1][1:-1])
                )
            except ValueError:
                raise InputError(f"cannot read {found[1]:.60}; write a backslash twice") from None
        elif re.match(r"not\s", found[2], re.IGNORECASE):
            raise InputError(f"the 'not' inside {cell!r:.60} is unclear; {_REMEDY}")
        else:
            labels.append(read_word(found[2]))
        position = found.end()
    return labels


class Outcomes:
    """The outcomes of a table: those that were stated, or else those that its cells name."""

    def __init__(self, stated: Frame | None) -> None:
        self.stated = stated
        self.places: dict[Any, str] = {}
        self._bare: dict[str, str] = {}
        self._spellings: dict[str, list[Any]] = {}
        for label in stated or ():
            self._spellings.setdefault(show_label(label).casefold(), []).append(label)

    def find(self, text: Any) -> list[Any]:
        """The stated outcome that this is a spelling of, in a list; or an empty list."""
        if self.stated is None:
            return []
        if text in self.stated:
            return [self.stated.labels[self.stated.index(text)]]
        found = self._spellings.get(" ".join(show_label(text).casefold().split()), [])
        return found if len(found) == 1 else []

    def add(self, label: Any, place: str) -> Any:
        """Note a label, and return it as the frame has it."""
        if self.stated is not None:
            return (self.find(label) or [self.stated.labels[self.stated.index(label)]])[0]
        if type(label) is str:
            first = self._bare.setdefault(label.casefold(), label)
            if first != label:
                raise InputError(
                    f"{label!r:.40} and {first!r:.40} ({self.places[first]}) differ only by case;"
                    f' spell them alike or, if they are two outcomes, write {{"{label:.40}"}}'
                )
        label = str(label) if isinstance(label, str) else label
        self.places.setdefault(label, place)
        return label

    def frame(self, *, has_sets: bool = False) -> Frame:
        """The frame, unless a label may be something else."""
        if self.stated is not None:
            return self.stated
        bare, known = set(self._bare.values()), set(map(show_label, self.places))
        for label in self._bare.values():
            doubt = None
            if SUMMARY.fullmatch(label):
                doubt = "a total, which should be removed"
            elif has_sets and label.casefold() in _PERHAPS_WHOLE:
                doubt = "the set of all outcomes, which is written Ω"
            elif has_sets and any(
                len(set(parts)) > 1 and bare.issuperset(parts)
                for parts in (_JOINER.split(label.strip("()")), label)
            ):
                doubt = "a set of outcomes, which is written {a, b}"
            elif has_sets and _is_formula(label, known):
                doubt = "an event in words, which is written {a, b} or not a"
            if doubt:
                raise InputError(
                    f"{self.places[label]}: {label!r:.40} may be {doubt}; if it is one outcome,"
                    f' write {{"{label:.40}"}} or state the outcomes'
                )
        return Frame(list(self.places))


def _is_formula(label: str, known: set[str]) -> bool:
    """Whether it is other outcomes with connectives, or starts with one."""
    parts = [part.strip() for part in _CONNECTIVES.split(label)]
    named = [part for part in parts if part]
    is_joined = len(parts) > 1 and bool(named) and known.issuperset(named)
    is_open_end = label.lower() in _OPEN_ENDS and any(map(str.isdigit, known))
    return is_joined or is_open_end or bool(re.match(r"(or|either) |[¬~]", label, re.IGNORECASE))


def _is_season(text: str) -> bool:
    found = re.fullmatch(r"([12]\d{3})/(\d\d|\d{4})", text)
    return bool(found and (int(found[2]) - int(found[1])) % 100 == 1)


def quote(text: str) -> str:
    """Text in quotes, with escapes for whatever would not survive a file."""
    is_stable = text.isprintable() and unicodedata.is_normalized("NFC", text)
    return json.dumps(text, ensure_ascii=not is_stable)


def is_word(text: str) -> bool:
    """Whether a spreadsheet and the reader both leave this text as it is."""
    return bool(
        re.fullmatch(r"[^\W\d]\w*( [^\W\d]\w*)*", text)
        and unicodedata.is_normalized("NFC", text)
        and not DATE.fullmatch(text)
        and not {"true", "false"} & set(text.lower().split())
        and not (_CONNECTIVES.search(text) or IGNORED.fullmatch(text))
    )


def event_text(labels: Iterable[Any], *, quoted: bool) -> str:
    """A cell for some labels. Braces keep a spreadsheet from taking one for a formula or a date."""
    words = [_word(label, quoted) for label in labels]
    is_bare = len(words) == 1 and (is_word(words[0]) or re.fullmatch(r"-?\d{1,12}", words[0]))
    return words[0] if is_bare else f"{{{', '.join(words)}}}"


def _word(label: Any, quoted: bool) -> str:
    if isinstance(label, str):
        return label if is_word(label) and not quoted else quote(label)
    if type(label) in (int, Fraction):
        text = spell(Fraction(label))
        return f"{10 * label.numerator}/{10 * label.denominator}" if _is_season(text) else text
    raise NotRepresentableError(
        f"a table cannot keep the label {label!r:.40}, which is neither text nor a number; save"
        " this as .json"
    )
