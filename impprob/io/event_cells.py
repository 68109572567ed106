"""The events in a table's cells, and the frame that they name between them."""

import re
from typing import Any

from impprob.core.errors import InputError, LimitError, named
from impprob.core.event import Event
from impprob.io.labels import Outcomes, Phrase, read_phrase
from impprob.io.table import Table

MAX_EVENT_OUTCOMES = 1000


def read_events(
    table: Table, places: list[int], outcomes: Outcomes, has_bars: bool
) -> list[list[Any]]:
    """For each row, its event and perhaps its condition."""
    phrases: dict[str, tuple[Phrase, str]] = {}
    for row in table.rows:
        for column in places:
            cell = row.cells[column]
            if cell in phrases or not (cell or column == places[0]):
                continue
            place = table.place(row, column)
            try:
                found = outcomes.find(cell)
                phrase = Phrase(found) if found else read_phrase(cell, has_bars=has_bars)
                if not phrase.is_negated or outcomes.stated is not None:
                    phrase = phrase._replace(labels=[outcomes.add(x, place) for x in phrase.labels])
                if len(outcomes.stated or outcomes.places) > MAX_EVENT_OUTCOMES:
                    raise LimitError(
                        f"a table of events has at most {MAX_EVENT_OUTCOMES:,} outcomes; .json and"
                        " tables with one row for each outcome hold more"
                    )
            except (InputError, LimitError) as error:
                raise named(place, error) from None
            phrases[cell] = phrase, place
    frame = outcomes.frame(has_sets=True)
    events: dict[str, Event | None] = {"": None}
    for cell, (phrase, place) in phrases.items():
        if phrase.is_negated and outcomes.stated is None:
            named_here = set(phrase.labels)
            if len(named_here) >= len(frame) or not all(x in frame for x in named_here):
                raise InputError(
                    f"{place}: the table does not show what {cell!r:.40} leaves; state the"
                    f' outcomes or, if it is one outcome, write {{"{cell:.40}"}}'
                )
        event = Event(frame, phrase.labels)
        events[cell] = ~event if phrase.is_negated else event
    return [[events[row.cells[column]] for column in places] for row in table.rows]


def refuse_footnote(
    table: Table, key: int, values: list[list[Any]], events: list[list[Any]], outcomes: Outcomes
) -> None:
    """A row without numbers adds an outcome, so it must not look like a remark."""
    spacing, before = table.rows[0].line - table.header.line, table.header
    for row, (event, *_), *numbers in zip(table.rows, events, *values, strict=True):
        cell = row.cells[key]
        is_apart, before = row.line - before.line > spacing, row
        if outcomes.stated is not None or cell[:1] == "{" or numbers.count(None) < len(numbers):
            continue
        is_new = any(outcomes.places[x] == table.place(row, key) for x in event)
        is_prose = re.search(r"^[#*`]|^//|:|\.$|(\s\S+){3}|\s(by|from|per)\s", cell)
        if is_new and (is_prose or (is_apart and (" " in cell or row is table.rows[-1]))):
            raise InputError(
                f"{table.place(row, key)}: {cell!r:.60} may be a remark or an outcome without"
                " bounds; remove it, put it in braces, or state the outcomes"
            )
