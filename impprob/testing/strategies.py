"""Strategies that build from small integer weights, by the recipes of `impprob.generate`.

``frame`` is a frame, its size, a strategy for either, or None to draw one from `frames`.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

from hypothesis import strategies as st

from impprob.core.errors import InputError
from impprob.core.event import Event
from impprob.core.frame import Frame
from impprob.core.gamble import Gamble
from impprob.generate import monotone, preferences, recipes
from impprob.models import (
    Assessment,
    Capacity,
    ComparativeProbability,
    CredalSet,
    DesirableGambles,
    LowerProbability,
    MassFunction,
    Model,
    PBox,
    Pmf,
    Possibility,
    ProbabilityIntervals,
    UpperProbability,
)

Frames: TypeAlias = Frame | int | st.SearchStrategy[Any] | None
_Built = TypeVar("_Built")


def frames(min_size: int = 1, max_size: int = 5) -> st.SearchStrategy[Frame]:
    """Frames of the letters from ``a``. Shrinks towards fewer outcomes."""
    if not 1 <= min_size <= max_size:
        raise InputError(f"the sizes need 1 <= min_size <= max_size, not {min_size} and {max_size}")
    return st.integers(min_size, max_size).map(recipes.frame)


def proportions() -> st.SearchStrategy[Fraction]:
    """Fractions from 0 to 1, with denominators up to 6. Shrinks towards zero."""
    return drawn_by(recipes.proportion)


def events(frame: Frames = None, *, empty: bool = True) -> st.SearchStrategy[Event]:
    """Events, the empty one too unless ``empty`` is false. Shrinks towards fewer outcomes."""
    return _from_recipe(recipes.event, frame, empty=empty)


def partitions(frame: Frames = None) -> st.SearchStrategy[list[Event]]:
    """Partitions into non-empty events. Shrinks towards one cell."""
    return _from_recipe(recipes.partition, frame)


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


def mass_functions(
    frame: Frames = None, *, open_world: bool = False, include: recipes.Include = None
) -> st.SearchStrategy[MassFunction]:
    """Mass functions with a few focal sets. Shrinks towards one focal set, with few outcomes.

    With ``open_world`` the empty set may be one. ``include`` makes the ``"whole"`` frame or the
    ``"empty"`` set one, as the cautious and bold rules need.
    """
    return _from_recipe(recipes.mass_function, frame, open_world=open_world, include=include)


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
    """Models of every type. Shrinks towards a pmf or the vacuous model."""
    return st.one_of([_from_recipe(recipe, frame) for recipe in recipes.MODELS])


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


def upper_probabilities(frame: Frames = None) -> st.SearchStrategy[UpperProbability]:
    """Coherent upper probabilities on all events. Shrinks towards a precise one."""
    return _from_recipe(recipes.upper_probability, frame)


def set_functions(frame: Frames = None) -> st.SearchStrategy[LowerProbability]:
    """Any values from 0 to 1 on the uncertain events, seldom monotone. Shrinks towards zeros."""
    return _from_recipe(monotone.set_function, frame)


def k_monotone(
    frame: Frames = None, k: int = 2, *, strict: bool = False
) -> st.SearchStrategy[LowerProbability]:
    """Lower probabilities that are k-monotone, on up to 10 outcomes. If ``strict`` they are not
    (k+1)-monotone, which needs more than ``k`` outcomes. Shrinks towards the vacuous one, or the
    nearest to it.
    """
    monotone.check_order(k)
    if frame is None:
        frame = frames(k + 1 if strict else 1, max(5, k + 1))
    return _from_recipe(monotone.k_monotone, frame, k=k, strict=strict)


def not_two_monotone(frame: Frames = None) -> st.SearchStrategy[LowerProbability]:
    """Coherent lower probabilities that are not 2-monotone, which need four outcomes or more.
    Shrinks towards the envelope of two pmfs with masses 0 and 1/2.
    """
    return _from_recipe(monotone.not_two_monotone, frames(4) if frame is None else frame)


def desirable_gambles(
    frame: Frames = None, kind: preferences.Coherence = "any"
) -> st.SearchStrategy[DesirableGambles]:
    """Gambles that avoid a partial loss (``"coherent"``), incur one (``"incoherent"``), or
    ``"any"``. Shrinks towards few gambles.
    """
    return _from_recipe(preferences.desirable_gambles, frame, kind=kind)


def comparative_probabilities(
    frame: Frames = None, kind: preferences.Coherence = "any"
) -> st.SearchStrategy[ComparativeProbability]:
    """Comparisons that a pmf represents (``"coherent"``), none does (``"incoherent"``), or
    ``"any"``. Shrinks towards few comparisons.
    """
    return _from_recipe(preferences.comparative_probability, frame, kind=kind)


def read_frames(frame: Frames) -> st.SearchStrategy[Frame]:
    """The strategy that a ``frame`` argument stands for."""
    if frame is None:
        return frames()
    if isinstance(frame, st.SearchStrategy):
        return frame.map(recipes.read_frame)
    return st.just(recipes.read_frame(frame))


def drawn_by(
    recipe: Callable[..., _Built], *arguments: st.SearchStrategy[Any], **options: Any
) -> st.SearchStrategy[_Built]:
    """What a recipe builds when Hypothesis draws its integers."""

    @st.composite
    def built(draw: st.DrawFn) -> _Built:
        def integer(low: int, high: int) -> int:
            return draw(st.integers(int(low), high))

        return recipe(integer, *map(draw, arguments), **options)

    return built()


def _from_recipe(
    recipe: Callable[..., _Built], frame: Frames, **options: Any
) -> st.SearchStrategy[_Built]:
    return drawn_by(recipe, read_frames(frame), **options)
