"""Find the words whose meaning differs between two spaces of one language."""

import warnings
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import check_is_fitted

from .._core.linalg import row_products
from .._core.maps import apply, fit_chain, project
from .._core.normalizer import EmbeddingNormalizer
from .._core.pairs import NO_PAIRS, first_per_word
from .._core.spaces import EmbeddingSpace, as_space
from .._core.words import has_capitals
from .._utils.parameters import NamedPartsEstimator
from .._utils.validation import check_integer, check_number
from .adaptive import AdaptiveAligner
from .pairing import unchecked_pairs

ROUNDING = 1e-6  # of a float32 cosine
N_FOLDS, FEWEST_JUDGED = 4, 100  # a quarter of fewer words could not show that most have moved
ONE_DEVIATION_BELOW = 0.16  # that quantile of a normal distribution


def _shared_rows(first: EmbeddingSpace, second: EmbeddingSpace) -> np.ndarray:
    """Return both rows of each shared word, ordered by its worse rank of frequency."""
    if first.has_spelling != second.has_spelling:
        return NO_PAIRS
    partners = second.lookup(first.words, cased=has_capitals(first.words))
    pairs = np.column_stack([np.flatnonzero(partners >= 0), partners[partners >= 0]])
    # Of several spellings that find one word, the same spelling wins, and then the commonest.
    differs = first.words[pairs[:, 0]] != second.words[pairs[:, 1]]
    pairs = first_per_word(
        first_per_word(pairs[np.lexsort([first.ranks[pairs[:, 0]], differs])], 1)
    )
    # A zero vector stands for a missing word.
    pairs = pairs[first.vectors[pairs[:, 0]].any(axis=1) & second.vectors[pairs[:, 1]].any(axis=1)]
    ranks = np.maximum(first.ranks[pairs[:, 0]], second.ranks[pairs[:, 1]])
    return pairs[np.argsort(ranks, kind="stable")]


@unchecked_pairs()
def _robust_fit(
    aligner: Any, X: np.ndarray, Y: np.ndarray, threshold: float, max_iter: int
) -> tuple[list, np.ndarray, np.ndarray]:
    """Refit without the outliers until they settle. Return the maps, distances and pairs used."""
    inliers = np.ones(len(X), bool)
    for _ in range(max_iter):
        kept = inliers
        maps = aligner.fit(X[kept], Y[kept]).maps_
        distances = (1 - row_products(project(maps[0], X), project(maps[1], Y))).clip(0, 2)
        # Outliers swell only the upper half, so the spread is read from the lower one.
        low, median = np.quantile(distances, [ONE_DEVIATION_BELOW, 0.5])
        inliers = distances <= median + threshold * max(median - low, ROUNDING)
        if np.array_equal(inliers, kept):
            break
    return maps, distances, kept


@unchecked_pairs()
def _share_unmoved(aligner: Any, X: np.ndarray, Y: np.ndarray) -> float:
    """Estimate the share of words that kept their place, on words that the maps have not seen."""
    unseen = np.arange(len(X)) % N_FOLDS == 0
    maps = clone(aligner, safe=False).fit(X[~unseen], Y[~unseen]).maps_
    left, right = project(maps[0], X[unseen]), project(maps[1], Y[unseen])
    by_chance = row_products(left, np.random.RandomState(0).permutation(right))
    # Half of the words that moved anywhere at all lie further apart than the median by chance.
    return 1 - 2 * float((row_products(left, right) < np.median(by_chance)).mean())


class MeaningChangeDetector(NamedPartsEstimator):
    """Rank the words of two spaces by how far apart they lie after alignment.

    The spaces are aligned on the words that they share. Outliers are left out and the maps are
    fitted again, so that changed words do not bend the maps towards themselves.

    Parameters
    ----------
    aligner : aligner or "auto", default="auto"
        ``"auto"`` is :class:`AdaptiveAligner`.
    max_words : int, optional
        Compare only this many shared words, those most frequent in both spaces. A rare word has
        a noisy vector, which looks like change.
    threshold : float, default=3.0
        A word is an outlier if its distance is this many robust standard deviations above the
        median. So over half of the words must have kept their meaning.
    max_iter : int, default=10
        The most fits. The first is on all words.

    Attributes
    ----------
    words_ : ndarray of shape (n_words,)
        The compared words, most changed first.
    distances_ : ndarray of shape (n_words,)
        Their cosine distances after alignment, from 0 to 2.
    inlier_mask_ : ndarray of shape (n_words,)
        Which of them the maps were fitted on.
    maps_ : list of two transformers
        Each space's normalisation and map into the shared space.

    Examples
    --------
    >>> from skprocrustes import EmbeddingSpace, MeaningChangeDetector
    >>> from skprocrustes.datasets import load_demo
    >>> before = load_demo().source
    >>> vectors = before.vectors[:, ::-1].copy()
    >>> vectors[before.lookup(["horse"])] = vectors[before.lookup(["window"])]
    >>> after = EmbeddingSpace(vectors, before.words)
    >>> MeaningChangeDetector(max_words=2000).fit(before, after).words_[0]
    'horse'
    """

    _named_parts = {"aligner": {"auto": AdaptiveAligner}}

    def __init__(
        self,
        aligner: Literal["auto"] | BaseEstimator = "auto",
        *,
        max_words: int | None = None,
        threshold: float = 3.0,
        max_iter: int = 10,
    ) -> None:
        self.aligner = aligner
        self.max_words = max_words
        self.threshold = threshold
        self.max_iter = max_iter

    def fit(self, X: Any, y: Any) -> Self:
        """Compare two spaces, which may differ in vocabulary and width.

        Parameters
        ----------
        X, y : EmbeddingSpace
            The vectors of the two corpora. In plain arrays, row numbers are the words.

        Returns
        -------
        self
        """
        check_number(self.threshold, "threshold", 0)
        check_integer(self.max_iter, "max_iter", 1)
        if self.max_words is not None:
            check_integer(self.max_words, "max_words", 1)
        aligner = self._part("aligner", "fit")
        spaces = as_space(X), as_space(y)
        pairs = _shared_rows(*spaces)[: self.max_words]
        widths = [space.vectors.shape[1] for space in spaces]
        if len(pairs) <= min(widths):
            raise ValueError(
                f"{len(pairs)} shared words are too few for {min(widths)} dimensions: a map "
                "could hide any change."
            )
        chains = [fit_chain(EmbeddingNormalizer(recenter=True), space.vectors) for space in spaces]
        first, second = (apply(chains[i], spaces[i].vectors[pairs[:, i]]) for i in (0, 1))
        maps, distances, kept = _robust_fit(aligner, first, second, self.threshold, self.max_iter)
        if len(pairs) >= FEWEST_JUDGED and _share_unmoved(aligner, first, second) < 0.5:
            warnings.warn(
                "Most shared words have unrelated vectors in the two spaces, so there is no stable "
                "majority to align on, and the ranking is unreliable. Check that each list of "
                "words is in the order of its vectors, or set max_words.",
                stacklevel=2,
            )
        order = np.argsort(-distances, kind="stable")
        self.maps_ = [chain.then(its_map) for chain, its_map in zip(chains, maps, strict=True)]
        self.words_ = spaces[0].words[pairs[order, 0]]
        self.distances_, self.inlier_mask_ = distances[order], kept[order]
        return self

    def most_changed(self, n: int = 10) -> dict[Any, float]:
        """Return the ``n`` most changed words with their distances.

        Parameters
        ----------
        n : int, default=10
            How many.

        Returns
        -------
        dict
            Each word's distance, largest first.
        """
        check_is_fitted(self)
        check_integer(n, "n", 1)
        return dict(zip(self.words_[:n].tolist(), self.distances_[:n].tolist(), strict=True))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False  # it takes two vocabularies, not samples
        tags.target_tags.required = True
        return tags
