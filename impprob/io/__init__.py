"""Files. Their text is parsed, never evaluated."""

from impprob.io.families import FamilyProblem
from impprob.io.hypotheses import DecisionsProblem, PosteriorProblem
from impprob.io.problem import (
    InferenceProblem,
    JudgementProblem,
    Problem,
    parse_problem,
    read_problem,
)

__all__ = [
    "DecisionsProblem",
    "FamilyProblem",
    "InferenceProblem",
    "JudgementProblem",
    "PosteriorProblem",
    "Problem",
    "parse_problem",
    "read_problem",
]
