"""Read and write Excel workbooks as tables of text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from itertools import chain, islice
from typing import Any

from ..imports import importing
from ..signatures import refuse_other_formats
from ..validation import brief
from ..xml_records import FORBIDDEN
from .cells import Row

WORKBOOK_SUFFIXES = ".xlsx", ".xlsm"
MAX_ROWS, MAX_CELL_LENGTH = 1_048_576, 32_767  # Excel's limits
_COLUMN_WIDTHS = 10, 60  # characters, at least and at most
_SAMPLE_ROWS = 100  # by which the widths are set
# ECMA-376 writes a control character as _x000D_, and the "_" of such a text itself as _x005F_.
_ESCAPE = re.compile("_x(005F|00[01][0-9A-F])_", re.IGNORECASE)
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")


@contextmanager
def open_sheet(stream: Any, sheet: str | None) -> Iterator[Iterator[Row]]:
    """Yield the rows that are not blank, of the named sheet or else of the only table."""
    with importing:
        import openpyxl
    if not stream.peek().startswith(b"PK"):
        refuse_other_formats(stream.peek(), "")
        raise ValueError("this is not an Excel workbook. If it is text, name it .csv or .tsv.")
    with _naming_damage(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # of styles, which hold no text
        book = openpyxl.load_workbook(io.BytesIO(stream.read()), read_only=True, data_only=True)
    with closing(book):
        yield _rows(_choose_sheet(book.worksheets, sheet))


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, LookupError, SyntaxError, TypeError, ValueError) as error:
        raise ValueError(
            f"the file is cut short, or is not an Excel workbook ({brief(str(error))}). Save it "
            "again as .xlsx."
        ) from None


def _choose_sheet(sheets: list, name: str | None) -> Any:
    if name is not None:
        chosen = [sheet for sheet in sheets if sheet.title.casefold() == str(name).casefold()]
    else:
        visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
        tables = (sheet for sheet in visible if any(row.n_filled > 1 for row in _rows(sheet)))
        chosen = list(tables) or sheets[:1]
    if len(chosen) != 1:
        titles = [sheet.title for sheet in chosen or sheets]
        raise ValueError(
            f"the workbook has the sheets {brief(titles)}. Choose one, as in "
            f"sheet={brief(''.join(titles[:1]))}."
        )
    return chosen[0]


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs declare a wrong size, at which reading would stop
    with _naming_damage():
        for number, row in enumerate(sheet.iter_rows(), 1):
            cells = list(map(_text, row))
            while len(cells) > 2 and not cells[-1]:
                cells.pop()
            if any(cells):
                yield Row(number, cells + [""] * (2 - len(cells)))


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":  # an error, such as #N/A
        return ""
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    text = str(value).upper() if isinstance(value, bool) else str(value)
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text).strip(" \t\r\n")


def workbook_bytes(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> bytes:
    """Render a table. A string stays text, even if it looks like a formula or a date."""
    with importing:
        from openpyxl import Workbook
        from openpyxl.cell import WriteOnlyCell
        from openpyxl.utils import get_column_letter
    _check_limits(rows)
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Terms")
    sheet.freeze_panes = "A2"
    for at, column in enumerate(zip(header, *islice(rows, _SAMPLE_ROWS), strict=True), 1):
        width = max(_COLUMN_WIDTHS[0], *(len(str(value)) + 1 for value in column))
        sheet.column_dimensions[get_column_letter(at)].width = min(width, _COLUMN_WIDTHS[1])

    def cell_for(value: Any) -> Any:
        if not isinstance(value, str) or not value:
            return value if value != "" else None
        cell = WriteOnlyCell(sheet, _LIKE_AN_ESCAPE.sub("_x005F_", value))
        cell.data_type, cell.number_format = "s", "@"  # the format keeps it text when it is edited
        return cell

    for row in chain([header], rows):
        sheet.append(list(map(cell_for, row)))
    book.save(content := io.BytesIO())
    return content.getvalue()


def _check_limits(rows: Sequence[Iterable[Any]]) -> None:
    if len(rows) >= MAX_ROWS:
        raise ValueError(f"A workbook cannot hold {len(rows):,} rows. Write a .csv file.")
    for value in chain.from_iterable(rows):
        if isinstance(value, str) and (len(value) > MAX_CELL_LENGTH or FORBIDDEN.search(value)):
            raise ValueError(
                f"A workbook cannot hold {brief(value)}: it has a control character, or more than "
                f"{MAX_CELL_LENGTH:,} characters."
            )
