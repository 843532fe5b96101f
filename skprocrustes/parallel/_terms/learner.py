"""Learn word and title associations from sentence pairs."""

from collections.abc import Iterable
from itertools import chain, pairwise
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from ..._core.tokens import fold, fold_term, splitters
from ..._utils.validation import check_integer, check_number, check_option
from .._alignment import em
from .._alignment.corpus import (
    MAX_LENGTH,
    NO_LINK,
    Corpus,
    Links,
    check_pairs,
    check_strings,
    encode,
    training_corpus,
)
from .._alignment.counting import count_pairs
from .._alignment.hmm import CERTAIN
from .._alignment.moore import BestPartnerModel
from .._alignment.shifts import warn_if_shifted
from .._alignment.table import pair_table
from .._reading.conllu import is_conllu
from .._reading.masked import mask_pairs
from .associations import association_table, count_links, link_scores, ratio_scores
from .compounds import confirm_compounds, fuse, propose_compounds
from .dictionaries import plain_entries
from .logical_forms import LogicalForms, analyze_corpus, title_words
from .parsing import load_parsers
from .titles import title_table, with_best_partners


class TextPairEstimator(BaseEstimator):
    """An estimator that is fitted on sentences and their translations."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.target_tags.required = True
        return tags


class WordAssociationLearner(TextPairEstimator):
    """Learn a domain's dictionary from sentences and their translations.

    See :ref:`word_associations`.

    Parameters
    ----------
    method : {"em", "moore"}, default="em"
        ``"em"`` trains a hidden Markov model in each direction, makes the two agree, and ranks
        pairs by their expected links. ``"moore"`` is the five steps of Moore (2001):
        log-likelihood ratios, compounds, and rescoring by best partner.
    analyzer : callable, str or a pair of them, default=None
        Turns a sentence into a list of tokens, such as lemmas; or one for each language. ``None``
        is :func:`tokenize`, and so is a language code, which adds a word segmenter if the language
        has no spaces. Tokens are matched without regard to case, which only titles use.
    parser : pair of spaCy models, default=None
        As for :class:`TransferTranslator`. With one, or with sentences in CoNLL-U,
        ``associations_`` pairs the lemmas of Logical Forms. Titles and links are still over tokens.
    dictionary : dictionary, default=None
        Known pairs of single words, which are favoured where they co-occur. Any of the
        :ref:`forms <dictionary_forms>`; an entry may have marks and list several words.
    min_score : float, default=0.02
        The cut-off for ``associations_``. The default keeps nearly every linked pair, since recall
        counts for more than precision in seeding. For a list to read, try 5 with ``"em"`` and 50
        with ``"moore"``.
    compounds : bool, default=True
        Treat a phrase that one word translates, such as "base de données", as one term.
    max_titles : int, default=5000
        The most rows in ``titles_``; 0 turns the search off.
    max_length : int, default=100
        Pairs with more tokens on a side are skipped, as are empty ones. At most 250.

    Attributes
    ----------
    associations_ : structured ndarray
        The pairs, best first and in lower case: ``source``, ``target``, ``score``, ``count`` (the
        sentence pairs in which they are linked), ``source_example`` and ``target_example``.
    titles_ : structured ndarray
        Capitalised names of several words, with their case. The fields are the same.
    words_ : tuple of two lists of str
        The words of each language, in lower case.
    link_model_ : dict
        What :meth:`align` links by. ``table`` is a sparse matrix over ``words_``: expected links,
        or log-likelihood ratios with ``"moore"``. ``"em"`` adds, for each direction, the words'
        ``scales`` from links to probabilities, their weights of staying ``empty``, and ``jumps``.
    n_skipped_ : int
        The number of empty or over-long sentence pairs.

    Examples
    --------
    >>> from skprocrustes.parallel import WordAssociationLearner
    >>> french = ["ouvrir le journal", "fermer le journal", "ouvrir le fichier", "un fichier"]
    >>> english = ["open the log", "close the log", "open the file", "a file"]
    >>> learner = WordAssociationLearner().fit(french, english)
    >>> learner.predict(["journal", "chien"]).tolist()
    ['log', None]
    >>> learner.align("fermer un fichier", "close a file")
    [(0, 0), (1, 1), (2, 2)]
    """

    def __init__(
        self,
        method: Literal["em", "moore"] = "em",
        *,
        analyzer: Any = None,
        parser: Any = None,
        dictionary: Any = None,
        min_score: float = 0.02,
        compounds: bool = True,
        max_titles: int = 5000,
        max_length: int = 100,
    ) -> None:
        self.method = method
        self.analyzer = analyzer
        self.parser = parser
        self.dictionary = dictionary
        self.min_score = min_score
        self.compounds = compounds
        self.max_titles = max_titles
        self.max_length = max_length

    def fit(self, X: Iterable[str], y: Iterable[str]) -> Self:
        """Learn from raw sentence pairs.

        Parameters
        ----------
        X, y : iterable of str
            The source sentences, and their translations.

        Returns
        -------
        self
        """
        check_option(self.method, "method", ("em", "moore"))
        check_option(self.compounds, "compounds", (True, False))
        check_number(self.min_score, "min_score", 0)
        check_integer(self.max_titles, "max_titles", 0)
        prior = [(fold(a), fold(b), 1.0) for a, b in plain_entries(self.dictionary, "dictionary")]
        sentences, pipelines = check_pairs(X, y), load_parsers(self.parser)
        if not (any(pipelines) or any(map(is_conllu, chain(*sentences)))):
            corpus, self.n_skipped_ = training_corpus(*sentences, self.analyzer, self.max_length)
            warn_if_shifted(corpus, sentences)
            self._learn(corpus, sentences, prior)
            return self
        masked = mask_pairs(*sentences)
        texts = masked[0].texts, masked[1].texts
        corpus, self.n_skipped_ = training_corpus(*texts, self.analyzer, self.max_length, True)
        sentences = masked[0].written, masked[1].written
        warn_if_shifted(corpus, sentences)
        self._learn(corpus.copy(), sentences, prior)
        titles = title_words(self.titles_[["source", "target"]].tolist(), splitters(self.analyzer))
        self._learn_lemmas(analyze_corpus(corpus, masked, pipelines, titles), sentences, prior)
        return self

    def _learn(self, corpus: Corpus, sentences: tuple, prior: list) -> Links:
        """Return the sure links. Compounds are fused in the corpus itself, to spare memory."""
        self.words_ = corpus.source.words, corpus.target.words

        known = pair_table(corpus, prior)
        table, partners = count_pairs(corpus, known)
        candidates = [
            propose_compounds(*direction)
            for direction in zip(
                (corpus, corpus.swapped()), partners, (table, table.T), strict=True
            )
            if self.compounds
        ]
        model: BestPartnerModel | em.TwoWayModel
        if self.method == "em":
            del partners  # the arrays with an item for each token are what fills the memory
            model, partners, strength = em.train(corpus, table, known)
            links = for_titles = em.confident(partners, strength)
        else:
            model = BestPartnerModel(table)
            links = model.link(corpus)
            for_titles, partners = with_best_partners(corpus, links, partners), links
        self.link_model_ = dict(vars(model))
        self.titles_ = title_table(corpus, for_titles, self.max_titles, sentences)

        if self.compounds:
            compounds = list(map(confirm_compounds, (corpus, corpus.swapped()), links, candidates))
            corpus = Corpus(*map(fuse, corpus, compounds))
        del for_titles
        if self.method == "moore":
            if self.compounds:
                del partners
                rescored = BestPartnerModel(count_pairs(corpus, pair_table(corpus, prior))[0])
                partners = rescored.link(corpus)
            strength = (partners.forward != NO_LINK) * np.uint8(CERTAIN)
        linked = count_links(corpus, partners.forward, strength, len(self.words_[0]))
        scores = (link_scores if self.method == "em" else ratio_scores)(corpus, linked)
        self.associations_ = association_table(corpus, linked, scores, self.min_score, sentences)
        return links

    def _learn_lemmas(self, trees: list[LogicalForms], sentences: tuple, prior: list) -> None:
        """Step 1 of Moore's method: the words are the lemmas of the Logical Forms."""
        sizes = np.minimum(*(np.diff(side.lemmas.starts) for side in trees))
        learner = WordAssociationLearner(self.method, max_titles=0)
        learner.set_params(min_score=self.min_score, compounds=self.compounds)
        learner._learn(Corpus(*(side.lemmas.only(sizes > 0) for side in trees)), sentences, prior)
        self.associations_ = learner.associations_

    def predict(self, X: Iterable[str]) -> np.ndarray:
        """Give the best translation of each word, compound or title.

        Parameters
        ----------
        X : iterable of str
            Source terms, as the analyzer gives them: lemmas, if it gives lemmas. Case is ignored,
            except that a title is preferred to a compound if the term has a capital.

        Returns
        -------
        ndarray of object, of shape (n_terms,)
            The translations, with ``None`` for a term that has no association.
        """
        check_is_fitted(self)
        terms = check_strings(X, "X")
        words, titles = (
            dict(zip(table["source"][::-1], table["target"][::-1], strict=True))
            for table in (self.associations_, self.titles_)
        )
        titles = {fold(title): target for title, target in reversed(list(titles.items()))}
        translations = []
        for term in terms:
            first, second = (words, titles) if term.islower() else (titles, words)
            translations.append(first.get(fold(term)) or second.get(fold(term)))
        return np.array(translations, object)

    def align(
        self,
        source: str | Iterable[str],
        target: str | Iterable[str],
        *,
        return_scores: bool = False,
    ) -> list:
        """Link the words of sentence pairs, seen in training or not.

        Parameters
        ----------
        source, target : str or iterable of str
            One sentence and its translation, or many, which is much faster for each.
        return_scores : bool, default=False
            Give each link as ``(i, j, probability)``. Only ``method="em"`` has probabilities.

        Returns
        -------
        list of (int, int), or a list of such lists
            The links ``(i, j)`` between the analyzer's tokens, counted from 0 and source first.
            A pair that is empty or longer than ``max_length`` has none.
        """
        check_is_fitted(self)
        if isinstance(source, str) and isinstance(target, str):
            return self.align([source], [target], return_scores=return_scores)[0]
        is_em = "jumps" in self.link_model_
        if return_scores and not is_em:
            raise ValueError("return_scores needs method='em': 'moore' has no probabilities.")
        sentences = check_pairs(source, target)
        corpus = encode(sentences, splitters(self.analyzer), self.max_length, self.words_)
        if not is_em:
            return _list_links(corpus, BestPartnerModel(**self.link_model_).link(corpus))
        links, strengths = em.TwoWayModel(**self.link_model_).link(corpus)
        return _list_links(corpus, links, strengths if return_scores else None)

    def score(self, X: Iterable[str], y: Iterable[str]) -> float:
        """Measure how well the associations explain held-out sentence pairs.

        Parameters
        ----------
        X, y : iterable of str
            Source sentences, and their translations.

        Returns
        -------
        float
            The share of source words whose best translation is in the target sentence. It needs
            no gold dictionary, so a grid search can use it.
        """
        sources, targets = check_pairs(X, y)
        split_source, split_target = splitters(self.analyzer)
        words = [[w for w in fold_term(text, split_source) if w[0].isalnum()] for text in sources]
        distinct = list({word for sentence in words for word in sentence})
        translate = dict(zip(distinct, self.predict(distinct), strict=True))
        hits = 0
        for sentence, target in zip(words, targets, strict=True):
            present = set(fold_term(target, split_target))
            found = (translate[word] for word in sentence if translate[word])
            hits += sum(term in present or set(fold_term(term)) <= present for term in found)
        return hits / max(sum(map(len, words)), 1)


def _list_links(corpus: Corpus, links: Links, strengths: em.Strengths | None = None) -> list[list]:
    """Each sentence pair's links of either direction, in order."""
    parts = []
    for at, (side, partners) in enumerate(zip(corpus, links, strict=True)):
        tokens = np.flatnonzero(partners != NO_LINK)
        sentences = side.sentence_of(tokens)
        own, other = tokens - side.starts[sentences], partners[tokens]
        i, j = (other, own) if at else (own, other)
        parts.append([sentences, i, j, *([strengths[at][tokens]] if strengths else [])])
    sentences, i, j, *strength = map(np.concatenate, zip(*parts, strict=True))
    once = np.unique((sentences * MAX_LENGTH + i) * MAX_LENGTH + j, return_index=True)[1]
    columns = i, j, *(values / CERTAIN for values in strength)
    rows = list(zip(*(column[once].tolist() for column in columns), strict=True))
    bounds = sentences[once].searchsorted(np.arange(len(corpus.source) + 1))
    return [rows[start:stop] for start, stop in pairwise(bounds.tolist())]
