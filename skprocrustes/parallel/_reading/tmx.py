"""Read sentence pairs from a TMX file, versions 1.1 to 1.4b."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

from ..._core.tokens import PLACEHOLDER
from ..._utils.languages import matching_tags, parse_tag
from ..._utils.streams import open_input
from ..._utils.validation import brief
from ..._utils.xml_records import XML_LANG, read_records
from .markup import drop_tags, gap_for
from .plain import FilePath, Pairs

_NATIVE_CODES = {"bpt", "ept", "it", "ph", "ut"}  # elements that hold markup, not text
_BREAK_TYPES = {"lb", "pb", "cb", "struct"}  # line, page and column breaks, and blocks


def tmx_pairs(
    path: FilePath, languages: Sequence[str] | None, errors: str, keep_tags: bool, notes: list[str]
) -> Pairs:
    sides, by_omegat = _Sides(languages), False
    with open_input(path) as stream:
        for record in read_records(stream, ("header", "tu"), errors):
            sides.note_source(record.get("srclang", ""))
            if record.tag == "header":
                by_omegat = "omegat" in " ".join(record.attrib.values()).lower()
                continue
            variants: dict[str, Element] = {}
            for variant in record.iterfind("tuv"):
                tag = variant.get(XML_LANG) or variant.get("lang", "")  # TMX 1.1 has lang
                variants.setdefault(tag.strip(), variant)
            source, target = (
                "" if tag is None else "".join(map(_text, variants[tag].iterfind("seg")))
                for tag in sides.choose(tuple(variants))
            )
            if not keep_tags:
                source, target = drop_tags(source, by_omegat), drop_tags(target, by_omegat)
            yield source, target
        sides.check(notes)


def _text(segment: Element) -> str:
    texts, pending = [], list[Element | str]([segment])
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            texts.append(item)
        elif item.tag in _NATIVE_CODES:
            texts.append(_code_text(item))
        else:
            texts.append(item.text or "")
            for child in reversed(item):
                pending += child.tail or "", child
    return "".join(texts)


def _code_text(element: Element) -> str:
    code = (element.text or "") + "".join(sub.tail or "" for sub in element)
    if element.tag in ("ph", "ut") and PLACEHOLDER.fullmatch(code.strip()):
        return code.strip()
    stands_alone = element.tag == "ph" or (element.tag == "ut" and not code)
    return " " if stands_alone or element.get("type") in _BREAK_TYPES else gap_for(code)


class _Sides:
    """Picks each unit's source and target as it comes, and checks the picks at the end."""

    def __init__(self, languages: Sequence[str] | None) -> None:
        self.languages, self.original = languages, ""
        self.picks: dict[tuple[str, ...], list[str | None]] = {}  # by the tags of a unit

    def note_source(self, tag: str) -> None:
        if not self.original and tag.lower() != "*all*":
            self.original = tag

    def choose(self, tags: tuple[str, ...]) -> list[str | None]:
        if tags not in self.picks:
            self.picks[tags] = [next(iter(found), None) for found in self._candidates(tags)]
        return self.picks[tags]

    def _candidates(self, tags: Sequence[str]) -> list[list[str]]:
        if self.languages:
            return [matching_tags(tags, *order) for order in (self.languages, self.languages[::-1])]
        alike = matching_tags(tags, parse_tag(self.original).language)
        sources = matching_tags(alike, self.original) or alike
        targets = [tag for tag in tags if tag not in alike]
        return [sources, targets or [tag for tag in alike if tag != sources[0]]]

    def check(self, notes: list[str]) -> None:
        tags = _distinct(tag for unit in self.picks for tag in unit)
        if not tags:
            raise ValueError("the file holds no translation units (<tu>).")
        picked = [_distinct(picks[side] for picks in self.picks.values()) for side in (0, 1)]
        found = self._candidates(tags)
        if not self.languages:
            if not all(picked) or any(map(_mixes, (*picked, found[1]))):
                raise ValueError(
                    f"the file has the languages {brief(tags)}. Choose with "
                    "languages=(source, target)."
                )
            return
        for wanted, matching, used in zip(self.languages, found, picked, strict=True):
            if not matching:
                raise ValueError(
                    f"the file has no text in {brief(wanted)}; its languages are {brief(tags)}."
                )
            if _mixes(matching, regions=False):
                raise ValueError(
                    f"{brief(wanted)} matches {brief(matching)}, which differ in script. Choose "
                    "one of them in languages."
                )
            if _mixes(used):
                notes.append(f"read {brief(used)} as {brief(wanted)}. Name one to keep them apart.")


def _distinct(tags: Iterable[str | None]) -> list[str]:
    return sorted({parse_tag(tag): tag for tag in tags if tag is not None}.values(), key=parse_tag)


def _mixes(tags: list[str], regions: bool = True) -> bool:
    """Whether the tags differ in language, script or region. One that gives none fits any."""
    fields = list(zip(*map(parse_tag, tags), strict=True))[: 2 + regions]
    return any(len(set(values) - {""}) > 1 for values in fields)
