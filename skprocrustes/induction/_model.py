"""The fitted model, which answers every query between any two of its languages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np

from .._core.linalg import is_present
from .._core.maps import merged, project, shifted
from .._core.pairs import NO_PAIRS, only
from .._core.samples import spread_known
from .._core.spaces import EmbeddingSpace
from .._utils.memo import Memo
from ..retrieval import WORTH_BOUNDING, Ranker, nearest_depth
from ..search import full_search
from ._borrowing import Borrowing, borrow
from ._encoding import Encoding
from ._guessing import GUESSED, Guesser
from ._reranking.shortlists import Alignment, Shortlists, of_words

RERANKED_AT_ONCE = 8192  # queries, whose features take about 50 MB


class Direction(TypedDict):
    source: int
    target: int
    maps: list | None
    reranker: Any
    given: np.ndarray
    rejected: np.ndarray
    pairs: np.ndarray
    trusted: np.ndarray
    ceiling: float
    given_probability: float | None
    nearest: tuple[np.ndarray, np.ndarray] | None


@dataclass(eq=False, repr=False)
class TranslationModel:
    """All that an inducer has learned, and all that is saved of it: its ``model_``.

    Words are numbered by their rows in ``spaces``.

    Attributes
    ----------
    spaces, maps, names : list
        The source, the target and each support language; their maps; and their names or ``None``.
    origin : ndarray or None
        The point of the shared space that cosines are taken from, if an anchor is far from zero.
    metric, search : object
        The fitted parts.
    borrowing : list of dict
        For each support ``language`` that is in use: its ``weight``, and each target word's
        ``partners`` in it with their ``shares``.
    encodings : list of dict
        If an encoder is in use, for each language: its words' ``vectors``, and the ``mean`` and
        ``axes`` that reduce the encoder's own to those.
    directions : list of dict
        What is known from one language, the ``source``, to a ``target``. The ``reranker`` may be
        ``None``, and so may the two ``maps`` that replace the shared ones. ``given``,
        ``rejected``, ``pairs`` and ``trusted`` list the user's right and wrong pairs, those that
        the maps were fitted on, and those that are nearly sure. Probabilities are multiplied by
        ``ceiling``, which is 1 unless the alignment failed. A given translation comes first, with
        ``given_probability``, unless that is ``None``. ``nearest`` spares the first query a search:
        it holds the cosines and rows of each target word's nearest source words, or is ``None``.
    is_paired : bool
        Whether the spaces are the paired rows that ``fit`` got.
    is_cased : bool
        False if the given source words were all in lower case, so that queries are taken to be.
    aligned : bool or None
        The verdict. It is not known for a model from a file of format 1.
    """

    spaces: list[EmbeddingSpace]
    maps: list
    names: list[str | None]
    origin: np.ndarray | None
    metric: Any
    search: Any
    borrowing: Sequence[Borrowing]
    encodings: Sequence[Encoding]
    directions: Sequence[Direction]
    is_paired: bool
    is_cased: bool
    aligned: bool | None

    def __post_init__(self) -> None:
        self._memo, self._maps = Memo(), shifted(self.maps, self.origin)

    def _direction(self, source: int, target: int) -> Direction:
        for direction in self.directions:
            if (direction["source"], direction["target"]) == (source, target):
                return direction
        plain: Any = dict.fromkeys(["given", "rejected", "pairs", "trusted"], NO_PAIRS)
        plain |= dict.fromkeys(["maps", "reranker", "given_probability", "nearest"])
        return plain | {"source": source, "target": target, "ceiling": 1.0}

    def _find_nearest(self) -> None:
        """Fill in `nearest` for the reranked directions, by one search for there and back."""
        depth, search = nearest_depth(self.metric), full_search(self.search)
        for ahead in self.directions if depth and search.is_exact else ():
            both = ahead["source"], ahead["target"]
            n_pairs = len(self.spaces[both[0]]) * len(self.spaces[both[1]])
            if both[0] < both[1] and ahead["reranker"] and n_pairs <= WORTH_BOUNDING:
                A, B = map(self._vectors, both, ahead["maps"] or (None, None))
                found = search.top_k_both(A, B, depth)
                for direction, (cosines, rows) in zip(
                    (self._direction(*both[::-1]), ahead), found, strict=True
                ):
                    direction["nearest"] = cosines, rows.astype(np.int32)

    def _neighbours(self, queries: np.ndarray, k: int, source: int, target: int) -> tuple:
        """Return the scores and rows of the best translations of words' rows, or of vectors.

        An unknown word, which has the row -1 or a vector of zeros, gets NaN and -1.
        """
        direction = self._direction(source, target)
        if queries.ndim == 2:
            known = is_present(queries)
            asked = Shortlists(
                self._alignment(source, target), self._map(direction, queries[known])
            )
            return spread_known(known, *self._ranked(direction, asked, k))
        known = is_present(self.spaces[source].vectors[queries]) & (queries >= 0)
        words = queries[known]
        given, rejected = self._memo.get(
            ("lists", source, target),
            lambda: [_lists(direction[n]) for n in ("given", "rejected")],  # type: ignore[literal-required]
        )
        depth = k + int(np.bincount(only(direction["rejected"], words)[:, 0]).max(initial=0))
        scores, rows = self._ranked(
            direction, of_words(self._alignment(source, target), words), depth
        )
        sure = direction["given_probability"]
        for word, its_scores, its_rows in zip(words.tolist(), scores, rows, strict=True):
            if word in rejected:
                _leave_out(rejected[word], its_scores, its_rows)
            if word in given and sure is not None:
                top = its_scores[0] if direction["reranker"] is None else sure
                _put_first(given[word], top, its_scores, its_rows)
        return spread_known(known, scores[:, :k], rows[:, :k])

    def _guessed_neighbours(
        self, texts: list[str], encoder: Any, k: int, source: int, target: int
    ) -> tuple:
        """Do the same for words that the vocabulary lacks."""
        direction = self._direction(source, target)
        vectors, encoded = self._guesser(source).guess(texts, encoder)
        known = is_present(vectors)
        asked = Shortlists(
            self._alignment(source, target),
            self._map(direction, vectors),
            np.full(len(texts), -1),
            np.array(texts, object),
            encoded,
        )
        scores, rows = self._ranked(direction, asked._part(known), k)
        if direction["reranker"] is not None:
            scores *= GUESSED[encoded is not None]
        return spread_known(known, scores, rows)

    def _ranked(self, direction: Direction, asked: Shortlists, k: int) -> tuple:
        ranker, parts = asked.alignment.ranker, []
        if direction["reranker"] is None or not len(asked.queries):
            return ranker.top_k(asked.queries, k)
        for start in range(0, len(asked.queries), RERANKED_AT_ONCE):
            block = asked._part(slice(start, start + RERANKED_AT_ONCE))
            chances, found = direction["reranker"]._rerank(block)
            if k > (found >= 0).sum(axis=1).min():  # go on in the metric's order
                chances, found = _continued(chances, found, ranker.top_k(block.queries, k)[1])
            parts.append((np.float32(direction["ceiling"]) * chances[:, :k], found[:, :k]))
        return np.vstack([part[0] for part in parts]), np.vstack([part[1] for part in parts])

    def _map(self, direction: Direction, vectors: np.ndarray) -> np.ndarray:
        its_map = direction["maps"][0] if direction["maps"] else self._maps[direction["source"]]
        # BLAS rounds one row differently from many; in double precision that stays unseen.
        return project(its_map, vectors.astype(np.float64))

    def _alignment(self, source: int, target: int) -> Alignment:
        def build() -> Alignment:
            direction, both = self._direction(source, target), (source, target)
            A, B = map(self._vectors, both, direction["maps"] or (None, None))
            ranker = Ranker(A, B, self.metric, full_search(self.search), direction["nearest"])
            spaces = [self.spaces[language] for language in both]
            encoded = list(map(self._encoded, both)) if self.encodings else []
            return Alignment(
                spaces, (A, B), direction["pairs"], direction["trusted"], ranker, encoded
            )

        return self._memo.get((source, target), build)

    def _vectors(self, language: int, own_map: Any = None) -> np.ndarray:
        def build() -> np.ndarray:
            own = self.spaces[language].vectors
            vectors = project(merged(own_map or self._maps[language]), own)
            if language == 1 and own_map is None:
                vectors = borrow(vectors, self.borrowing, self.spaces, self._maps)
            vectors[~is_present(own)] = 0
            return vectors

        return self._memo.get((language, own_map), build)

    def _encoded(self, language: int) -> np.ndarray:
        vectors = self.encodings[language]["vectors"]
        return self._memo.get(("encoded", language), lambda: vectors.astype(np.float32))

    def _guesser(self, language: int) -> Guesser:
        encoding = self.encodings[language] if self.encodings else None
        space, search = self.spaces[language], full_search(self.search)
        return self._memo.get(("guesser", language), lambda: Guesser(space, encoding, search))


def _lists(pairs: np.ndarray) -> dict[int, list[int]]:
    lists: dict[int, list[int]] = {}
    for word, translation in pairs.tolist():
        lists.setdefault(word, []).append(translation)
    return lists


def _leave_out(rejected: list[int], scores: np.ndarray, rows: np.ndarray) -> None:
    """Drop translations from one ranking, in place."""
    kept = ~np.isin(rows, rejected)
    scores[:] = np.r_[scores[kept], [np.nan] * (~kept).sum()]
    rows[:] = np.r_[rows[kept], [-1] * (~kept).sum()]


def _put_first(given: list[int], top: float, scores: np.ndarray, rows: np.ndarray) -> None:
    """Move the given translations to the head of one ranking, in place, with the score `top`."""
    others = ~np.isin(rows, given)
    scores[:] = np.r_[[top] * len(given), scores[others].clip(max=top)][: len(rows)]
    rows[:] = np.r_[given, rows[others]][: len(rows)]


def _continued(chances: np.ndarray, shortlists: np.ndarray, ranked: np.ndarray) -> tuple:
    """Fill shortlists up from longer rankings, with a probability of zero."""
    k = ranked.shape[1]
    found = [
        np.r_[listed[listed >= 0], row[~np.isin(row, listed)]][:k]
        for listed, row in zip(shortlists, ranked, strict=True)
    ]
    return np.pad(chances, ((0, 0), (0, k)))[:, :k], np.array(found)
