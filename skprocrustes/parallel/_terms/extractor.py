"""Extract a domain's terms, with their translations, from sentence pairs."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ..._core.tokens import fold
from ..._utils.languages import check_languages
from ..._utils.validation import check_integer
from .._alignment.corpus import check_pairs, check_strings, training_corpus
from .._alignment.shifts import warn_if_shifted
from .dictionaries import plain_entries
from .entries import FIELDS, entry_row
from .language import load_languages
from .learner import TextPairEstimator
from .lemmatized import check_sides, lemma_prior, lemmatize, link_lemmas
from .parsing import load_parsers
from .ranking import best_entries

_MAX_WORDS = 8  # a longer phrase is a sentence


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
        languages, parsers = load_languages(tags), load_parsers(self.parser, tags)

        corpus, self.n_skipped_ = training_corpus(*sentences, tags, self.max_length)
        check_sides(corpus, languages)
        warn_if_shifted(corpus, sentences)
        texts = list(map(lemmatize, corpus, languages))
        links = link_lemmas(texts, lemma_prior(known, languages))
        entries = best_entries(
            texts, links, self.max_words, self.min_count, self.max_terms, parsers
        )
        self.terms_ = np.array(
            [entry_row(entry, languages, sentences) for entry in entries], FIELDS
        )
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
