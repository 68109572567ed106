"""Recipes for strict preferences: desirable gambles and comparisons of events."""

from fractions import Fraction
from typing import Literal

from impprob.core.frame import Frame
from impprob.core.gamble import Gamble
from impprob.core.judgement import Judgement, P
from impprob.generate import recipes
from impprob.generate.recipes import Draw
from impprob.models import ComparativeProbability, DesirableGambles

Coherence = Literal["any", "coherent", "incoherent"]


def desirable_gambles(draw: Draw, frame: Frame, kind: Coherence) -> DesirableGambles:
    """Gambles with a positive mean under one pmf; an incoherent set has one that undoes them."""
    recipes.check_kind(kind, Coherence, "set of desirable gambles")
    gambles = [recipes.gamble(draw, frame) for _ in range(draw(0, 3))]
    if kind != "any":
        judge = recipes.pmf(draw, frame)
        gambles = [one - judge.lower(one) + Fraction(1, draw(1, 3)) for one in gambles]
    if kind == "incoherent":
        lost = Gamble(frame, recipes.event(draw, frame))
        undoing = -sum((one * draw(0, 2) for one in gambles), lost)
        gambles.insert(draw(0, len(gambles)), undoing)
    return DesirableGambles(frame, gambles)


def comparative_probability(draw: Draw, frame: Frame, kind: Coherence) -> ComparativeProbability:
    """Comparisons that one pmf makes; incoherent ones also have a cycle with a strict step."""
    recipes.check_kind(kind, Coherence, "comparative probability")
    judge, comparisons = None if kind == "any" else recipes.pmf(draw, frame), []
    for _ in range(draw(0, 4)):
        pair, relations = [recipes.event(draw, frame) for _ in range(2)], [">=", ">", "=="]
        if judge is not None:
            pair.sort(key=judge.lower, reverse=True)
            relations.remove(">" if judge.lower(pair[0]) == judge.lower(pair[1]) else "==")
        comparisons.append(
            Judgement(P(pair[0]), relations[draw(0, len(relations) - 1)], P(pair[1]))
        )
    if kind == "incoherent":
        cycle = [recipes.event(draw, frame) for _ in range(draw(2, 3))]
        for step, event in enumerate(cycle):
            link = Judgement(P(cycle[step - 1]), ">=" if step else ">", P(event))
            comparisons.insert(draw(0, len(comparisons)), link)
    return ComparativeProbability(frame, comparisons)
