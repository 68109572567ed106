"""The report on an inference about real parameters."""

import itertools
import math
from collections.abc import Callable
from typing import Any

from impprob import im, threeway
from impprob.continuous import Contour
from impprob.continuous.guarantee import weakest
from impprob.core.display import show_label
from impprob.core.errors import LimitError, naming
from impprob.core.tables import Table
from impprob.io import FamilyProblem
from impprob.report.report import Report

MAX_SEARCHED = 64


def _contours(problem: FamilyProblem, fit: Any) -> tuple[dict[Any, Any], Callable[..., Any]]:
    """A contour for each parameter and feature, and a function that gives one for several."""
    names = [*fit.names, *problem.family.features()]
    if hasattr(fit, "joint"):
        return (
            {name: fit.marginal(name, problem.pivot) for name in names},
            lambda used: fit.joint([name for name in names if name in used], problem.pivot),
        )
    # The work grows as the cube: each region tries points around each parameter of each draw.
    is_closed = (
        isinstance(problem.family, im.families.LinearRegression) and fit.guarantee == "exact"
    )
    if len(names) > MAX_SEARCHED and not is_closed:
        raise LimitError(
            f"a report searches for the regions of up to {MAX_SEARCHED} quantities, not"
            f" {len(names):,}; merge some, or ask Python's fit.marginal(name) for those you need"
        )
    is_whole = len(names) == 1
    return {name: fit if is_whole else fit.marginal(name) for name in names}, lambda used: fit


def _digits(pieces: Any) -> int:
    """Six, or as many as show three digits of a narrow region that lies far from 0."""
    ends = sorted({x for piece in pieces for x in piece if math.isfinite(x)})
    sizes = [max(abs(low), abs(high)) / (high - low) for low, high in itertools.pairwise(ends)]
    return min(max([6, *(3 + math.ceil(math.log10(size)) for size in sizes)]), 17)


def _add_model(
    report: Report,
    problem: FamilyProblem,
    fit: Any,
    contours: dict[Any, Any],
    digits: dict[Any, int],
) -> None:
    if hasattr(engine := problem.engine, "is_credible"):
        is_credible = engine.is_credible(problem.alpha)
        verdict = "credible" if is_credible else "NOT credible, so errors may exceed alpha"
        method, guarantee, scope = "weak-belief", fit.guarantee, f"{engine.sets!r} is {verdict}"
    elif isinstance(fit, Contour):
        method, guarantee, scope = (getattr(fit, key) for key in ("method", "guarantee", "scope"))
    else:
        method, scope = "confidence", ", ".join(dict.fromkeys(x.method for x in contours.values()))
        guarantee, scope = weakest(*(x.guarantee for x in contours.values())), f"{scope} pivot"
    estimate = getattr(fit, "estimate", {})
    best = ", ".join(f"{name} = {x:.{digits.get(name, 6)}g}" for name, x in estimate.items())
    report.add(
        "Model",
        f"{problem.family!r}: {method} method, {guarantee}, {scope}",
        *([f"most plausible: {best}"] if best else []),
        family=repr(problem.family),
        method=method,
        guarantee=guarantee,
        scope=scope,
        estimate=estimate,
    )


def report_family(problem: FamilyProblem) -> Report:
    """A region for each parameter and feature, and a verdict on each hypothesis."""
    with naming("data"):
        fit = problem.engine.infer(problem.data)
    report, alpha = Report(problem.title, data={"kind": "family"}), problem.alpha
    contours, joint = _contours(problem, fit)
    regions = {name: contour.region(alpha) for name, contour in contours.items()}
    digits = {name: _digits(pieces) for name, pieces in regions.items()}
    _add_model(report, problem, fit, contours, digits)
    report.pictures += [(f"The contour of {x}", "contour", y, alpha) for x, y in contours.items()]
    rows = [
        (
            name,
            ", ".join(f"{low:.{digits[name]}g} to {high:.{digits[name]}g}" for low, high in pieces),
            pieces.guarantee,
        )
        for name, pieces in regions.items()
    ]
    report.add(
        f"Regions, possibility above {show_label(alpha)}",
        Table(["quantity", "region", "guarantee"], rows),
        alpha=alpha,
        regions={
            name: {
                "pieces": [[x if math.isfinite(x) else None for x in piece] for piece in pieces],
                "guarantee": pieces.guarantee,
            }
            for name, pieces in regions.items()
        },
    )
    tests = []
    for text, (hypothesis, used) in problem.hypotheses:
        contour = contours[next(iter(used))] if len(used) == 1 else joint(used)
        lower, upper = contour.lower(hypothesis), contour.upper(hypothesis)
        decide = threeway.from_contour(contour, alpha)
        tests.append(
            (
                text,
                lower,
                upper,
                max(lower.error, upper.error),
                str(decide(hypothesis)),
                decide.guarantee,
            )
        )
    header = ["hypothesis", "lower", "upper", "error", "decision", "guarantee"]
    report.data["hypotheses"] = [dict(zip(header, test, strict=True)) for test in tests]
    if tests:
        cells = [[x if isinstance(x, str) else f"{x:.4g}" for x in test] for test in tests]
        report.add(f"Verdicts at alpha = {show_label(alpha)}", Table(header, cells))
    return report
