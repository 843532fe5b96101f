"""Read sentence pairs from two aligned files, or from a table."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, tee, zip_longest

from ..._utils.streams import Line, format_suffix, open_input, open_lines
from ..._utils.tables.cells import Row
from ..._utils.tables.column_names import column_meaning
from ..._utils.tables.reader import Table, read_table, table_of, take_head
from ..._utils.tables.text_columns import has_ids, judge_header, language_columns, pick_columns
from ..._utils.tables.workbooks import WORKBOOK_SUFFIXES, open_sheet
from .segments import FilePath, Reading, Segments

_BARS = "|||"  # between the sides, for fast_align and its kin
_SPACED_BARS = re.compile(r"(?<!\S)\|\|\|(?!\S)")  # where a line has these, other bars are text
_FIRST_LINES = 100  # enough to tell whether a file has them


def aligned_segments(source: FilePath, target: FilePath, reading: Reading) -> Segments:
    def sentences(path: FilePath) -> Iterator[str]:
        with open_lines(path, reading.encoding, reading.errors) as lines:
            if _has_bars(head := take_head(lines, _FIRST_LINES)):
                raise ValueError(
                    "the file holds both languages. Several such files go in one list."
                )
            yield from (line for _, line in _refuse_nuls(chain(head, lines)))

    counts = [0, 0]
    unmatched = False
    for lines in zip_longest(sentences(source), sentences(target)):
        counts = [count + (line is not None) for count, line in zip(counts, lines, strict=True)]
        if None not in lines:
            yield counts[0], *lines
        elif any(line and line.strip() for line in lines):  # blank lines at the end shift nothing
            unmatched = True
    if unmatched:
        raise ValueError(
            f"{source} has {counts[0]} lines and {target} has {counts[1]}. Line n of one must "
            "translate line n of the other."
        )


def table_segments(path: FilePath, reading: Reading) -> Segments:
    with _open_table(path, reading) as table:
        columns = reading.columns
        if reading.languages and not columns:
            columns = language_columns(table.names, reading.languages)
        elif not columns:
            reading.found += _named_languages(table.names)
        rows, whole_rows = tee(table.rows)
        is_named = has_ids(table.names) and 0 not in (columns or ())
        picked = pick_columns(table._replace(rows=rows), columns)
        for (line, cells), whole in zip(picked, whole_rows, strict=True):
            if len(cells) > 2:
                raise ValueError("several columns are translations. Choose, as in columns=(0, 1).")
            yield (is_named and whole.cells[0]) or line, cells[0], cells[1]


@contextmanager
def _open_table(path: FilePath, reading: Reading) -> Iterator[Table]:
    judge = partial(judge_header, languages=reading.languages or ())
    options = reading.header, judge, reading.notes
    if format_suffix(path) in WORKBOOK_SUFFIXES:
        with open_input(path) as stream, open_sheet(stream, reading.sheet) as rows:
            yield table_of(rows, *options)
        return
    # Sentences are full of commas, so only the name can say that commas separate them.
    delimiters = "\t;," if format_suffix(path) == ".csv" else "\t"
    with open_lines(path, reading.encoding, reading.errors) as rest:
        head = take_head(rest, _FIRST_LINES)
        lines = _refuse_nuls(chain(head, rest))
        if _has_bars(head):
            yield table_of(_split_at_bars(lines), *options)
            return
        table = read_table(lines, delimiters, *options)
        if 2 * sum(len(row.cells) > 1 for row in table.head) < len(table.head):
            raise ValueError(
                "most lines have no tab. Save the table as tab-separated text, name it .csv if it "
                "is CSV, or pass the file of translations as the second argument."
            )
        yield table


def _named_languages(names: list[str]) -> list[tuple[str, str]]:
    meanings = map(column_meaning, names[has_ids(names) :])
    tags = [tag for tag in meanings if tag]
    return [(tags[0], tags[1])] if len(tags) == 2 and not {"source", "target"} & {*tags} else []


def _has_bars(head: list[Line]) -> bool:
    filled = [line for _, line in head if line.strip()]
    n_with_bars = sum(_BARS in line for line in filled)
    return 2 * n_with_bars > len(filled) and n_with_bars > sum("\t" in line for line in filled)


def _split_at_bars(lines: Iterable[Line]) -> Iterator[Row]:
    for number, line in lines:
        parts = _SPACED_BARS.split(line) if _SPACED_BARS.search(line) else line.split(_BARS)
        if any(cells := [part.strip() for part in parts]):
            yield Row(number, cells)


def _refuse_nuls(lines: Iterable[Line]) -> Iterator[Line]:
    """One NUL is a stray control character. UTF-16 has many, and so has a half-written file."""
    for line in lines:
        if line[1].count("\0") > 1:
            raise ValueError(
                f"line {line[0]} holds NUL characters. Try encoding='utf-16', or else the file is "
                "damaged."
            )
        yield line
