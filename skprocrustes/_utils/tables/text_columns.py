"""Find the source and the target among the columns of a dictionary or of parallel text."""

import re
from collections.abc import Iterator, Sequence
from statistics import mode

from ..languages import OtherLanguageError, is_tag, matching_tags, parse_tag
from ..validation import brief
from .cells import Row
from .column_names import column_meaning, is_language_code, names_a_remark, position
from .reader import IsHeader, Table

_SCORE = re.compile(
    r"[-+]?(\d++([.,]\d*+)?|[.,]\d++)(e[-+]?\d++)? ?%?|nan|-?inf|n/a|", re.IGNORECASE
)
_FRACTION = re.compile(r"-?\d*+[.,]\d++(e[-+]?\d++)?", re.IGNORECASE)
_ID = re.compile(r"(?:(?:segment|string|message|unit)[ _-]?)?id|key", re.IGNORECASE)
_PLAIN_NAME = re.compile(r"\w[\w ]{2,}")


def judge_header(cells: list[str], below: list[Row], languages: Sequence[str] = ()) -> IsHeader:
    """A header names two different things, which no translation pair does."""
    tags = list(filter(is_tag, cells))
    if languages and len(tags) > 1 and all(matching_tags(tags, wanted) for wanted in languages):
        return IsHeader.YES
    meanings = {cell: meaning for cell in cells if (meaning := column_meaning(cell))}
    if len(set(meanings.values())) > 1:
        # Language codes may be words: English "it" is German "es".
        in_full = {meaning for cell, meaning in meanings.items() if not is_language_code(cell)}
        return IsHeader.YES if len(in_full) > 1 else IsHeader.MAYBE
    if any(map(_PLAIN_NAME.fullmatch, meanings)) and any(map(names_a_remark, cells)):
        return IsHeader.IF_FIRST
    columns = _filled_columns(below) if len(cells) > 2 else {}
    names_a_score = any(
        not _SCORE.fullmatch(cell) and _is_numeric(columns.get(at, []))
        for at, cell in enumerate(cells[2:], 2)
    )
    return IsHeader.IF_FIRST if names_a_score else IsHeader.NO


def language_columns(names: list[str], languages: Sequence[str]) -> list[int] | None:
    """Return the columns that a header names for two languages, or None if it names none."""
    meanings = [column_meaning(name) or "" for name in names]
    meanings = [
        meaning or name * any(matching_tags([name], wanted) for wanted in languages)
        for name, meaning in zip(names, meanings, strict=True)
    ]
    if not set(meanings[has_ids(names) :]) - {"", "source", "target"}:
        return None
    found = [matching_tags(meanings, *order) for order in (languages, languages[::-1])]
    found = [
        [tag for tag in tags if parse_tag(tag) == parse_tag(wanted)] or tags
        for tags, wanted in zip(found, languages, strict=True)
    ]
    if any(len(tags) != 1 for tags in found):
        raise OtherLanguageError(
            f"no header names one column each for {brief(languages[0])} and {brief(languages[1])}. "
            "Leave languages out, and choose by position with columns."
        )
    return [meanings.index(tags[0]) for tags in found]


def has_ids(names: list[str]) -> bool:
    """Whether the first of three or more columns names each row."""
    return len(names) > 2 and bool(_ID.fullmatch(names[0]))


def pick_columns(table: Table, columns: Sequence[int | str] | None) -> Iterator[Row]:
    """Yield each row's source, then its translations. A cell that a row lacks is empty."""
    if not table.head:
        return
    width = max(len(table.names), *(len(row.cells) for row in table.head))
    if columns is None:
        chosen, n_known = _find_columns(table.names, table.head)
    else:
        chosen, n_known = [position(column, table.names, width) for column in columns], None
    usual, is_plain = mode(len(row.cells) for row in table.head), chosen == [0, 1]
    for row in table.rows:
        line, cells = row
        if is_plain and len(cells) == usual == 2:
            yield row
            continue
        for at in range(len(cells) if n_known is None else n_known, len(cells)):
            if at not in chosen and not _SCORE.fullmatch(cells[at]):
                raise _too_many_cells(row)
        if len(cells) < usual and _FRACTION.fullmatch(cells[-1]):
            cells = cells[:-1]  # a score, which moved into the place of a missing cell
        yield Row(line, [cells[at] if at < len(cells) else "" for at in chosen])


def _find_columns(names: list[str], rows: list[Row]) -> tuple[list[int], int]:
    """Return the chosen columns, and how many columns the header accounts for."""
    meanings = [column_meaning(name) for name in names]
    if "source" in names:  # then "word" or "lemma" is another column
        meanings = [
            m if m != "source" or n == m else None for n, m in zip(names, meanings, strict=True)
        ]
    if meanings.count("source") == 1 and "target" in meanings:
        targets = [at for at, meaning in enumerate(meanings) if meaning == "target"]
        return [meanings.index("source"), *targets], len(names)
    columns = _filled_columns(rows)
    numeric = {at for at, cells in columns.items() if _is_numeric(cells)}  # scores, row numbers
    named = [at for at, meaning in enumerate(meanings) if meaning and at not in numeric]
    if len(named) == 2:
        return named, len(names)
    spare = numeric | {at for at, name in enumerate(names) if names_a_remark(name)}
    used = sorted(columns.keys() - spare)
    used = sorted(used + sorted(columns.keys() & spare)[: max(0, 2 - len(used))])
    if len(used) > 2:
        raise _too_many_cells(next(row for row in rows if any(row.cells[used[2] : used[2] + 1])))
    source, target = used if len(used) == 2 else (0, 1)
    is_scores = (
        target in numeric
        and source not in numeric
        and any(map(_FRACTION.fullmatch, columns[target]))
    )
    if is_scores or any(map(names_a_remark, names[target : target + 1])):
        raise ValueError(
            f"a column of translations is missing from {brief(names or rows[0].cells)}. If "
            f"these are the pairs after all, pass columns=({source}, {target})."
        )
    return [source, target], len(names)


def _too_many_cells(row: Row) -> ValueError:
    return ValueError(
        f"line {row.line}, {brief(row.cells)}, has more than two cells of text. Separate a phrase "
        "from its translation with a tab and use no other, or choose columns, as in columns=(0, 1)."
    )


def _filled_columns(rows: list[Row]) -> dict[int, list[str]]:
    columns: dict[int, list[str]] = {}
    for row in rows:
        for at, cell in enumerate(row.cells):
            if cell:
                columns.setdefault(at, []).append(cell)
    return columns


def _is_numeric(cells: list[str]) -> bool:
    return bool(cells) and all(map(_SCORE.fullmatch, cells))
