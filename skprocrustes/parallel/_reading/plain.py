"""Read sentence pairs from two aligned files, or from a table."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from ..._utils.streams import Line, format_suffix, open_lines
from ..._utils.tables.reader import Header, read_table
from ..._utils.tables.text_columns import judge_header, language_columns, pick_columns

Pairs = Iterator[tuple[str, str]]  # as they are in the file; an untranslated side is empty
FilePath = str | os.PathLike


def aligned_pairs(source: FilePath, target: FilePath, encoding: str, errors: str) -> Pairs:
    def sentences(path: FilePath) -> Iterator[str]:
        with open_lines(path, encoding, errors) as lines:
            yield from (line for _, line in _refuse_nuls(lines))

    counts = [0, 0]
    unmatched = False
    for lines in zip_longest(sentences(source), sentences(target)):
        counts = [count + (line is not None) for count, line in zip(counts, lines, strict=True)]
        if None not in lines:
            yield lines
        elif any(line and line.strip() for line in lines):  # blank lines at the end shift nothing
            unmatched = True
    if unmatched:
        raise ValueError(
            f"{source} has {counts[0]} lines and {target} has {counts[1]}. Line n of one must "
            "translate line n of the other."
        )


def table_pairs(
    path: FilePath,
    languages: Sequence[str] | None,
    columns: Sequence[int | str] | None,
    header: Header,
    encoding: str,
    errors: str,
    notes: list[str],
) -> Pairs:
    # Sentences are full of commas, so only the name can say that commas separate them.
    delimiters = "\t;," if format_suffix(path) == ".csv" else "\t"
    with open_lines(path, encoding, errors) as lines:
        table = read_table(_refuse_nuls(lines), delimiters, header, judge_header, notes)
        if 2 * sum(len(row.cells) > 1 for row in table.head) < len(table.head):
            raise ValueError(
                "most lines have no tab. Save the table as tab-separated text, name it .csv if it "
                "is CSV, or pass the file of translations as the second argument."
            )
        if languages and not columns:
            columns = language_columns(table.names, languages)
        for _, cells in pick_columns(table, columns):
            if len(cells) > 2:
                raise ValueError("several columns are translations. Choose, as in columns=(0, 1).")
            yield cells[0], cells[1]


def _refuse_nuls(lines: Iterable[Line]) -> Iterator[Line]:
    """One NUL is a stray control character. UTF-16 has many, and so has a half-written file."""
    for line in lines:
        if line[1].count("\0") > 1:
            raise ValueError(
                f"line {line[0]} holds NUL characters. Try encoding='utf-16', or else the file is "
                "damaged."
            )
        yield line
