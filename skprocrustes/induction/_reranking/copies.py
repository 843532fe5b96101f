"""Tell a name, which translates as itself, from a source word left in the target's text."""

import numpy as np
from sklearn.base import BaseEstimator

from ..._utils.forks import ForkSafeLock
from .._seeds import identical_pairs
from .shortlists import Alignment, Features, Shortlists

# Saved rerankers rest on these. A feature that changes needs a new name.
N_COMMON = 20_000  # words of each language; rarer ones are seldom left untranslated
N_NEIGHBOURS = 10  # leftovers come in whole sentences, so they lie among each other
RANK_OFFSET = 30  # the order of the very commonest words says little


class CopyEvidence(BaseEstimator):
    """:class:`Evidence` on candidates that are also words of the source language."""

    def describe(self, shortlists: Shortlists) -> Features:
        """Say how much each candidate looks like an untranslated source word.

        Parameters
        ----------
        shortlists : Shortlists
            Words and their candidates.

        Returns
        -------
        dict of ndarray
            The features in :ref:`reranker_features`.
        """
        alignment, candidates = shortlists.alignment, shortlists.candidates
        survey = _survey(alignment)
        twins, rarer = survey.twins[candidates], survey.rarer[candidates]
        among = survey.among(candidates)
        is_copy = (twins == shortlists.words[:, None]) & (twins >= 0)
        features = {"foreign": twins >= 0, "foreign_rank": rarer, "foreign_neighbours": among}
        return features | {
            "copy": is_copy,
            "copy_rank": is_copy * rarer,
            "copy_neighbours": is_copy * among,
        }

    def _look_ahead(self, shortlists: Shortlists) -> None:
        _survey(shortlists.alignment).among(shortlists.candidates)


def _survey(alignment: Alignment) -> "_Survey":
    return alignment.remember("copies", lambda: _Survey(alignment))


class _Survey:
    """For each target word: its twin in the source, how much rarer it is, and its company."""

    def __init__(self, alignment: Alignment) -> None:
        (source, target), self._vectors = alignment.spaces, alignment.vectors[1]
        words, copies = identical_pairs(source, target).T
        self.twins = np.full(len(target), -1)
        self.twins[copies] = words
        self.rarer, self._among = np.zeros((2, len(target)), np.float32)
        if source.ordered and target.ordered:
            self.rarer[copies] = np.log(
                (target.ranks[copies] + RANK_OFFSET) / (source.ranks[words] + RANK_OFFSET)
            )
        self._among[copies[source.ranks[words] < N_COMMON]] = np.nan  # until it is asked for
        self._search, self._common = alignment.ranker.search, target.most_frequent(N_COMMON)
        self._prepared = self._search.prepare(self._vectors[self._common])
        self._lock = ForkSafeLock()

    def among(self, rows: np.ndarray) -> np.ndarray:
        with self._lock:
            if len(new := np.unique(rows[np.isnan(self._among[rows])])):
                found = self._search.top_k(self._vectors[new], self._prepared, N_NEIGHBOURS + 1)[1]
                rarer = self.rarer[self._common[found[:, 1:]]]
                self._among[new] = rarer.clip(0).sum(axis=1) / N_NEIGHBOURS
            return self._among[rows]
