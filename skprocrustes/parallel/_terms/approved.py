"""Find an approved translation in a target sentence."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate

from ..._core.tokens import is_unsegmented
from .inflection import Morphology, Word
from .lemmatized import HYPHENS

_MOST_INSERTED = 2  # tokens inside a translation, as in "input and output file" for "input file"
_LONGEST_SPAN = 20  # tokens, after which small words count as inserted too
_KANA_ENDINGS = "".join(map(chr, range(0x3041, 0x3097))) + "ー"  # hiragana, and the long vowel


class Approved:
    """An approved translation. Finding it is lenient, since false alarms make a check useless."""

    def __init__(self, text: str, morphology: Morphology) -> None:
        self._morphology, language = morphology, morphology.language
        self._small = {*HYPHENS, *(language.grammar.prepositions or "").split()}
        self._small.update(language.grammar.determiners.split(), "な")  # which ends an adjective
        words = list(map(morphology.word, language.split(text)))
        self._words = [word for word in words if word.text not in self._small] or words
        self._joined = morphology.word(
            "".join(word.text for word in words if word.text not in HYPHENS)
        )
        # Korean and the scripts without spaces attach their endings and particles to the word.
        self._by_letters = is_unsegmented(text) or language.code == "ko"

    def find(self, words: list[Word]) -> list[range]:
        """List the places where a sentence has it."""
        if self._by_letters:
            return self._find_letters(words)
        stops = (self._stop(words, start) for start in range(len(words)))
        return [range(start, stop) for start, stop in enumerate(stops) if stop]

    def _find_letters(self, words: list[Word]) -> list[range]:
        letters = "".join(word.text for word in self._words)
        stem = letters.rstrip(_KANA_ENDINGS)
        stem = stem if len(stem) > 1 else letters
        texts = ["" if word.text in self._small else word.text for word in words]
        ends = list(accumulate(map(len, texts)))
        return [
            range(bisect_right(ends, found.start()), bisect_left(ends, found.end()) + 1)
            for found in re.finditer(re.escape(stem), "".join(texts))
        ]

    def _stop(self, words: list[Word], start: int) -> int | None:
        """Where the translation ends, if it begins here."""
        holds = self._morphology.holds
        if holds(words[start], self._joined):
            return start + 1
        if len(self._words) == 1:
            return start + 1 if holds(words[start], self._words[0]) else self._split(words, start)
        if not holds(words[start], self._words[0]):
            return None
        at, n_inserted = start, 0
        for term in self._words[1:]:
            at += not self._morphology.is_compound(words[at], term)
            while at < len(words) and not holds(words[at], term) and n_inserted <= _MOST_INSERTED:
                n_inserted += words[at].text not in self._small or at > start + _LONGEST_SPAN
                at += 1
            if at == len(words) or n_inserted > _MOST_INSERTED:
                return None
        return at + 1

    def _split(self, words: list[Word], start: int) -> int | None:
        """Find a word that is written in two: "plug-in" or "plug in" for "plugin"."""
        first = words[start].text
        if not self._joined.text.startswith(first):
            return None
        at = start + 1 + any(word.text in HYPHENS for word in words[start + 1 : start + 2])
        if at == len(words):
            return None
        joined = self._morphology.word(first + words[at].text)
        return None if joined.lemmas.isdisjoint(self._joined.lemmas) else at + 1
