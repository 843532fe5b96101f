"""Translate with vectors that are already in one space."""

from typing import Any, Literal

import numpy as np

from .._core.maps import ChainedMap, project
from .._core.samples import as_words, name_neighbours, spread_known
from .._core.spaces import EmbeddingSpace, as_space
from .._utils.forks import cached_property
from ..retrieval import Metric, MetricName, Ranker, make_metric
from ..search import ExactSearch


class AlignedSpaces:
    """Two spaces that another tool has aligned, ready for :func:`evaluate`.

    Parameters
    ----------
    source, target : EmbeddingSpace
        The mapped vectors. They are scaled to unit length and otherwise used as they are.
    metric : {"csls", "cosine", "inverted_softmax"} or object, default="csls"
        How candidates are ranked.

    Examples
    --------
    >>> from skprocrustes import EmbeddingSpace
    >>> from skprocrustes.metrics import AlignedSpaces
    >>> en = EmbeddingSpace([[1, 0], [0, 1]], ["dog", "cat"])
    >>> fr = EmbeddingSpace([[0, 2], [2, 1]], ["chat", "chien"])
    >>> AlignedSpaces(en, fr).kneighbors(["dog"], 1)[1]
    array([['chien']], dtype=object)
    """

    def __init__(self, source: Any, target: Any, metric: MetricName | Metric = "csls") -> None:
        self._spaces = {"source": as_space(source), "target": as_space(target)}
        self._metric = make_metric(metric)

    def space(self, language: Literal["source", "target"]) -> EmbeddingSpace:
        """Return one of the two spaces.

        Parameters
        ----------
        language : {"source", "target"}
            Which.

        Returns
        -------
        EmbeddingSpace
            Its words and mapped vectors.
        """
        return self._spaces[language]

    def kneighbors(self, X: Any, n_neighbors: int = 5) -> tuple[np.ndarray, np.ndarray]:
        """Return the best translations of source words, with their scores.

        Parameters
        ----------
        X : sequence of words
            The queries.
        n_neighbors : int, default=5
            How many translations.

        Returns
        -------
        scores : ndarray of shape (n_queries, n_neighbors)
            The cosine minus the metric's penalty. NaN for an unknown word.
        words : ndarray of shape (n_queries, n_neighbors)
            The translations, best first. ``None`` for an unknown word.
        """
        rows = self.space("source").lookup(as_words(X, "X"))
        queries, ranker = self._prepared
        found = ranker.top_k(queries[rows[rows >= 0]], n_neighbors)
        return name_neighbours(spread_known(rows >= 0, *found), self.space("target"))

    @cached_property
    def _prepared(self) -> tuple[np.ndarray, Ranker]:
        A, B = (
            project(ChainedMap([], s.vectors.shape[1]), s.vectors) for s in self._spaces.values()
        )
        return A, Ranker(A, B, self._metric, ExactSearch())
