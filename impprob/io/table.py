"""The one reader of tables: a header, and rows of cells that know their place."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Self

from impprob.core.errors import InputError, LimitError

MAX_CELLS = 5_000_000
HEADER_WITHIN = 200
SUMMARY = re.compile(r"((grand |sub)?totals?|summe?|mean|average|gesamt):?", re.IGNORECASE)
IGNORED = re.compile(r"(note|comment|source)s?|id", re.IGNORECASE)
REMARK = re.compile(r"(note|comment|remark|source|description|reason)s?|id|index|row|no|nr|#|")
# In order of preference. No file has the last, which leaves a single column in one piece.
_SEPARATORS = "\t;,|\x1f"

Score = Callable[[Sequence[str]], int]


class Typed(str):
    """The text of a cell that a workbook or a data frame holds as a number."""

    value: Any

    def __new__(cls, text: str, value: Any = None) -> Self:
        made = super().__new__(cls, text)
        made.value = value
        return made


class Row(NamedTuple):
    """Cells, with the number of their line."""

    line: int
    cells: list[str]


class Table:
    """The rows under a header. ``score`` says how much a row looks like the header.

    The first row with the best score is the header, and what stands above it is a title. Empty
    rows are dropped, except between the values of a single column, where they are missing values.
    """

    def __init__(self, rows: Iterable[Row], score: Score, separator: str = "") -> None:
        filled = [row for row in rows if any(row.cells)]
        if not filled:
            raise InputError("it needs a line of column names, and a line of numbers")
        top = filled[:HEADER_WITHIN]
        scores = [score(row.cells) for row in top]
        self.score, self.separator = max(scores), separator
        start = scores.index(self.score)
        self.above, self.header, self.rows = top[:start], top[start], filled[start + 1 :]
        self.titles = [" ".join(cell.split()) for cell in self.header.cells]
        while not self.titles[-1] and len(self.titles) > 1:
            self.titles.pop()
        width = len(self.titles)
        check_cells(width * len(self.rows))
        for row in self.rows:
            row.cells.extend([""] * (width - len(row.cells)))

    def check_shape(self) -> None:
        """Refuse a table without rows, and cells under no column name."""
        if not self.rows:
            raise InputError("it needs a line of column names, and a line of numbers")
        width = len(self.titles)
        # A first column without a name may number the rows, as pandas and R do.
        nameless = [place for place in range(1, width) if not self.titles[place]]
        for line, cells in self.rows:
            if extra := [cell for cell in cells[width:] + [cells[x] for x in nameless] if cell]:
                raise InputError(
                    f"line {line} has more cells than there are column names ({extra[0]!r:.40} is"
                    " under none); put a set, or a number with a decimal comma, in double quotes"
                )

    def place(self, row: Row, column: int) -> str:
        """Where a cell is, for a message."""
        return f"line {row.line} of column {self.titles[column]!r:.40}"


def check_cells(count: int) -> None:
    """Refuse a table that is too large."""
    if count > MAX_CELLS:
        raise LimitError(f"the table has more cells than the limit of {MAX_CELLS:,}")


def parse_table(text: str, score: Score) -> Table:
    """The table in CSV or TSV text. Its header shows the separator."""
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    lines = re.split(r"[\r\n]+", text, maxsplit=HEADER_WITHIN)[:HEADER_WITHIN]
    header = max(
        (line[:1000] for line in lines),
        key=lambda line: score([cell.strip('" ') for cell in re.split(f"[{_SEPARATORS}]", line)]),
    )
    sniffer, rows, count, line = csv.Sniffer(), [], 0, 1
    sniffer.preferred = list(_SEPARATORS)
    try:
        separator = sniffer.sniff(header + _SEPARATORS[-1], _SEPARATORS).delimiter
        source = io.StringIO(text + "\n\n\n", newline=None)
        reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
        for cells in reader:
            check_cells(count := count + (len(cells) or 1))
            if cells:
                rows.append(Row(line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line} is not CSV: {error}") from None
    if cells:  # the empty lines that were added above have gone into a cell
        raise InputError(f"line {rows[-1].line} opens a quote that is never closed")
    return Table(rows, score, separator)


def table_text(rows: Iterable[Sequence[str]], separator: str) -> str:
    """Rows as CSV or TSV."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()
