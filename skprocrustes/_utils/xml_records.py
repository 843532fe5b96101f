"""Stream the records of an XML file, such as the units of a translation memory."""

import codecs
import io
import re
from collections.abc import Collection, Iterator
from typing import Any
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree

from .signatures import refuse_other_formats
from .streams import MAX_LINE_LENGTH
from .validation import brief

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MAX_DEPTH = 200  # real files need about ten levels, and open elements cannot be dropped

_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["'](?!utf-?16)([\w.:-]+)""", re.I)
# Tools write these, raw or as references, though XML forbids them.
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_REFERENCE = re.compile(r"&#(?:x([0-9a-fA-F]{1,8})|([0-9]{1,8}));")
_LONGEST_REFERENCE = 12


def read_records(stream: Any, tags: Collection[str], errors: str) -> Iterator[Element]:
    """Yield each element that has one of the tags, with no namespace on any tag inside it.

    All else is dropped as it is read. Entities and outside files are never expanded.
    """
    text = _Text(stream, errors)
    parents: list[Element] = []
    depth = 0  # of records
    try:
        for event, element in ElementTree.iterparse(text, ("start", "end")):
            if event == "start":
                element.tag = element.tag.rpartition("}")[2]
                depth += element.tag in tags
                parents.append(element)
                if len(parents) > MAX_DEPTH:
                    raise ValueError(f"elements are nested past the limit of {MAX_DEPTH}.")
                continue
            parents.pop()
            if element.tag in tags:
                depth -= 1
                text.n_unfinished = 0
                yield element
            if parents and not depth:
                parents[-1].remove(element)
    except ElementTree.ParseError as error:
        cause = "cut short" if text.has_ended and parents else "not well-formed XML"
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


class _Text:
    """What the parser reads: decoded, with a space for each character that XML forbids."""

    def __init__(self, stream: Any, errors: str) -> None:
        self.encoding = _encoding(stream.peek())
        self._text = io.TextIOWrapper(stream, self.encoding, errors)
        self.n_unfinished, self.has_ended = 0, False

    def close(self) -> None:
        self._text.close()

    def read(self, size: int) -> str:
        chunk = self._text.read(size)
        for _ in range(_LONGEST_REFERENCE):  # so that no reference is cut in two
            if "&" in chunk[-_LONGEST_REFERENCE:].rpartition(";")[2]:
                chunk += self._text.read(1)
        self.n_unfinished += len(chunk)
        self.has_ended = not chunk
        if self.n_unfinished > MAX_LINE_LENGTH:
            raise ValueError(f"one entry is past the limit of {MAX_LINE_LENGTH:,} characters.")
        return _REFERENCE.sub(_allowed, _FORBIDDEN.sub(" ", chunk))


def _allowed(reference: re.Match) -> str:
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return " " if code > 0x10FFFF or _FORBIDDEN.match(chr(code)) else reference[0]


def _encoding(head: bytes) -> str:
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
