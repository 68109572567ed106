"""A report as one self-contained web page."""

import base64
import dataclasses
import hashlib
import io
import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import jinja2
import markupsafe
import numpy as np

from impprob import plot
from impprob.core.display import show_label
from impprob.core.errors import ImpprobError
from impprob.core.extras import require
from impprob.core.tables import Table, as_html
from impprob.io import JudgementProblem, Problem
from impprob.models import Assessment
from impprob.polyhedra import extreme_rays
from impprob.report.report import Report

_MOST_STATES = 256
_MOST_ANSWERS = 4000  # in all states together
_CORNERS = np.array([[180, 0], [0, 312], [360, 312]])


class _State(NamedTuple):
    key: str
    report: Report
    triangle: dict[str, Any] | None = None


def _joined(points: Any) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _placed(rays: Any) -> Any:
    rows = [[weight / sum(ray) for weight in ray] for ray in rays.tolist()]
    return np.reshape(rows, (-1, 3)) @ _CORNERS


def _triangle(said: Assessment, has_members: bool) -> dict[str, Any]:
    """It is drawn here, and not by `plot`, since a page may hold hundreds and needs no extra."""
    vertices = said.natural_extension().vertices() if has_members else []
    points = np.array([x.values for x in vertices], dtype=float).reshape(-1, 3) @ _CORNERS
    order = np.argsort(np.arctan2(*(points - points.sum(axis=0) / max(len(points), 1)).T))
    lines = []
    for judgement in said.judgements:
        gamble, given = (judgement.left - judgement.right).linear_form(said.frame)
        row = gamble.numerators * given.indicator
        lines += [_joined(_placed(extreme_rays(np.array([row, -row]))))] * bool(row.any())
    names = list(map(show_label, said.frame))
    rows = [(number, *vertices[at].values) for number, at in enumerate(order, 1)]
    return {
        "outline": _joined(_CORNERS),
        "lines": lines,
        "members": _joined(points[order]),
        "points": points[order].round(1).tolist(),
        "corners": zip(names, _CORNERS[:, 0], [-14, 338, 338], strict=True),
        "vertices": Table(["vertex", *names], rows),
    }


def _choices(problem: JudgementProblem) -> list[tuple[bool, ...]]:
    """Which judgements are on: every way if those are few, or else one off at a time."""
    count = len(problem.assessment.judgements)
    room = min(_MOST_STATES, _MOST_ANSWERS // max(len(problem.questions), 1))
    if 2**count <= room:
        return list(itertools.product((True, False), repeat=count))
    return [tuple(at != off for at in range(count)) for off in range(-1, count * (count < room))]


def _states(problem: JudgementProblem, solve: Callable[[Problem], Report]) -> Iterator[_State]:
    frame, judgements = problem.assessment.frame, problem.assessment.judgements
    for kept in _choices(problem):
        said = Assessment(frame, itertools.compress(judgements, kept))
        try:
            report = solve(dataclasses.replace(problem, assessment=said))
        except ImpprobError as error:  # as when a rule needs a judgement that is off
            report = Report(
                None, [("No answer", [str(error)])], incurs_loss=not said.avoids_partial_loss()
            )
        key = "".join(str(int(is_on)) for is_on in kept)
        yield _State(key, report, _triangle(said, not report.incurs_loss))


def _picture(caption: str, name: str, *arguments: Any) -> tuple[str, str | None]:
    try:
        figure = require("matplotlib.figure", "plot").Figure(figsize=(7, 4), layout="constrained")
        if name == "intervals":
            figure.set_figheight(1 + 0.35 * min(len(arguments[0].frame), 60))
        getattr(plot, name)(*arguments, ax=figure.subplots())
    except (ImpprobError, ModuleNotFoundError) as error:
        return f"{caption} is not drawn: {error}.", None
    figure.savefig(image := io.BytesIO(), format="png", dpi=110)
    return caption, f"data:image/png;base64,{base64.b64encode(image.getvalue()).decode()}"


def render(problem: Problem, report: Report, solve: Callable[[Problem], Report]) -> str:
    """On three outcomes it holds what ``solve`` reports for each choice of judgements."""
    states, switches, pictures = [_State("", report)], [], report.pictures
    if isinstance(problem, JudgementProblem) and len(problem.assessment.frame) == 3:
        states, pictures = list(_states(problem, solve)), []
        switches = list(map(str, problem.assessment.judgements)) if len(states) > 1 else []
    loader = jinja2.PackageLoader("impprob.report")
    templates = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    script = loader.get_source(templates, "switch.js")[0]
    return templates.get_template("page.html").render(
        title=report.title or "impprob",
        states=states,
        switches=switches,
        is_single=len(states) < 2 ** len(switches),
        pictures=[_picture(*picture) for picture in pictures],
        script=markupsafe.Markup(script),
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        as_html=lambda blocks: markupsafe.Markup(as_html(blocks)),
    )
