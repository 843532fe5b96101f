"""What the readers of every format take and give."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..._utils.languages import OtherLanguageError, matching_tags, parse_tag
from ..._utils.tables.reader import Header
from ..._utils.validation import brief

FilePath = str | os.PathLike
# An id, the source and the target, as they are in the file. An untranslated side is empty.
Segments = Iterator[tuple[str | int, str, str]]
MSGID_LANGUAGE = "en"  # by gettext's custom


@dataclass
class Reading:
    """The options for one file, and what its reader finds out."""

    languages: Sequence[str] | None
    columns: Sequence[int | str] | None
    header: Header
    sheet: str | None
    encoding: str
    errors: str
    keep_tags: bool = False
    is_in_folder: bool = False
    notes: list[str] = field(default_factory=list)  # for the user
    # The source's and the target's tag, as they were read. An empty one is not declared.
    found: list[tuple[str, str]] = field(default_factory=list)

    def is_backwards(self, source: str, target: str) -> bool:
        """Whether text that is declared to be in these languages must be turned round."""
        backwards = self._direction(source, target) if self.languages else False
        self.found.append((target, source) if backwards else (source, target))
        return backwards

    def language_pair(self) -> tuple[str, str] | None:
        """The languages that were asked for, or else those that the files declare."""
        if self.languages:
            return self.languages[0], self.languages[1]
        source, target = (next((pair[at] for pair in self.found if pair[at]), "") for at in (0, 1))
        return (source or MSGID_LANGUAGE, target) if target else None

    def _direction(self, *declared: str) -> bool:
        wanted = list(self.languages or ())
        # A file that is named may be of another region. A folder has the right one beside it.
        for matches in [_is_same, _stands_for] + [_is_same_language] * (not self.is_in_folder):
            forward, backward = (
                all(
                    not tag or matches(tag, goal) for tag, goal in zip(declared, order, strict=True)
                )
                for order in (wanted, wanted[::-1])
            )
            if forward != backward:
                return backward
        given = " and ".join(map(brief, filter(None, declared)))
        raise (OtherLanguageError if given else ValueError)(
            f"the header gives {f'the language {given}' if given else 'no language'}, which does "
            f"not settle how to read {brief(wanted)}. Leave languages out to read the file from "
            "its source to its translation."
        )


def _is_same(tag: str, wanted: str) -> bool:
    return parse_tag(tag) == parse_tag(wanted)


def _stands_for(tag: str, wanted: str) -> bool:
    return bool(matching_tags([tag], wanted))


def _is_same_language(tag: str, wanted: str) -> bool:
    return parse_tag(tag).language == parse_tag(wanted).language
