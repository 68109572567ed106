"""A problem becomes a report, in text, JSON or HTML."""

from impprob.io import DecisionsProblem, FamilyProblem, InferenceProblem, PosteriorProblem, Problem
from impprob.report.family import report_family
from impprob.report.hypotheses import report_decisions, report_posterior
from impprob.report.inference import report_inference
from impprob.report.judgements import report_judgements
from impprob.report.report import Report

__all__ = ["Report", "solve", "to_html"]


def solve(problem: Problem) -> Report:
    """Answer a problem, and recheck the evidence for what the report says."""
    if isinstance(problem, InferenceProblem):
        return report_inference(problem)
    if isinstance(problem, FamilyProblem):
        return report_family(problem)
    if isinstance(problem, PosteriorProblem):
        return report_posterior(problem)
    if isinstance(problem, DecisionsProblem):
        return report_decisions(problem)
    return report_judgements(problem)


def to_html(problem: Problem, report: Report | None = None) -> str:
    """One self-contained page. Give the problem's ``report`` if it has been solved already."""
    from impprob.report.page import render

    return render(problem, report or solve(problem), solve)
