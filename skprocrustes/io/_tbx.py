"""Read and write TermBase eXchange: ISO 30042, of 2008 (version 2) and 2019 (version 3)."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from .._utils.language_pairs import LanguagePicker
from .._utils.languages import matching_tags, parse_tag
from .._utils.validation import brief
from .._utils.xml_records import FORBIDDEN, XML_LANG, language_of, read_records

_ENTRIES = "termEntry", "conceptEntry"
_LANGUAGE_SECTIONS = "langSet", "langSec"
_TERM_SECTIONS = "tig", "ntig", "termSec"
_STATUS_FIELDS = "administrativeStatus", "normativeAuthorization", "usageStatus"
_REJECTED = "deprecated", "superseded", "notrecommended", "obsolete", "forbidden"
# Version 2 is the one that all translation tools import.
_PROLOGUE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
"""


def tbx_pairs(
    stream: Any, languages: Sequence[str] | None, errors: str, notes: list[str]
) -> Iterator[tuple[str, str]]:
    """Pair each source term of a concept with each of its target terms, the preferred first."""
    picker, n_incomplete = LanguagePicker(languages), 0
    for entry, parents in read_records(stream, _ENTRIES, errors):
        terms: dict[str, list[str]] = {}
        for section in entry:
            if section.tag in _LANGUAGE_SECTIONS:
                terms.setdefault(language_of(section), []).extend(_terms_in(section))
        if terms and not picker.original:  # the file's own language, or else the first
            own = language_of(parents[0]) if parents else ""
            picker.note_source(next(iter(matching_tags(terms, own) or terms)))
        sides = [[] if tag is None else terms[tag] for tag in picker.choose(tuple(terms))]
        n_incomplete += not all(sides)
        yield from product(sides[0], sides[1])
    if not any(picker.picks):
        raise ValueError("the file holds no terms (<termEntry> or <conceptEntry>).")
    picker.check(notes)
    if n_incomplete:
        notes.append(f"skipped {n_incomplete} concept(s) that lack a term in one of the languages.")


def _terms_in(language: Element) -> list[str]:
    preferred: list[str] = []
    others: list[str] = []
    for section in language:
        term = section.find(".//term") if section.tag in _TERM_SECTIONS else None
        text = "" if term is None else " ".join("".join(term.itertext()).split())
        if text and not (status := _status(section)).startswith(_REJECTED):
            (preferred if status.startswith("preferred") else others).append(text)
    return preferred + others


def _status(section: Element) -> str:
    """A data category is the type of a <termNote> or, in version 3, may be an element."""
    notes = (note for note in section.iter() if note.get("type", note.tag) in _STATUS_FIELDS)
    return next(("".join((note.text or "").lower().split()) for note in notes), "")


def tbx_bytes(header: list[str], rows: list[list[Any]], languages: Sequence[str]) -> bytes:
    """Make a concept of each pair. Examples become contexts, and other columns a note."""
    tags = [_as_bcp47(language) for language in languages]
    root = Element("martif", {"type": "TBX", XML_LANG: tags[0]})
    head = SubElement(root, "martifHeader")
    SubElement(SubElement(SubElement(head, "fileDesc"), "sourceDesc"), "p").text = "skprocrustes"
    SubElement(SubElement(head, "encodingDesc"), "p", type="XCSURI").text = "TBXXCSV02.xcs"
    body = SubElement(SubElement(root, "text"), "body")
    for number, row in enumerate(rows, 1):
        if bad := next((cell for cell in row if FORBIDDEN.search(str(cell))), None):
            raise ValueError(f"TBX cannot hold {brief(bad)}, which has a control character.")
        body.append(_entry(number, dict(zip(header, row, strict=True)), tags))
    indent(root)
    return (_PROLOGUE + tostring(root, "unicode") + "\n").encode()


def _entry(number: int, fields: dict[str, Any], tags: list[str]) -> Element:
    entry = Element("termEntry", id=f"c{number}")
    for side, tag in zip(("source", "target"), tags, strict=True):
        section = SubElement(SubElement(entry, "langSet", {XML_LANG: tag}), "tig")
        SubElement(section, "term").text = fields.pop(side)
        if example := fields.pop(f"{side}_example", ""):
            SubElement(section, "descrip", type="context").text = str(example)
    if remarks := [f"{name}: {value}" for name, value in fields.items() if value != ""]:
        entry.insert(0, note := Element("note"))  # the schema has it before the languages
        note.text = "\n".join(remarks)
    return entry


def _as_bcp47(tag: str) -> str:
    """Write a POSIX locale's name, such as pt_BR or sr@latin, as XML wants it."""
    name, _, modifier = tag.replace("_", "-").partition("@")
    language, *rest = name.partition(".")[0].split("-")
    script = [parse_tag(tag).script.title()] if modifier in ("latin", "cyrillic") else []
    return "-".join([language, *script, *rest, *([modifier] if modifier and not script else [])])
