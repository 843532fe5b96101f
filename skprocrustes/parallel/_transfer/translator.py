"""Translate with transfer patterns that a dictionary helped to find."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ..._core.tokens import fold_term, splitters
from ..._utils.validation import check_integer
from .._alignment.corpus import check_pairs, check_strings, training_corpus
from .._alignment.shifts import warn_if_shifted
from .._terms.dictionaries import merge_dictionaries
from .._terms.learner import TextPairEstimator, WordAssociationLearner
from .decoder import Decoder, transfer_tables
from .lexicon import Words, read_lexicon
from .patterns import learn_patterns
from .writing import Spacing

_LONGEST_PATTERN = 10  # tokens; the memory for a block's patterns grows with the square
_FIELDS = [("source", object), ("target", object), ("score", np.float64), ("count", np.int64)]


class TransferTranslator(TextPairEstimator):
    """Gloss sentences in a domain's own terms, with patterns learned from its translations.

    The dictionary anchors each training pair, and the spans that the anchors link
    become patterns. The result is faithful to terminology, and no rival to neural translation.
    See :ref:`transfer`.

    Parameters
    ----------
    dictionary : dictionary, default=None
        The result of :func:`merge_dictionaries`, or any of the forms that it takes. A term's
        first translations are preferred. Pairs whose ``origin`` is ``"approved"`` are always used,
        and ``"titles"`` are translated whole. ``None`` learns associations and titles from the
        training text with :class:`WordAssociationLearner`.
    titles : dictionary, default=None
        More titles, such as ``WordAssociationLearner.titles_``.
    analyzer : callable, str or a pair of them, default=None
        As for :class:`WordAssociationLearner`. With an analyzer of your own, translations are its
        tokens with spaces between them.
    min_count : int, default=2
        Patterns that are seen less often are dropped.
    max_pattern_length : int, default=5
        The most source tokens in a pattern, up to 10. Titles and entries may be longer.
    max_length : int, default=100
        Training pairs with more tokens on a side are skipped, as are empty ones. At most 250.

    Attributes
    ----------
    patterns_ : structured ndarray
        The patterns that were kept, commonest first: ``source`` and ``target``, with ``[X]`` for a
        slot; ``count``; and ``score``, the target's share of the source's translations.
    transfer_ : dict
        What :meth:`predict` works from. ``rules`` gives a pattern's source words a log-probability
        and its target as written, by whether the source has a capital. ``senses`` gives a term its
        first translation, and the first that is no title, as ``(words, forms, origin)``. No space
        goes before ``closing`` words or after ``opening`` ones. ``longest`` and ``longest_term``
        are the most tokens in a pattern and in a term.
    n_skipped_ : int
        The number of empty or over-long training pairs.

    Examples
    --------
    >>> from skprocrustes.parallel import TransferTranslator
    >>> dictionary = {"journal": "log", "erreurs": "error", "accès": "access", "appels": "call"}
    >>> french = ["journal des erreurs", "journal des accès"]
    >>> english = ["error log", "access log"]
    >>> translator = TransferTranslator(dictionary).fit(french, english)
    >>> translator.predict(["Journal des appels : %s"]).tolist()
    ['Call log : %s']
    """

    def __init__(
        self,
        dictionary: Any = None,
        *,
        titles: Any = None,
        analyzer: Any = None,
        min_count: int = 2,
        max_pattern_length: int = 5,
        max_length: int = 100,
    ) -> None:
        self.dictionary = dictionary
        self.titles = titles
        self.analyzer = analyzer
        self.min_count = min_count
        self.max_pattern_length = max_pattern_length
        self.max_length = max_length

    def fit(self, X: Iterable[str], y: Iterable[str]) -> Self:
        """Learn patterns from raw sentence pairs.

        Parameters
        ----------
        X, y : iterable of str
            The source sentences, and their translations.

        Returns
        -------
        self
        """
        check_integer(self.min_count, "min_count", 1)
        longest = self.max_pattern_length
        check_integer(longest, "max_pattern_length", 1)
        if longest > _LONGEST_PATTERN:
            raise ValueError(
                f"max_pattern_length must be at most {_LONGEST_PATTERN}, got {longest}."
            )
        sentences = check_pairs(X, y)
        dictionary = self.dictionary
        if dictionary is None:
            learner = WordAssociationLearner(analyzer=self.analyzer, max_length=self.max_length)
            learner.fit(*sentences)
            dictionary = merge_dictionaries(learned=learner.associations_, titles=learner.titles_)
        corpus, self.n_skipped_ = training_corpus(*sentences, self.analyzer, self.max_length)
        if self.dictionary is not None:  # or else the learner has looked
            warn_if_shifted(corpus, sentences)
        lexicon = read_lexicon(dictionary, self.titles, splitters(self.analyzer), corpus)
        patterns = learn_patterns(corpus, lexicon, longest, self.min_count)
        self.transfer_ = transfer_tables(patterns, lexicon, Spacing.learn(corpus.target), longest)
        rows = [
            (*map(_shown, pattern.example), pattern.share, pattern.n_seen) for pattern in patterns
        ]
        self.patterns_ = np.array(rows, _FIELDS)
        return self

    def predict(self, X: Iterable[str]) -> np.ndarray:
        """Translate sentences. Unknown words and placeholders are copied.

        Parameters
        ----------
        X : iterable of str
            Source sentences.

        Returns
        -------
        ndarray of object, of shape (n_sentences,)
            The translations.
        """
        check_is_fitted(self)
        split, decoder = splitters(self.analyzer)[0], Decoder(**self.transfer_)
        return np.array([decoder.translate(split(x)) for x in check_strings(X, "X")], object)

    def score(self, X: Iterable[str], y: Iterable[str]) -> float:
        """Compare translations with references, by the words and word pairs that they share.

        Parameters
        ----------
        X, y : iterable of str
            Source sentences, and their reference translations.

        Returns
        -------
        float
            The F1 score of the tokens and their bigrams, from 0 to 1, without regard to case.
        """
        sources, references = check_pairs(X, y)
        split = splitters(self.analyzer)[1]
        shared = total = 0
        for translation, reference in zip(self.predict(sources), references, strict=True):
            ours, theirs = (
                Counter([*words, *pairwise(words)])
                for words in (fold_term(translation, split), fold_term(reference, split))
            )
            shared += (ours & theirs).total()
            total += ours.total() + theirs.total()
        return 2 * shared / max(total, 1)


def _shown(forms: Words) -> str:
    return "".join([form or " [X]" for form in forms]).strip()
