"""Reading the arguments of the functions in this package."""

from collections.abc import Sequence
from typing import Any

from impprob.core.errors import InputError, InputTypeError, naming
from impprob.core.frame import Frame
from impprob.models import MassFunction
from impprob.models.focal_sets import FocalSets
from impprob.models.reordered import on_frame


def as_masses(source: Any) -> MassFunction:
    """A mass function, or the one of a model that is a belief function by its class."""
    if type(source) is MassFunction:
        return source
    if not hasattr(source, "focal_sets"):
        raise InputTypeError(
            f"expected a MassFunction, not {source!r:.60}; build one with MassFunction(frame,"
            " masses) or convert(model, MassFunction)"
        )
    return MassFunction.from_focal_sets(source.frame, source.focal_sets())


def as_normal(source: Any) -> MassFunction:
    """The same, with no mass on the empty set."""
    masses = as_masses(source)
    masses.require_normal()
    return masses


def read_sources(sources: Sequence[Any]) -> tuple[Frame, list[FocalSets], Sequence[Any]]:
    """The frame, the masses on it, and a name for each source: its key, or its place from 1."""
    if len(sources) == 2:  # the usual case, kept short
        one, other = sources
        if type(one) is type(other) is MassFunction and one.frame is other.frame:
            return one.frame, [one.focal_sets(), other.focal_sets()], (1, 2)
    names: Sequence[Any] | None = None
    if len(sources) == 1 and not hasattr(sources[0], "frame") and hasattr(sources[0], "__iter__"):
        (given,) = sources
        names = [repr(key) for key in given] if hasattr(given, "keys") else None
        sources = list(given.values() if names else given)
    if not sources:
        raise InputError("give at least one source")
    names, frame, focal = (
        names or range(1, len(sources) + 1),
        getattr(sources[0], "frame", None),
        [],
    )
    for name, source in zip(names, sources, strict=True):
        if type(source) is not MassFunction or source.frame is not frame:
            with naming(f"source {name}"):
                source = as_masses(on_frame(as_masses(source), sources[0].frame))
        focal.append(source.focal_sets())
    return sources[0].frame, focal, names
