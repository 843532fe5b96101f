"""Extract a domain's terms, with their translations, from sentence pairs."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ..._core.tokens import fold
from ..._utils.languages import check_languages
from ..._utils.validation import check_integer
from .._alignment.corpus import check_pairs, check_strings, training_corpus
from .._alignment.groups import group
from .._alignment.shifts import warn_if_shifted
from .dictionaries import plain_entries
from .entries import FIELDS, Translation, entry_row, list_usages, merge_variants
from .language import Language
from .learner import TextPairEstimator
from .lemmatized import Lemmatized, check_sides, lemma_prior, lemmatize, link_lemmas
from .pairing import Pairs, list_phrases, pair_phrases
from .parsing import are_noun_phrases, load_parsers
from .phrases import Spans
from .termhood import score_pairs

_MAX_WORDS = 8  # a longer phrase is a sentence
_SHORTLIST = 1.5  # times max_terms, since merging and parsing change the order
_PARSED = 5  # occurrences of a term, which is enough to outvote the parser's slips


class TermExtractor(TextPairEstimator):
    """Find a domain's terms and their translations, in dictionary form.

    See :ref:`terminology`.

    Parameters
    ----------
    languages : (str, str)
        The codes of the source and the target language, such as ``("fr", "en")``. They choose the
        lemmatiser, the frequencies of general text and, without spaces, the word segmenter.
    parser : pair of str, default=None
        A spaCy model for each language, by name or folder, or loaded; either may be ``None``. It
        judges which phrases are noun phrases. Needs the extra ``parse``.
    dictionary : dictionary, default=None
        Known pairs of single words, which help to link the words. Any of the
        :ref:`forms <dictionary_forms>`.
    min_count : int, default=2
        Pairs of terms that are seen less often are dropped.
    max_terms : int, default=5000
        The most rows in ``terms_``.
    max_words : int, default=4
        The most words in a term, up to 8. Prepositions and articles do not count.
    max_length : int, default=100
        Pairs with more tokens on a side are skipped, as are empty ones. At most 250.

    Attributes
    ----------
    terms_ : structured ndarray
        A row for each source term, best first. ``source`` and ``target`` are the term and its
        usual translation, ``count`` is how often they are paired, and ``share`` is their part of
        the term's translations. ``score`` ranks the rows, and is no probability. ``alternatives``
        maps the competing translations to their counts. ``source_variants`` and
        ``target_variants`` list the other forms and spellings, in lower case. ``source_example``
        and ``target_example`` are a sentence pair.
    n_skipped_ : int
        The number of empty or over-long sentence pairs.

    Examples
    --------
    >>> from skprocrustes.parallel import TermExtractor
    >>> french, english = zip(
    ...     ("Ouvrez le mot de passe.", "Open the password."),
    ...     ("Fermez les mots de passe.", "Close the passwords."),
    ...     ("Ouvrez les calques.", "Open the layers."),
    ...     ("Fermez le calque.", "Close the layer."),
    ... )
    >>> extractor = TermExtractor(("fr", "en")).fit(french, english)
    >>> extractor.predict(["calques", "mot de passe"]).tolist()
    ['layer', 'password']
    """

    def __init__(
        self,
        languages: Sequence[str] | None = None,
        *,
        parser: Any = None,
        dictionary: Any = None,
        min_count: int = 2,
        max_terms: int = 5000,
        max_words: int = 4,
        max_length: int = 100,
    ) -> None:
        self.languages = languages
        self.parser = parser
        self.dictionary = dictionary
        self.min_count = min_count
        self.max_terms = max_terms
        self.max_words = max_words
        self.max_length = max_length

    def fit(self, X: Iterable[str], y: Iterable[str]) -> Self:
        """Extract the terms of raw sentence pairs.

        Parameters
        ----------
        X, y : iterable of str
            The source sentences, and their translations.

        Returns
        -------
        self
        """
        tags = check_languages(self.languages)
        for name in "min_count", "max_terms", "max_words":
            check_integer(getattr(self, name), name, 1)
        if self.max_words > _MAX_WORDS:
            raise ValueError(f"max_words must be at most {_MAX_WORDS}, got {self.max_words}.")
        known = list(plain_entries(self.dictionary, "dictionary"))
        sentences = check_pairs(X, y)
        languages, parsers = list(map(Language, tags)), load_parsers(self.parser, tags)

        corpus, self.n_skipped_ = training_corpus(*sentences, tags, self.max_length)
        check_sides(corpus, languages)
        warn_if_shifted(corpus, sentences)
        texts = list(map(lemmatize, corpus, languages))
        links = link_lemmas(texts, lemma_prior(known, languages))
        entries = find_entries(texts, links, self.max_words, self.min_count, self.max_terms, parsers)
        self.terms_ = np.array([entry_row(entry, languages, sentences) for entry in entries], FIELDS)
        return self

    def predict(self, X: Iterable[str]) -> np.ndarray:
        """Give the usual translation of each term.

        Parameters
        ----------
        X : iterable of str
            Source terms, in dictionary form or as the text had them. Case is ignored.

        Returns
        -------
        ndarray of object, of shape (n_terms,)
            The translations in dictionary form, with ``None`` for what is no term.
        """
        check_is_fitted(self)
        rows = self.terms_[["source", "source_variants", "target"]][::-1].tolist()
        known = {variant: target for _, variants, target in rows for variant in variants}
        known |= {fold(source): target for source, _, target in rows}
        return np.array([known.get(fold(term)) for term in check_strings(X, "X")], object)


def find_entries(
    texts: list[Lemmatized],
    links: Any,
    max_words: int,
    min_count: int,
    max_terms: int,
    parsers: Sequence[Any] = (None, None),
) -> list[list[Translation]]:
    """List the best terms, each as its translations with the usual one first."""
    phrases = [list_phrases(text, max_words) for text in texts]
    found = pair_phrases(texts, phrases, links)
    if not len(found.pairs):
        return []
    scores, nouns = score_pairs(texts, phrases, found)
    spans = [phrases[0].spans.take(found.sources), phrases[1].spans.take(found.targets)]
    term_of = phrases[0].terms[found.sources[found.first]]
    del phrases

    usual = group(term_of, found.counts + scores / (1 + scores))[0]  # each term's commonest pair
    usual = usual[np.argsort(-(scores * nouns)[usual] * (found.counts[usual] >= min_count), kind="stable")]
    usual = usual[: int(_SHORTLIST * max_terms) + 1]
    if any(parsers):
        nouns[usual] = _parsed_nouns(texts, parsers, spans, found, usual, nouns[usual])
    rows = np.flatnonzero(np.isin(term_of, term_of[usual])[found.pairs])
    by_term: dict[int, dict[int, Translation]] = {term: {} for term in term_of[usual].tolist()}
    for pair, usage in list_usages(texts, [span.take(rows) for span in spans], found.pairs[rows]):
        translation = Translation(float(scores[pair] * nouns[pair]))
        by_term[term_of[pair]].setdefault(pair, translation).usages.append(usage)
    entries = merge_variants([list(by_pair.values()) for by_pair in by_term.values()])
    entries = [entry for entry in entries if entry[0].size >= min_count and entry[0].score > 0]
    return sorted(entries, key=lambda entry: -entry[0].score)[:max_terms]


def _parsed_nouns(
    texts: list[Lemmatized],
    parsers: Sequence[Any],
    spans: list[Spans],
    found: Pairs,
    chosen: np.ndarray,
    prior: np.ndarray,
) -> np.ndarray:
    """For some pairs, how often the parsers take their occurrences for noun phrases."""
    rows = np.flatnonzero(np.isin(found.pairs, chosen))
    side = texts[0].written
    lengths = np.diff(side.starts)[side.sentence_of(spans[0].starts[rows])]
    rows = rows[np.lexsort((np.abs(lengths - 12), found.pairs[rows]))]
    pairs = found.pairs[rows]
    rows = rows[np.arange(len(rows)) - pairs.searchsorted(pairs) < _PARSED]
    n_parsed = np.bincount(found.pairs[rows], minlength=len(found.counts))[chosen]
    shares = []
    for text, parser, span in zip(texts, parsers, spans, strict=True):
        if parser:
            verdicts = are_noun_phrases(parser, text.written, span.take(rows))
            n_nouns = np.bincount(found.pairs[rows], verdicts, len(found.counts))[chosen]
            shares.append((n_nouns + prior) / (n_parsed + 1))
    return np.sqrt(prior) * np.mean(shares, axis=0)
