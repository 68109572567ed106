"""Problem files: judgements with questions, or an inference with hypotheses."""

import difflib
import os
import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any, TypeVar

from impprob.core.display import show, show_label
from impprob.core.errors import InputError, LimitError, naming
from impprob.core.event import Event
from impprob.core.frame import Frame
from impprob.core.gamble import Gamble
from impprob.core.numbers import exact, level
from impprob.core.reading import read_values
from impprob.im import FiniteModel
from impprob.io.language import Language
from impprob.io.questions import BoundsQuestion, Question, read_question
from impprob.io.text import read_text
from impprob.models import Assessment
from impprob.models.constraints import check_entries

_Read = TypeVar("_Read")
_JUDGEMENT_KEYS = ("title", "outcomes", "judgements", "ask", "gambles")
_INFERENCE_KEYS = ("title", "model", "prior", "data", "hypotheses", "alpha", "method", "gambles")
_MODEL_KEYS = {
    "table": ("parameters", "outcomes", "rows"),
    "binomial": ("parameters", "trials"),
}
_OTHER_SPELLINGS = {"judgments": "judgements", "level": "alpha"}


@dataclass(frozen=True, eq=False)
class JudgementProblem:
    """Judgements, and questions as pairs of their text and their meaning."""

    title: str | None
    said: Assessment
    questions: list[tuple[str, Question]]


@dataclass(frozen=True, eq=False)
class InferenceProblem:
    """A statistical model, judgements on its parameter, an observation and hypotheses."""

    title: str | None
    table: FiniteModel
    prior: Assessment
    data: Any
    hypotheses: list[tuple[str, Event]]
    alpha: Fraction
    method: str | None


def read_problem(path: str | os.PathLike[str]) -> JudgementProblem | InferenceProblem:
    """The problem in a TOML file."""
    return parse_problem(read_text(path))


def parse_problem(text: str) -> JudgementProblem | InferenceProblem:
    """The problem in TOML text. One with a ``[model]`` or ``data`` is an inference."""
    content = _plain_keys(_parse_toml(text))
    if not content:
        raise InputError("the file is empty; `impprob example football` shows what one looks like")
    if content.keys() & {"model", "data", "hypotheses", "prior"}:
        return _inference(content)
    _check_keys(content, _JUDGEMENT_KEYS, required=["outcomes"])
    with naming("outcomes"):
        frame, variable = _frame(content["outcomes"])
    language = Language(frame, _gambles(content, frame), variable)
    questions: list[tuple[str, Question]]
    if "ask" in content:
        questions = _each(content, "ask", partial(read_question, language))
    else:
        check_entries(len(frame), frame)
        questions = [(f"P({show_label(x)})", BoundsQuestion(Gamble(frame, {x}))) for x in frame]
    return JudgementProblem(
        _title(content), _assessment(content, "judgements", language), questions
    )


def _inference(content: dict[str, Any]) -> InferenceProblem:
    _check_keys(content, _INFERENCE_KEYS, required=["model"])
    with naming("[model]"):
        table, variable = _table(_plain_keys(_expect(content["model"], dict, "a table")))
    _check_keys(content, _INFERENCE_KEYS, required=["data"])
    frame = table.parameters
    language = Language(frame, _gambles(content, frame), variable)
    with naming("data"):
        observed = content["data"]
        observed = (
            tuple(observed) if isinstance(observed, list) and table.outcomes.variables else observed
        )
        observed = _expect(observed, str | int | Decimal | tuple, "one outcome, such as a count")
        data = table.outcomes.labels[table.outcomes.index(observed)]
    alpha = level(content.get("alpha", "5%"))
    if alpha > Fraction(1, 2):
        raise InputError(
            f"alpha is the error rate, and {show_label(alpha)} looks like a confidence level;"
            f" write alpha = {show_label(1 - alpha)}"
        )
    with naming("method"):
        method = _expect(content.get("method"), str | None, "text")
    prior, hypotheses = (
        _assessment(content, "prior", language),
        _each(content, "hypotheses", language.event),
    )
    for text, event in hypotheses:
        if not event:
            raise InputError(
                f"the hypothesis {text} holds at none of the parameters {frame}, so it cannot be"
                " tested; correct it, or list more parameters"
            )
    return InferenceProblem(_title(content), table, prior, data, hypotheses, alpha, method)


def _table(model: dict[str, Any]) -> tuple[FiniteModel, str | None]:
    family = str(model.get("family", "binomial" if "trials" in model else "table")).lower()
    if family not in _MODEL_KEYS:
        raise InputError(f"{family!r} is no family; use one of {', '.join(_MODEL_KEYS)}")
    _check_keys(model, ("family", "normalize", *_MODEL_KEYS[family]), required=_MODEL_KEYS[family])
    with naming("parameters"):
        parameters, variable = _frame(model["parameters"])
    if family == "binomial":
        return FiniteModel.binomial(model["trials"], parameters), variable
    with naming("outcomes"):
        outcomes, _ = _frame(model["outcomes"])
    normalize = model.get("normalize") is True
    return FiniteModel(parameters, outcomes, model["rows"], normalize=normalize), variable


def _frame(described: Any) -> tuple[Frame, str | None]:
    """A frame from a list, a grid, or a table of variables; and the name of a lone variable."""
    if isinstance(described, dict) and not described.keys() & {"from", "to", "points"}:
        factors = {}
        for name, labels in described.items():
            with naming(name):
                factors[name] = _labels(labels)
        if len(factors) == 1:
            return next((frame, name) for name, frame in factors.items())
        return Frame.product(**factors), None
    return _labels(described), None


def _labels(described: Any) -> Frame:
    if isinstance(described, dict):
        _check_keys(described, ("from", "to", "points"), required=("from", "to", "points"))
        return Frame.grid(described["from"], described["to"], described["points"])
    listed = _expect(described, list, "a list of labels, or {from = 0, to = 1, points = 101}")
    labels = [_expect(label, str | int | Decimal, "text or a number") for label in listed]
    labels = [" ".join(label.split()) if isinstance(label, str) else label for label in labels]
    frame = Frame(map(exact, labels) if all(map(_is_number, labels)) else labels)
    Frame(map(show_label, frame))  # 1 and "1" would print alike, so they are duplicates too
    return frame


def _is_number(label: Any) -> bool:
    """Whether a label is a number, or text that is just how one is written: "1/3", not "01"."""
    try:
        value = exact(label)
    except (InputError, LimitError):
        return False
    return not isinstance(label, str) or label in (show(value), show_label(value))


def _gambles(content: dict[str, Any], frame: Frame) -> dict[str, Gamble]:
    gambles = {}
    with naming("[gambles]"):
        for name, values in _expect(content.get("gambles", {}), dict, "a table").items():
            if _plain(name) in _JUDGEMENT_KEYS + _INFERENCE_KEYS:
                raise InputError(f"{name!r} belongs above the first [table] of the file")
            if not name.isidentifier():
                raise InputError(f"{name!r} cannot name a gamble; use letters, digits and _")
            with naming(name):
                gambles[name] = Gamble.from_vector(frame, read_values(frame, values))
    return gambles


def _assessment(content: dict[str, Any], key: str, language: Language) -> Assessment:
    chains = [chain for _, chain in _each(content, key, language.judgements)]
    with naming(key):
        return Assessment(language.frame, chains)


def _each(
    content: dict[str, Any], key: str, read: Callable[[str], _Read]
) -> list[tuple[str, _Read]]:
    """Each entry of a list of texts, with what it means."""
    entries = content.get(key, [])
    found = []
    for number, text in enumerate(entries if isinstance(entries, list) else [entries], start=1):
        with naming(f"{key}, entry {number} ({text!s:.80})"):
            found.append((_expect(text, str, "text in quotes").strip(), read(text)))
    return found


def _title(content: dict[str, Any]) -> str | None:
    return str(content["title"]) if "title" in content else None


def _parse_toml(text: str) -> dict[str, Any]:
    # Old line ends, and the no-break spaces of text that was copied from a page.
    text = re.sub(r"\r\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " ")
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = f"\n    {text.split(chr(10))[int(place[1]) - 1].strip():.200}" if place else ""
        raise InputError(
            f"the file is not valid TOML: {error}{line}\nText and fractions need straight quotes"
            ' ("1/3"), decimals a point, and each list its commas and brackets.'
        ) from None
    except (ArithmeticError, RecursionError, ValueError):
        raise LimitError("the file has a number that is too long, or nesting too deep") from None


def _plain(key: str) -> str:
    return _OTHER_SPELLINGS.get(key.lower(), key.lower())


def _plain_keys(table: dict[str, Any]) -> dict[str, Any]:
    plain: dict[str, Any] = {}
    for key, value in table.items():
        if _plain(key) in plain:
            raise InputError(f"{key!r} repeats the key {_plain(key)!r}; keep one of them")
        plain[_plain(key)] = value
    return plain


def _check_keys(table: dict[str, Any], known: Iterable[str], required: Iterable[str]) -> None:
    for key in table:
        if key not in known:
            hint = f"use {', '.join(known)}"
            if key in _JUDGEMENT_KEYS + _INFERENCE_KEYS and "title" not in known:
                hint = "it belongs above the first [table] of the file"
            elif close := difflib.get_close_matches(key[:80], known, n=1):
                hint = f"did you mean {close[0]!r}?"
            raise InputError(f"the key {key!r:.80} is not known here; {hint}")
    for key in required:
        if key not in table:
            raise InputError(f"the key {key!r} is missing; `impprob example` lists sample files")


def _expect(value: Any, kind: Any, description: str) -> Any:
    if not isinstance(value, kind) or isinstance(value, bool):
        raise InputError(f"expected {description}, not {value!s:.60}")
    return value
