"""Score paired phrases by how much they are terms of the domain, and how sure the pairing is.

The constants were chosen on Spanish, Dutch, Russian and Chinese message catalogues.
"""

import numpy as np

from ..._utils.compiling import jit
from .lemmatized import CONTENT, DETERMINER, Lemmatized
from .pairing import Pairs, Phrases
from .phrases import Spans

_NESTED_SHARE = 0.25  # of a pair's count, from which a longer pair claims its occurrences
_NOUN_SHARE = 0.04  # of its occurrences, at least, a noun phrase is marked as one
_NOUN_PRIOR = 0.5  # pseudo-occurrences, so that a rare phrase is not judged by too few
_RAREST = 1e-7  # the general frequency of a word that is not listed
_PHRASE_SHARE = 0.01  # of its rarest word's general frequency, a phrase is taken to have
_KEYNESS = 1.5, 300  # times as frequent as in general text: less and more change nothing
_COHESION = 0.1  # of its modifier's occurrences, at least, a fixed phrase accounts for
_UNTRANSLATED = 0.5  # factor for a term that is copied, as names and commands are


def score_pairs(texts: list[Lemmatized], phrases: list[Phrases], found: Pairs) -> tuple:
    """Return each pair's score, and apart from it how much the two look like noun phrases."""
    rows = found.sources, found.targets
    spans = [own.spans.take(row) for own, row in zip(phrases, rows, strict=True)]
    scores = np.log1p(_independent_counts(spans[0], found))
    nouns, keyness = np.ones(len(scores)), []
    for text, own, row, span, exponent in zip(texts, phrases, rows, spans, (0.5, 0.25), strict=True):
        n_term = own.counts[own.terms[row[found.first]]]
        scores *= (found.counts / n_term) ** exponent
        nouns *= _noun_evidence(text, span, found)
        words = _content_words(text, span.take(found.first))
        scores *= _cohesion(text, own, words, n_term)
        if text.language.frequencies:
            keyness.append(_keyness(text, words, n_term))
    if keyness:
        scores *= np.mean(keyness, axis=0)
    scores[_is_copied(texts, [span.take(found.first) for span in spans])] *= _UNTRANSLATED
    return scores, nouns


def _independent_counts(spans: Spans, found: Pairs) -> np.ndarray:
    """Leave out the occurrences inside a longer term, as of "dialogue" in "boîte de dialogue"."""
    nested = _is_nested(*spans, found.counts[found.pairs])
    return np.bincount(found.pairs, ~nested, len(found.counts))


@jit
def _is_nested(starts: np.ndarray, lengths: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The spans are in order of start, and then of length."""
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


def _noun_evidence(text: Lemmatized, spans: Spans, found: Pairs) -> np.ndarray | float:
    if (is_marked := _is_marked_noun(text, spans)) is None:
        return 1.0
    n_marked = np.bincount(found.pairs, is_marked, len(found.counts))
    return np.minimum((n_marked + _NOUN_PRIOR) / (_NOUN_SHARE * found.counts + _NOUN_PRIOR), 1)


def _is_marked_noun(text: Lemmatized, spans: Spans) -> np.ndarray | None:
    """Whether each span has a determiner or a particle on one side, and ends on the other."""
    grammar = text.language.grammar
    opens = np.zeros(len(text.kinds) + 1, bool)
    opens[text.lemmas.starts] = True
    before, after = spans.starts - 1, spans.starts + spans.lengths
    has_before, has_after = ~opens[spans.starts], ~opens[after]
    after = np.minimum(after, len(text.kinds) - 1)
    if grammar.determiners:
        goes_on = has_after & (text.kinds[after] == CONTENT)
        return has_before & text.among(grammar.determiners)[before] & ~goes_on
    if grammar.particles:
        goes_on = has_before & (text.kinds[before] == CONTENT)
        return has_after & text.among(grammar.particles)[after] & ~goes_on
    return None


def _content_words(text: Lemmatized, spans: Spans) -> np.ndarray:
    """A row for each span: the lemmas of its content words, with -1 in the other places."""
    width = int(spans.lengths.max(initial=1))
    is_content = spans.window(text.kinds, width, DETERMINER) == CONTENT
    return np.where(is_content, spans.window(text.lemmas.ids, width, -1), -1)


def _keyness(text: Lemmatized, words: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The logarithm of how much more frequent a phrase is here than in general text."""
    side, lemma_of = text.written, np.zeros(len(text.written.words), np.int32)
    lemma_of[side.ids] = text.lemmas.ids
    by_word = list(map(text.language.frequency, side.words))
    general = np.append(np.bincount(lemma_of, by_word, len(text.lemmas.words)) + _RAREST, 1)
    expected = general[words].min(axis=1)
    expected[(words >= 0).sum(axis=1) > 1] *= _PHRASE_SHARE
    return np.log(np.clip(counts / len(side.ids) / expected, *_KEYNESS))


def _cohesion(text: Lemmatized, own: Phrases, words: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Tell "primary key" from "selected key": its modifier is a noun, or goes with little else."""
    n_word = text.lemmas.token_counts()
    singles = own.spans.take(own.spans.lengths == 1)
    is_marked = _is_marked_noun(text, singles)
    if is_marked is None or text.language.grammar.head is None:
        return np.ones(len(words))
    n_marked = np.bincount(text.lemmas.ids[singles.starts], is_marked, len(n_word))
    noun = np.minimum((n_marked + _NOUN_PRIOR) / (_NOUN_SHARE * n_word + _NOUN_PRIOR), 1)
    bound = np.minimum(counts[:, None] / n_word[words] / _COHESION, 1)
    return np.where(words >= 0, np.maximum(noun[words], bound), 1).min(axis=1) ** 0.5


def _is_copied(texts: list[Lemmatized], spans: list[Spans]) -> np.ndarray:
    source, target = (text.written for text in texts)
    number = {word: at for at, word in enumerate(target.words)}
    same_word = np.array([number.get(word, len(number)) for word in source.words], np.int32)
    return spans[0].keys(same_word[source.ids]) == spans[1].keys(target.ids)
