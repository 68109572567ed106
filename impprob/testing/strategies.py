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
from impprob.models import Assessment, CredalSet, LowerProbability, Model, Pmf, Possibility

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


def models(frame: Frames = None) -> st.SearchStrategy[Model]:
    """Models of every type. Shrinks towards a pmf."""
    return st.one_of(pmfs(frame), possibilities(frame), credal_sets(frame))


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
