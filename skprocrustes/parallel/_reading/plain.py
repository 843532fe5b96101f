"""Read raw sentence pairs from each kind of file. An untranslated side is an empty string."""

import csv
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

import polib
from defusedxml import DefusedXmlException, ElementTree

from ..._core.tokens import PLACEHOLDER
from ..._utils.streams import numbered_lines, open_input
from ..._utils.tables.cells import Row, split_rows
from ..._utils.tables.column_names import column_meaning
from ..._utils.tables.layout import split_header

Pairs = Iterator[tuple[str, str]]
FilePath = str | os.PathLike

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NATIVE_CODES = {"bpt", "ept", "it", "ph", "ut"}  # TMX elements that hold markup, not text
_LINES_IN_A_CELL = 50


def aligned_pairs(source: FilePath, target: FilePath, encoding: str, errors: str) -> Pairs:
    counts = [0, 0]
    unmatched = False
    sides = text_lines(source, encoding, errors), text_lines(target, encoding, errors)
    for lines in zip_longest(*sides):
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


def text_lines(path: FilePath, encoding: str, errors: str) -> Iterator[str]:
    with open_input(path) as stream:
        for number, line in numbered_lines(stream, encoding, errors):
            if "\0" in line:
                raise ValueError(f"line {number} holds NUL characters. Try encoding='utf-16'.")
            yield line


def tsv_pairs(
    path: FilePath,
    lines: Iterable[str],
    languages: Sequence[str] | None,
    columns: Sequence[int] | None,
    header: bool | str,
    notes: list[str],
) -> Pairs:
    rows = _rows(lines)
    head = [Row(line, [cell.strip() for cell in cells]) for line, cells in islice(rows, 100)]
    if head and 2 * sum(len(row.cells) > 1 for row in head) < len(head):
        raise ValueError(
            f"{path}: most lines have no tab. Save the table as tab-separated text, or pass the "
            "file of translations as the second argument."
        )
    names, head = split_header(head, header, notes) if head else ([], [])
    chosen = columns or _named_columns(path, names, languages)
    filled = sorted({at for row in head for at, cell in enumerate(row.cells) if cell})
    first, second = chosen or (filled if len(filled) == 2 else (0, 1))
    width = max(first, second) + 1
    for line, cells in chain(head, rows):
        if not chosen and len(cells) > 2:
            others = [
                cell for at, cell in enumerate(cells) if cell.strip() and at not in (first, second)
            ]
            if others:
                raise ValueError(
                    f"{path}: line {line} has more than two cells. Remove the stray tab, or pass "
                    "the positions of the two languages, such as columns=(0, 1)."
                )
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        yield cells[first], cells[second]


def _rows(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and cells. A quotation mark is text, unless a spreadsheet put it there."""
    numbered, ahead, width = enumerate(lines, 1), deque[tuple[int, str]](), 2
    while item := ahead.popleft() if ahead else next(numbered, None):
        number, line = item
        if line.isspace():
            continue
        cells = line.rstrip("\n").split("\t")
        if '"' in line or number == 1:
            cells = next((row.cells for row in split_rows([line], "\t")), [])
            if any(cell.startswith('"') and cell.count('"') % 2 for cell in cells):
                ahead.extend(islice(numbered, _LINES_IN_A_CELL - len(ahead)))
                cells = _spreadsheet_row(line, ahead, width) or cells
        if any(cells):
            width = max(len(cells), 2)
            yield number, cells


def _spreadsheet_row(line: str, ahead: deque, width: int) -> list[str] | None:
    """Read a row whose quoted cell holds a tab or a line break, taking its lines from ``ahead``."""
    reader = csv.reader([line, *(text for _, text in ahead)], delimiter="\t", strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    if len(cells) != width or any("\t" in cell and "\n" in cell for cell in cells):
        return None  # two rows, each with a lone quotation mark
    for _ in range(reader.line_num - 1):
        ahead.popleft()
    return cells


def _named_columns(
    path: FilePath, names: list[str], languages: Sequence[str] | None
) -> list[int] | None:
    meanings = [column_meaning(name) for name in names]
    wanted = [_language(tag) for tag in languages] if languages else ["source", "target"]
    if all(meanings.count(meaning) == 1 for meaning in wanted):
        return [meanings.index(meaning) for meaning in wanted]
    if languages:
        raise ValueError(
            f"{path}: no header names one column each for {languages[0]!r} and {languages[1]!r}. "
            "Leave languages out, and choose by position with columns."
        )
    named = [at for at, meaning in enumerate(meanings) if meaning]
    return named if len(named) == 2 else None


def po_pairs(path: FilePath, languages: Sequence[str] | None) -> Pairs:
    with open_input(path):  # polib would take a missing file's name for its content
        try:
            catalogue = polib.pofile(str(Path(path).expanduser()))
        except UnicodeDecodeError as error:
            raise ValueError(
                f"the file is not {error.encoding} text. Correct the charset in its header."
            ) from None
        except OSError as error:
            raise ValueError(f"not a gettext catalogue ({error}).") from None
        backwards = languages and _translated_into_source(catalogue, languages)
    for entry in catalogue:
        if entry.obsolete:
            continue
        translations = [entry.msgstr_plural[form] for form in sorted(entry.msgstr_plural)]
        originals = entry.msgid, entry.msgid_plural
        for original, translation in zip(originals, translations or [entry.msgstr], strict=False):
            translation = "" if entry.fuzzy else translation
            yield (translation, original) if backwards else (original, translation)


def _translated_into_source(catalogue: polib.POFile, languages: Sequence[str]) -> bool:
    tag = catalogue.metadata.get("Language", "")
    matches = [_language(tag) == _language(wanted) for wanted in languages]
    if all(matches):
        matches = [_normal(tag) == _normal(wanted) for wanted in languages]
    if matches[0] == matches[1]:
        raise ValueError(
            f"the header gives the language {tag!r}, which must be one of {list(languages)}. "
            "Leave languages out to read from msgid to msgstr."
        )
    return matches[0]


def tmx_pairs(path: FilePath, languages: Sequence[str] | None) -> Pairs:
    with open_input(path) as stream:
        units, original = _read_units(stream)
        tags = sorted({tag for unit in units for tag in unit})
        wanted = list(map(_normal, languages)) if languages else _only_two(tags, original)
        choices = [_matching(tags, *order) for order in (wanted, wanted[::-1])]
    for unit in units:
        source, target = (next((unit[t] for t in tags if t in unit), "") for tags in choices)
        yield source, target


def _read_units(stream: Any) -> tuple[list[dict[str, str]], str]:
    """Each translation unit's text by language tag, and the header's source language."""
    units, original = [], ""
    try:
        for _, element in ElementTree.iterparse(stream):
            element.tag = element.tag.rpartition("}")[2]
            if element.tag == "header":
                original = _normal(element.get("srclang", ""))
            elif element.tag == "tu":
                unit: dict[str, str] = {}
                for variant in element.iterfind("tuv"):
                    tag = variant.get(_XML_LANG) or variant.get("lang", "")  # TMX 1.1 has lang
                    unit.setdefault(_normal(tag), "".join(map(_text, variant.iterfind("seg"))))
                units.append(unit)
                element.clear()
    except (ElementTree.ParseError, LookupError, RecursionError) as error:
        raise ValueError(f"not well-formed TMX ({error}). Export it again.") from None
    except DefusedXmlException:
        raise ValueError("the file declares XML entities, which TMX does not allow.") from None
    if not units:
        raise ValueError("the file holds no translation units (<tu>).")
    return units, original


def _text(element: Any) -> str:
    if element.tag not in _NATIVE_CODES:
        return (element.text or "") + "".join(_text(part) + (part.tail or "") for part in element)
    code = (element.text or "").strip()
    if element.tag != "ph":
        return ""
    return code if PLACEHOLDER.fullmatch(code) else " "  # a line break or an image parts words


def _only_two(tags: list[str], original: str) -> list[str]:
    languages = set(map(_language, tags))
    if len(languages) != 2 or _language(original) not in languages:
        raise ValueError(
            f"the file has the languages {tags}. Choose with languages=(source, target)."
        )
    return [_language(original), *(languages - {_language(original)})]


def _matching(tags: list[str], wanted: str, other: str) -> list[str]:
    """The tag itself first, then its regional variants, then the language without a region."""
    found = [tag for tag in tags if tag == wanted or tag.startswith(wanted + "-")]
    found += [tag for tag in tags if wanted.startswith(tag + "-")]
    found = [tag for tag in found if tag != other]
    if not found:
        raise ValueError(f"the file has no text in {wanted!r}; its languages are {tags}.")
    return found


def _normal(tag: str) -> str:
    return tag.strip().lower().replace("_", "-")


def _language(tag: str) -> str:
    return _normal(tag).partition("@")[0].partition("-")[0]
