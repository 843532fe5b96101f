"""Answer queries between any two aligned languages."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core.maps import project
from .._core.spaces import EmbeddingSpace
from ..retrieval import Ranker
from ._blend import Blend, blended

RERANKED_AT_ONCE = 8192


@dataclass(eq=False)
class Retriever:
    """All that a fit leaves behind. What it derives on demand is never saved."""

    spaces: list[EmbeddingSpace]
    maps: list
    metric: Any
    search: Any
    blends: tuple[Blend, ...] = ()
    reranker: Any = None

    def __post_init__(self) -> None:
        self._memo: dict[Any, Any] = {}
        self._lock = threading.RLock()

    def __reduce__(self) -> tuple:
        return Retriever, (
            self.spaces,
            self.maps,
            self.metric,
            self.search,
            self.blends,
            self.reranker,
        )

    def reranks(self, source: int, target: int) -> bool:
        return self.reranker is not None and (source, target) == (0, 1)

    def vectors(self, language: int) -> np.ndarray:
        """Return a whole vocabulary in the shared space."""

        def compute() -> np.ndarray:
            vectors = project(self.maps[language], self.spaces[language].vectors)
            blends = self.blends if language == 1 else ()
            return blended(vectors, slice(None), blends, self.spaces, self.maps)

        return self._remember(language, compute)

    def of_words(self, rows: np.ndarray, k: int, source: int, target: int) -> tuple:
        return self._neighbours(self.vectors(source)[rows], rows, k, source, target)

    def of_vectors(self, vectors: np.ndarray, k: int, source: int, target: int) -> tuple:
        # BLAS rounds one row differently from many; in double precision that stays unseen.
        queries = project(self.maps[source], vectors.astype(np.float64))
        return self._neighbours(queries, None, k, source, target)

    def _neighbours(
        self, queries: np.ndarray, rows: np.ndarray | None, k: int, source: int, target: int
    ) -> tuple[np.ndarray, np.ndarray]:
        ranker = self._remember(
            (source, target),
            lambda: Ranker(self.vectors(source), self.vectors(target), self.metric, self.search),
        )
        if not (self.reranks(source, target) and len(queries)):
            return ranker.top_k(queries, k)
        shortlister = self._remember(
            "shortlister", lambda: self.reranker.open(self.vectors(0), ranker, self.spaces[:2])
        )
        parts = []
        for start in range(0, len(queries), RERANKED_AT_ONCE):
            block = slice(start, start + RERANKED_AT_ONCE)
            words = None if rows is None else rows[block]
            chances, found = self.reranker.rerank(shortlister, queries[block], words)
            if k > found.shape[1]:
                chances, found = _continue(chances, found, ranker.top_k(queries[block], k)[1])
            parts.append((chances[:, :k], found[:, :k]))
        return np.vstack([part[0] for part in parts]), np.vstack([part[1] for part in parts])

    def _remember(self, key: Any, compute: Callable[[], Any]) -> Any:
        with self._lock:
            if key not in self._memo:
                self._memo[key] = compute()
            return self._memo[key]


def _continue(chances: np.ndarray, shortlist: np.ndarray, ranked: np.ndarray) -> tuple:
    """Go on past the shortlist in the metric's order, with a probability of zero."""
    n_more = ranked.shape[1] - shortlist.shape[1]
    rest = [
        row[~np.isin(row, listed)][:n_more] for row, listed in zip(ranked, shortlist, strict=True)
    ]
    return np.pad(chances, ((0, 0), (0, n_more))), np.hstack([shortlist, rest])
