"""Fill the empty targets of an XLIFF file, and leave every other byte as it is."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element
from xml.sax.saxutils import escape, quoteattr

from ..._utils.languages import OtherLanguageError
from ..._utils.streams import open_input
from ..._utils.validation import brief
from ..._utils.xml_records import FORBIDDEN, xml_encoding
from .blanks import Edit, newline_in, read_exactly
from .inline import CODES, STANDALONE
from .markup import BLOCK, OBJECT, STAND_IN, WALL
from .segments import FilePath, Reading
from .xliff import DRAFT_1, DRAFT_2, NEW_STATES, declared_languages, is_translatable
from .xml_places import Document

_XML_SPACE = "xml:space"
_MARKERS = CODES | {"sm", "em"}


class _Blank(NamedTuple):
    source: Element  # or a segment of it
    target: Element | None
    after: Element  # where a missing target goes
    marked: Element | None  # what takes the state, unless that is the missing target
    state: dict[str, str]


class XliffBlanks:
    """The file has been checked by its reader. An inline code has a stand-in in a source."""

    def __init__(self, path: FilePath, reading: Reading) -> None:
        with open_input(path) as stream:
            encoding = xml_encoding(stream.peek())
        self.text, self.encoding = read_exactly(path, encoding)
        self._document, self._newline = Document(self.text), newline_in(self.text)
        self._languages = reading.languages
        self._blanks = [
            blank
            for unit, parents in self._document.find({"trans-unit", "unit"})
            if is_translatable(unit, parents) and _is_wanted(unit, parents, reading)
            for blank in (_blanks_2 if unit.tag == "unit" else _blanks_1)(unit)
            if "".join(blank.source.itertext()).strip()
        ]
        self.sources = [["".join(text for text, _ in self._parts(b.source))] for b in self._blanks]

    def _parts(self, element: Element) -> Iterator[tuple[str, list[str]]]:
        """Yield text, with the XML of each stand-in in it."""
        yield _plain(element.text)
        for child in element:
            start, inner_start, inner_stop, stop = self._document.places[child]
            is_protected = child.get("translate") == "no" or child.get("mtype") == "protected"
            if child.tag in STANDALONE or child.tag == "cp" or is_protected:
                yield OBJECT, [self.text[start:stop]]
            elif child.tag in _MARKERS or inner_start == stop:
                yield WALL, [self.text[start:stop]]
            else:
                stand_in = BLOCK if child.get("mtype") == "seg" else WALL
                yield stand_in, [self.text[start:inner_start]]
                yield from self._parts(child)
                yield stand_in, [self.text[inner_stop:stop]]
            yield _plain(child.tail)

    def accepts(self, entry: int, source: str, draft: str) -> bool:
        is_allowed = not FORBIDDEN.search(STAND_IN.sub("", draft))
        return is_allowed and STAND_IN.findall(source) == STAND_IN.findall(draft)

    def edits(self, drafts: dict[int, list[str]]) -> Iterator[Edit]:
        tags: dict[Element, dict[str, str]] = {}  # the attributes to set in each start tag
        contents: dict[Element, str] = {}
        for at, (draft,) in drafts.items():
            blank = self._blanks[at]
            content = self._xml(draft, blank.source)
            if blank.marked is not None:
                tags[blank.marked] = blank.state
            if blank.target is None:
                yield self._new_target(blank, content)
            else:
                contents[blank.target] = content
        if drafts and (root := self._document.root).get("srcLang") and not root.get("trgLang"):
            if not self._languages:
                raise ValueError(
                    "XLIFF 2 must name the language of its targets, and this file has no trgLang. "
                    "Pass it, as in languages=('en', 'fr')."
                )
            tags[root] = {"trgLang": self._languages[1]}
        for element in tags | contents:
            yield self._document.edit(element, tags.get(element, {}), contents.get(element))

    def _xml(self, draft: str, source: Element) -> str:
        codes = (code for _, own in self._parts(source) for code in own)
        text = escape(draft, {"\r": "&#13;", "\n": self._newline})
        parts = [
            part.encode(self.encoding, "xmlcharrefreplace").decode(self.encoding)
            for part in STAND_IN.split(text)
        ]
        return parts[0] + "".join(map(str.__add__, codes, parts[1:]))

    def _new_target(self, blank: _Blank, content: str) -> Edit:
        start, *_, stop = self._document.places[blank.after]
        name = self._document.name(blank.after).removesuffix(blank.after.tag) + "target"
        attributes = dict(blank.state if blank.marked is None else {})
        if space := blank.source.get(_XML_SPACE):
            attributes[_XML_SPACE] = space
        written = "".join(f" {key}={quoteattr(value)}" for key, value in attributes.items())
        indent = re.search(r"(?:\r?\n|\r)[ \t]*\Z|\Z", self.text[max(start - 200, 0) : start])
        return Edit(stop, stop, f"{indent[0] if indent else ''}<{name}{written}>{content}</{name}>")


def _plain(text: str | None) -> tuple[str, list[str]]:
    return text or "", STAND_IN.findall(text or "")


def _is_wanted(unit: Element, parents: list[Element], reading: Reading) -> bool:
    """Another <file> may be for another language."""
    file = next((parent for parent in parents if parent.tag == "file"), unit)
    source, target = declared_languages(unit, file, parents)
    try:
        is_backwards = bool(source or target) and reading.is_backwards(source, target)
    except OtherLanguageError:
        return False
    if is_backwards:
        raise ValueError(f"The file is from {brief(source)}. Name that language first.")
    return True


def _is_blank(target: Element | None, source: Element, state: str) -> bool:
    """Some tools fill a new target with a copy of its source."""
    if (
        target is None
        or not any(child.tag in CODES for child in target.iter())
        and not "".join(target.itertext()).strip()
    ):
        return True
    is_new = state in NEW_STATES or state == "needs-translation"
    return is_new and "".join(target.itertext()) == "".join(source.itertext())


def _blanks_1(unit: Element) -> Iterator[_Blank]:
    source, segmented, target = map(unit.find, ("source", "seg-source", "target"))
    if source is None or unit.get("approved") == "yes":
        return
    source, state = (
        source if segmented is None else segmented,
        "" if target is None else target.get("state", ""),
    )
    sources, targets = (
        {}
        if side is None
        else {mark.get("mid"): mark for mark in side.iterfind(".//mrk[@mtype='seg']")}
        for side in (source, target)
    )
    if not (sources and targets):
        if _is_blank(target, source, state):
            yield _Blank(source, target, source, target, DRAFT_1)
        return
    for name, mark in sources.items():
        if name in targets and _is_blank(targets[name], mark, state):
            yield _Blank(mark, targets[name], source, target, DRAFT_1)


def _blanks_2(unit: Element) -> Iterator[_Blank]:
    for segment in unit.findall("segment"):
        source, target, state = (
            segment.find("source"),
            segment.find("target"),
            segment.get("state", ""),
        )
        if source is not None and state != "final" and _is_blank(target, source, state):
            yield _Blank(source, target, source, segment, DRAFT_2)
