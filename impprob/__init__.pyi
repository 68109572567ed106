from . import generate as generate, im as im, testing as testing, threeway as threeway
from .algebra import condition as condition, outer_consonant as outer_consonant
from .core.errors import (
    FrameMismatchError as FrameMismatchError,
    ImpossibleConditionError as ImpossibleConditionError,
    ImpprobError as ImpprobError,
    InputError as InputError,
    InputTypeError as InputTypeError,
    LimitError as LimitError,
    PartialLossError as PartialLossError,
    SureLossError as SureLossError,
    UnknownLabelError as UnknownLabelError,
)
from .core.event import Event as Event
from .core.frame import Frame as Frame
from .core.gamble import Gamble as Gamble
from .core.judgement import E as E, Judgement as Judgement, P as P
from .core.numbers import exact as exact
from .core.verdict import Verdict as Verdict
from .models import (
    Assessment as Assessment,
    CredalSet as CredalSet,
    LowerProbability as LowerProbability,
    Model as Model,
    Pmf as Pmf,
    Possibility as Possibility,
    Statement as Statement,
    UpperProbability as UpperProbability,
)

__version__: str
