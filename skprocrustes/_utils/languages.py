"""Compare language tags, as BCP 47 and POSIX locales write them: pt-BR, zh_TW, sr@latin."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from .validation import brief

# The script that a tag implies, for the languages that are commonly written in two.
_SCRIPTS = {"zh": "hans", "zh-tw": "hant", "zh-hk": "hant", "zh-mo": "hant", "sr": "cyrl"}
_MODIFIERS = {"latin": "latn", "cyrillic": "cyrl"}
_TAG = re.compile(r"[a-z]{2,3}(?:[-_@.][a-z\d]{1,8})*", re.IGNORECASE | re.ASCII)


class OtherLanguageError(LookupError):
    """A file is sound, but is not in the languages that were asked for."""


class Tag(NamedTuple):
    language: str
    script: str  # given or implied
    region: str  # with any variants


@lru_cache(maxsize=1024)
def parse_tag(tag: str) -> Tag:
    locale, _, modifier = tag.strip().lower().replace("_", "-").partition("@")
    language, *subtags = locale.partition(".")[0].split("-")
    subtags += [_MODIFIERS.get(modifier, modifier)] * bool(modifier)
    scripts = [subtag for subtag in subtags if len(subtag) == 4 and subtag.isalpha()]
    region = "-".join(subtag for subtag in subtags if subtag not in scripts)
    implied = _SCRIPTS.get(f"{language}-{region}") or _SCRIPTS.get(language, "")
    return Tag(language, scripts[0] if scripts else implied, region)


def is_tag(value: Any) -> bool:
    return isinstance(value, str) and bool(_TAG.fullmatch(value))


def check_languages(languages: Any) -> tuple[str, str]:
    tags = list(languages) if isinstance(languages, list | tuple) else []
    if len(tags) != 2 or not all(map(is_tag, tags)):
        raise ValueError(
            "languages must be the codes of the source and the target, as in "
            f"languages=('fr', 'en'), got {brief(languages)}."
        )
    return tags[0], tags[1]


def matching_tags(tags: Iterable[str], wanted: str, other: str = "") -> list[str]:
    """List the tags that can stand for the wanted one, the closest first.

    A bare language matches all its regions and scripts. A region matches itself, or else the same
    script with no region. A tag that is the `other` side's own is left to it.
    """
    goal, is_bare = parse_tag(wanted), wanted.strip().isalpha()

    def matches(tag: Tag) -> bool:
        same_script = tag.script == goal.script or not (tag.script and goal.script)
        same_region = tag.region == goal.region or not (tag.region and goal.region)
        return tag.language == goal.language and (is_bare or (same_script and same_region))

    taken = parse_tag(other) if parse_tag(other) != goal else None
    found = [tag for tag in tags if matches(parse_tag(tag)) and parse_tag(tag) != taken]
    return sorted(found, key=lambda tag: (parse_tag(tag) != goal, parse_tag(tag)))
