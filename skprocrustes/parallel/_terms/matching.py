"""Find a glossary's terms in source sentences, and their translations in targets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from ..._core.spelling import transliterate
from ..._core.tokens import fold, is_unsegmented
from .inflection import Morphology, Word
from .language import LONGEST_WORD
from .lemmatized import HYPHENS

_MOST_INSERTED = 2  # tokens inside a translation, as in "input and output file" for "input file"
_LONGEST_SPAN = 20  # tokens, after which small words count as inserted too
_LONGEST_PLURAL = 2  # letters of an ending that a glossary's term may shed: "Dateien"
_KANA_ENDINGS = "".join(map(chr, range(0x3041, 0x3097))) + "ー"  # hiragana, and the long vowel


class Match(NamedTuple):
    start: int
    stop: int
    terms: tuple[int, ...]  # several if a glossary spells one term in several ways
    is_compound: bool = False  # the term is only a part of the word


class TermFinder:
    """Finds source terms by their letters, so that "file name" is "filename" and "file-name".

    It is strict, since a term that is not there would be a false alarm.
    """

    def __init__(self, terms: Sequence[str], morphology: Morphology) -> None:
        self._morphology, language = morphology, morphology.language
        self._prepositions = set((language.grammar.prepositions or "").split())
        self._determiners = set(language.grammar.determiners.split())
        self._terms: dict[str, list[int]] = {}
        self._in_capitals = [term.isupper() for term in terms]  # "IT" is not "it"
        split = [list(map(morphology.word, language.split(term))) for term in terms]
        for spell in self._as_written, self._uninflected:  # the first way of spelling wins
            known = set(self._terms)
            for at, words in enumerate(split):
                if (key := self._key(words, spell)) and key not in known:
                    self._terms.setdefault(key, []).append(at)
        self._keys = sorted(self._terms)
        self._compounds: dict[str, list[tuple[int, ...]]] = {}
        self._steps: dict[tuple[str, str], list[str]] = {}

    def find(self, forms: Sequence[str]) -> Iterator[Match]:
        """Yield the longest terms from left to right. Those inside them are left out."""
        reach = 0
        for start, form in enumerate(forms):
            keys, found, stop = self._step("", form), None, start + 1
            while keys:
                terms = [term for key in keys for term in self._terms.get(key, ())]
                if terms and forms[stop - 1] not in HYPHENS:
                    is_upper = "".join(forms[start:stop]).isupper()
                    terms = [term for term in terms if is_upper or not self._in_capitals[term]]
                    found = (stop, terms) if terms else found
                keys = [] if stop == len(forms) else self._extend(keys, forms[stop])
                stop += 1
            if found and found[0] > reach:
                reach = found[0]
                yield Match(start, reach, tuple(found[1]))

    def find_in_compounds(self, forms: Sequence[str], covered: set[int]) -> Iterator[Match]:
        """Yield the other words that begin or end with a term, in a language of compounds."""
        if self._morphology.language.has_compounds:
            for at, form in enumerate(forms):
                if at not in covered:
                    yield from (Match(at, at + 1, terms, True) for terms in self._parts(form))

    def _parts(self, form: str) -> list[tuple[int, ...]]:
        if (found := self._compounds.get(form)) is None:
            word_for, is_compound = self._morphology.word, self._morphology.is_compound
            word = word_for(form)
            parts = {
                part
                for text in word.lemmas
                for cut in range(len(text) * (len(text) <= LONGEST_WORD))
                for part in (text[:cut], text[cut:])
                if part in self._terms and is_compound(word, word_for(part))
            }
            found = self._compounds[form] = sorted({tuple(self._terms[part]) for part in parts})
        return found

    def _extend(self, keys: list[str], form: str) -> list[str]:
        return list(dict.fromkeys(longer for key in keys for longer in self._step(key, form)))

    def _step(self, key: str, form: str) -> list[str]:
        """List the ways in which one more token continues the start of some term."""
        if (found := self._steps.get((key, form))) is None:
            word = self._morphology.word(form)
            small = self._small_word(key, word, form)
            parts = [word.text, *sorted(word.lemmas - {word.text})] if small is None else [small]
            found = [key + part for part in parts if self._opens_a_key(key + part)]
            self._steps[key, form] = found
        return found

    def _small_word(self, key: str, word: Word, form: str = "") -> str | None:
        """A preposition counts by its first letter, so that "de", "du" and "de la" are one."""
        if word.text in self._prepositions:
            return f" {transliterate(word.text)[0]} "
        is_article = word.text in self._determiners and key.endswith(" ")
        is_hyphen = word.text in HYPHENS and bool(key) and not form[:1].isspace()
        return "" if is_article or is_hyphen else None

    def _opens_a_key(self, text: str) -> bool:
        at = bisect_left(self._keys, text)
        return at < len(self._keys) and self._keys[at].startswith(text)

    def _key(self, words: list[Word], spell: Callable[[Word, bool], str]) -> str:
        parts = [""]
        for word in words:
            small = self._small_word(parts[-1], word)
            parts += filter(None, [spell(word, len(words) > 1) if small is None else small])
        return "".join(parts)

    def _as_written(self, word: Word, is_in_phrase: bool) -> str:
        return word.text

    def _uninflected(self, word: Word, is_in_phrase: bool) -> str:
        """Alone, only a plural goes to its lemma: the noun "rendering" is not the verb "render"."""
        lemma = fold(self._morphology.language.lemma(word.text))
        is_plural = word.text.startswith(lemma) and len(word.text) - len(lemma) <= _LONGEST_PLURAL
        return lemma if is_in_phrase or is_plural else word.text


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
