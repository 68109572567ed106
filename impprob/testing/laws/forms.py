"""The forms in which an adapter can take a model."""

from collections.abc import Callable
from fractions import Fraction

from impprob.core.frame import Frame
from impprob.core.judgement import E
from impprob.generate import recipes
from impprob.generate.recipes import Draw
from impprob.models import CredalSet, MassFunction
from impprob.testing.laws.trial import Stated


def _pmfs(draw: Draw, frame: Frame, *, precise: bool = False) -> Stated:
    members = [recipes.pmf(draw, frame) for _ in range(1 if precise else draw(1, len(frame) + 2))]
    return Stated(CredalSet.from_vertices(frame, members), members)


def _masses(draw: Draw, frame: Frame, *, precise: bool = False) -> Stated:
    if precise:
        masses = MassFunction(frame, dict(zip(frame, recipes.pmf(draw, frame).values, strict=True)))
    else:
        masses = recipes.mass_function(draw, frame)
    return Stated(masses, masses)


def _intervals(draw: Draw, frame: Frame, *, precise: bool = False) -> Stated:
    model = (recipes.pmf if precise else recipes.intervals)(draw, frame)
    return Stated(model, [model.bounds(x) for x in frame])


def _prices(draw: Draw, frame: Frame, *, precise: bool = False) -> Stated:
    """Prices that some pmfs respect. Not all are tight, so they need not be coherent."""
    if precise:
        masses = recipes.pmf(draw, frame).values
        prices = [([Fraction(x == y) for y in frame], masses[x]) for x in frame]
    else:
        members = recipes.hull(draw, frame)
        gambles = [recipes.gamble(draw, frame) for _ in range(draw(1, len(frame) + 2))]
        prices = [(list(f.values), members.lower(f) - max(0, draw(0, 3) - 2)) for f in gambles]
    return Stated(CredalSet(frame, [E(f) >= price for f, price in prices]), prices)


FORMS: dict[str, Callable[..., Stated]] = {
    "pmfs": _pmfs,
    "masses": _masses,
    "intervals": _intervals,
    "prices": _prices,
}
