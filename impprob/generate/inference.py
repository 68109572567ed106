"""Recipes for statistical models, losses and three-way tests, as plain data.

Their classes belong to higher layers, so `impprob.testing` or the caller builds the objects.
"""

from impprob.core.event import Event
from impprob.core.frame import Frame
from impprob.generate import recipes
from impprob.generate.preferences import Coherence
from impprob.generate.recipes import Draw
from impprob.models import Pmf

_BY_FAVOUR = ("reject", "agnostic", "accept")


def likelihood_rows(draw: Draw, parameters: Frame, outcomes: Frame) -> list[Pmf]:
    return [recipes.pmf(draw, outcomes) for _ in parameters]


def loss_constants(draw: Draw) -> dict[str, int]:
    """Each error costs more than twice the doubt that avoids it."""
    if_true, if_false = draw(1, 9), draw(1, 9)
    return {
        "false_accept": 2 * if_false + draw(1, 9),
        "false_reject": 2 * if_true + draw(1, 9),
        "agnostic_if_true": if_true,
        "agnostic_if_false": if_false,
    }


def gfbst_constants(draw: Draw) -> dict[str, int]:
    doubt = draw(1, 4)
    return {"b": doubt + draw(1, 4), "v": doubt, "c": draw(1, 4)}


def decision_table(draw: Draw, frame: Frame, kind: Coherence) -> dict[Event, str]:
    """The test of a region; unless it is to be coherent, with some decisions changed."""
    recipes.check_kind(kind, Coherence, "three-way test")
    favours = region_favours(recipes.event(draw, frame, empty=False).mask, frame.count_events())
    whole = len(favours) - 1
    if kind != "coherent":
        # Mirrored changes keep invertibility, so that the other axioms can fail alone.
        is_mirrored = draw(0, 1)
        for _ in range(draw(0, min(len(favours), 8))):
            mask = draw(0, whole)
            favours[mask] = draw(0, 2)
            if is_mirrored:
                favours[whole ^ mask] = 2 - favours[mask]
    if kind == "incoherent":
        kept = sum(1 << x for x in range(len(frame)) if favours[1 << x])
        if kept and favours == region_favours(kept, len(favours)):
            # One decision changed without its complement's breaks invertibility.
            mask = draw(0, whole)
            favours[mask] = (favours[mask] + draw(1, 2)) % 3
    return {event: _BY_FAVOUR[favours[event.mask]] for event in frame.events()}


def region_favours(region: int, count: int) -> list[int]:
    """For the first masks: 0 if the test of a region rejects it, 2 if it accepts it, else 1."""
    return [(mask & region != 0) + (mask & region == region) for mask in range(count)]
