"""Find a glossary's terms in source sentences."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..._core.spelling import transliterate
from ..._core.tokens import fold
from .inflection import Morphology, Word
from .language import LONGEST_WORD
from .lemmatized import HYPHENS

_LONGEST_PLURAL = 2  # letters of an ending that a glossary's term may shed: "Dateien"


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
        language = self._morphology.language
        lemma = fold(language.lemma(word.text))
        is_plural = (
            word.text.startswith(lemma[:-1]) and 0 < len(word.text) - len(lemma) <= _LONGEST_PLURAL
        )
        is_plural &= not word.text.endswith(language.grammar.participles)
        return lemma if is_in_phrase or is_plural else word.text
