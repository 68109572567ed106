"""Tables in xlsx workbooks."""

import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell

from impprob.core.display import listing
from impprob.core.errors import ImpprobError, InputError, LimitError, NotRepresentableError
from impprob.io.cells import spell
from impprob.io.table import Row, Score, Table, Typed, check_cells
from impprob.io.text import MAX_BYTES

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_576, 16_384, 32_767


def parse_workbook(content: bytes, score: Score, sheet: str | None) -> Table:
    """The table on a sheet; by default on the one visible sheet whose header fits best."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > 4 * MAX_BYTES:
                raise LimitError(f"it unpacks to more than the limit of {MAX_BYTES // 250_000} MB")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            sheets = _sheets(content, sheet)
    except ImpprobError:
        raise
    except Exception as error:  # a damaged part raises whatever its parser does
        raise InputError(f"it is no xlsx workbook ({error!s:.80}); save it again") from None
    filled = {name: rows for name, rows in sheets.items() if rows} or {"": []}
    tables = {name: Table(rows, score) for name, rows in filled.items()}
    best = max(table.score for table in tables.values())
    names = [name for name, table in tables.items() if table.score == best]
    if len(names) > 1:
        raise InputError(f"the sheets {listing(names)} each hold a table; name the sheet to read")
    return tables[names[0]]


def _sheets(content: bytes, wanted: str | None) -> dict[str, list[Row]]:
    def opened(**options: bool) -> Any:
        return openpyxl.load_workbook(io.BytesIO(content), read_only=True, **options)

    book, results, found, count = opened(), None, {}, 0
    if wanted is not None and wanted not in book.sheetnames:
        raise InputError(f"it has no sheet {wanted!r:.40}, only {listing(book.sheetnames)}")
    for sheet in book.worksheets:
        if sheet.title != wanted and (wanted is not None or sheet.sheet_state != "visible"):
            continue
        sheet.reset_dimensions()  # the stated ones can be wrong
        rows = []
        for cells in sheet.iter_rows():
            check_cells(count := count + (len(cells) or 1))
            rows.append(cells)
        if formulas := [cell for cells in rows for cell in cells if cell.data_type == "f"]:
            results = results or opened(data_only=True)
            results[sheet.title].reset_dimensions()
            rows = list(results[sheet.title].iter_rows())
        for formula in formulas:
            result = rows[formula.row - 1][formula.column - 1]
            if result.value is None and result.data_type == "n":
                raise InputError(
                    f"cell {formula.coordinate} of {sheet.title!r} is a formula without a saved"
                    " result; open the workbook in a spreadsheet, and save it"
                )
        texts = (Row(line, list(map(_text, cells))) for line, cells in enumerate(rows, 1))
        found[sheet.title] = [row for row in texts if any(row.cells)]
        _refuse_merged(content, sheet, {row.line for row in found[sheet.title]})
    return found


def _refuse_merged(content: bytes, sheet: Any, filled: set[int]) -> None:
    """A cell that spans several filled rows has its value in the first alone."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        source = archive.read(sheet._worksheet_path)  # openpyxl skips merges when it only reads
    for found in re.finditer(rb'mergeCell ref="([A-Z]+(\d+):[A-Z]+(\d+))"', source):
        if any(int(found[2]) < line <= int(found[3]) for line in filled):
            raise InputError(
                f"the cells {found[1].decode()} of {sheet.title!r} are merged; unmerge them, and"
                " fill in each row"
            )


def _text(cell: Any) -> str:
    value = cell.value
    if type(value) in (int, float):
        return Typed(f"{100 * value:g}%" if "%" in cell.number_format else repr(value), value)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return "" if value is None else unicodedata.normalize("NFC", str(value)).strip()


def workbook_bytes(rows: Sequence[Sequence[Any]]) -> bytes:
    """A workbook of one sheet, in which text and fractions are cells of text."""
    texts = [[_spelled(value) for value in row] for row in rows]
    longest = max(len(text) for row in texts for text in row)
    if len(rows) > _MOST_ROWS or len(rows[0]) > _MOST_COLUMNS or longest > _LONGEST_CELL:
        raise NotRepresentableError(
            f"a sheet holds {_MOST_ROWS:,} rows, {_MOST_COLUMNS:,} columns and {_LONGEST_CELL:,}"
            " characters in a cell; save this as .json"
        )
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("impprob")
    for row, spelled in zip(rows, texts, strict=True):
        sheet.append(list(_cells(sheet, row, spelled)))
    book.save(content)
    return content.getvalue()


def _spelled(value: Any) -> str:
    return spell(value) if isinstance(value, Fraction) else "" if value is None else str(value)


def _cells(sheet: Any, values: Sequence[Any], texts: Sequence[str]) -> Iterable[Any]:
    for value, text in zip(values, texts, strict=True):
        cell = WriteOnlyCell(sheet, text or None)
        is_short = isinstance(value, Fraction) and "/" not in text and len(text) < 10
        # Given a float, openpyxl would write 16 digits, which is one too few.
        if is_short or isinstance(value, float):
            cell.data_type = "n"
        elif text:
            cell.data_type, cell.number_format = "s", "@"
        yield cell
