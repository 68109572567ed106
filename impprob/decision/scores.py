"""Criteria that give each option a score, and keep the best."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from impprob.core.display import show
from impprob.core.gamble import Gamble
from impprob.core.numbers import proportion
from impprob.core.verdict import Evidence
from impprob.decision.choice import Choice, Problem
from impprob.models import Model, Statement


class _Criterion(NamedTuple):
    """Hurwicz's index for some optimism, or with None the greatest regret, negated."""

    name: str
    optimism: Fraction | None

    def bounds(self, problem: Problem, option: int) -> list[tuple[Gamble, str]]:
        """The bounds that an option's score is made from."""
        own = problem.gamble(option)
        if self.optimism is None:
            return [(own - problem.gamble(other), "lower") for other in range(len(problem))]
        return [(own, "lower"), (own, "upper")]

    def score(self, values: list[Fraction]) -> Fraction:
        if self.optimism is None:
            return min(values)
        return (1 - self.optimism) * values[0] + self.optimism * values[1]

    def shown(self, score: Fraction) -> str:
        return show(-score if self.optimism is None else score)


@dataclass(frozen=True, eq=False)
class Scores(Evidence):
    """The ``scores`` of all options, higher for better, and the certificates behind them."""

    problem: Problem
    criterion: _Criterion
    option: int
    scores: tuple[Fraction, ...]

    @property
    def supports(self) -> bool:  # type: ignore[override]
        return self.scores[self.option] == max(self.scores)

    def certificates(self, option: int) -> list[Any]:
        """Why the bounds behind one option's score are what they are."""
        bounds = self.criterion.bounds(self.problem, option)
        return [self.problem.model.explain(gamble, side=side) for gamble, side in bounds]

    def verify(self) -> bool:
        best = self.scores.index(max(self.scores))
        for option in range(len(self.problem)) if self.supports else (self.option, best):
            found = self.certificates(option)
            score = self.criterion.score([why.value for why in found])
            if score != self.scores[option] or not all(why.verify() for why in found):
                return False
        return True

    def __str__(self) -> str:
        name, shown, best = self.problem.name, self.criterion.shown, max(self.scores)
        own = (
            f"The {self.criterion.name} of {name(self.option)} is {shown(self.scores[self.option])}"
        )
        if self.supports:
            return f"{own}, and no option does better."
        return f"{own}, and that of {name(self.scores.index(best))} is {shown(best)}."


def gamma_maximin(model: Model | Statement, options: Any) -> Choice:
    """The options with the greatest lower value.

    >>> from impprob import Vacuous
    >>> print(gamma_maximin(Vacuous([0, 1]), {"bold": [10, 0], "safe": [4, 4]}).why("bold"))
    No. The lower value of bold is 0, and that of safe is 4.
    """
    problem = Problem(model, options)
    return _best(problem, _Criterion("lower value", Fraction(0)), problem.lowers)


def gamma_maximax(model: Model | Statement, options: Any) -> Choice:
    """The options with the greatest upper value."""
    problem = Problem(model, options)
    return _best(problem, _Criterion("upper value", Fraction(1)), problem.uppers)


def hurwicz(model: Model | Statement, options: Any, *, optimism: Any = "1/2") -> Choice:
    """The options with the greatest ``optimism * upper + (1 - optimism) * lower``."""
    problem, criterion = (
        Problem(model, options),
        _Criterion("Hurwicz index", proportion(optimism, "optimism")),
    )
    scores = [
        criterion.score(list(pair)) for pair in zip(problem.lowers, problem.uppers, strict=True)
    ]
    return _best(problem, criterion, scores)


def minimax_regret(model: Model | Statement, options: Any) -> Choice:
    """The options whose greatest regret is least.

    Under a member, the regret of an option is how far its expectation falls short of the best
    option's. It takes a bound for each pair of options.
    """
    problem = Problem(model, options)
    everyone = np.arange(len(problem))
    scores = [min(problem.least(problem.differences([option], everyone))) for option in everyone]
    return _best(problem, _Criterion("greatest regret", None), scores)


def _best(problem: Problem, criterion: _Criterion, scores: list[Fraction]) -> Choice:
    best = max(scores)
    kept = [option for option, score in enumerate(scores) if score == best]
    return Choice.of(problem, kept, partial(Scores, problem, criterion, scores=tuple(scores)))
