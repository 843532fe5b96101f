"""Each query's shortlist, and the protocol for evidence on its candidates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ..._core.network import Features
from ..._core.spelling import Spelling
from ..._utils.memo import Memo
from ..._utils.threads import thread_map
from ...retrieval import Ranker

BLOCK = 256  # queries described at once, whose candidates' vectors stay in the processor's cache


@dataclass(eq=False, repr=False)
class Alignment:
    """Two vocabularies in the shared space, as a source of :class:`Evidence` sees them.

    During a fit these are the frequent words, and afterwards the whole spaces. So keep words or
    vectors from one call to another, and never rows.

    Attributes
    ----------
    spaces : list of two EmbeddingSpace
        The source and the target.
    vectors : list of two ndarrays
        Their vectors in the shared space, of length one.
    pairs, trusted : ndarray of shape (n_pairs, 2)
        Rows of the pairs that the maps were fitted on, and of those that are given or nearly sure.
    """

    spaces: Sequence[Any]
    vectors: Sequence[np.ndarray]
    pairs: np.ndarray
    trusted: np.ndarray
    ranker: Ranker

    def __post_init__(self) -> None:
        self.remember: Callable[[Any, Callable], Any] = Memo().get

    def _spelling(self, side: int) -> Spelling:
        space = self.spaces[side]
        return self.remember(side, lambda: getattr(space, "spelling", 0) or Spelling(space.words))


@dataclass(eq=False, repr=False)
class Shortlists:
    """Some queries, each with its candidates.

    Attributes
    ----------
    alignment : Alignment
        Whose rows these are.
    queries : ndarray of shape (n_queries, n_dimensions)
        The queries in the shared space.
    words : ndarray of shape (n_queries,)
        Their rows in the source.
    candidates : ndarray of shape (n_queries, n_candidates)
        Rows in the target, starting in the metric's order.
    features : dict of ndarray
        What the earlier sources of evidence have said.
    """

    alignment: Alignment
    queries: np.ndarray
    words: Any
    candidates: np.ndarray
    features: Features


class Evidence(Protocol):
    """Describes candidate translations for the reranker. See :ref:`own_parts` for an example.

    It may also have ``fit(alignment)``, to learn from an :class:`Alignment`, and
    ``propose(shortlists)``, which returns further target rows in an array of shape
    ``(n_queries, n)``. Several threads may call it at once.
    """

    def describe(self, shortlists: Shortlists) -> Features:
        """Give the candidates' features.

        Parameters
        ----------
        shortlists : Shortlists
            Words and their candidates.

        Returns
        -------
        dict of ndarray
            Finite numbers by name, each of shape ``(n_queries, n_candidates)`` or broadcastable
            to it. A word's features must not depend on the other words.
        """


def shortlist(
    alignment: Alignment, evidence: Sequence[Any], queries: np.ndarray, words: Any, size: int
) -> tuple[np.ndarray, Features]:
    """Return each query's `size` nearest candidates and those proposed, with their features."""
    _, candidates = alignment.ranker.top_k(queries, size)
    for source in evidence:
        if hasattr(source, "propose"):
            extra = np.asarray(
                source.propose(Shortlists(alignment, queries, words, candidates, {}))
            )
            candidates = np.hstack([candidates, _check_proposed(source, extra, alignment, queries)])
    # These search a whole vocabulary, which goes faster for all candidates at once.
    alignment.ranker.penalty(candidates)
    alignment.ranker.rivals(candidates)

    def describe(start: int) -> Features:
        block = slice(start, start + BLOCK)
        rows = None if words is None else words[block]
        lists = Shortlists(alignment, queries[block], rows, candidates[block], {})
        for source in evidence:
            for name, values in source.describe(lists).items():
                if name in lists.features or not np.isfinite(values).all():
                    raise ValueError(
                        f"{type(source).__name__}.describe must give finite numbers under a name "
                        f"that no other evidence uses, but did not for {name!r}."
                    )
                lists.features[name] = np.broadcast_to(values, lists.candidates.shape)
        return lists.features

    return candidates, stack(thread_map(describe, range(0, len(queries), BLOCK)))


def is_repeat(candidates: np.ndarray) -> np.ndarray:
    """Mark the candidates that are already earlier in their shortlist."""
    return np.tril(candidates[:, :, None] == candidates[:, None], -1).any(axis=2)


def stack(parts: Sequence[Features]) -> Features:
    return {
        name: np.concatenate([part[name] for part in parts], dtype=np.float32) for name in parts[0]
    }


def _check_proposed(source: Any, rows: np.ndarray, alignment: Alignment, queries: Any) -> Any:
    is_shaped = rows.ndim == 2 and len(rows) == len(queries) and rows.dtype.kind in "iu"
    if not (is_shaped and ((rows >= 0) & (rows < len(alignment.spaces[1]))).all()):
        raise ValueError(
            f"{type(source).__name__}.propose must return rows of the target, in an integer array "
            "of shape (n_queries, n)."
        )
    return rows.astype(np.intp)
