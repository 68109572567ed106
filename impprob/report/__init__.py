"""A problem becomes a report, in text or JSON."""

from impprob.io import InferenceProblem, JudgementProblem
from impprob.report.inference import report_inference
from impprob.report.judgements import report_judgements
from impprob.report.report import Report

__all__ = ["Report", "solve"]


def solve(problem: JudgementProblem | InferenceProblem) -> Report:
    """Answer a problem, and recheck the evidence for what the report says."""
    if isinstance(problem, InferenceProblem):
        return report_inference(problem)
    return report_judgements(problem)
