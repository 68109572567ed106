"""A problem becomes a report, in text, JSON or HTML."""

from importlib import import_module

from impprob.core.errors import InputTypeError
from impprob.io import Problem
from impprob.report.report import Report

__all__ = ["Report", "solve", "to_html"]

# Only the one that is needed is loaded.
_REPORTS = {
    "JudgementProblem": ("judgements", "report_judgements"),
    "InferenceProblem": ("inference", "report_inference"),
    "FamilyProblem": ("family", "report_family"),
    "PosteriorProblem": ("hypotheses", "report_posterior"),
    "DecisionsProblem": ("hypotheses", "report_decisions"),
}


def solve(problem: Problem) -> Report:
    """Answer a problem, and recheck the evidence for what the report says."""
    if type(problem).__name__ not in _REPORTS:
        raise InputTypeError(f"expected a problem, not {problem!r:.60}; io.read_problem reads one")
    module, name = _REPORTS[type(problem).__name__]
    report: Report = getattr(import_module(f"impprob.report.{module}"), name)(problem)
    return report


def to_html(problem: Problem, report: Report | None = None) -> str:
    """One self-contained page. Give the problem's ``report`` if it has been solved already."""
    from impprob.report.page import render

    return render(problem, report or solve(problem), solve)
