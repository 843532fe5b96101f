"""Get the text of a segment of TMX or XLIFF, without the formatting codes inside it."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from xml.etree.ElementTree import Element

from ..._core.tokens import PLACEHOLDER
from .markup import gap_for

STANDALONE = {"ph", "x"}  # a variable, an image or a break
CODES = STANDALONE | {"bpt", "ept", "it", "ut", "bx", "ex", "sc", "ec"}  # markup, and no text
_BREAK_TYPES = {"lb", "pb", "cb", "struct"}  # line, page and column breaks, and blocks
_DELETED = "x-sdl-deleted"  # how Trados marks a tracked deletion


def segment_text(segment: Element, data: Mapping[str | None, str] | None = None) -> str:
    """`data` holds the codes that XLIFF 2 keeps apart from the text, by their ids."""
    texts, pending = [], list[Element | str]([segment])
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            texts.append(item)
        elif item.tag in CODES:
            texts.append(_code_text(item, data or {}))
        elif item.tag == "cp":
            texts.append(_character(item))
        elif item.get("mtype") != _DELETED:
            texts.append(item.text or "")
            for child in reversed(item):
                pending += child.tail or "", child
    return "".join(texts)


def _code_text(element: Element, data: Mapping[str | None, str]) -> str:
    code = (element.text or "") + "".join(sub.tail or "" for sub in element)
    code = code or data.get(element.get("dataRef"), "")
    if element.tag in STANDALONE or element.tag == "ut":
        for text in code, *(element.get(name, "") for name in ("equiv-text", "equiv", "disp")):
            if PLACEHOLDER.fullmatch(text.strip()):
                return text.strip()
    stands_alone = element.tag in STANDALONE or (element.tag == "ut" and not code)
    is_break = (element.get("type") or element.get("ctype")) in _BREAK_TYPES
    return " " if stands_alone or is_break else gap_for(code)


def _character(element: Element) -> str:
    """XLIFF 2 writes a character that XML forbids as its code point."""
    with suppress(ValueError):
        if 0 <= (code := int(element.get("hex", ""), 16)) <= sys.maxunicode:
            return chr(code) if chr(code).isprintable() else " "
    return " "
