"""Stream the records of an XML file, such as the units of a translation memory."""

import codecs
import io
import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder

from defusedxml import DefusedXmlException, ElementTree

from .signatures import refuse_other_formats
from .streams import MAX_LINE_LENGTH
from .validation import brief

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MAX_DEPTH = 200  # real files need about ten levels, and open elements cannot be dropped

_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["'](?!utf-?16)([\w.:-]+)""", re.I)
# Tools write these, raw or as references, though XML forbids them.
FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_REFERENCE = re.compile(r"&#(?:x([0-9a-fA-F]{1,8})|([0-9]{1,8}));")
_LONGEST_REFERENCE = 12
_CHUNK = 2**14  # characters parsed at once


class Record(NamedTuple):
    element: Element
    parents: list[Element]  # from the root down, with their attributes and nothing else


def read_records(stream: Any, tags: Collection[str], errors: str) -> Iterator[Record]:
    """Yield each element that has one of the tags, with no namespace on any tag.

    All else is dropped as it is read. Entities and outside files are never expanded.
    """
    text, collector = _Text(stream, errors), _Collector(tags)
    parser = ElementTree.XMLParser(target=collector)
    try:
        while chunk := text.read(_CHUNK):
            collector.n_unfinished += len(chunk)
            parser.feed(chunk)
            if collector.n_unfinished > MAX_LINE_LENGTH:
                raise ValueError(f"one entry is past the limit of {MAX_LINE_LENGTH:,} characters.")
            yield from collector.take()
        parser.close()
        yield from collector.take()
    except ElementTree.ParseError as error:
        cause = "cut short" if not chunk and collector.depth else "not well-formed XML"
        raise ValueError(f"the file is {cause} ({error}). Copy or export it again.") from None
    except DefusedXmlException:
        raise ValueError("the file declares XML entities, which are unsafe to expand.") from None
    except UnicodeDecodeError:
        raise ValueError(
            f"the file is not {text.encoding} text. Correct the encoding in its <?xml?> line, or "
            "pass errors='replace'."
        ) from None
    finally:
        text.close()


def language_of(element: Element) -> str:
    return (element.get(XML_LANG) or element.get("lang", "")).strip()  # older formats have lang


class _Collector:
    """The parser's target. Text outside records may be of any size, as an embedded file is."""

    def __init__(self, tags: Collection[str]) -> None:
        self.depth = self.n_unfinished = 0  # open elements, and the characters that are held
        self._tags = tags
        self._parents: list[Element] = []
        self._builder: TreeBuilder | None = None  # inside a record
        self._records: list[Record] = []

    def take(self) -> list[Record]:
        records, self._records = self._records, []
        return records

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag, self.depth = tag.rpartition("}")[2], self.depth + 1
        if self.depth > MAX_DEPTH:
            raise ValueError(f"elements are nested past the limit of {MAX_DEPTH}.")
        if not self._builder and tag in self._tags:
            self._builder = TreeBuilder()
        if self._builder:
            self._builder.start(tag, attributes)
        else:
            self._parents = [*self._parents, Element(tag, attributes)]

    def data(self, text: str) -> None:
        if self._builder:
            self._builder.data(text)
        else:
            self.n_unfinished = 0

    def end(self, tag: str) -> None:
        self.depth -= 1
        if not self._builder:
            self._parents, self.n_unfinished = self._parents[:-1], 0
            return
        element = self._builder.end(tag.rpartition("}")[2])
        if self.depth == len(self._parents):
            self._records.append(Record(element, self._parents))
            self._builder, self.n_unfinished = None, 0


class _Text:
    """What the parser reads: decoded, with a space for each character that XML forbids."""

    def __init__(self, stream: Any, errors: str) -> None:
        self.encoding = xml_encoding(stream.peek())
        self._text = io.TextIOWrapper(stream, self.encoding, errors)

    def close(self) -> None:
        self._text.close()

    def read(self, size: int) -> str:
        chunk = self._text.read(size)
        for _ in range(_LONGEST_REFERENCE):  # so that no reference is cut in two
            if "&" in chunk[-_LONGEST_REFERENCE:].rpartition(";")[2]:
                chunk += self._text.read(1)
        return _REFERENCE.sub(_allowed, FORBIDDEN.sub(" ", chunk))


def blank_forbidden(text: str) -> str:
    """Put spaces for what XML forbids, and move no other character."""
    return _REFERENCE.sub(
        lambda found: _allowed(found).ljust(len(found[0])), FORBIDDEN.sub(" ", text)
    )


def _allowed(reference: re.Match) -> str:
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return " " if code > 0x10FFFF or FORBIDDEN.match(chr(code)) else reference[0]


def xml_encoding(head: bytes) -> str:
    """Follow appendix F of the XML specification."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if head[:2] in (b"<\0", b"\0<"):
        return "utf-16-le" if head[0] else "utf-16-be"
    if not head.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"<?xml"):
        refuse_other_formats(head, "")
    declared = match[1].decode() if (match := _DECLARED.match(head)) else "utf-8-sig"
    try:
        "".encode(declared)
    except LookupError:
        raise ValueError(f"the file declares an unknown encoding, {brief(declared)}.") from None
    return declared
