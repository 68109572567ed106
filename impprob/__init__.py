"""Exact imprecise probability on finite spaces, with evidence that can be checked by hand."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from impprob.algebra import condition, outer_consonant
from impprob.core.errors import (
    FrameMismatchError,
    ImpossibleConditionError,
    ImpprobError,
    InputError,
    InputTypeError,
    LimitError,
    PartialLossError,
    SureLossError,
    UnknownLabelError,
)
from impprob.core.event import Event
from impprob.core.frame import Frame
from impprob.core.gamble import Gamble
from impprob.core.judgement import E, Judgement, P
from impprob.core.numbers import exact
from impprob.core.verdict import Verdict
from impprob.models import (
    Assessment,
    CredalSet,
    LowerProbability,
    Model,
    Pmf,
    Possibility,
    Statement,
    UpperProbability,
)

if TYPE_CHECKING:
    from impprob import generate as generate
    from impprob import im as im
    from impprob import testing as testing
    from impprob import threeway as threeway

__version__ = "0.1.0"

__all__ = [
    "Assessment",
    "CredalSet",
    "E",
    "Event",
    "Frame",
    "FrameMismatchError",
    "Gamble",
    "ImpossibleConditionError",
    "ImpprobError",
    "InputError",
    "InputTypeError",
    "Judgement",
    "LimitError",
    "LowerProbability",
    "Model",
    "P",
    "PartialLossError",
    "Pmf",
    "Possibility",
    "Statement",
    "SureLossError",
    "UnknownLabelError",
    "UpperProbability",
    "Verdict",
    "condition",
    "exact",
    "outer_consonant",
]

_LOADED_ON_USE = ("generate", "im", "testing", "threeway")


def __getattr__(name: str) -> ModuleType:
    if name in _LOADED_ON_USE:
        return importlib.import_module(f"impprob.{name}")
    raise AttributeError(f"module 'impprob' has no attribute {name!r}")
