"""Score paired phrases by how much they are terms of the domain, and how sure the pairing is.

The constants were chosen on message catalogues in Spanish, Dutch, Russian and Chinese, and on
German and Japanese ones of other programs than the benchmark's.
"""

from typing import NamedTuple

import numpy as np

from ..._utils.compiling import jit
from .lemmatized import CONTENT, OTHER, Lemmatized
from .pairing import Pairs, Phrases
from .phrases import Spans

_NESTED_SHARE = 0.25  # of a pair's count, from which a longer pair claims its occurrences
_SHARE_EXPONENTS = (
    0.5,
    0.25,
)  # a target may well translate other terms too, so its share counts less
_NOUN_SHARE = 0.04  # of its occurrences, at least, a noun phrase is marked as one
_HEAD_SHARE = 0.25  # of its occurrences after a determiner, at least, a noun ends the phrase
_NOUN_PRIOR = 0.5  # pseudo-occurrences, so that a rare phrase is not judged by too few
_PHRASE_SHARE = 0.01  # of its rarest word's general frequency, a phrase is taken to have
_SMOOTHING = 2e-7  # added to a general frequency, so that what is rare here too does not stand out
_KEYNESS = 1.5, 300  # times as frequent as in general text: less and more change nothing
_EVERYDAY = 5e-5  # the general frequency of words such as "current" and "following", at least
_FIXED_SHARES = 0.1, 0.35  # of its modifier's uses a fixed phrase has; more for an everyday word
_PHRASE_BONUS = 1.12  # for each side of several words, which are seldom everyday language
_UNTRANSLATED = 0.5  # factor for a term that is copied, as names and commands are


class Scores(NamedTuple):
    """A value for each pair."""

    termhood: np.ndarray
    fixedness: np.ndarray  # from 0 to 1, how much the least noun-like words are bound to the two


def score_pairs(texts: list[Lemmatized], phrases: list[Phrases], found: Pairs) -> Scores:
    rows = found.sources, found.targets
    spans = [own.spans.take(row) for own, row in zip(phrases, rows, strict=True)]
    scores = np.log1p(_independent_counts(spans[0], found))
    fixedness, keyness = np.ones(len(scores)), []
    for side, text in enumerate(texts):
        own = phrases[side]
        counts = own.counts[own.terms[rows[side][found.first]]]
        scores *= (found.counts / counts) ** _SHARE_EXPONENTS[side]
        if (is_marked := _is_marked_noun(text, spans[side])) is not None:
            scores *= _enough(np.bincount(found.pairs, is_marked), _NOUN_SHARE * found.counts)
        words = _content_words(text, spans[side].take(found.first))
        general = _general_frequencies(text)
        bound = _boundness(text, words, counts, general)
        nouns = _nounness(text)[words]
        scores *= np.sqrt(np.maximum(nouns, bound).min(axis=1))
        modifiers = np.where(words >= 0, nouns - general[words], np.inf).argmin(axis=1)
        fixedness *= np.sqrt(bound[np.arange(len(words)), modifiers])
        scores[(words >= 0).sum(axis=1) > 1] *= _PHRASE_BONUS
        if text.language.frequencies:
            keyness.append(_keyness(words, counts / len(text.kinds), general))
    if keyness:
        scores *= np.mean(keyness, axis=0)
    scores[_is_copied(texts, [span.take(found.first) for span in spans])] *= _UNTRANSLATED
    return Scores(scores, fixedness)


def _independent_counts(spans: Spans, found: Pairs) -> np.ndarray:
    """Leave out the occurrences inside a longer term, as of "dialogue" in "boîte de dialogue"."""
    nested = _is_nested(*spans, found.counts[found.pairs])
    return np.bincount(found.pairs, ~nested, len(found.counts))


@jit
def _is_nested(starts: np.ndarray, lengths: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The spans are in order of their starts."""
    nested = np.zeros(len(starts), np.bool_)
    for outer in range(len(starts)):
        inner, stop = outer, starts[outer] + lengths[outer]
        while inner and starts[inner - 1] == starts[outer]:
            inner -= 1
        while inner < len(starts) and starts[inner] < stop:
            is_inside = lengths[inner] < lengths[outer] and starts[inner] + lengths[inner] <= stop
            if is_inside and counts[outer] > max(1, _NESTED_SHARE * counts[inner]):
                nested[inner] = True
            inner += 1
    return nested


def _enough(seen: np.ndarray, needed: np.ndarray) -> np.ndarray:
    return np.minimum((seen + _NOUN_PRIOR) / (needed + _NOUN_PRIOR), 1)


def _is_marked_noun(text: Lemmatized, spans: Spans) -> np.ndarray | None:
    """Whether each span has a determiner or a particle on one side, and ends on the other."""
    grammar, starts, stops = text.language.grammar, spans.starts, spans.starts + spans.lengths
    is_content = text.kinds == CONTENT
    if grammar.determiners:
        return (
            text.follows(text.among(grammar.determiners))[starts] & ~text.goes_on(is_content)[stops]
        )
    if grammar.particles:
        return (
            text.goes_on(text.among(grammar.particles))[stops] & ~text.follows(is_content)[starts]
        )
    return None


def _nounness(text: Lemmatized) -> np.ndarray:
    """From 0 to 1, how much each lemma is used as a noun. A last item stands for no word."""
    ids, size = text.lemmas.ids, len(text.lemmas.words) + 1
    tokens = np.flatnonzero(text.kinds == CONTENT).astype(np.int32)
    is_marked = _is_marked_noun(text, Spans(tokens, np.ones(len(tokens), np.uint8)))
    if is_marked is None:
        return np.ones(size)
    determined = text.follows(text.among(text.language.grammar.determiners))[tokens]
    n_all, n_determined, n_marked = (
        np.bincount(ids[tokens[marks]], minlength=size) for marks in (..., determined, is_marked)
    )
    return _enough(n_marked, np.maximum(_NOUN_SHARE * n_all, _HEAD_SHARE * n_determined))


def _content_words(text: Lemmatized, spans: Spans) -> np.ndarray:
    """A row for each span: the lemmas of its content words, with -1 in the other places."""
    width = int(spans.lengths.max(initial=1))
    is_content = spans.window(text.kinds, width, OTHER) == CONTENT
    return np.where(is_content, spans.window(text.lemmas.ids, width, -1), -1)


def _general_frequencies(text: Lemmatized) -> np.ndarray:
    """Each lemma's share of general text, in the forms that it has here; then 1, for no word."""
    side, lemma_of = text.written, np.zeros(len(text.written.words), np.int32)
    lemma_of[side.ids] = text.lemmas.ids
    by_word = list(map(text.language.frequency, side.words))
    return np.append(np.bincount(lemma_of, by_word, len(text.lemmas.words)), 1)


def _boundness(
    text: Lemmatized, words: np.ndarray, counts: np.ndarray, general: np.ndarray
) -> np.ndarray:
    """Tell "primary key" from "current key", whose modifier goes with anything."""
    shares = np.where(general < _EVERYDAY, *_FIXED_SHARES)
    needed = (shares * np.append(text.lemmas.token_counts(), 1)).astype(np.float32)
    return np.minimum(counts[:, None].astype(np.float32) / needed[words], 1)


def _keyness(words: np.ndarray, frequencies: np.ndarray, general: np.ndarray) -> np.ndarray:
    """The logarithm of how much more frequent a phrase is here than in general text."""
    expected = general[words].min(axis=1)
    expected[(words >= 0).sum(axis=1) > 1] *= _PHRASE_SHARE
    return np.log(np.clip(frequencies / (expected + _SMOOTHING), *_KEYNESS))


def _is_copied(texts: list[Lemmatized], spans: list[Spans]) -> np.ndarray:
    source, target = (text.written for text in texts)
    number = {word: at for at, word in enumerate(target.words)}
    same_word = np.array([number.get(word, len(number)) for word in source.words], np.int32)
    return spans[0].keys(same_word[source.ids]) == spans[1].keys(target.ids)
