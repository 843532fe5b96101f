"""Tell a header from a pair of words, by the names that people give to columns."""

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


def column_meaning(cell: str) -> str | None:
    """Return "source", "target" or a language code, for a name such as "English word"."""
    # Short foreign words would turn into language codes if they were transliterated.
    parts = re.findall(r"[^\W\d_]+", (anyascii(cell) if len(cell) > 4 else cell).lower())
    specific = [part for part in parts if part not in _GENERIC]
    if not parts or not all(part in _ROLE_OF or part in _LANGUAGE_OF for part in specific):
        return None
    roles = [_ROLE_OF[part] for part in specific if part in _ROLE_OF]
    return roles[0] if roles else _LANGUAGE_OF[specific[0]] if specific else "source"


def names_columns(cells: list[str]) -> bool:
    """Whether the cells name two different things, which no translation pair does."""
    return len(set(map(column_meaning, cells)) - {None}) > 1


def may_be_words(cells: list[str]) -> bool:
    """Whether a header rests on language codes, some of which are words: "it" is German "es"."""
    return not names_columns([cell for cell in cells if len(cell) > 2])


def position(column: int | str, names: list[str], width: int) -> int:
    """Find a column that the user chose, by its name in any letter case or by its number."""
    folded = [name.casefold() for name in names]
    if isinstance(column, str) and column.casefold() in folded:
        return names.index(column) if column in names else folded.index(column.casefold())
    if isinstance(column, Integral) and 0 <= int(column) < width:
        return int(column)
    raise ValueError(f"there is no column {brief(column)} among {brief(names or [*range(width)])}.")
