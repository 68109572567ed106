"""Columns of numbers from a CSV file with a header."""

import csv
import io
import math
import os
import re
from collections.abc import Sequence

from impprob.core.display import listing
from impprob.core.errors import InputError, naming
from impprob.io.text import read_text

_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)


def read_columns(path: str | os.PathLike[str], names: Sequence[str]) -> dict[str, list[float]]:
    """The named columns. Commas, semicolons or tabs separate the cells; none may be missing."""
    with naming(os.path.basename(path)):
        text = read_text(path).lstrip("\r\n")
        header = re.sub(r'"[^"]*"', "", text[:100_000]).splitlines()[:1]
        # With a single column, a comma can only be a decimal one.
        separator = max(";\t,", key="".join(header).count)
        try:
            rows = list(
                csv.reader(
                    io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True
                )
            )
        except csv.Error as error:
            raise InputError(f"it is not a CSV file: {error}") from None
        while rows and not "".join(rows[-1]).strip():
            rows.pop()
        if len(rows) < 2:
            raise InputError("it needs a line of column names, and a line of numbers")
        titles = [cell.strip() for cell in rows[0]]
        lines = [
            (number, row)
            for number, row in enumerate(rows[1:], 2)
            if len(titles) == 1 or row[1:] or "".join(row).strip()
        ]
        for number, row in lines:
            if "".join(row[len(titles) :]).strip():
                raise InputError(f"line {number} has more cells than there are column names")
        if summaries := [cell for cell in rows[-1] if _SUMMARY.fullmatch(cell.strip())]:
            raise InputError(
                f"the last line holds a {summaries[0]!r}, not an observation; remove it"
            )
        return {name: _column(titles, lines, name) for name in names}


def _column(titles: list[str], lines: list[tuple[int, list[str]]], name: str) -> list[float]:
    places = [place for place, title in enumerate(titles) if title.casefold() == name.casefold()]
    places = [place for place in places if titles[place] == name] or places
    if len(places) != 1:
        fault = "more than one column" if places else "no column"
        raise InputError(f"it has {fault} {name!r}; its first line names {listing(titles)}")
    cells = [(number, "".join(row[places[0] : places[0] + 1]).strip()) for number, row in lines]
    with_comma = [cell for _, cell in cells if "," in cell]
    is_unclear = all(re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", cell) for cell in with_comma)
    if with_comma and (is_unclear or any("." in cell for _, cell in cells)):
        raise InputError(
            f"in column {name!r}, the comma of {with_comma[0]!r:.40} may mark thousands or"
            " decimals; write decimals with a point, and thousands with nothing"
        )
    return [_number(cell, f"line {number} of column {name!r}") for number, cell in cells]


def _number(cell: str, place: str) -> float:
    try:
        value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(
            f"{place} is {repr(cell)[:40] if cell else 'empty'}, not a number; missing values are"
            " not dropped, since that would assume that they are missing at random"
        )
    return value
