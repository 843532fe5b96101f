"""The one rule for when two strings are the same word.

Each function forgives more than the one before it. Look-up tries them in that order.
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any, Literal

_LONGEST = 1000  # characters; a longer string is no word, and ordering its accents is quadratic
# Zero-width space, word joiner, byte-order mark, soft hyphen and the direction marks.
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\xad\u200e\u200f"))
# Alone, the first two are quotation marks or letters, and no apostrophes.
_APOSTROPHE = re.compile(r"(?<=\w)[‘ʼ]|[‘ʼ](?=\w)|’")
# Capitals lose these: the dot of the Turkish i, and the accents of Greek vowels.
_LOST_IN_CAPITALS = re.compile("(?<=I)\u0307|(?<=[Α-Ω\u0308])\u0301")


def in_form(word: str, form: Literal["NFC", "NFKC", "NFKD"] = "NFC") -> str:
    return unicodedata.normalize(form, word) if len(word) <= _LONGEST else word


def normalize(word: str) -> str:
    """Compose accents, straighten apostrophes, and drop stray spaces and invisible marks."""
    if not word.isascii():
        word = _APOSTROPHE.sub("'", in_form(word.translate(_INVISIBLE) or word))
    return " ".join(word.split()) or word


def fold(word: str) -> str:
    """Normalise a word and put it in lower case. "Maße" and "Masse" stay apart."""
    if word.isalnum() and word.isascii():  # most words, and several times as fast
        return word.lower()
    return lower(normalize(word)).replace("i\u0307", "i")  # what Python makes of the Turkish İ


def fold_to_capitals(word: str) -> str:
    """Reduce a word to what is left of it in capitals, as in STRASSE, IŞIK and ΟΔΟΣ.

    Ligatures and full-width letters become plain ones too.
    """
    if word.isascii():
        return normalize(word).upper()
    capitals = in_form(fold(word), "NFKD").upper()
    return _LOST_IN_CAPITALS.sub("", capitals)


def lower(word: str) -> str:
    """Return a word's letters in lower case, otherwise as written."""
    return in_form(word).lower()


def has_capitals(words: Iterable[Any]) -> bool:
    """Say whether letter case can mean anything in a list of words."""
    return any(word != word.lower() for word in words if isinstance(word, str))
