"""Tell a name, which translates as itself, from a source word left in the target's text."""

import numpy as np
from sklearn.base import BaseEstimator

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
        twins, rarer, among = (
            values[candidates]
            for values in alignment.remember("copies", lambda: _survey(alignment))
        )
        is_copy = (twins == shortlists.words[:, None]) & (twins >= 0)
        features = {"foreign": twins >= 0, "foreign_rank": rarer, "foreign_neighbours": among}
        return features | {
            "copy": is_copy,
            "copy_rank": is_copy * rarer,
            "copy_neighbours": is_copy * among,
        }


def _survey(alignment: Alignment) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each target word: its twin in the source, how much rarer it is, and its company."""
    (source, target), vectors = alignment.spaces, alignment.vectors[1]
    words, copies = identical_pairs(source, target).T
    twins, (rarer, among) = np.full(len(target), -1), np.zeros((2, len(target)), np.float32)
    twins[copies] = words
    if source.ordered and target.ordered:
        rarer[copies] = np.log(
            (target.ranks[copies] + RANK_OFFSET) / (source.ranks[words] + RANK_OFFSET)
        )
    copies, common = copies[source.ranks[words] < N_COMMON], target.most_frequent(N_COMMON)
    found = alignment.ranker.search.top_k(vectors[copies], vectors[common], N_NEIGHBOURS + 1)[1]
    among[copies] = rarer[common[found[:, 1:]]].clip(0).sum(axis=1) / N_NEIGHBOURS
    return twins, rarer, among
