"""Vectors in a table of text: CSV, TSV, or the bare numbers that numpy.savetxt writes."""

import codecs
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import mode
from typing import Any

import numpy as np
from sklearn.utils import gen_batches

from .._core.spaces import EmbeddingSpace
from .._utils.streams import Line
from .._utils.tables.cells import Row, quote
from .._utils.tables.reader import Header, IsHeader, Table, read_table
from .._utils.tables.spreadsheets import csv_bytes, shield, unshield
from .._utils.tables.vector_columns import (
    Kind,
    VectorColumns,
    WordColumn,
    choose_columns,
    names_labels,
)
from .._utils.validation import brief
from ._numbers import NUMBER, as_float32, as_text, parse_numbers
from ._stored import StoredRows, check_width, rows_in_block

JUDGED_ROWS = 50  # enough to tell what a column holds, whatever a few cells do

_NUMBER = re.compile(NUMBER)
_INTEGER = re.compile(r"[-+]?\d+")
# How lists, NumPy's arrays and databases print a vector: [1, 2], [1 2], {1,2}, or only 0.5 2.
_VECTOR = re.compile(
    r"[\[{(]\s*+[-+.\d][-+.\deE,;\s]*+[\]})]|(?=[^.]*+\.)[-+.\deE]++[,;\s][-+.\deE,;\s]++"
)
_VECTOR_SEPARATOR = re.compile(r"[,;\s]+")


def read_vector_table(
    lines: Iterable[Line],
    header: Header,
    word_column: WordColumn,
    vector_columns: VectorColumns,
    notes: list[str],
) -> StoredRows:
    table = read_table(lines, "\t;, ", header, _judge_header, notes)
    head, names = table.head[:JUDGED_ROWS], table.names
    if not head:
        raise ValueError(f"the file {'has a header but no vectors' if names else 'is empty'}.")
    width = mode(len(row.cells) for row in head)
    if len(names) == width - 1 and any(row.cells[-1] for row in head):
        names = ["", *names]  # R gives the column of row names no name
    width = max(width, len(names))
    check_width(max(1, width - 1))  # before any work on each column
    names += [""] * (width - len(names)) * bool(names)
    kinds = [_column_kind(head, at) for at in range(width)]
    if not {"integer", "float", "vector"} & set(kinds):
        raise ValueError(
            f"line {head[0].line}, {brief(head[0].cells)}, holds no vector. Each line needs a word "
            "and its numbers, separated by spaces, tabs, commas or semicolons."
        )
    words, columns = choose_columns(names, kinds, word_column, vector_columns, notes)
    if word_column is None and not names and words is not None and kinds[words] == "integer":
        _check_distinct(head, words)
    return StoredRows(_rows(table, width, words, columns, kinds[columns[0]] == "vector"))


def _kind(cell: str) -> Kind:
    if _NUMBER.fullmatch(cell):
        return "integer" if _INTEGER.fullmatch(cell) else "float"
    return "vector" if _VECTOR.fullmatch(cell) else "text"


def _column_kind(rows: list[Row], at: int) -> Kind:
    """A few odd cells among numbers are flaws, but whole numbers among text are words."""
    kinds = Counter(_kind(row.cells[at]) for row in rows if any(row.cells[at : at + 1]))
    if not kinds:
        return "other"
    if kinds["vector"] > kinds.total() / 2:
        return "vector"
    if kinds["text"] > kinds["float"]:
        return "text" if at == 0 or kinds["text"] > kinds["integer"] else "integer"
    return "float" if kinds["float"] else "integer"


def _judge_header(cells: list[str], below: list[Row]) -> IsHeader:
    filled, below = list(filter(None, cells)), below[:JUDGED_ROWS]
    width = mode([row.n_filled for row in below] or [2])
    if len(filled) < width - 1 or (len(filled) < min(2, width) and cells[0]):
        return IsHeader.NO  # a title
    if all(_kind(cell) == "text" for cell in filled):
        is_distinct = len(set(filled)) == len(filled)  # unlike a row of "nan" or "n/a"
        return IsHeader.YES if is_distinct else IsHeader.NO
    # pandas numbers the columns that have no names.
    numbers = [cell for cell in filled if _kind(cell) != "text"]
    counted = [str(number) for number in range(len(numbers) + 1)]
    if len(numbers) < 2 or numbers not in (counted[:-1], counted[1:]):
        return IsHeader.NO
    if _kind(cells[0]) == "text" and names_labels(cells[0]):
        return IsHeader.IF_FIRST
    if not any(_kind(cell) == "float" for row in below[:1] for cell in row.cells):
        return IsHeader.NO
    return IsHeader.IF_FIRST if numbers == filled and numbers[0] == "0" else IsHeader.MAYBE


def _check_distinct(rows: list[Row], at: int) -> None:
    labels = [cell for row in rows for cell in row.cells[at : at + 1]]
    if len(set(labels)) < len(labels):
        raise ValueError(
            "the first column has whole numbers that repeat, so it may be the words or a "
            "dimension. Pass word_column=0 or word_column=False."
        )


def _rows(
    table: Table, width: int, words: int | None, columns: list[int], in_one_cell: bool
) -> Iterator[tuple[str | None, bytes]]:
    rows = table.head[:JUDGED_ROWS]
    judged = "".join(cell for row in rows for at in columns for cell in row.cells[at : at + 1])
    decimal_comma = judged.count(",") > judged.count(".")
    needed, size = max(*columns, words or 0) + 1, 0
    for line, cells in table.rows:
        if len(cells) < needed or any(cells[width:]):
            raise ValueError(
                f"line {line} has {len(cells)} cell(s), where most have {width}. Mend or remove "
                "it, and put a word that holds the delimiter in double quotes."
            )
        numbers = [cells[at] for at in columns]
        if in_one_cell:
            numbers = _VECTOR_SEPARATOR.split(numbers[0].strip("[]{}() \n"))
        size = size or check_width(len(numbers))
        try:
            if len(numbers) != size:
                raise ValueError(f"has {len(numbers)} numbers, but the first vector has {size}")
            vector = parse_numbers(numbers, decimal_comma)
        except ValueError as error:
            advice = " If the first column holds words, pass word_column=0." * (words is None)
            raise ValueError(f"line {line} {error}. Mend or remove it.{advice}") from None
        word = None if words is None else cells[words]
        yield unshield(word) if word and table.delimiter in ",;" else word, vector


def write_table(stream: Any, space: EmbeddingSpace, order: np.ndarray, for_csv: bool) -> None:
    """Write a header, then each word and its numbers."""
    width = check_width(space.vectors.shape[1])
    names = ["word", *(f"d{at}" for at in range(width))]
    stream.write(codecs.BOM_UTF8 + csv_bytes([names]) if for_csv else _tsv_line(names))
    for batch in gen_batches(len(space), rows_in_block(4 * width)):
        words = map(_word_cell, space.words[order[batch]].tolist())
        vectors = as_float32(space.vectors[order[batch]])
        rows = ((w, as_text(v).decode().split()) for w, v in zip(words, vectors, strict=True))
        if for_csv:
            stream.write(csv_bytes([shield(word), *numbers] for word, numbers in rows))
        else:
            stream.write(b"".join(_tsv_line([quote(word), *numbers]) for word, numbers in rows))


def _word_cell(word: Any) -> str:
    text = str(word)
    if text != text.strip(" ") or re.search("[\t\r\n]", text):
        raise ValueError(
            f"The word {brief(word)} has a tab, a line break, or a space at its end, which a table "
            "would lose. Write an .npz file."
        )
    return text


def _tsv_line(cells: list[str]) -> bytes:
    return "\t".join(cells).encode() + b"\n"
