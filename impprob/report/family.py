"""The report on an inference about real parameters."""

import math
from typing import Any

from impprob import threeway
from impprob.core.display import Table, show_label
from impprob.core.errors import naming
from impprob.io import FamilyProblem
from impprob.report.report import Report


def report_family(problem: FamilyProblem) -> Report:
    """A region for each parameter and feature, and a verdict on each hypothesis."""
    family, alpha = problem.engine.family, problem.alpha
    with naming("data"):
        fit = problem.engine.infer(problem.data)
    report = Report(problem.title, data={"kind": "family"})
    report.add(
        "Model",
        f"{family!r}: {fit.method} method, {fit.guarantee}, {fit.scope}",
        "most plausible: " + ", ".join(f"{name} = {x:.6g}" for name, x in fit.estimate.items()),
        family=repr(family),
        method=fit.method,
        guarantee=fit.guarantee,
        scope=fit.scope,
        estimate=fit.estimate,
    )
    contours: dict[Any, Any] = {name: fit.marginal(name) for name in family.features()}
    contours = {
        name: fit if len(fit.names) == 1 else fit.marginal(name) for name in fit.names
    } | contours
    regions = {name: contour.region(alpha) for name, contour in contours.items()}
    rows = [
        (name, ", ".join(f"{low:.6g} to {high:.6g}" for low, high in pieces), pieces.guarantee)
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
        contour = contours[next(iter(used))] if len(used) == 1 else fit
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
