"""What the names that people give to columns mean."""

import re
from numbers import Integral

from anyascii import anyascii

from ..validation import brief

# Each language's code, then its names. "english anglais" names one language, so it is a pair.
_LANGUAGES = """
    ar arabic, bg bulgarian, bn bengali, ca catalan catala, cs czech, da danish, el greek,
    de german deutsch allemand aleman tedesco, en english anglais ingles englisch inglese,
    es spanish espanol espagnol spanisch spagnolo, et estonian, fa persian, fi finnish suomi,
    fr french francais frances franzosisch francese, he hebrew, hi hindi, hr croatian,
    hu hungarian, id indonesian, it italian italiano italien italienisch, ja japanese, ko korean,
    nl dutch nederlands, no norwegian, oc occitan, pl polish polski, pt portuguese portugues,
    ro romanian, ru russian russkiy russe ruso russisch, sv swedish svenska, sw swahili, ta tamil,
    th thai, tr turkish, uk ukrainian, vi vietnamese, zh chinese
"""
_LANGUAGE_OF = {name: names[0] for names in map(str.split, _LANGUAGES.split(",")) for name in names}
_ROLE_OF = {
    **dict.fromkeys(["source", "src", "headword", "original"], "source"),
    **dict.fromkeys(["target", "tgt", "trg", "translation", "translations"], "target"),
}
_GENERIC = {"word", "words", "term", "terms", "token", "lemma", "text", "lang", "language"}
_REMARK = re.compile(
    r"pos|part.of.speech|word.class|gender|(note|comment|remark|example)s?"
    r"|confidence|score|probability|weight|count|freq(uency)?|verdict",
    re.IGNORECASE,
)
_TAG = re.compile(r"([a-z]{2})(?:[-_](?:[a-z]{2}|\d{3}|han[st]|latn|cyrl)){1,2}", re.IGNORECASE)
_REGION = re.compile(r" ?\(([A-Z]{2})\)$")  # as in "English (US)"
LONGEST_NAME = 100  # characters; it spares a sentence the work below
SHORTEST_TRANSLITERATED = 5  # shorter foreign words would turn into language codes


def column_meaning(cell: str) -> str | None:
    """Return "source", "target" or a language tag, for a name such as "English word"."""
    if len(cell) > LONGEST_NAME:
        return None
    if (tag := _TAG.fullmatch(cell)) and tag[1].lower() in _LANGUAGE_OF:
        return cell.lower().replace("_", "-")
    name, region, *_ = *_REGION.split(cell), ""
    latin = anyascii(name) if len(name) >= SHORTEST_TRANSLITERATED else name
    words = re.findall(r"[^\W\d_]+", latin.lower())
    specific = [word for word in words if word not in _GENERIC]
    if not words or not all(word in _ROLE_OF or word in _LANGUAGE_OF for word in specific):
        return None
    if roles := [_ROLE_OF[word] for word in specific if word in _ROLE_OF]:
        return roles[0]
    if not specific:
        return "source"
    return _LANGUAGE_OF[specific[0]] + (region and f"-{region.lower()}")


def is_language_code(cell: str) -> bool:
    return len(cell) <= 2 or bool(_TAG.fullmatch(cell))


def names_a_remark(cell: str) -> bool:
    """Whether a column of this name says something of a pair, and holds neither side."""
    return bool(_REMARK.fullmatch(cell))


def position(column: int | str, names: list[str], width: int) -> int:
    """Find a column that the user chose, by its name in any letter case or by its number."""
    if isinstance(column, Integral) and 0 <= int(column) < width:
        return int(column)
    folded = [name.casefold() for name in names]
    if isinstance(column, str) and column.casefold() in folded:
        return names.index(column) if column in names else folded.index(column.casefold())
    raise ValueError(f"there is no column {brief(column)} among {brief(names or [*range(width)])}.")
