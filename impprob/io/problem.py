"""Problem files: judgements with questions, or an inference with hypotheses."""

import difflib
import os
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from impprob.core.display import show_label
from impprob.core.errors import InputError, naming
from impprob.core.event import Event
from impprob.core.gamble import Gamble
from impprob.im import FiniteModel
from impprob.io.entries import (
    INFERENCE_KEYS,
    JUDGEMENT_KEYS,
    check_keys,
    each,
    expect,
    parse_toml,
    plain_keys,
    read_alpha,
    read_frame,
    read_hypotheses,
    read_named_gambles,
    read_title,
)
from impprob.io.families import FamilyProblem, names_a_family, read_family_problem
from impprob.io.hypotheses import DecisionsProblem, PosteriorProblem, read_decisions, read_posterior
from impprob.io.language import Language
from impprob.io.questions import BoundsQuestion, Question, read_question
from impprob.io.text import read_text
from impprob.models import Assessment
from impprob.models.constraints import check_entries

_MODEL_KEYS = {
    "table": ("parameters", "outcomes", "rows"),
    "binomial": ("parameters", "trials"),
}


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


Problem = JudgementProblem | InferenceProblem | PosteriorProblem | DecisionsProblem | FamilyProblem


def read_problem(path: str | os.PathLike[str]) -> Problem:
    """The problem in a TOML file."""
    return parse_problem(read_text(path), Path(path).parent)


def parse_problem(text: str, folder: str | os.PathLike[str] = ".") -> Problem:
    """The problem in TOML text. Its keys say which kind it is; data files are in ``folder``."""
    content = plain_keys(parse_toml(text))
    if not content:
        raise InputError("the file is empty; `impprob example football` shows what one looks like")
    if "decisions" in content:
        return read_decisions(content)
    if content.keys() & {"posterior", "loss"} or difflib.get_close_matches(
        "posterior", content, cutoff=0.8
    ):
        return read_posterior(content)
    if names_a_family(content):
        return read_family_problem(content, Path(folder))
    if content.keys() & {"model", "data", "hypotheses", "prior"}:
        return _inference(content)
    check_keys(content, JUDGEMENT_KEYS, required=["outcomes"])
    with naming("outcomes"):
        frame, variable = read_frame(content["outcomes"])
    language = Language(frame, read_named_gambles(content, frame), variable)
    questions: list[tuple[str, Question]]
    if "ask" in content:
        questions = each(content, "ask", partial(read_question, language))
    else:
        check_entries(len(frame), frame)
        questions = [(f"P({show_label(x)})", BoundsQuestion(Gamble(frame, {x}))) for x in frame]
    return JudgementProblem(
        read_title(content), _assessment(content, "judgements", language), questions
    )


def _inference(content: dict[str, Any]) -> InferenceProblem:
    check_keys(content, INFERENCE_KEYS, required=["model"])
    with naming("[model]"):
        table, variable = _table(plain_keys(expect(content["model"], dict, "a table")))
    check_keys(content, INFERENCE_KEYS, required=["data"])
    frame = table.parameters
    language = Language(frame, read_named_gambles(content, frame), variable)
    with naming("data"):
        observed = content["data"]
        observed = (
            tuple(observed) if isinstance(observed, list) and table.outcomes.variables else observed
        )
        observed = expect(observed, str | int | Decimal | tuple, "one outcome, such as a count")
        data = table.outcomes.labels[table.outcomes.index(observed)]
    alpha = read_alpha(content)
    with naming("method"):
        method = expect(content.get("method"), str | None, "text")
        if str(method).lower().startswith(("weak", "confidence")):
            raise InputError("it needs a family with real parameters; leave out the listed ones")
    prior, hypotheses = _assessment(content, "prior", language), read_hypotheses(content, language)
    return InferenceProblem(read_title(content), table, prior, data, hypotheses, alpha, method)


def _table(model: dict[str, Any]) -> tuple[FiniteModel, str | None]:
    family = str(model.get("family", "binomial" if "trials" in model else "table")).lower()
    check_keys(model, ("family", "normalize", *_MODEL_KEYS[family]), required=_MODEL_KEYS[family])
    with naming("parameters"):
        parameters, variable = read_frame(model["parameters"])
    if family == "binomial":
        return FiniteModel.binomial(model["trials"], parameters), variable
    with naming("outcomes"):
        outcomes, _ = read_frame(model["outcomes"])
    normalize = model.get("normalize") is True
    return FiniteModel(parameters, outcomes, model["rows"], normalize=normalize), variable


def _assessment(content: dict[str, Any], key: str, language: Language) -> Assessment:
    chains = [chain for _, chain in each(content, key, language.judgements)]
    with naming(key):
        return Assessment(language.frame, chains)
