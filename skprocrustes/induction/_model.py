"""The fitted model, which answers every query between any two of its languages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core.linalg import is_present
from .._core.maps import ChainedMap, project, shifted
from .._core.samples import spread_known
from .._core.spaces import EmbeddingSpace
from .._utils.memo import Memo
from ..retrieval import Ranker
from ..search import full_search
from ._borrowing import Borrowing, borrow, find_partners
from ._reranking.shortlists import Alignment
from ._state import FitState
from ._suspects import is_mostly_wrong

RERANKED_AT_ONCE = 8192  # queries, whose features take about 50 MB
DOUBT = 0.1  # the highest probability where the alignment failed, as P@1 is then under 15%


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
    metric, search, reranker : object
        The fitted parts. There may be no reranker.
    borrowing : list of dict
        For each support ``language`` that is in use: its ``weight``, and each target word's
        ``partners`` in it with their ``shares``.
    given, pairs, trusted : ndarray of shape (n_pairs, 2)
        The user's pairs, those that the maps were fitted on, and those that are nearly sure.
    is_paired : bool
        Whether the spaces are the paired rows that ``fit`` got.
    is_cased : bool
        False if the given source words were all in lower case, so that queries are taken to be.
    aligned : bool or None
        The verdict. It is not known for a model from a file of format 1.
    ceiling : float
        What the reranker's probabilities are multiplied by: 1, unless the alignment failed.
    given_probability : float or None
        That of a given translation, which comes first; ``None`` if it is ranked like any other.
    """

    spaces: list[EmbeddingSpace]
    maps: list
    names: list[str | None]
    origin: np.ndarray | None
    metric: Any
    search: Any
    reranker: Any
    borrowing: Sequence[Borrowing]
    given: np.ndarray
    pairs: np.ndarray
    trusted: np.ndarray
    is_paired: bool
    is_cased: bool
    aligned: bool | None
    ceiling: float
    given_probability: float | None

    def __post_init__(self) -> None:
        self._memo, self._maps = Memo(), shifted(self.maps, self.origin)

    def _neighbours(self, queries: np.ndarray, k: int, source: int, target: int) -> tuple:
        """Return the scores and rows of the best translations of words' rows, or of vectors.

        An unknown word, which has the row -1 or a vector of zeros, gets NaN and -1.
        """
        are_words = queries.ndim == 1
        known = is_present(self.spaces[source].vectors[queries] if are_words else queries)
        known &= not are_words or queries >= 0
        scores, rows = self._ranked(queries[known], k, source, target)
        if are_words and self.given_probability is not None and {source, target} == {0, 1}:
            is_reranked = self.reranker is not None and source == 0
            given = self._memo.get(
                ("given", source), lambda: _lists(self.given[:, [source, target]])
            )
            for word, its_scores, its_rows in zip(
                queries[known].tolist(), scores, rows, strict=True
            ):
                if word in given:
                    top = self.given_probability if is_reranked else its_scores[0]
                    _put_first(given[word], top, its_scores, its_rows)
        return spread_known(known, scores, rows)

    def _ranked(self, queries: np.ndarray, k: int, source: int, target: int) -> tuple:
        alignment = self._alignment(source, target)
        words = queries if queries.ndim == 1 else None
        if words is None:
            # BLAS rounds one row differently from many; in double precision that stays unseen.
            queries = project(self._maps[source], queries.astype(np.float64))
        else:
            queries = alignment.vectors[0][words]
        if self.reranker is None or (source, target) != (0, 1) or not len(queries):
            return alignment.ranker.top_k(queries, k)
        parts = []
        for start in range(0, len(queries), RERANKED_AT_ONCE):
            block = slice(start, start + RERANKED_AT_ONCE)
            rows = None if words is None else words[block]
            chances, found = self.reranker._rerank(alignment, queries[block], rows)
            if k > (found >= 0).sum(axis=1).min():  # go on in the metric's order
                chances, found = _continued(
                    chances, found, alignment.ranker.top_k(queries[block], k)[1]
                )
            parts.append((np.float32(self.ceiling) * chances[:, :k], found[:, :k]))
        return np.vstack([part[0] for part in parts]), np.vstack([part[1] for part in parts])

    def _alignment(self, source: int, target: int) -> Alignment:
        def build() -> Alignment:
            A, B = self._vectors(source), self._vectors(target)
            ranker = Ranker(A, B, self.metric, full_search(self.search))
            spaces = self.spaces[source], self.spaces[target]
            return Alignment(spaces, (A, B), self.pairs, self.trusted, ranker)

        return self._memo.get((source, target), build)

    def _vectors(self, language: int) -> np.ndarray:
        def build() -> np.ndarray:
            own, borrowing = self.spaces[language].vectors, self.borrowing if language == 1 else ()
            vectors = borrow(project(self._maps[language], own), borrowing, self.spaces, self._maps)
            vectors[~is_present(own)] = 0
            return vectors

        return self._memo.get(language, build)


def as_rows(state: FitState, pairs: np.ndarray) -> np.ndarray:
    """Turn the fit's numbers of source and target words into rows of their whole spaces."""
    return np.column_stack([state.vocabularies[s].rows[pairs[:, s]] for s in (0, 1)])


def make_model(state: FitState, given_first: bool, **settings: Any) -> TranslationModel:
    """End a fit. Only here do its numbers become rows, and the whole spaces come back."""
    spaces, borrowing = [vocabulary.space for vocabulary in state.vocabularies], []
    for own in state.borrowing:
        language = own["language"]
        target, support = state.vocabularies[1], state.vocabularies[language]
        whole = find_partners(state.links[1, language], [spaces[1], spaces[language]], language)
        is_pinned = (own["partners"] == own["partners"][:, :1]).all(axis=1)
        whole["partners"][target.rows[is_pinned]] = support.rows[own["partners"][is_pinned, :1]]
        borrowing.append(whole | {"weight": own["weight"]})
    tables: dict[str, Any] = {
        name: as_rows(state, getattr(state, name)) for name in ("given", "pairs", "trusted")
    }
    parts = {"metric": state.metric, "reranker": state.reranker, "borrowing": borrowing}
    ceiling = DOUBT if state.failure else 1.0
    sure = max(DOUBT, 1 - state.wrong_share) if is_mostly_wrong(state) else 1.0
    parts |= {"aligned": not state.failure, "ceiling": ceiling}
    parts["given_probability"] = min(sure, ceiling) if given_first else None
    maps = state.maps
    if state.anchor is not None and state.origin is not None:  # back to the anchor's coordinates
        maps = shifted(maps, -state.origin)
        maps[state.anchor] = ChainedMap([], len(state.origin))
    return TranslationModel(spaces, maps, origin=state.origin, **parts, **tables, **settings)


def _lists(pairs: np.ndarray) -> dict[int, list[int]]:
    lists: dict[int, list[int]] = {}
    for word, translation in pairs.tolist():
        lists.setdefault(word, []).append(translation)
    return lists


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
