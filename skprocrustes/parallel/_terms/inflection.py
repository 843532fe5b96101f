"""Tell whether a word is a form of another, or a compound that holds it."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from os.path import commonprefix

from ..._core.tokens import fold
from .language import LONGEST_WORD, Language

_LONGEST_ENDING = 3  # letters by which two forms of a word may differ, where a lemma is missing
_SHORTEST_STEM = 4  # letters that they must share
_SHORTEST_PART = 3  # letters of a compound's part
_SEVERAL_PARTS = 7  # letters; no affix is so long, so these are words, listed or not
_LINKS = "", "s", "es", "n", "en", "e", "er"  # between the parts of Germanic compounds
_DROPPED = "", "e", "en"  # from a first part: "Farbe" is in "Farbverlauf"


@dataclass(frozen=True, eq=False, slots=True)  # compared by identity, which hashes fast
class Word:
    text: str  # folded
    lemmas: frozenset[str]  # itself, and all that it may be a form of
    letters: str  # those, in one string
    is_known: bool  # to the lemmatiser


class Morphology:
    """Compares the words of one language. `vocabulary` adds words that no dictionary has."""

    def __init__(self, language: Language, vocabulary: Iterable[str]) -> None:
        self.language, self._vocabulary = language, set(vocabulary)
        self._words: dict[str, Word] = {}
        self._verdicts: dict[tuple[Word, Word], bool] = {}

    def word(self, form: str) -> Word:
        if (word := self._words.get(form)) is None:
            text, language = fold(form), self.language
            # A heading or a glossary may have a German noun in the other case.
            cases = (text, text.title()) if language.capitalises_nouns else (text,)
            lemmas = [language.lemma(case) for case in cases]
            lemmas += [
                language.lemma(lemma) for lemma in lemmas if lemma != text
            ]  # "donnée": "donner"
            is_known = language.knows(text)
            if language.has_plurals_in_s and not is_known and len(text) > _SHORTEST_PART:
                lemmas.append(text.removesuffix("s"))
            if language.code == "en" and text.endswith("xes"):
                lemmas.append(text[:-2] + "is")  # a lemmatiser must choose between axe and axis
            folded = frozenset([text, *map(fold, set(lemmas) - {text})])
            word = Word(text, folded, " ".join(folded), is_known)
            self._words[form] = word
        return word

    def holds(self, word: Word, term: Word) -> bool:
        """Whether a word is a form of a term's word, or a compound with it."""
        if not word.lemmas.isdisjoint(term.lemmas):
            return True
        if term.text[:2] not in word.letters:  # which settles nearly every pair at once
            return False
        if (key := (word, term)) not in self._verdicts:
            self._verdicts[key] = self._has_other_ending(word, term) or self.is_compound(word, term)
        return self._verdicts[key]

    def _has_other_ending(self, word: Word, term: Word) -> bool:
        may_be_unlisted = not word.is_known and word.text.startswith(term.text)
        if term.is_known and not (self.language.is_highly_inflected or may_be_unlisted):
            return False
        if not (word.text.isalpha() and term.text.isalpha()):
            return False
        stem = len(commonprefix([word.text, term.text]))
        size = len(term.text)  # a short noun of a language with cases may change its last letter
        shortest = min(_SHORTEST_STEM, size - (self.language.is_highly_inflected and size > 2))
        least = max(shortest, size - _LONGEST_ENDING + 1)
        return stem >= least and len(word.text) - stem <= _LONGEST_ENDING

    def is_compound(self, word: Word, term: Word) -> bool:
        """Whether a word is the term with other words before or after it: "Unterordner"."""
        if not len(term.text) < len(word.text) <= LONGEST_WORD:
            return False
        dropped = _DROPPED if self.language.has_compounds else ("",)
        stems = {lemma.removesuffix(end) for lemma, end in product(term.lemmas, dropped)}
        for whole, stem in product(word.lemmas, (s for s in stems if len(s) >= _SHORTEST_PART)):
            before, found, after = whole.partition(stem)
            if not found or (before and not self._opens(before)):
                continue
            if self._closes(after) if after else before and stem in term.lemmas:
                return True
        return False

    def _opens(self, text: str) -> bool:
        if not self.language.has_compounds:
            return self._is_word(text)
        ends = product(_LINKS, _DROPPED)
        return any(self._is_word(text.removesuffix(link) + end) for link, end in ends)

    def _closes(self, text: str) -> bool:
        links = _LINKS if self.language.has_compounds else ("",)
        return any(self._is_word(text.removeprefix(link)) for link in links)

    def _is_word(self, text: str) -> bool:
        if self.language.has_compounds and len(text) >= _SEVERAL_PARTS:
            return True
        is_long = len(text) >= _SHORTEST_PART
        return is_long and (text in self._vocabulary or self.language.knows(text))
