"""Each query's shortlist, and the protocol for evidence on its candidates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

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
        The language to translate from, and the one to translate into.
    vectors : list of two ndarrays
        Their vectors in the shared space, of length one.
    pairs, trusted : ndarray of shape (n_pairs, 2)
        Rows of the pairs that the maps were fitted on, and of those that are given or nearly sure.
    encoded : list of two ndarrays, or empty
        The encoder's vectors of the words, of length one, if an encoder is in use.
    """

    spaces: Sequence[Any]
    vectors: Sequence[np.ndarray]
    pairs: np.ndarray
    trusted: np.ndarray
    ranker: Ranker
    encoded: Sequence[np.ndarray] = ()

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
        Their rows in the source. A word that ``handle_unknown="guess"`` answers has -1.
    texts : ndarray of shape (n_queries,)
        The words themselves.
    encoded : ndarray of shape (n_queries, n_axes) or None
        The encoder's vectors of them.
    candidates : ndarray of shape (n_queries, n_candidates)
        Rows in the target, starting in the metric's order.
    features : dict of ndarray
        What the earlier sources of evidence have said.
    """

    alignment: Alignment
    queries: np.ndarray
    words: Any = None
    texts: Any = None
    encoded: Any = None
    candidates: Any = None
    features: Features = field(default_factory=dict)

    def _part(self, block: Any) -> Self:
        names = "queries", "words", "texts", "encoded", "candidates"
        values = {name: getattr(self, name) for name in names}
        return replace(
            self, features={}, **{name: v[block] for name, v in values.items() if v is not None}
        )


def of_words(alignment: Alignment, words: np.ndarray) -> Shortlists:
    """Start the shortlists of these rows of the source."""
    encoded = alignment.encoded[0][words] if alignment.encoded else None
    texts = alignment.spaces[0].words[words]
    return Shortlists(alignment, alignment.vectors[0][words], words, texts, encoded)


class Evidence(Protocol):
    """Describes candidate translations for the reranker. See :ref:`own_parts` for an example.

    It may also have ``fit(alignment)``, to learn from an :class:`Alignment`, and
    ``propose(shortlists)``, which returns further target rows in an array of shape
    ``(n_queries, n)``. Several threads may call it at once. It is asked from source to target
    alone, unless its ``reverse()`` returns the evidence for the way back. A ``prior``, which maps
    features to weights, counts even where there are too few given words to learn any.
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


def shortlist(asked: Shortlists, evidence: Sequence[Any], size: int) -> tuple[np.ndarray, Features]:
    """Return each query's `size` nearest candidates and those proposed, with their features."""
    alignment, queries = asked.alignment, asked.queries
    _, candidates = alignment.ranker.top_k(queries, size)
    for source in evidence:
        if hasattr(source, "propose"):
            extra = np.asarray(source.propose(replace(asked, candidates=candidates)))
            candidates = np.hstack([candidates, _check_proposed(source, extra, alignment, queries)])
    asked = replace(asked, candidates=candidates)
    # These search a whole vocabulary, which goes faster for all candidates at once.
    alignment.ranker.penalty(candidates)
    alignment.ranker.rivals(candidates)
    for source in evidence:
        if hasattr(source, "_look_ahead"):
            source._look_ahead(asked)

    def describe(start: int) -> Features:
        lists = asked._part(slice(start, start + BLOCK))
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


def first_new(found: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """Shorten each ranking by the length of its shortlist, dropping the `listed` rows first."""
    is_old = (found[..., None] == listed[:, None]).any(axis=2)
    new_first = np.argsort(is_old, axis=1, kind="stable")
    return np.take_along_axis(
        found, new_first[:, : max(0, found.shape[1] - listed.shape[1])], axis=1
    )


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
