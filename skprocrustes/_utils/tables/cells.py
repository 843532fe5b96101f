"""Split a word list's lines into cells, and quote cells so that they split back."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

_QUOTED = re.compile(r'"(?![ \t])(?:[^"]|"")+"')
_QUOTED_OR_TOKEN = re.compile(rf"{_QUOTED.pattern}(?![^ \t])|[^ \t\n]+")
_DECIMAL_COMMA_SCORE = re.compile(r" -?\d+,\d+$")
_EXCEL_HINT = re.compile(r"sep=(.)\n")
# What a spreadsheet would turn into a formula, a truth value, a date or another number.
_NOT_TEXT = re.compile(
    r"'*(?:[=+\-@].*|true|false|(?![1-9]\d{0,10}$|0$)\.?\d[\d.,/:%e+-]*)", re.IGNORECASE
)


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def n_filled(self) -> int:
        return sum(map(bool, self.cells))


def split_rows(lines: list[str], delimiter: str | None) -> list[Row]:
    """Return the rows that are not blank."""
    if lines and (hint := _EXCEL_HINT.fullmatch(lines[0])):
        lines, delimiter = ["", *lines[1:]], delimiter or hint[1]
    delimiter = delimiter or _find_delimiter(lines)
    rows = _split_plain(lines, delimiter) if delimiter in " \t" else _split_csv(lines, delimiter)
    return [row for row in rows if any(row.cells)]


def _find_delimiter(lines: list[str]) -> str:
    """Take the delimiter that most lines have. Spaces come last, since phrases hold them too."""
    filled = [_DECIMAL_COMMA_SCORE.sub("", line.strip(" \n")) for line in lines if line.strip()]
    n_lines_with = {mark: sum(mark in line for line in filled) for mark in "\t;,"}
    best = max(n_lines_with, key=n_lines_with.__getitem__)
    spaced = [line for line in filled if " " in line and best not in line]
    titled = bool("".join(lines[:1]).strip()) and not "".join(lines[1:2]).strip()
    is_two_tokens = (len(_QUOTED_OR_TOKEN.findall(line)) == 2 for line in filled)
    if best == "\t" and spaced[titled:] and all(is_two_tokens):
        return " "  # typed pairs of single words, now with a tab and now with a space
    return best if n_lines_with[best] >= max(len(spaced), 1) else " "


def _split_plain(lines: list[str], delimiter: str) -> Iterator[Row]:
    """Here a lone quotation mark is a word, as it is in the vocabularies."""
    for number, line in enumerate(lines, 1):
        line = line.rstrip("\n")
        cells = line.split("\t") if delimiter == "\t" else _QUOTED_OR_TOKEN.findall(line)
        yield Row(number, [_unquote(cell.strip(" ")) for cell in cells])


def _split_csv(lines: list[str], delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield Row(number, [_unshield(cell.strip(" \t\n")) for cell in cells])
            number = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"line {number} is not valid CSV ({error}). Close its quotation mark, and double any "
            "that is part of a word."
        ) from None


def quote(word: str) -> str:
    """Quote a tab-separated cell only if it would otherwise lose its own quotation marks."""
    return '"' + word.replace('"', '""') + '"' if _QUOTED.fullmatch(word) else word


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"').strip(" ") if _QUOTED.fullmatch(cell) else cell


def shield(word: str) -> str:
    """Keep a CSV cell text in a spreadsheet, with the customary apostrophe."""
    return f"'{word}" if _NOT_TEXT.fullmatch(word) else word


def _unshield(cell: str) -> str:
    return cell.removeprefix("'") if _NOT_TEXT.fullmatch(cell) else cell
