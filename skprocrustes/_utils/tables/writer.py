"""Render a table with a header, in the format that a suffix names."""

import codecs
from collections.abc import Mapping, Sequence
from math import isfinite
from numbers import Integral, Real
from typing import Any

from ..xml_records import FORBIDDEN
from .cells import quote
from .spreadsheets import csv_bytes, is_doubtful, shield
from .workbooks import workbook_bytes

TABLE_SUFFIXES = ".tsv", ".txt", ".csv", ".xlsx"
_DIGITS = 6  # significant ones, of a score

Cell = str | float


def table_bytes(suffix: str, header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> bytes:
    if suffix == ".xlsx":
        return workbook_bytes(header, rows)
    if suffix != ".csv":
        lines = ("\t".join(quote(shown(cell)) for cell in row) + "\n" for row in [header, *rows])
        return "".join(lines).encode()
    cells = [
        [shield(c) if isinstance(c, str) else shown(c) for c in row] for row in [header, *rows]
    ]
    # A quoted header tells the reader of dictionaries that such an apostrophe is a shield.
    doubtful = any(is_doubtful(cell) for row in cells for cell in row[:2])
    return codecs.BOM_UTF8 + csv_bytes(cells[:1], quote_all=doubtful) + csv_bytes(cells[1:])


def shown(cell: Cell) -> str:
    return f"{cell:.{_DIGITS}g}" if isinstance(cell, float) else str(cell)


def as_cell(value: Any) -> Cell:
    """Put any value in one cell: {"row": 3, "stroke": 1} becomes "row (3); stroke (1)"."""
    if isinstance(value, Mapping):
        value = [f"{key} ({count})" for key, count in value.items()]
    if isinstance(value, list | tuple):
        value = "; ".join(map(str, value))
    if isinstance(value, Real) and not isinstance(value, bool):
        if isinstance(value, Integral):
            return int(value)
        return float(shown(float(value))) if isfinite(value) else ""
    return "" if value is None else " ".join(FORBIDDEN.sub(" ", str(value)).split())
