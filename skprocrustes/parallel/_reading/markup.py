"""Drop markup from a sentence, without joining the words that it kept apart."""

import re
from collections.abc import Iterator

# These stand in a text for a block's tag, an inline tag, and an element that is code as a whole.
BLOCK, WALL, OBJECT = "\x1a", "\ufff9", "\ufffc"
STAND_IN = re.compile(f"[{BLOCK}{WALL}{OBJECT}]")

# HTML's and RTF's line breaks, blocks and images. Other formatting can change within a word.
_BREAK = re.compile(
    r"</?(?:br|hr|p|div|li|[ou]l|d[ltd]|t[rdh]|table|h[1-6]|img)\b|/>"
    r"|\\(?:par|line|tab|cell|[nrt])\b|[\n\t]",
    re.IGNORECASE,
)
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:.-]*+)(?:\s++[\w:-]++\s*+=[^<>]*+|\s*+/?)>")
_ONLY_IN_TAGS = re.compile(r"""=\s*["']|/>""")
_OMEGAT_NAME = re.compile(r"[a-zA-Z]+[0-9]+")
_ANY_TAG = re.compile(r"""<(/?)(\w[\w:.-]*+)(?:\s(?:"[^"<]*+"|'[^'<]*+'|[^<>])*+|/?)>""")
_HTML_NAME = re.compile(
    r"[abipsu]|br|hr|li|[ou]l|d[dlt]|t[dhrt]|div|em|span|qt|html|[a-z]+\d+", re.I
)


def gap_for(code: str) -> str:
    """Return what takes the place of one formatting code."""
    return " " if _BREAK.search(code) else ""


def drop_tags(text: str, by_omegat: bool = False) -> str:
    """Drop what is surely a tag: <b> if it is closed, but not the <file> of a usage line.

    OmegaT's own tags, such as <a0>, may be closed in a later segment.
    """
    if "<" not in text:
        return text
    closed = {tag[2].lower() for tag in _TAG.finditer(text) if tag[1]}

    def replace(tag: re.Match) -> str:
        name = tag[2].lower()
        is_tag = name in closed or name == "br" or _ONLY_IN_TAGS.search(tag[0])
        return gap_for(tag[0]) if is_tag or (by_omegat and _OMEGAT_NAME.fullmatch(name)) else tag[0]

    return _TAG.sub(replace, text)


def find_tags(text: str) -> Iterator[re.Match]:
    """Yield what may well be a tag, and must then come through a translation."""
    tags = list(_ANY_TAG.finditer(text))
    closed = {tag[2].lower() for tag in tags if tag[1]}
    for tag in tags:
        is_bare = len(tag[0]) == len(tag[2]) + 2
        is_known = tag[2].lower() in closed or (is_bare and _HTML_NAME.fullmatch(tag[2]))
        if is_known or "=" in tag[0] or tag[0].endswith("/>"):
            yield tag
