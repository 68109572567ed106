"""A student's answer, read leniently. It is split and matched, never evaluated."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from impprob.core.display import counted, in_full
from impprob.core.errors import InputError, LimitError
from impprob.core.event import Event
from impprob.core.frame import Frame
from impprob.core.numbers import exact

MAX_CHARACTERS = 500
_MOST_DEPTH = 4
# Only words that cannot change the meaning: "not" or "minus" must be refused, not skipped.
_FILLER = re.compile(
    r"\b(?:and|answer|bound|hypotheses|is|judge?ment|mixture|number|of|option|stakes?|to|with)\b"
)
_SEPARATORS = r"[\s,;:=()\[\]{}]+"
_GROUP = re.compile(r"[{\[(]([^{}\[\]()]*)[)\]}]|([^\s,;:{}\[\]()]+)")


def as_text(answer: Any) -> str:
    """An answer in lower case, with plain signs and without filler words."""
    text = _spelled(answer, _MOST_DEPTH)
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"the answer is longer than the limit of {MAX_CHARACTERS} characters")
    if re.search(r"\d\s*/?[²³¹⁰-⁹₀-₉]|\d[¼-¾⅐-⅞]", text):  # normalising would join the digits
        raise InputError("write each number as a plain fraction, such as 3/2")
    text = unicodedata.normalize("NFKC", text).casefold().replace("\N{FRACTION SLASH}", "/")
    text = re.sub(r"\s*/\s*", "/", re.sub(r"\s+%", "%", re.sub("[\"'`#]", " ", text)))
    return _FILLER.sub(" ", text).strip().removesuffix(".")


def _spelled(answer: Any, depth: int) -> str:
    if isinstance(answer, str):
        return answer
    if not isinstance(answer, Iterable):
        return in_full(exact(answer))
    if not depth:
        raise InputError("it is nested too deeply")
    items = answer.items() if isinstance(answer, Mapping) else answer
    return f"[{', '.join(_spelled(item, depth - 1) for item in items)}]"


def words(text: str) -> list[str]:
    """What stands between commas, spaces, brackets and the like."""
    return [word for word in re.split(_SEPARATORS, text) if word]


def numbers(text: str, count: int) -> list[Fraction]:
    """So many numbers. Commas within digits are decimal commas if only that gives the count."""
    found = words(text)
    for reading in (found, words(re.sub(r"(?<=\d),(?=\d)", ".", text))):
        if len(reading) == count:
            return [exact(word) for word in reading]
    raise InputError(
        f"expected {counted(count, 'number')}, but found {counted(len(found), 'item')}"
    )


def events(text: str, frame: Frame) -> list[Event]:
    """Sets of one-letter outcomes, as in ``{a, b}, {c}`` or ``ab, c`` or ``a, b; c``."""
    if not re.search(r"[{\[(]", text) and ";" in text:
        groups = [group for group in text.split(";") if group.strip()]
    else:
        groups = [inside or bare for inside, bare in _GROUP.findall(text)]
    return [frame.event(set("".join(words(group)))) for group in groups]
