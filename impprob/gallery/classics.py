"""The examples that every course tells."""

from typing import Any

from impprob.core.frame import Frame
from impprob.core.gamble import Gamble
from impprob.core.judgement import P
from impprob.gallery.entry import entry, second_hand
from impprob.models import Assessment, CredalSet, ImpreciseDirichlet, MassFunction

WALLEY = "Walley, Statistical Reasoning with Imprecise Probabilities, 1991"
GONG_MENG = (
    "Gong and Meng, Judicious judgment meets unsettling updating: dilation, sure loss and"
    " Simpson's paradox, 2021"
)


def _unknown_protocol(truth: str, told: str) -> dict[str, Any]:
    """One of three is picked at random. Of 2 and 3, one that was not picked is named."""
    frame = Frame.product(**{truth: [1, 2, 3], told: [2, 3]})
    focal = [frame.where(**{truth: pick, told: {2, 3} - {pick}}) for pick in (1, 2, 3)]
    return {
        "model": MassFunction(frame, dict.fromkeys(focal, "1/3")),
        "partition": [frame.where(**{told: named}) for named in (2, 3)],
    }


@entry(second_hand(WALLEY, GONG_MENG))
def three_prisoners() -> dict[str, Any]:
    """Prisoner 1 is pardoned with probability 1/3. Whichever other prisoner the guard names,
    Dempster's rule moves it to 1/2 and the geometric rule to 0: both incur a sure loss.
    """
    objects = _unknown_protocol("pardoned", "named")
    return objects | {"event": objects["model"].frame.where(pardoned=1)}


@entry(second_hand("Selvin, A problem in probability, 1975"))
def monty_hall() -> dict[str, Any]:
    """You hold door 1, and the host opens an empty door by a rule that you do not know. Switching
    wins with probability 2/3 beforehand, and from 1/2 to 1 once you see which door it is.
    """
    objects = _unknown_protocol("car", "opened")
    return objects | {"switching_wins": ~objects["model"].frame.where(car=1)}


@entry(second_hand("Ellsberg, Risk, ambiguity, and the Savage axioms, 1961"))
def ellsberg() -> dict[str, Any]:
    """A third of an urn is red, and the rest black or yellow. Lower expectations prefer red to
    black, yet black or yellow to red or yellow, as no single pmf does.
    """
    frame = Frame(["red", "black", "yellow"])
    bets = ["red", "black", "red or yellow", "black or yellow"]
    return {
        "model": CredalSet(frame, [P("red") == "1/3"]),
        "options": {bet: Gamble(frame, frame.event(set(bet.split(" or ")))) for bet in bets},
    }


@entry(second_hand(WALLEY, "Seidenfeld and Wasserman, Dilation for sets of probabilities, 1993"))
def two_coins() -> dict[str, Any]:
    """Two fair coins may depend on each other. Whatever the first shows, the probability of heads
    on the second dilates from 1/2 to the whole unit interval.
    """
    frame = Frame.product(first=["H", "T"], second=["H", "T"])
    first, second = frame.where(first="H"), frame.where(second="H")
    return {
        "model": CredalSet(frame, [P(first) == "1/2", P(second) == "1/2"]),
        "event": second,
        "partition": [first, ~first],
    }


@entry(second_hand("Zadeh, Review of A Mathematical Theory of Evidence, 1984"))
def zadeh() -> dict[str, Any]:
    """Two doctors each give a tumour 1 chance in 100, and disagree on the rest. Dempster's rule
    makes the tumour certain.
    """
    frame = Frame(["meningitis", "tumour", "concussion"])
    favourites = "meningitis", "concussion"
    return {"sources": [MassFunction(frame, {x: "0.99", "tumour": "0.01"}) for x in favourites]}


@entry(second_hand(WALLEY))
def football() -> dict[str, Any]:
    """Three comparisons about a match, with no number but a half, put the probability of a win
    between 1/3 and 1/2.
    """
    frame = Frame(["win", "draw", "loss"])
    said = Assessment(frame, [P("win") <= "1/2", P("win") >= P("draw"), P("draw") >= P("loss")])
    return {"assessment": said, "model": said.natural_extension()}


@entry(
    second_hand("Walley, Inferences from multinomial data: learning about a bag of marbles, 1996")
)
def bag_of_marbles() -> dict[str, Any]:
    """One of six marbles drawn is red. The next is red with probability 1/8 to 3/8, however the
    other colours are grouped, and whether or not unseen ones are listed.
    """
    return {
        "model": ImpreciseDirichlet(Frame(["red", "other"]), [1, 5], 2),
        "refined": ImpreciseDirichlet(Frame(["red", "blue", "green", "white"]), [1, 3, 2, 0], 2),
    }


@entry(second_hand("The vignette Crime Scene of the R package dst"))
def peter_john_mary() -> dict[str, Any]:
    """Two witnesses each clear one of three suspects. Neither accuses John alone, yet together
    they give his guilt a belief of 12/25.
    """
    frame = Frame(["Peter", "John", "Mary"])
    return {
        "sources": [
            MassFunction(frame, {("Peter", "John"): "4/5", frame.whole: "1/5"}),
            MassFunction(frame, {("John", "Mary"): "3/5", frame.whole: "2/5"}),
        ]
    }
