"""Tables as pandas data frames."""

import importlib
import numbers
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from impprob.core.errors import InputTypeError
from impprob.io.encoding import write_number
from impprob.io.files import advice_for_files
from impprob.io.grids import written
from impprob.io.headers import header_score
from impprob.io.labels import event_text, stated_frame
from impprob.io.layouts import meaning
from impprob.io.table import Row, Score, Table, Typed, check_cells


def to_dataframe(item: Any) -> Any:
    """The table of a model as a pandas data frame, whose numbers are exact fractions."""
    pandas = importlib.import_module("pandas")
    return written(item, lambda grid: pandas.DataFrame(grid[1:], columns=grid[0]), _table)


@advice_for_files()
def from_dataframe(dataframe: Any, *, outcomes: Iterable[Any] | None = None) -> Any:
    """What a pandas data frame holds, by the rules for tables. A named index is a column."""
    if not hasattr(dataframe, "iterrows"):
        raise InputTypeError(f"expected a pandas data frame, not {dataframe!r:.60}")
    stated = None if outcomes is None else stated_frame(outcomes)
    return meaning(_table(dataframe, header_score), stated)


def _table(dataframe: Any, score: Score) -> Table:
    check_cells(dataframe.size)
    if dataframe.index.name is not None or dataframe.index.dtype.kind not in "iu":
        dataframe = dataframe.rename_axis(dataframe.index.name or "outcome").reset_index(
            allow_duplicates=True
        )
    columns = [
        [
            "" if is_blank else _cell(x)
            for x, is_blank in zip(one.to_numpy(), one.isna(), strict=True)
        ]
        for _, one in dataframe.items()
    ]
    rows = [list(map(_cell, dataframe.columns)), *map(list, zip(*columns, strict=True))]
    return Table([Row(line, cells) for line, cells in enumerate(rows, 1)], score)


def _cell(value: Any) -> str:
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return Typed(write_number(value) if isinstance(value, Fraction) else str(value), value)
    if isinstance(value, set | frozenset):
        return event_text(sorted(value, key=str), quoted=True)
    if isinstance(value, tuple | list):
        return event_text(value, quoted=True)
    return unicodedata.normalize("NFC", str(value)).strip()
