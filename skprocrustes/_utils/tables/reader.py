"""The one reader of tables: of dictionaries, parallel text, vectors and rating sheets."""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from itertools import chain
from statistics import mode
from typing import Literal, NamedTuple

from ..streams import Line
from ..validation import brief
from .cells import Row, split_rows
from .dialect import comment_test, find_delimiter

# The layout is judged on a head of this size, and the rest is streamed. Few typed lists are longer.
HEAD_LINES, HEAD_CHARACTERS = 10_000, 1_000_000
MAX_TITLE_ROWS = 10  # a header further down is more likely a row that looks like one

Header = bool | Literal["auto"]

_EXCEL_HINT = re.compile(r"sep=(.)\r?\n")


class IsHeader(IntEnum):
    """How surely a row names the columns."""

    NO = 0
    IF_FIRST = 1
    MAYBE = 2  # it could be data too, so the user is told
    YES = 3


class Table(NamedTuple):
    names: list[str]  # empty without a header
    head: list[Row]  # the first rows of data, by which the columns can be judged
    rows: Iterator[Row]  # all of them, from the first
    delimiter: str = ""  # none in a workbook
    first_line: str = ""


def read_table(
    lines: Iterable[Line],
    delimiters: str,
    header: Header,
    judge: Callable[[list[str], list[Row]], IsHeader],
    notes: list[str],
    comments: bool | None = False,
) -> Table:
    """Find a table's delimiter, titles and header, and stream its rows.

    `delimiters` are those to choose from, the likeliest first; " " is any run of spaces and tabs.
    `judge` gets a row's cells and the rows below it. What the user must be told joins `notes`.
    """
    rest = iter(lines)
    first_lines = take_head(rest)
    if first_lines and (hint := _EXCEL_HINT.fullmatch(first_lines[0][1])):
        first_lines, delimiters = first_lines[1:], delimiters if len(delimiters) == 1 else hint[1]
    texts = [text for _, text in first_lines]
    delimiter = find_delimiter(texts, delimiters)
    width = 1 + mode([n for text in reversed(texts) if (n := text.count(delimiter))] or [1])
    is_comment = comment_test(texts, delimiter, comments, notes)
    rows = split_rows(chain(first_lines, rest), delimiter, width, is_comment)
    table = table_of(rows, header, judge, notes, len(first_lines))
    return table._replace(delimiter=delimiter, first_line="".join(texts[:1]))


def table_of(
    rows: Iterator[Row], header: Header, judge: Callable, notes: list[str], n_head: int = HEAD_LINES
) -> Table:
    """Find the titles and the header among rows that are already split into cells."""
    head = []
    for row in rows:
        head.append(row)
        if row.line > n_head + 1:
            break
    names, head = _split_header(head, header, judge, notes) if head else ([], [])
    return Table(names, head, chain(head, rows))


def take_head(lines: Iterator[Line], most: int = HEAD_LINES) -> list[Line]:
    head, size = [], 0
    for line in lines:
        head.append(line)
        size += len(line[1])
        if len(head) == most or size >= HEAD_CHARACTERS:
            break
    return head


def _split_header(
    rows: list[Row], header: Header, judge: Callable, notes: list[str]
) -> tuple[list[str], list[Row]]:
    verdicts = [judge(row.cells, rows[at:]) for at, row in enumerate(rows[:MAX_TITLE_ROWS], 1)]
    start = _count_titles(rows, header, verdicts)
    if start:
        notes.append(f"skipped the title above line {rows[start].line}.")
    first, *rest = rows[start:]
    if header == "auto" and verdicts[start] == IsHeader.MAYBE:
        notes.append(
            f"took line {first.line}, {brief(first.cells)}, for a header. Pass header=True to "
            "confirm it, or header=False if it is not one."
        )
    has_header = verdicts[start] if header == "auto" else header
    return (first.cells, rest) if has_header else ([], [first, *rest])


def _count_titles(rows: list[Row], header: Header, verdicts: list[IsHeader]) -> int:
    """Count the rows that a header or a gap sets apart from the table, and that are no data."""
    usual = mode([n for row in reversed(rows) if (n := row.n_filled) > 1] or [2])
    n_titles = 0
    for index, row in enumerate(rows[1:MAX_TITLE_ROWS], 1):
        if verdicts[index - 1] >= IsHeader.MAYBE:
            break
        above = rows[index - 1]
        height = 1 + "".join(above.cells).count("\n")
        gap = row.line > above.line + height or above.cells[0].startswith("# ")
        odd = all(title.n_filled not in (2, usual) for title in rows[:index])
        verdict = IsHeader.NO if header is False else verdicts[index]
        if verdict == IsHeader.YES and not (odd or gap or index == 1):
            raise ValueError(
                f"line {row.line}, {brief(row.cells)}, looks like a header, but has rows above it. "
                "Remove those rows or the header, or pass header=False if it is not one."
            )
        if verdict == IsHeader.YES or (odd and (verdict == IsHeader.MAYBE or gap)):
            n_titles = index
    return n_titles
