"""Translate with transfer patterns that a dictionary helped to find."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, Literal, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ..._core.tokens import fold_term, splitters
from ..._utils.validation import check_integer, check_option
from .._alignment.corpus import check_pairs, check_strings, training_corpus
from .._alignment.shifts import warn_if_shifted
from .._reading.conllu import is_conllu, parse_conllu
from .._reading.masked import mask_pairs, masked_splitters
from .._terms.dictionaries import entries
from .._terms.learner import TextPairEstimator
from .._terms.parsing import load_parsers
from .decoder import Decoder
from .drafts import Drafter
from .linking import link_corpus
from .listing import list_patterns
from .memory import remember
from .training import Trainer

_LONGEST_PATTERN = 10  # each length takes a pass over the text


class TransferTranslator(TextPairEstimator):
    """Draft translations in a domain's own terms, with patterns learned from its translations.

    A sentence that it was trained on comes back as it was translated. Others are built from
    patterns over tokens and, with a parser, over Logical Forms. Markup, paths and placeholders pass
    through. The result is faithful to terminology, and no rival to neural translation.
    See :ref:`transfer`.

    Parameters
    ----------
    dictionary : dictionary, default=None
        The result of :func:`merge_dictionaries`, or any of the forms that it takes. It anchors the
        training pairs, and a term's first translations are preferred. Pairs whose ``origin`` is
        ``"approved"`` are always used, and ``"titles"`` are translated whole. With ``None``, or
        with approved pairs alone, :class:`WordAssociationLearner` learns the rest from the text.
    titles : dictionary, default=None
        More titles, such as ``WordAssociationLearner.titles_``.
    parser : pair of spaCy models, default=None
        The source's and the target's, each a name, a folder or a loaded pipeline; this needs the
        extra ``parse``. A language whose sentences are all in CoNLL-U needs none.
    patterns : {"all", "logical_forms"}, default="all"
        Use every kind of pattern that the text allows, or only those over Logical Forms.
    analyzer : callable, str or a pair of them, default=None
        As for :class:`WordAssociationLearner`. With an analyzer of your own, translations are its
        tokens with spaces between them.
    min_count : int, default=2
        Patterns that are seen less often are dropped.
    max_pattern_length : int, default=5
        The most source tokens or nodes in a pattern, up to 10. Titles and entries may be longer.
    max_length : int, default=100
        Training pairs with more tokens on a side are skipped, as are empty ones. At most 250.

    Attributes
    ----------
    patterns_ : structured ndarray
        The patterns that were kept, commonest first: ``source`` and ``target``, with ``[X]`` and
        ``[Y]`` for slots and ``<lemma>`` for a word to inflect; ``score``, the target's share of
        the source's translations; ``count``; and ``kind``, ``"tokens"`` or ``"logical_forms"``.
    transfer_ : TransferModel
        What :meth:`predict` works from.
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
        parser: Any = None,
        patterns: Literal["all", "logical_forms"] = "all",
        analyzer: Any = None,
        min_count: int = 2,
        max_pattern_length: int = 5,
        max_length: int = 100,
    ) -> None:
        self.dictionary = dictionary
        self.titles = titles
        self.parser = parser
        self.patterns = patterns
        self.analyzer = analyzer
        self.min_count = min_count
        self.max_pattern_length = max_pattern_length
        self.max_length = max_length

    def fit(self, X: Iterable[str], y: Iterable[str]) -> Self:
        """Learn from sentence pairs.

        Parameters
        ----------
        X, y : iterable of str
            The source sentences and their translations, each raw or in CoNLL-U.

        Returns
        -------
        self
        """
        check_integer(self.min_count, "min_count", 1)
        check_integer(self.max_pattern_length, "max_pattern_length", 1)
        if self.max_pattern_length > _LONGEST_PATTERN:
            raise ValueError(
                f"max_pattern_length must be at most {_LONGEST_PATTERN}, got "
                f"{self.max_pattern_length}."
            )
        check_option(self.patterns, "patterns", ("all", "logical_forms"))
        rows = [(source, target, "titles") for source, target, _ in entries(self.titles, "titles")]
        rows += (given := list(entries(self.dictionary, "dictionary")))
        masked, pipelines = mask_pairs(*check_pairs(X, y)), load_parsers(self.parser)
        is_parsed = any(pipelines) or any(side.parses for side in masked)
        if self.patterns == "logical_forms" and not is_parsed:
            raise ValueError("patterns='logical_forms' needs a parser, or sentences in CoNLL-U.")
        texts = masked[0].texts, masked[1].texts
        corpus, self.n_skipped_ = training_corpus(*texts, self.analyzer, self.max_length, True)
        warn_if_shifted(corpus, (masked[0].written, masked[1].written))

        split = masked_splitters(self.analyzer)
        learns = self.dictionary is None or {row[2] for row in given} == {"approved"}
        linked = link_corpus(
            corpus,
            masked,
            split,
            rows,
            learns,
            pipelines if is_parsed else None,
            self.patterns == "all",
        )
        trainer = Trainer(linked, self.max_pattern_length, self.min_count)
        model = trainer.train(masked[0], split[0], pipelines[0])
        model.memory, model.templates = remember(*masked)
        model._memo.get(self._source_parser(), lambda: pipelines[0])
        self.transfer_ = model
        return self

    @property
    def patterns_(self) -> np.ndarray:
        """The patterns, commonest first. They are spelt out when they are first asked for."""
        model = self.transfer_
        return model._memo.get(list_patterns, lambda: list_patterns(model))

    def predict(self, X: Iterable[str]) -> np.ndarray:
        """Translate sentences. What is not language is copied, as are unknown words.

        Parameters
        ----------
        X : iterable of str
            Source sentences or whole messages, raw or in CoNLL-U.

        Returns
        -------
        ndarray of object, of shape (n_sentences,)
            The translations.
        """
        check_is_fitted(self)
        return np.array(self._drafter().translate(check_strings(X, "X")), object)

    def _source_parser(self) -> Any:
        return self.parser[0] if self.parser else None

    def _drafter(self) -> Drafter:
        model = self.transfer_
        decoder = model._memo.get(Decoder, lambda: Decoder(model))
        parser = self._source_parser()
        pipeline = model._memo.get(parser, lambda: load_parsers((parser, None))[0])
        return Drafter(decoder, masked_splitters(self.analyzer)[0], pipeline)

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
            reference = (
                parse_conllu(reference, "A reference")[0] if is_conllu(reference) else reference
            )
            ours, theirs = (
                Counter([*words, *pairwise(words)])
                for words in (fold_term(translation, split), fold_term(reference, split))
            )
            shared += (ours & theirs).total()
            total += ours.total() + theirs.total()
        return 2 * shared / max(total, 1)
