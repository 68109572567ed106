"""Columns of data, from a table or from Stan's file of draws."""

import itertools
import json
import math
import os
import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from impprob.core.display import listing
from impprob.core.errors import InputError, NotRepresentableError, naming
from impprob.io.cells import Numbers
from impprob.io.table import REMARK, SUMMARY, Score, Table, parse_table
from impprob.io.text import FilePath, decode, read_bytes, suffix_of

Data = dict[str, NDArray[np.float64]]


def read_data(
    path: FilePath,
    columns: Sequence[str] | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Data:
    """The named columns of a CSV, TSV or xlsx file as floats; by default all. None may be missing.

    From Stan's CSV it leaves out saved warm-up draws and, unless named, the ``__`` diagnostics.
    """
    names = [columns] if isinstance(columns, str) else columns
    score = partial(data_score, names=names or ())
    with naming(os.path.basename(path)):
        return data_of(table_in(read_bytes(path), suffix_of(path), score, sheet, encoding), names)


def table_in(
    content: bytes, suffix: str, score: Score, sheet: str | None = None, encoding: str | None = None
) -> Table:
    """The table in the content of a file."""
    if suffix == "xlsx":
        from impprob.io.workbook import parse_workbook

        return parse_workbook(content, score, sheet)
    if sheet is not None:
        raise InputError("only an xlsx file has sheets")
    return parse_table(decode(content, encoding), score)


def data_score(cells: Sequence[str], names: Sequence[str] = ()) -> int:
    """A header has the names that are wanted, and after that the most cells."""
    wanted = {_plain(name) for name in names} & {_plain(_name(cell)) for cell in cells[:2000]}
    if cells and cells[0].startswith("#") and not wanted and cells[0] != "#":
        return 0
    words = sum(bool(re.search(r"[^\W\deE]|^[eE]", cell)) for cell in cells)
    return 1000 * len(wanted) + min(words, 2) + ("lp__" in cells)


def data_of(table: Table, names: Sequence[str] | None = None) -> Data:
    """The columns of a table."""
    titles = [_name(cell) for cell in table.header.cells[: len(table.titles)]]
    if is_stan := "lp__" in titles:
        _keep_draws(table)
    table.check_shape()
    if summaries := [cell for cell in table.rows[-1].cells if SUMMARY.fullmatch(cell)]:
        raise InputError(f"the last line holds a {summaries[0]!r}, not an observation; remove it")
    if names is None:
        if not table.score:
            raise InputError(f"line {table.header.line} names no columns; add a line of names")
        names = [
            name
            for place, name in enumerate(titles)
            if name and not (name.endswith("__") if is_stan else is_remark(table, place))
        ]
    if len(titles) == 1:
        for row, following in itertools.pairwise(table.rows):
            if following.line > row.line + 1:
                raise _missing(f"line {row.line + 1} of column {titles[0]!r:.40}")
    by_name: dict[str, list[int]] = {}
    for place, title in enumerate(titles):
        by_name.setdefault(_plain(title), []).append(place)
    places = {name: _find(titles, by_name.get(_plain(name), []), name) for name in names}
    numbers = Numbers(table, [place for place, title in enumerate(titles) if title])
    data = {}
    for name, place in places.items():
        if blank := next((row for row in table.rows if not row.cells[place]), None):
            raise _missing(table.place(blank, place))
        data[name] = np.array([numbers.real(row, place) for row in table.rows])
    return data


def is_remark(table: Table, place: int) -> bool:
    """Whether a column is headed like a remark, and holds no number."""
    return bool(REMARK.fullmatch(table.titles[place].casefold())) and not any(
        re.match(r"['+-]?\.?\d", row.cells[place]) for row in table.rows
    )


def _missing(place: str) -> InputError:
    return InputError(
        f"{place} is empty, not a number; missing values are not dropped, since that would assume"
        " that they are missing at random"
    )


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())


def _name(cell: str) -> str:
    """A column's name. One that a spreadsheet would alter is written as ``{"name"}``."""
    if re.fullmatch(r'\{"([^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"\}', cell):
        return str(json.loads(cell[1:-1]))
    return " ".join(cell.split())


def _find(titles: list[str], places: list[int], name: str) -> int:
    places = [place for place in places if titles[place] == name] or places
    if len(places) != 1:
        fault = "more than one column" if places else "no column"
        raise InputError(f"it has {fault} {name!r:.40}; its header names {listing(titles):.300}")
    return places[0]


def _keep_draws(table: Table) -> None:
    """Drop Stan's comments, and the rows that are not draws from the posterior."""
    found = (re.match(r"#\s*(\w+)\s*=\s*(\w+)", row.cells[0]) for row in table.above)
    settings = {one[1]: one[2] for one in found if one}
    method, skipped = settings.get("method", "sample"), 0
    if method == "optimize":
        raise InputError("it holds Stan's optimum, not draws; run Stan's sample method")
    if method == "variational":
        skipped = 1  # the mean of the approximation
    elif (
        settings.get("save_warmup") in ("1", "true") and settings.get("algorithm") != "fixed_param"
    ):
        warmup, thin = settings.get("num_warmup", settings.get("warmup", "")), settings.get("thin")
        if not re.fullmatch("[0-9]{1,9} [1-9][0-9]{0,8}", f"{warmup} {thin or 1}"):
            raise InputError("it holds warm-up draws, and does not say how many; restore its top")
        skipped = math.ceil(int(warmup) / int(thin or 1))
    table.rows = [row for row in table.rows if not row.cells[0].startswith("#")][skipped:]


def as_data(columns: Mapping[Any, Any]) -> Data:
    """Columns that can be written as floats without loss."""
    data = {}
    for name, values in columns.items():
        try:
            floats = np.asarray(values, dtype=float)
            is_kept = floats.ndim == 1 and floats.tolist() == np.asarray(values, object).tolist()
        except (TypeError, ValueError, OverflowError):
            is_kept = False
        if not (is_kept and isinstance(name, str) and name and np.isfinite(floats).all()):
            raise NotRepresentableError(
                f"cannot keep the column {name!r:.40}: data are finite floats under a name, and"
                " named gambles are all Gamble objects"
            )
        data[name] = floats
    if len({len(values) for values in data.values()} | {0}) != 2 or not all(
        map(len, data.values())
    ):
        raise NotRepresentableError("data need columns of one length, with at least one row")
    return data
