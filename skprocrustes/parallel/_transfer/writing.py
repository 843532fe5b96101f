"""Write a translation out with the target language's spacing, and the source's capitals."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ..._core.tokens import fold, is_capital, is_unsegmented, is_wordlike
from .._alignment.corpus import Side
from .._reading.literals import MASKS
from .._reading.markup import WALL
from .guards import SYNTAX
from .lexicon import Words
from .quotes import pair_quotes
from .sentences import Sentence

_MIN_SHARE = 0.8  # of a mark's occurrences with a space or without, for that to be its rule
_LONGEST_ACRONYM = 3  # letters; the translation of "ID" needs no capitals
_OPERATORS = frozenset("=+/|*@")
_QUOTES = ('"', "'", "’")  # these close where they have no space before them, and otherwise open


class Piece(NamedTuple):
    """Words of one edge that follow each other, and the source tokens that they translate."""

    forms: Words
    start: int
    stop: int
    follows_slot: bool


class Spacing(NamedTuple):
    closing: frozenset[str]  # words with no space before them: "."
    opening: frozenset[str]  # forms with no space after them: " ("
    spaced: frozenset[str]  # marks with a space before them: ":" in French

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
            frozenset(form for form in opening if form[-1] in "([{«»“‘„‚¿¡<\"'’「（、。"),
            usually(side.ids, ~unspaced, side.words) & set(":;!?»"),
        )

    def write(self, pieces: list[Piece], sentence: Sentence) -> str:
        """Where the translation can be cut as the source can, the source's spacing counts."""
        source, walls = sentence.forms, sorted(sentence.walls.items(), reverse=True)
        firsts = list(accumulate((piece.start for piece in pieces[::-1]), min))[::-1]
        parts: list[str] = []
        reach = 0
        for piece, first in zip(pieces, firsts, strict=True):
            head, *rest = _in_case_of(source[piece.start : piece.stop], piece.forms)
            if not parts and is_capital(source[0]):
                (head,) = capitalize((head,))
            tags = ""
            while walls and walls[-1][0] <= first:
                tags += walls.pop()[1]
            tags = _spaced_tags(tags, parts[-1], head, source, first) if tags and parts else tags
            space = ""
            if parts and not tags:
                is_tight = piece.follows_slot and not head[0].isspace()
                space = self._space(parts[-1], head, source, first * (reach <= first), is_tight)
            parts += *filter(None, [tags]), space + head.strip(), *rest
            reach = max(reach, piece.stop)
        parts = _with_tight_operators(parts, source)
        return "".join(pair_quotes(parts, "»" in self.spaced) + [tags for _, tags in walls[::-1]])

    def _opens(self, form: str) -> bool:
        return form in self.opening or (form not in _QUOTES and " " + form in self.opening)

    def _space(self, previous: str, head: str, source: list[str], cut: int, is_tight: bool) -> str:
        token = head.strip()
        if cut and _is_tight(source, cut):
            ends_a_clause = all(form[0].isspace() for form in source[cut + 1 : cut + 2])
            is_tight = not (ends_a_clause and token in self.spaced)
        elif cut and source[cut - 1].strip() in MASKS and token in SYNTAX:
            return " "  # or it might become a part of what the mask stands for
        # Reordering can bring two words together that the source had around a mark.
        if is_wordlike(head) and previous[-1].isalnum() and token[0] not in "'’":
            is_tight = False
        # A segmenter's words have no space before them, where the user's own tokens have one.
        is_tight |= is_unsegmented(previous[-1]) and is_unsegmented(token[0])
        closes = head in _QUOTES or fold(head) in self.closing
        return "" if is_tight or closes or self._opens(previous) else " "


def _is_tight(forms: list[str], at: int) -> bool:
    """Whether a token follows the last without a space, in a language that has spaces."""
    is_joined = _is_elided(forms[at - 1]) or is_unsegmented(forms[at - 1] + forms[at])
    return not (forms[at][0].isspace() or is_joined)


def _spaced_tags(tags: str, previous: str, head: str, source: list[str], at: int) -> str:
    """The source's spaces stay, unless one language elides or has no spaces, and the other not."""
    tags = tags.replace("  ", " ")  # around a word that was left out
    if _is_elided(previous):
        return tags.strip()
    is_joined = _is_elided(source[at - 1]) or is_unsegmented(source[at - 1] + source[at])
    needs_space = (
        previous[-1].isalnum() and is_wordlike(head) and not is_unsegmented(previous + head)
    )
    return " " * (is_joined and needs_space and " " not in tags) + tags


def _is_elided(form: str) -> bool:
    return len(form.strip()) > 1 and form[-1] in "'’"


def _with_tight_operators(forms: list[str], source: list[str]) -> list[str]:
    """Keep "Ctrl+S" and "width=%d" together. Such marks are all there, and in the same order."""
    ours, theirs = (
        [at for at, f in enumerate(side) if f.strip() in _OPERATORS] for side in (forms, source)
    )
    for at, origin in zip(ours, theirs, strict=False):
        if not "".join(source[origin : origin + 2]).count(" ") and origin + 1 < len(source):
            forms[at : at + 2] = (
                form if WALL in form else form.lstrip() for form in forms[at : at + 2]
            )
    return forms


def _in_case_of(source: list[str], forms: Words) -> Words:
    """A name such as GIMP keeps its spelling, and a word in capitals is translated in capitals."""
    tokens = [token for token in map(str.strip, source) if token[1:] != token[1:].lower()]
    if not tokens:
        return forms
    names = {token.lower(): token for token in tokens}
    letters = [
        letter
        for form in source
        if form.strip() not in MASKS
        for letter in form
        if letter.isalpha()
    ]
    is_upper = len(letters) > _LONGEST_ACRONYM and all(map(str.isupper, letters))
    if is_upper and not any(form.strip().lower() in names for form in forms):
        return tuple(form if form.strip() in MASKS else form.upper() for form in forms)
    return tuple(
        form.replace(form.strip(), names.get(form.strip().lower(), form.strip())) for form in forms
    )


def capitalize(forms: Words) -> Words:
    token = forms[0].strip()
    if not token.islower() or not token[0].isalpha():
        return forms
    return forms[0].replace(token, token[0].upper() + token[1:]), *forms[1:]
