"""Files. Their text is parsed, never evaluated."""

from impprob.io.problem import InferenceProblem, JudgementProblem, parse_problem, read_problem

__all__ = ["InferenceProblem", "JudgementProblem", "parse_problem", "read_problem"]
