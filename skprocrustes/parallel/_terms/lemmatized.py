"""Parallel text as lemmas, with the part that each token can play in a term."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ..._core.tokens import fold
from .._alignment import em
from .._alignment.corpus import Corpus, Links, Side
from .._alignment.counting import count_pairs
from .._alignment.table import pair_table
from .language import Language

OTHER, CONTENT, FUNCTION, DETERMINER, PREPOSITION, HYPHEN = range(6)
HYPHENS = "-", "\u2010", "\u2011"
_FUNCTION_FREQUENCY = 1e-3  # in general text; about a hundred words of a language reach it
_NOUN_SHARE = 0.15  # after a determiner, which shows that so frequent a word is a noun: "time"
_WORD = re.compile(r"(?!\d+$)[^\W_][^_%$/:'’]*")  # no number, identifier, address or clitic
_HIRAGANA = re.compile("[\u3041-\u309f]+")  # Japanese writes its endings and particles so
# A side's language shows in its commonest words that are far more frequent in one of the two.
_COMMONEST, _SIGN = 200, 20
_SWAPPED, _MIN_SIGNS = 3, 5  # the wrong language must have so many times the tokens, and these more

Entry = tuple[str, str, float]


@dataclass(frozen=True)
class Lemmatized:
    """One language's sentences."""

    written: Side
    lemmas: Side  # the same tokens; its forms do not apply
    kinds: np.ndarray  # by token
    language: Language

    def among(self, words: str) -> np.ndarray:
        """Whether each token is one of the words."""
        return _among(self.written, words)

    def follows(self, marks: np.ndarray) -> np.ndarray:
        """Whether each token comes after a marked one, in its own sentence."""
        shifted = np.append(False, marks)
        shifted[self.written.starts] = False
        return shifted

    def goes_on(self, marks: np.ndarray) -> np.ndarray:
        """Where a span stops, whether its sentence goes on with a marked token."""
        padded = np.append(marks, False)
        padded[self.written.starts] = False
        return padded


def lemmatize(side: Side, language: Language) -> Lemmatized:
    number: dict[str, int] = {}
    of_form = [number.setdefault(lemma, len(number)) for lemma in language.lemmas(side.forms)]
    lemmas = replace(side, ids=np.array(of_form, np.int32)[side.form_ids()], words=list(number))
    return Lemmatized(side, lemmas, _kinds(side, lemmas, language), language)


def check_sides(corpus: Corpus, languages: list[Language]) -> None:
    """Refuse text whose two sides are each in the other's language."""
    shares = []
    for side in corpus:
        counts = side.token_counts()
        words = np.argsort(-counts)[:_COMMONEST].tolist()
        shares.append(
            [
                sum(counts[at] for at in words if _is_sign_of(side.words[at], language, other))
                for language, other in (languages, languages[::-1])
            ]
        )
    (own, other), (target_other, target_own) = shares
    if min(other - _SWAPPED * own, target_other - _SWAPPED * target_own) >= _MIN_SIGNS:
        source, target = (language.code for language in languages)
        raise ValueError(
            f"The sources seem to be in {target!r} and the targets in {source!r}. Swap them, or "
            f"pass languages=({target!r}, {source!r})."
        )


def _is_sign_of(word: str, language: Language, other: Language) -> bool:
    return language.frequency(word) > _SIGN * other.frequency(word) and bool(other.frequencies)


def lemma_prior(pairs: list[tuple[str, str]], languages: list[Language]) -> list[Entry]:
    """List a dictionary's pairs both as they are and as lemmas."""
    lemmas = [tuple(map(Language.lemma, languages, pair)) for pair in pairs]
    return [(fold(source), fold(target), 1.0) for source, target in pairs + lemmas]


def link_lemmas(texts: list[Lemmatized], prior: list[Entry]) -> Links:
    corpus = Corpus(*(text.lemmas for text in texts))
    known = pair_table(corpus, prior)
    return em.confident(*em.train(corpus, count_pairs(corpus, known)[0], known)[1:])


def is_function_word(word: str, language: Language) -> bool:
    return language.frequency(word) >= _FUNCTION_FREQUENCY or bool(_HIRAGANA.fullmatch(word))


def _kinds(side: Side, lemmas: Side, language: Language) -> np.ndarray:
    grammar = language.grammar
    is_determiner = _among(side, grammar.determiners)
    n_as_noun = np.bincount(lemmas.ids[1:][is_determiner[:-1]], minlength=len(lemmas.words))
    is_function = np.array([is_function_word(word, language) for word in lemmas.words], bool)
    is_function &= n_as_noun <= _NOUN_SHARE * lemmas.token_counts()

    is_word = np.array([bool(_WORD.fullmatch(word)) for word in side.words], bool)
    kinds = np.where(is_word, CONTENT, OTHER).astype(np.uint8)[side.ids]
    kinds[is_function[lemmas.ids]] = PREPOSITION if grammar.prepositions is None else FUNCTION
    kinds[is_determiner] = DETERMINER
    kinds[_among(side, grammar.prepositions or "")] = PREPOSITION

    # Whatever a hyphen joins is part of a word: "plug-in", "e-mail".
    forms = side.form_ids()
    is_attached = np.array([not form[0].isspace() for form in side.forms], bool)[forms]
    hyphens = 1 + np.flatnonzero(
        (_among(side, " ".join(HYPHENS)) & is_attached)[1:-1] & is_attached[2:]
    )
    hyphens = hyphens[is_word[side.ids[hyphens - 1]] & is_word[side.ids[hyphens + 1]]]
    kinds[hyphens - 1] = kinds[hyphens + 1] = CONTENT
    kinds[hyphens] = HYPHEN
    return kinds


def _among(side: Side, words: str) -> np.ndarray:
    wanted = set(map(fold, words.split()))
    return np.array([word in wanted for word in side.words], bool)[side.ids]
