"""Strategies that build from small integer weights, by the recipes of `impprob.generate`.

``frame`` is a frame, its size, a strategy for either, or None to draw one from `frames`.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from hypothesis import strategies as st

from impprob.core.event import Event
from impprob.core.frame import Frame, as_frame
from impprob.core.gamble import Gamble
from impprob.generate import recipes
from impprob.im import FiniteModel
from impprob.models import (
    Assessment,
    Capacity,
    CredalSet,
    LowerProbability,
    MassFunction,
    Model,
    PBox,
    Pmf,
    Possibility,
    ProbabilityIntervals,
)

Frames: TypeAlias = Frame | int | st.SearchStrategy[Any] | None
_Built = TypeVar("_Built")


def frames(min_size: int = 1, max_size: int = 5) -> st.SearchStrategy[Frame]:
    """Frames of the letters from ``a``. Shrinks towards fewer outcomes."""
    return st.integers(min_size, max_size).map(recipes.frame)


def events(frame: Frames = None, *, empty: bool = True) -> st.SearchStrategy[Event]:
    """Events, the empty one too unless ``empty`` is false. Shrinks towards fewer outcomes."""
    return _from_recipe(recipes.event, frame, empty=empty)


def gambles(frame: Frames = None) -> st.SearchStrategy[Gamble]:
    """Gambles with small rewards. Shrinks towards zero."""
    return _from_recipe(recipes.gamble, frame)


def pmfs(frame: Frames = None) -> st.SearchStrategy[Pmf]:
    """Pmfs, often with zeros and ties. Shrinks towards all mass on the first outcome."""
    return _from_recipe(recipes.pmf, frame)


def possibilities(frame: Frames = None) -> st.SearchStrategy[Possibility]:
    """Possibility measures. Shrinks towards certainty of the first outcome."""
    return _from_recipe(recipes.possibility, frame)


def credal_sets(frame: Frames = None) -> st.SearchStrategy[CredalSet]:
    """Credal sets from pmfs or from judgements, of any dimension. Shrinks towards one pmf."""
    return _from_recipe(recipes.credal_set, frame)


def mass_functions(frame: Frames = None) -> st.SearchStrategy[MassFunction]:
    """Mass functions with a few focal sets. Shrinks towards certainty."""
    return _from_recipe(recipes.mass_function, frame)


def intervals(frame: Frames = None) -> st.SearchStrategy[ProbabilityIntervals]:
    """Probability intervals, which need not be reachable. Shrinks towards one pmf."""
    return _from_recipe(recipes.intervals, frame)


def pboxes(frame: Frames = None) -> st.SearchStrategy[PBox]:
    """P-boxes. Shrinks towards one pmf."""
    return _from_recipe(recipes.pbox, frame)


def neighbourhoods(frame: Frames = None) -> st.SearchStrategy[Model]:
    """Neighbourhoods of a pmf and imprecise Dirichlet models. Shrinks towards one pmf."""
    return _from_recipe(recipes.neighbourhood, frame)


def capacities(frame: Frames = None) -> st.SearchStrategy[Capacity]:
    """Capacities, which need not be coherent. Shrinks towards the vacuous one."""
    return _from_recipe(recipes.capacity, frame)


def models(frame: Frames = None) -> st.SearchStrategy[Model]:
    """Models of every type. Shrinks towards a pmf."""
    kinds = pmfs, possibilities, credal_sets, mass_functions, intervals, pboxes, neighbourhoods
    return st.one_of([kind(frame) for kind in kinds])


def lower_probabilities(frame: Frames = None) -> st.SearchStrategy[LowerProbability]:
    """Coherent lower probabilities on all events. Shrinks towards a precise one."""
    return _from_recipe(recipes.lower_probability, frame)


def assessments(
    frame: Frames = None, kind: recipes.Kind = "any", *, conditional: bool = False
) -> st.SearchStrategy[Assessment]:
    """Judgements that are ``"coherent"``, ``"incoherent"`` without a loss, a ``"sure-loss"``, or
    ``"any"`` of those. Shrinks towards few judgements, on events.
    """
    return _from_recipe(recipes.assessment, frame, kind=kind, conditional=conditional)


def finite_models(
    parameters: Frames = None, outcomes: Frames = None
) -> st.SearchStrategy[FiniteModel]:
    """Statistical models, often with zeros and ties. Shrinks towards one certain outcome."""

    def build(draw: recipes.Draw, rows: Frame, columns: Frame) -> FiniteModel:
        return FiniteModel(rows, columns, [recipes.pmf(draw, columns) for _ in rows])

    return _frames(outcomes).flatmap(
        lambda columns: _from_recipe(build, parameters, columns=columns)
    )


def _frames(frame: Frames) -> st.SearchStrategy[Frame]:
    if frame is None:
        return frames()
    given = frame if isinstance(frame, st.SearchStrategy) else st.just(frame)
    return given.map(lambda one: recipes.frame(one) if isinstance(one, int) else as_frame(one))


def _from_recipe(
    recipe: Callable[..., _Built], frame: Frames, **options: Any
) -> st.SearchStrategy[_Built]:
    @st.composite
    def built(draw: st.DrawFn) -> _Built:
        def integer(low: int, high: int) -> int:
            return draw(st.integers(int(low), high))

        return recipe(integer, draw(_frames(frame)), **options)

    return built()
