"""Cut a message into runs of language, and what stands between them and stays as it is."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .._reading.markup import BLOCK, OBJECT, STAND_IN, WALL, find_tags, gap_for

_KEY = r"\s*+=?[\w.-]++\s*+\{"
_CHOICE = r"\s*+-?[\d.∞]++[#<≤]"
_SELECTION = re.compile(
    rf"\{{\s*+\w++\s*+,\s*+(?:(plural|selectordinal|select)\s*+,(?:\s*+offset:\s*+\d++)?{_KEY}"
    rf"|choice\s*+,{_CHOICE})"
)
# ICU's and Java's selections; a simple placeholder is matched only to be passed over.
_STRUCTURE = re.compile(rf"{_SELECTION.pattern}|(\{{[^{{}}]*+\}})|\}}{_KEY}|\|{_CHOICE}|\}}")
_CODE_ELEMENT = re.compile(
    r"<(code|pre|kbd|samp|tt|var|script|style|command|filename|envar|literal)\b[^<>]*+>"
    r"[^<]{0,10000}+(?:<(?!/?\1\b)[^<]*+){0,50}</\1>|<!--[^>]*+>|<[!?]\w[^<>]*+>",
    re.IGNORECASE,
)
# Line breaks, columns, control characters and a terminal's colours.
_BREAK = r"(?:\x1b\[[\d;]*+m|[\0-\x1f\x7f-\x9f\u2028\u2029]|\s\s)"
_BETWEEN = re.compile(rf"(?:{_BREAK}[\s{WALL}]*+)++")
_SENTENCE_END = re.compile(r"(?<=\w\w[.!?])\s++(?=[^\W\d_])|(?<=[。！？])\s*+(?=\w)")


class Run(NamedTuple):
    text: str  # has no white space and no wall at its ends
    is_plural: bool  # inside an ICU plural


def hide_markup(text: str) -> tuple[str, list[str]]:
    """Put a stand-in for each tag, and return what was there. No word will cross one."""
    if "<" not in text and not STAND_IN.search(text):
        return text, []
    spans = [(*found.span(), OBJECT) for found in _CODE_ELEMENT.finditer(text)]
    spans += [(*tag.span(), BLOCK if gap_for(tag[0]) else WALL) for tag in find_tags(text)]
    spans += [(*found.span(), found[0]) for found in STAND_IN.finditer(text)]
    parts: list[str] = []
    hidden, reach = [], 0
    for start, stop, stand_in in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= reach:
            parts += text[reach:start], stand_in
            hidden.append(text[start : (reach := stop)])
    return "".join(parts) + text[reach:], hidden


def show_markup(text: str, hidden: list[str]) -> str:
    remaining = iter(hidden)
    return STAND_IN.sub(lambda _: next(remaining), text) if hidden else text


def cut_runs(text: str) -> Iterator[str | Run]:
    is_plural, reach = False, 0
    for found in _STRUCTURE.finditer(text) if has_selection(text) else ():
        if not found[2]:
            yield from _cut(text[reach : found.start()], is_plural)
            yield found[0]
            is_plural, reach = is_plural or found[1] not in (None, "select"), found.end()
    yield from _cut(text[reach:], is_plural)


def has_selection(text: str) -> bool:
    return "{" in text and bool(_SELECTION.search(text))


def cut_sentences(run: Run) -> Iterator[str | Run]:
    reach = 0
    for found in _SENTENCE_END.finditer(run.text):
        if not run.text[found.end()].islower():
            yield from _trim(run.text[reach : found.start()], run.is_plural)
            yield found[0]
            reach = found.end()
    yield from _trim(run.text[reach:], run.is_plural)


def _cut(text: str, is_plural: bool) -> Iterator[str | Run]:
    reach = 0
    for found in _BETWEEN.finditer(text):
        yield from _trim(text[reach : found.start()], is_plural)
        yield found[0]
        reach = found.end()
    yield from _trim(text[reach:], is_plural)


def _trim(text: str, is_plural: bool) -> Iterator[str | Run]:
    spaced = text.replace(WALL, " ")
    start, stop = len(text) - len(spaced.lstrip()), len(spaced.rstrip())
    if start >= stop:
        yield text
    else:
        yield from (text[:start], Run(text[start:stop], is_plural), text[stop:])
