"""Split lines into cells, and quote cells so that they split back."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ..streams import MAX_LINE_LENGTH, Line

# With tabs, a quotation mark may be text. One that is still open so many lines on is taken to be.
MOST_LINES_IN_A_CELL = 50

_QUOTED = re.compile(r'"(?![ \t])(?:[^"]++|"")++"')
QUOTED_OR_TOKEN = re.compile(rf"{_QUOTED.pattern}(?![^ \t])|[^ \t\n]+")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def n_filled(self) -> int:
        return sum(map(bool, self.cells))


def split_rows(
    lines: Iterable[Line], delimiter: str, width: int, is_comment: Callable[[str], bool]
) -> Iterator[Row]:
    """Yield the rows that are not blank. `width` is the usual number of cells in one."""
    rest, ahead = _mend_line_ends(lines, delimiter), deque[Line]()
    while item := ahead.popleft() if ahead else next(rest, None):
        number, line = item
        if line.startswith("#") and is_comment(line):
            continue
        if delimiter == " ":
            cells = _split_at_spaces(line)
        elif '"' not in line:
            cells = line.split(delimiter)
            if " " in line or (delimiter != "\t" and "\t" in line):
                cells = [cell.strip(" \t") for cell in cells]
        elif delimiter == "\t":
            cells = _split_at_tabs(line, rest, ahead, width)
        else:
            cells = _split_csv(number, line, rest, delimiter)
        if any(cells):
            yield Row(number, cells)


def _mend_line_ends(lines: Iterable[Line], delimiter: str) -> Iterator[Line]:
    """Drop line ends. A lone CR is one only between whole rows, and elsewhere a stray space."""
    for number, line in lines:
        line = line.rstrip("\r\n")
        if "\r" not in line:
            yield number, line
        elif all(delimiter in piece for piece in line.split("\r") if piece):
            yield from ((number, piece) for piece in line.split("\r"))
        else:
            yield number, line.replace("\r", " ")


def _split_at_spaces(line: str) -> list[str]:
    """Other spaces, such as the ideographic one, separate only where no plain one does."""
    cells = QUOTED_OR_TOKEN.findall(line)
    if len(cells) == 1 and '"' not in line:
        return line.split()
    return list(map(_unquote, cells))


def _split_at_tabs(line: str, rest: Iterator[Line], ahead: deque[Line], width: int) -> list[str]:
    """A quotation mark is text, as in vocabularies, unless a spreadsheet must have put it there."""
    cells = [cell.strip(" ") for cell in line.split("\t")]
    if any(cell.startswith('"') and cell.count('"') % 2 for cell in cells):
        reader = csv.reader(_look_ahead(line, rest, ahead), delimiter="\t", strict=True)
        try:
            joined = next(reader)
        except csv.Error:
            joined = []
        # A cell with both a tab and a line break is two rows, each with a lone quotation mark.
        if len(joined) == width and not any("\t" in cell and "\n" in cell for cell in joined):
            for _ in range(reader.line_num - 1):
                ahead.popleft()
            return [cell.strip(" \t\n") for cell in joined]
    return list(map(_unquote, cells))


def _look_ahead(line: str, rest: Iterator[Line], ahead: deque[Line]) -> Iterator[str]:
    yield line + "\n"
    for at in range(MOST_LINES_IN_A_CELL):
        if at == len(ahead):
            if not (item := next(rest, None)):
                return
            ahead.append(item)
        yield ahead[at][1] + "\n"


def _split_csv(number: int, line: str, rest: Iterator[Line], delimiter: str) -> list[str]:
    def lines() -> Iterator[str]:
        size = len(line)
        yield line + "\n"
        for _, more in rest:
            if (size := size + len(more) + 1) > MAX_LINE_LENGTH:
                return
            yield more + "\n"

    try:
        cells = next(csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise ValueError(
            f"line {number} is not valid CSV ({error}). Close its quotation mark, and double any "
            "that belongs to the text."
        ) from None
    return [cell.strip(" \t\n") for cell in cells]


def quote(word: str, always: bool = False) -> str:
    """Quote a tab-separated cell, if it would otherwise lose its own quotation marks."""
    return '"' + word.replace('"', '""') + '"' if always or _QUOTED.fullmatch(word) else word


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"').strip(" ") if _QUOTED.fullmatch(cell) else cell
