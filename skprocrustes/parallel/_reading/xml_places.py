"""Read XML together with the place of each element, so that one can be changed and no other."""

import re
from collections.abc import Collection, Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat
from xml.sax.saxutils import quoteattr

from ..._utils.xml_records import blank_forbidden
from .blanks import Edit

_START_TAG = re.compile(
    r"""<([^\s/>]++)((?:\s*+[^\s=/>]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'))*+)\s*+(/?)>"""
)
_ATTRIBUTE = re.compile(r"""(\s*+)([^\s=]++)\s*+=\s*+(?:"[^"]*+"|'[^']*+')""")


class Document:
    """`read_records` has checked the text, so it declares no entities and is not too deep.

    ``places`` has each element's start, the start and stop of its content, and its stop.
    """

    def __init__(self, text: str) -> None:
        self.places: dict[Element, list[int]] = {}
        self._text, self._data = text, blank_forbidden(text).encode()
        self._builder, self._reached = TreeBuilder(), (0, 0)  # in bytes, and in characters
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._builder.data
        parser.Parse(self._data, True)
        self.root = self._builder.close()

    def _here(self) -> int:
        (byte, place), now = self._reached, self._parser.CurrentByteIndex
        self._reached = now, place + len(self._data[byte:now].decode())
        return self._reached[1]

    def _start_tag(self, start: int) -> re.Match:
        tag = _START_TAG.match(self._text, start)
        assert tag, "expat has seen a tag here"
        return tag

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = self._start_tag(self._here())
        element = self._builder.start(name.rpartition(":")[2], attributes)
        self.places[element] = [tag.start(), *[tag.end()] * 3]

    def _end(self, name: str) -> None:
        places = self.places[self._builder.end(name.rpartition(":")[2])]
        if self._text[places[1] - 2] != "/":
            places[2:] = (here := self._here()), self._text.index(">", here) + 1

    def find(
        self, tags: Collection[str], parents: list[Element] | None = None
    ) -> Iterator[tuple[Element, list[Element]]]:
        """Yield elements with those above them."""
        for child in (parents := parents or [self.root])[-1]:
            yield from (
                [(child, parents)] if child.tag in tags else self.find(tags, [*parents, child])
            )

    def name(self, element: Element) -> str:
        """With its prefix."""
        return self._start_tag(self.places[element][0])[1]

    def edit(self, element: Element, attributes: dict[str, str], content: str | None) -> Edit:
        """Set some attributes, and the content if one is given."""
        start, inner_start, _, stop = self.places[element]
        name, written, closing = self._start_tag(start).groups()
        written = _ATTRIBUTE.sub(lambda old: "" if old[2] in attributes else old[0], written)
        written += "".join(f" {key}={quoteattr(value)}" for key, value in attributes.items())
        if content is None:
            return Edit(start, inner_start, f"<{name}{written}{closing}>")
        return Edit(start, stop, f"<{name}{written}>{content}</{name}>")
