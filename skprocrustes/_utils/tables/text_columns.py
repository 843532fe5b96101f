"""Find a word list's header, and the columns that hold its words."""

import re
from collections.abc import Sequence
from numbers import Integral
from statistics import mode

from .cells import Row
from .column_names import column_meaning, may_be_words, names_columns

MAX_TITLE_ROWS = 10
_SCORE = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)? ?%?|nan|n/a|", re.IGNORECASE)


def split_header(
    rows: list[Row], header: bool | str, notes: list[str]
) -> tuple[list[str], list[Row]]:
    """Return the column names, if there are any, and the rows of data."""
    start = _count_titles(rows, header)
    if start:
        notes.append(f"skipped the title above line {rows[start].line}.")
    first, *rest = rows[start:]
    if header == "auto":
        named = names_columns(first.cells)
        header = named or _names_a_score(first, rest)
        if named and may_be_words(first.cells):
            notes.append(
                f"took line {first.line}, {first.cells}, for a header. Pass header=True to "
                "confirm it, or header=False if it is a pair."
            )
    return (first.cells, rest) if header else ([], [first, *rest])


def _count_titles(rows: list[Row], header: bool | str) -> int:
    """Count the rows that a header or a gap sets apart from the table, and that are no pairs."""
    usual = mode([row.n_filled for row in reversed(rows) if row.n_filled > 1] or [2])
    n_titles = 0
    for index, row in enumerate(rows[1:MAX_TITLE_ROWS], 1):
        above = rows[index - 1]
        if names_columns(above.cells):
            break
        height = 1 + "".join(above.cells).count("\n")
        gap = row.line > above.line + height or above.cells[0].startswith("# ")
        odd = all(title.n_filled not in (2, usual) for title in rows[:index])
        named = header is not False and names_columns(row.cells)
        if named and not (odd or may_be_words(row.cells)) and not (gap or index == 1):
            raise ValueError(
                f"line {row.line}, {row.cells}, looks like a header, but has rows above it. Remove "
                "those rows or the header, or pass header=False if it is a pair."
            )
        if (named and not may_be_words(row.cells)) or (odd and (named or gap)):
            n_titles = index
    return n_titles


def _names_a_score(first: Row, rest: list[Row]) -> bool:
    """Whether the first row has text above a column of scores."""
    return any(
        not _SCORE.fullmatch(cell) and any(below := _column(rest, index)) and _is_numeric(below)
        for index, cell in enumerate(first.cells[2:], 2)
    )


def find_columns(
    names: list[str], rows: list[Row], columns: Sequence[int | str] | None
) -> list[int]:
    """Return the source word's column, then those of its translations."""
    width = max(len(names), *(len(row.cells) for row in rows))
    if columns is not None:
        return [_position(column, names, width) for column in columns]
    meanings = [column_meaning(name) for name in names]
    overflows = any(any(row.cells[len(names) :]) for row in rows)
    if meanings.count("source") == 1 and "target" in meanings and not overflows:
        return [meanings.index("source"), *(i for i, m in enumerate(meanings) if m == "target")]
    used = [index for index in range(width) if any(_column(rows, index))]
    for index in used[::-1]:
        if len(used) > 2 and _is_numeric(_column(rows, index)):  # a score or a row number
            used.remove(index)
    named = [index for index in used if index < len(names) and meanings[index]]
    if len(used) > 2 and len(named) == 2 and not overflows:
        return named
    if len(used) > 2:
        row = next(row for row in rows if _column([row], used[2]) != [""])
        raise ValueError(
            f"line {row.line}, {row.cells}, has more than two cells of text. Part phrases from "
            "their translations with a tab, or choose columns, as in columns=(0, 1)."
        )
    return used if len(used) == 2 else [0, 1]


def _position(column: int | str, names: list[str], width: int) -> int:
    folded = [name.casefold() for name in names]
    if isinstance(column, str) and column.casefold() in folded:
        return folded.index(column.casefold())
    if isinstance(column, Integral) and 0 <= int(column) < width:
        return int(column)
    raise ValueError(f"there is no column {column!r} among {names or list(range(width))}.")


def _column(rows: list[Row], index: int) -> list[str]:
    return [row.cells[index] if index < len(row.cells) else "" for row in rows]


def _is_numeric(cells: list[str]) -> bool:
    return all(map(_SCORE.fullmatch, cells))
