"""What the titles of a table's columns mean."""

import re
from collections.abc import Sequence

from impprob.io.columns import data_score

_SPELLINGS = {
    "event": "event events set focalset focalelement proposition hypothesis",
    "outcome": "outcome outcomes state",
    "given": "given condition",
    "lower": "lower lowerbound lowerprobability",
    "upper": "upper upperbound upperprobability",
    "probability": "probability prob",
    "mass": "mass masses",
    "capacity": "capacity",
    "possibility": "possibility",
    "payoff": "payoff",
    "lower cdf": "lowercdf",
    "upper cdf": "uppercdf",
    "pmf": "pmf vertex",
    "gamble": "gamble option act action",
    "parameter": "parameter",
}
_ROLES = {word: role for role, words in _SPELLINGS.items() for word in words.split()}
KEYS, WIDE = ("event", "outcome"), ("pmf", "gamble", "parameter")
HEADERS = (
    "head it event,lower,upper or event,mass or outcome,probability; or pmf, gamble or parameter"
    " followed by the outcomes"
)


def title_word(title: str) -> str:
    """A title in small letters, without spaces, signs or a percent mark."""
    return re.sub(r"\(?(in\s)?%\)?|[\s_.:#*\[\]-]", "", title[:60].casefold())


def role_of(title: str) -> str | None:
    """What a column of this title holds, if it is known."""
    return _ROLES.get(title_word(title))


def header_score(cells: Sequence[str]) -> int:
    """A header names the labels' column and something else; failing that, it heads data."""
    roles = {role_of(cell) for cell in cells[:50]} - {None}
    is_model = roles & {*KEYS, *WIDE} and sum(map(bool, cells)) > 1
    return 10 * len(roles) if is_model else data_score(cells)
