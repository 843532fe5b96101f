"""Choose a source and a target among the languages of a multilingual file: TMX or TBX."""

from collections.abc import Iterable, Sequence

from .languages import OtherLanguageError, matching_tags, parse_tag
from .validation import brief


class LanguagePicker:
    """Picks each entry's source and target as it comes, and checks the picks at the end."""

    def __init__(self, languages: Sequence[str] | None) -> None:
        self.languages, self.original = languages, ""
        self.picks: dict[tuple[str, ...], list[str | None]] = {}  # by the tags of an entry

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

    def check(self, notes: list[str]) -> tuple[str, str]:
        """Return a tag for the source, and one for the target."""
        tags = distinct_tags(tag for entry in self.picks for tag in entry)
        picked = [distinct_tags(picks[side] for picks in self.picks.values()) for side in (0, 1)]
        found = self._candidates(tags)
        if not self.languages:
            if not all(picked) or any(map(is_mixed, (*picked, found[1]))):
                raise ValueError(
                    f"the file has the languages {brief(tags)}. Choose with "
                    "languages=(source, target)."
                )
            return picked[0][0], picked[1][0]
        for wanted, matching, used in zip(self.languages, found, picked, strict=True):
            if not matching:
                raise OtherLanguageError(
                    f"the file has no text in {brief(wanted)}; its languages are {brief(tags)}."
                )
            check_variants(wanted, matching, used, notes)
        return found[0][0], found[1][0]


def check_variants(wanted: str, matching: list[str], used: list[str], notes: list[str]) -> None:
    """Refuse to read two scripts as one language, and say if two regions were read so."""
    if is_mixed(matching, regions=False):
        raise ValueError(
            f"{brief(wanted)} matches {brief(matching)}, which differ in script. Choose "
            "one of them in languages."
        )
    if is_mixed(used):
        notes.append(f"read {brief(used)} as {brief(wanted)}. Name one to keep them apart.")


def distinct_tags(tags: Iterable[str | None]) -> list[str]:
    return sorted({parse_tag(tag): tag for tag in tags if tag is not None}.values(), key=parse_tag)


def is_mixed(tags: list[str], regions: bool = True) -> bool:
    """Whether the tags differ in language, script or region. One that gives none fits any."""
    fields = list(zip(*map(parse_tag, tags), strict=True))[: 2 + regions]
    return any(len(set(values) - {""}) > 1 for values in fields)
