"""Read sentence pairs from an XLIFF file, versions 1.0 to 1.2 and 2."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ..._utils.languages import OtherLanguageError
from ..._utils.streams import open_input
from ..._utils.xml_records import language_of, read_records
from .inline import segment_text
from .markup import drop_tags
from .segments import FilePath, Reading, Segments

_PO_HEADER = "x-gettext-domain-header"  # the restype of a converted catalogue's header
NEW_STATES = "new", "initial"  # tools fill such a target with a copy of the source
# How a machine's draft is marked: on the target in version 1, and on the segment in version 2.
DRAFT_1 = {"state": "needs-review-translation", "state-qualifier": "mt-suggestion"}
DRAFT_2 = {"state": "initial", "subState": "skprocrustes:draft"}


class Segment(NamedTuple):
    id: str  # within its unit; empty if the unit is not split
    source: str
    target: str  # empty if it is not translated yet


def xliff_segments(path: FilePath, reading: Reading) -> Segments:
    directions: dict[tuple[str, str], bool | OtherLanguageError] = {}
    first_file, number = None, 0
    with open_input(path) as stream:
        for unit, parents in read_records(stream, ("trans-unit", "unit"), reading.errors):
            number += 1
            file = next((parent for parent in parents if parent.tag == "file"), unit)
            first_file = file if first_file is None else first_file
            if not is_translatable(unit, parents):
                continue
            if (declared := declared_languages(unit, file, parents)) not in directions:
                try:
                    directions[declared] = reading.is_backwards(*declared)
                except OtherLanguageError as error:  # another <file> may be in the right ones
                    directions[declared] = error
            if isinstance(directions[declared], OtherLanguageError):
                continue
            # An id is unique only within its <file>.
            scope = "" if file is first_file else file.get("original") or file.get("id", "")
            for part, *pair in unit_segments(unit):
                source, target = pair[::-1] if directions[declared] else pair
                if not reading.keep_tags:
                    source, target = drop_tags(source), drop_tags(target)
                name = "/".join(filter(None, [scope, unit.get("id") or str(number), part]))
                yield name, source, target
        if not number:
            raise ValueError("the file holds no translation units (<trans-unit> or <unit>).")
        refusals = [one for one in directions.values() if isinstance(one, OtherLanguageError)]
        if refusals and len(refusals) == len(directions):
            raise refusals[0]


def unit_segments(unit: Element) -> list[Segment]:
    """List a unit's segments. Suggestions, in <alt-trans> or <matches>, are no translations."""
    return list((_segments_of_version_2 if unit.tag == "unit" else _segments_of_version_1)(unit))


def _segments_of_version_1(unit: Element) -> Iterator[Segment]:
    target = unit.find("target")
    state = "" if target is None else target.get("state", "")
    if target is not None and target.get("state-qualifier") in ("fuzzy-match", "mt-suggestion"):
        state = "needs-translation" if state.startswith("needs-") else state
    sources, targets = (_marked_segments(unit.find(tag)) for tag in ("seg-source", "target"))
    if not (sources and targets):
        yield _segment("", _text(unit.find("source")), _text(target), state)
        return
    for name, source in sources.items():
        yield _segment(name if len(sources) > 1 else "", source, targets.get(name, ""), state)


def _marked_segments(element: Element | None) -> dict[str, str]:
    marks = [] if element is None else element.findall(".//mrk[@mtype='seg']")
    return {mark.get("mid") or str(at): segment_text(mark) for at, mark in enumerate(marks, 1)}


def _segments_of_version_2(unit: Element) -> Iterator[Segment]:
    data = {code.get("id"): code.text or "" for code in unit.iterfind("originalData/data")}
    segments = unit.findall("segment")
    for at, segment in enumerate(segments, 1):
        name = (segment.get("id") or str(at)) if len(segments) > 1 else ""
        source, target = (_text(segment.find(tag), data) for tag in ("source", "target"))
        is_draft = DRAFT_2.items() <= segment.attrib.items()
        yield _segment(name, source, "" if is_draft else target, segment.get("state", ""))


def _text(element: Element | None, data: dict | None = None) -> str:
    return "" if element is None else segment_text(element, data)


def _segment(name: str, source: str, target: str, state: str) -> Segment:
    is_untranslated = state == "needs-translation" or (state in NEW_STATES and source == target)
    return Segment(name, source, "" if is_untranslated else target)


def is_translatable(unit: Element, parents: list[Element]) -> bool:
    """The nearest translate attribute counts."""
    marks = (element.get("translate") for element in (unit, *reversed(parents)))
    return next(filter(None, marks), "yes") != "no" and unit.get("restype") != _PO_HEADER


def declared_languages(unit: Element, file: Element, parents: list[Element]) -> tuple[str, str]:
    root, target = next(iter(parents), unit), unit.find("target")
    source_tag = file.get("source-language") or root.get("srcLang", "")
    target_tag = file.get("target-language") or root.get("trgLang", "")
    return source_tag, target_tag or ("" if target is None else language_of(target))
