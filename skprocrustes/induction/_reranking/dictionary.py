"""What a list of likely pairs, such as associations from parallel text, says of the candidates."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

from ..._core.dictionaries import read_pairs
from ..._utils.validation import check_integer
from .shortlists import Alignment, Features, Shortlists

PRIOR = 4.0  # outweighs a gap of 0.3 in the metric's score, so a listed pair wins unless far off


class DictionaryEvidence(BaseEstimator):
    """:class:`Evidence` from pairs that are likely but not sure, whose worth the reranker learns.

    Parameters
    ----------
    dictionary : dictionary
        In any of the :ref:`forms <dictionary_forms>`, such as the ``associations_`` of a
        :class:`~skprocrustes.parallel.WordAssociationLearner`.
    scores : str, optional
        The column that says how strong each pair is, from 0 up. By default it is ``score`` or
        ``confidence``, and without either all pairs count alike.
    n_proposed : int, default=3
        How many of a word's strongest translations to propose.
    reversed : bool, default=False
        Whether the dictionary goes from the target to the source.

    Examples
    --------
    >>> from skprocrustes import BootstrapDictionaryInducer, ShortlistReranker
    >>> from skprocrustes.induction import DictionaryEvidence
    >>> evidence = DictionaryEvidence({"dog": ["chien", "cabot"]})
    >>> inducer = BootstrapDictionaryInducer(reranker=ShortlistReranker(evidence=[evidence]))
    """

    prior = {"dictionary_share": PRIOR}

    def __init__(
        self,
        dictionary: Any,
        scores: str | None = None,
        n_proposed: int = 3,
        reversed: bool = False,
    ) -> None:
        self.dictionary = dictionary
        self.scores = scores
        self.n_proposed = n_proposed
        self.reversed = reversed

    def reverse(self) -> Self:
        """Return the evidence for the way back.

        Returns
        -------
        DictionaryEvidence
            The same pairs, turned round.
        """
        return type(self)(**self.get_params(deep=False) | {"reversed": not self.reversed})

    def propose(self, shortlists: Shortlists) -> np.ndarray:
        """Return each word's strongest listed translations.

        Parameters
        ----------
        shortlists : Shortlists
            Words and their candidates so far.

        Returns
        -------
        ndarray of shape (n_queries, n_proposed)
            Rows of the target. A word with fewer repeats its first candidate.
        """
        found = np.repeat(shortlists.candidates[:, :1], self.n_proposed, axis=1)
        table = self._table(shortlists.alignment)[shortlists.words]
        for row, start, stop in zip(found, table.indptr, table.indptr[1:], strict=False):
            best = np.argsort(-table.data[start:stop], kind="stable")[: self.n_proposed]
            row[: len(best)] = table.indices[start + best]
        return found

    def describe(self, shortlists: Shortlists) -> Features:
        """Say whether and how strongly each candidate is listed for its word.

        Parameters
        ----------
        shortlists : Shortlists
            Words and their candidates.

        Returns
        -------
        dict of ndarray
            The features in :ref:`reranker_features`.
        """
        table, candidates = (
            self._table(shortlists.alignment)[shortlists.words],
            shortlists.candidates,
        )
        rows = np.repeat(np.arange(len(candidates)), candidates.shape[1])
        strength = table[rows, candidates.ravel()].reshape(candidates.shape)
        total = table.sum(axis=1)[:, None]
        return {
            "dictionary_listed": strength > 0,
            "dictionary_strength": np.log1p(strength),
            "dictionary_share": strength / np.where(total > 0, total, 1),
            "dictionary_other": (total > 0) & (strength == 0),
        }

    def _check_parameters(self) -> None:
        check_integer(self.n_proposed, "n_proposed", 0)
        self._read()

    def _read(self) -> tuple[Any, np.ndarray]:
        table = read_pairs(self.dictionary, name="dictionary")
        name = self.scores or next((n for n in ("score", "confidence") if n in table.columns), None)
        if name is None:
            return table, np.ones(len(table.samples))
        if name not in table.columns:
            raise ValueError(f"The dictionary has no column {name!r}, only {list(table.columns)}.")
        scores = np.array(table.per_pair(table.columns[name]), float)
        if not (np.isfinite(scores) & (scores >= 0)).all():
            raise ValueError(f"The dictionary's column {name!r} must hold numbers from 0 up.")
        return table, scores

    def _table(self, alignment: Alignment) -> sparse.csr_array:
        def build() -> sparse.csr_array:
            (table, scores), order = self._read(), -1 if self.reversed else 1
            pairs = table.look_up(*alignment.spaces[::order])[:, ::order]
            known, (source, target) = (pairs >= 0).all(axis=1), alignment.spaces
            shape = len(source) + 1, len(target)  # an unknown word has the empty row -1
            return sparse.csr_array((scores[known], tuple(pairs[known].T)), shape=shape)

        return alignment.remember(self, build)
