"""Which kinds of target word the dictionary gives as translations."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from .shortlists import Alignment, Features, Shortlists

RIDGE = 10  # keeps faint axes of unit vectors from counting
RANK_OFFSET = 30  # the order of the very commonest words says little
# Saved rerankers rest on these. A feature that changes needs a new name.
ENDINGS = 1, 2, 3  # letters
PSEUDO_COUNT = 2  # so that a rare ending is neither favoured nor shunned
N_COMMON = 20_000  # words, among which an ending's share is measured


class FormEvidence(BaseEstimator):
    """:class:`Evidence` on a candidate alone: dictionaries favour some forms, such as nominatives.

    Parameters
    ----------
    endings : bool, default=True
        Whether to look at the candidates' last letters.

    Attributes
    ----------
    directions_ : list of ndarray
        What sets the trusted translations apart from other target words that are as frequent: in
        the shared space, and then in the encoder's if there is one.
    """

    def __init__(self, endings: bool = True) -> None:
        self.endings = endings

    def fit(self, alignment: Alignment) -> Self:
        """Find the directions, by ridge regression.

        Parameters
        ----------
        alignment : Alignment
            Whose trusted pairs to learn from.

        Returns
        -------
        self
        """
        is_answer = np.zeros(len(alignment.spaces[1]), np.float32)
        is_answer[alignment.trusted[:, 1]] = 1
        frequency = np.log(alignment.spaces[1].ranks + RANK_OFFSET, dtype=np.float32)
        self.directions_ = []
        for vectors in _views(alignment).values():
            X = np.column_stack([vectors, frequency])
            X -= X.mean(axis=0)
            weights = np.linalg.solve(X.T @ X + RIDGE * np.eye(X.shape[1]), is_answer @ X)
            self.directions_.append((weights[:-1] / is_answer.mean()).astype(np.float32))
        return self

    def describe(self, shortlists: Shortlists) -> Features:
        """Say how much each candidate resembles the trusted translations.

        Parameters
        ----------
        shortlists : Shortlists
            Words and their candidates.

        Returns
        -------
        dict of ndarray
            The features in :ref:`reranker_features`.
        """
        alignment = shortlists.alignment
        of_words = alignment.remember(self, lambda: self._of_words(alignment))
        return {f"form_{name}": values[shortlists.candidates] for name, values in of_words.items()}

    def _of_words(self, alignment: Alignment) -> Features:
        views = zip(_views(alignment).items(), self.directions_, strict=False)
        features = {name: np.einsum("wd,d->w", vectors, own) for (name, vectors), own in views}
        groups = alignment.trusted[:, 1], alignment.spaces[1].most_frequent(N_COMMON)
        for size in ENDINGS if self.endings else ():
            endings = alignment._spelling(1).affix(-size)
            seen, common = (np.bincount(endings[rows], None, len(endings)) for rows in groups)
            expected = common * len(groups[0]) / len(groups[1])
            odds = np.log((seen + PSEUDO_COUNT) / (expected + PSEUDO_COUNT))
            features[f"ending{size}"] = odds[endings]
        return features


def _views(alignment: Alignment) -> dict[str, np.ndarray]:
    return dict(
        zip(("mapped", "encoded"), [alignment.vectors[1], *alignment.encoded[1:]], strict=False)
    )
