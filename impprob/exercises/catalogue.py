"""The topics."""

import re
from typing import Any

from impprob.core.errors import InputError
from impprob.exercises.choice import MaximalNotEAdmissible
from impprob.exercises.dice import Dice
from impprob.exercises.dilation import Dilation
from impprob.exercises.exercise import Exercise
from impprob.exercises.hypotheses import IncoherentTest
from impprob.exercises.prices import IncoherentBound, SureLoss

_KINDS: tuple[type[Exercise], ...] = (
    SureLoss,
    IncoherentBound,
    Dilation,
    MaximalNotEAdmissible,
    IncoherentTest,
)


def topics() -> dict[str, str]:
    """The name of each topic, with its task."""
    return {kind.topic: kind.summary for kind in _KINDS}


def draw(topic: str, *, rng: Any = None) -> Exercise:
    """A problem on one of the `topics`. The same seed gives the same problem on every machine.

    >>> exercise = draw("sure-loss", rng=1)
    >>> bool(exercise.check("1, 1, 1, 1")), bool(exercise.check(exercise.answer))
    (False, True)
    """
    name = re.sub(r"[\s_]+", "-", str(topic).strip().lower())
    kind = next((kind for kind in _KINDS if kind.topic == name), None)
    if kind is None:
        raise InputError(f"there is no topic {topic!r:.40}; choose from {', '.join(topics())}")
    dice = Dice(rng)
    while (exercise := kind.propose(dice)) is None:
        pass
    return exercise
