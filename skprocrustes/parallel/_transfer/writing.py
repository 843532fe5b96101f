"""Write translated pieces out with the target language's spacing, and the source's capitals."""

from typing import NamedTuple

import numpy as np

from ..._core.tokens import fold, is_unsegmented, is_wordlike
from .._alignment.corpus import Side
from .lexicon import Words

_MIN_SHARE = 0.8  # of a mark's occurrences without a space, for that to be its rule
_QUOTES = ('"', "'", "’")  # these close where they have no space before them, and otherwise open


class Piece(NamedTuple):
    forms: Words
    tight: bool  # the source had no space before it, as inside "a/b"


class Spacing(NamedTuple):
    closing: frozenset[str]  # words with no space before them: "."
    opening: frozenset[str]  # forms with no space after them: " ("

    @classmethod
    def learn(cls, side: Side) -> "Spacing":
        forms = side.form_ids()
        unspaced = np.array([not form[0].isspace() for form in side.forms])[forms]

        def usually(items: np.ndarray, events: np.ndarray, names: list[str]) -> frozenset[str]:
            often = np.bincount(items, events) > _MIN_SHARE * np.bincount(items)
            return frozenset(names[at] for at in np.flatnonzero(often))

        inner = np.flatnonzero(np.diff(side.sentences()) == 0)
        closing = usually(side.ids, unspaced, side.words)
        opening = usually(forms[inner], unspaced[inner + 1], side.forms)
        return cls(
            frozenset(word for word in closing if word[0] == "'" or not is_wordlike(word)),
            frozenset(form for form in opening if form[-1] in "([{«“‘„¿¡<\"'’"),
        )

    def join(self, pieces: list[Piece]) -> str:
        parts: list[str] = []
        previous = ""
        for forms, tight in pieces:
            head = forms[0]
            closes = head in _QUOTES or fold(head) in self.closing
            # Reordering can bring two words together that the source had around a mark.
            tight = tight and not (is_wordlike(head) and previous[-1:].isalnum())
            # A segmenter's words have no space before them, where the user's own tokens have one.
            tight |= is_unsegmented(previous[-1:]) and is_unsegmented(head[0])
            space = "" if tight or closes or previous in self.opening else " "
            parts += space, head.strip(), *forms[1:]
            previous = forms[-1]
        return "".join(parts).strip()


def is_tight(forms: list[str], at: int) -> bool:
    """Whether a token follows the last without a space, other than after an elision."""
    elided = at > 0 and len(forms[at - 1].strip()) > 1 and forms[at - 1][-1] in "'’"
    return not forms[at][0].isspace() and not elided


def capitalize(forms: Words) -> Words:
    token = forms[0].strip()
    if not token.islower() or not token[0].isalpha():
        return forms
    return forms[0].replace(token, token[0].upper() + token[1:]), *forms[1:]


def decapitalize(forms: Words) -> Words:
    return tuple(
        form.lower() if form.istitle() and form.strip().isalpha() else form for form in forms
    )
