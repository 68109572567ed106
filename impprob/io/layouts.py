"""What a table means. Its header says which kind it is."""

import re
from collections.abc import Sequence
from typing import Any

from impprob.core.display import listing, show_label
from impprob.core.errors import InputError, LimitError, named, naming
from impprob.core.event import Event
from impprob.core.frame import Frame
from impprob.core.gamble import Gamble
from impprob.core.judgement import E, Judgement, P
from impprob.core.numbers import exact
from impprob.im import FiniteModel
from impprob.io.cells import Numbers
from impprob.io.columns import data_of, is_remark
from impprob.io.event_cells import read_events, refuse_footnote
from impprob.io.headers import HEADERS, KEYS, WIDE, role_of, title_word
from impprob.io.labels import Outcomes, read_label
from impprob.io.table import IGNORED, REMARK, Table
from impprob.models import (
    Assessment,
    Capacity,
    CredalSet,
    LowerProbability,
    MassFunction,
    PBox,
    Pmf,
    Possibility,
    UpperProbability,
)
from impprob.models.constraints import check_entries

_RELATIONS = {"lower": ">=", "upper": "<=", "probability": "=="}
_BY_OUTCOME: dict[tuple[str, ...], Any] = {
    ("probability",): Pmf,
    ("possibility",): Possibility,
    ("payoff",): Gamble,
    ("lower cdf", "upper cdf"): PBox,
}


def meaning(table: Table, outcomes: Frame | None = None) -> Any:
    """The model, statement, gambles or data in a table."""
    roles = [role_of(title) for title in table.titles]
    if table.score < 10 or "lp__" in table.titles:
        try:
            return data_of(table)
        except InputError as error:
            raise InputError(f"as data, {error}. For a model, {HEADERS}") from None
    table.check_shape()
    key = next(place for place, role in enumerate(roles) if role in KEYS + WIDE)
    if roles[key] in WIDE:
        return _wide(table, key, Outcomes(outcomes))
    columns: dict[str, int] = {}
    for place, (role, title) in enumerate(zip(roles, table.titles, strict=True)):
        if role in columns or not (role or REMARK.fullmatch(title_word(title))):
            fault = "repeats an earlier one" if role else "is not known"
            raise InputError(
                f"the column {title!r:.40} {fault}; {HEADERS}. A column headed 'note' is ignored"
            )
        if role and place != key:
            columns[role] = place
    names = tuple(sorted(columns))
    if names in _BY_OUTCOME and (roles[key] == "outcome" or names != ("probability",)):
        return _by_outcome(table, key, columns, Outcomes(outcomes))
    is_bounds = columns.keys() & _RELATIONS and columns.keys() <= {"given", *_RELATIONS}
    if not (is_bounds or names in (("mass",), ("capacity",))):
        raise InputError(f"the columns {listing(table.titles)} make no model; {HEADERS}")
    return _by_event(table, key, columns, Outcomes(outcomes))


def _values(
    table: Table, places: Sequence[int], *, is_chance: bool = True, may_lack: bool = False
) -> list[list[Any]]:
    """The numbers in some columns, column by column."""
    numbers, columns = Numbers(table, places), []
    for place in places:
        is_percent = "%" in table.titles[place] and role_of(table.titles[place])
        known: dict[str, Any] = {}
        column = []
        for row in table.rows:
            cell = row.cells[place]
            if type(cell) is not str or (value := known.get(cell)) is None:
                value = numbers.read(row, place)
                if value is None and not may_lack:
                    raise InputError(f"{table.place(row, place)} is empty; write 0 if you mean it")
                if value is not None and is_percent and not cell.endswith("%"):
                    value = value / 100
                if value is not None and is_chance and not 0 <= exact(value) <= 1:
                    raise InputError(f"{table.place(row, place)}: {_no_chance(cell, value)}")
                known[cell] = value
            column.append(value)
        columns.append(column)
    return columns


def _no_chance(cell: str, value: Any) -> str:
    hint = "write a percentage with %"
    if 10_000 < value < 80_000:
        hint = "it may be the number of a date, into which a spreadsheet has turned a fraction"
    return f"{cell!r:.40} is not between 0 and 1; {hint}"


def _labels(cells: Sequence[tuple[str, str]], outcomes: Outcomes) -> list[Any]:
    """One label for each cell, which comes with its place."""
    places: dict[Any, str] = {}
    for cell, place in cells:
        try:
            label = (outcomes.find(cell) or [outcomes.add(read_label(cell), place)])[0]
            if label in places:
                raise InputError(f"{cell!r:.40} repeats {places[label]}; list it once")
        except (InputError, LimitError) as error:
            raise named(place, error) from None
        places[label] = place
    return list(places)


def _keys(table: Table, key: int) -> list[tuple[str, str]]:
    return [(row.cells[key], table.place(row, key)) for row in table.rows]


def _by_outcome(table: Table, key: int, columns: dict[str, int], outcomes: Outcomes) -> Any:
    names = tuple(sorted(columns))
    labels = _labels(_keys(table, key), outcomes)
    frame = outcomes.frame()
    values = _values(table, [columns[name] for name in names], is_chance=names != ("payoff",))
    return _BY_OUTCOME[names](frame, *(dict(zip(labels, one, strict=True)) for one in values))


def _wide(table: Table, key: int, outcomes: Outcomes) -> Any:
    """A row for each pmf, gamble or parameter, and a column for each outcome."""
    kind, places, prices = role_of(table.titles[key]), [], dict[str, int]()
    for place, title in enumerate(table.titles):
        if kind == "gamble" and role_of(title) in ("lower", "upper"):
            if prices.setdefault(_RELATIONS[str(role_of(title))], place) != place:
                raise InputError(f"the column {title!r:.40} repeats an earlier one")
        elif place != key and not (
            is_remark(table, place) or (place < key and REMARK.fullmatch(title_word(title)))
        ):
            if IGNORED.fullmatch(title) and not outcomes.find(title):
                raise InputError(
                    f"the column {title!r} holds numbers, so it may be an outcome; remove it, or"
                    f' head it {{"{title}"}}'
                )
            places.append(place)
    if not places:
        raise InputError(f"the header names no outcomes; {HEADERS}")
    line = table.header.line
    labels = _labels(
        [(table.header.cells[x], f"line {line}, cell {x + 1}") for x in places], outcomes
    )
    frame, names = outcomes.frame(), Outcomes(None)
    columns = _values(table, places, is_chance=kind != "gamble")
    rows = [dict(zip(labels, row, strict=True)) for row in zip(*columns, strict=True)]
    if kind == "pmf":
        pmfs = []
        for row, masses in zip(table.rows, rows, strict=True):
            with naming(f"line {row.line}"):
                pmfs.append(Pmf(frame, masses))
        return CredalSet.from_vertices(frame, pmfs)
    _labels(_keys(table, key), names)
    if kind == "parameter":
        return FiniteModel(names.frame(), frame, rows)
    gambles = {
        show_label(x): Gamble(frame, row) for x, row in zip(names.frame(), rows, strict=True)
    }
    if not prices:
        return gambles
    bounds = _values(table, list(prices.values()), is_chance=False, may_lack=True)
    return _assessment(frame, [E(gamble) for gamble in gambles.values()], list(prices), bounds)


def _assessment(
    frame: Frame, subjects: list[Any], relations: list[str], bounds: list[list[Any]]
) -> Assessment:
    judgements = [
        Judgement(subject, relation, bound)
        for subject, *row in zip(subjects, *bounds, strict=True)
        for relation, bound in zip(relations, row, strict=True)
        if bound is not None
    ]
    return Assessment(frame, judgements)


def _by_event(table: Table, key: int, columns: dict[str, int], outcomes: Outcomes) -> Any:
    given = columns.pop("given", None)
    names = [name for name in (*_RELATIONS, "mass", "capacity") if name in columns]
    is_bounds = names[0] in _RELATIONS
    events = read_events(table, [key] if given is None else [key, given], outcomes, not is_bounds)
    values = _values(table, [columns[name] for name in names], may_lack=is_bounds)
    frame = events[0][0].frame
    refuse_footnote(table, key, values, events, outcomes)
    if is_bounds and (given is not None or names not in (["lower"], ["upper"])):
        check_entries(len(names) * len(events), frame)
        for row, (_, *condition) in zip(table.rows, events, strict=True):
            if given is not None and condition[0] is not None and not condition[0]:
                raise InputError(f"{table.place(row, given)}: an empty condition cannot happen")
        subjects = [P(*pair) for pair in events]
        return _assessment(frame, subjects, [_RELATIONS[name] for name in names], values)
    is_evidencelib = title_word(table.titles[key]) == "proposition"
    stated: dict[Event, Any] = {}
    for row, (event,), value in zip(table.rows, events, values[0], strict=True):
        if value is None:
            continue
        if event in stated and not (is_evidencelib and names == ["mass"]):
            raise InputError(f"{table.place(row, key)}: {event} is listed twice; list it once")
        stated[event] = stated[event] + value if event in stated else value
    if is_evidencelib and (meets := [x for x in frame if re.search("[&∩∧()]", str(x))]):
        raise InputError(
            f"what {meets[0]!r:.40} means depends on a model that evidencelib's CSV does not"
            " record; export its JSON"
        )
    kinds = {"lower": LowerProbability, "upper": UpperProbability, "mass": MassFunction}
    return kinds.get(names[0], Capacity)(frame, stated)
