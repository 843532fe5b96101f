"""Tell words from vectors in what users pass as X and y, and name the rows of an answer."""

from typing import Any

import numpy as np
from sklearn.utils import check_array

from .._utils.validation import FLOATS, as_list, as_vectors
from .linalg import locate_rows
from .spaces import EmbeddingSpace

ONE_BASIS = (
    "A step that changes vectors, such as PCA, must change the whole vocabulary too: pass it as "
    "`preprocessor`, not before the inducer in a Pipeline."
)


def holds_vectors(items: Any) -> bool:
    """Vectors are rows of floats. Rows of strings or integers are words."""
    items = as_vectors(items)
    if hasattr(items, "shape"):
        return len(items.shape) == 2 and np.asarray(items[:1]).dtype.kind == "f"
    first = items[0] if isinstance(items, list | tuple) and items else None
    return np.ndim(first) == 1 and len(first) > 0 and np.asarray(first).dtype.kind == "f"  # type: ignore[arg-type]


def as_words(items: Any, name: str) -> list[Any]:
    """List single words, also from a table with one column."""
    words = as_list(_as_objects(items), name)
    words = [w[0] if isinstance(w, list | tuple) and len(w) == 1 else w for w in words]
    if words and all(isinstance(word, float | np.floating) for word in words):
        raise ValueError(f"{name} looks like one vector. Vectors go in a 2-D array: pass [vector].")
    for word in words:
        if not isinstance(word, str) and np.iterable(word):
            raise ValueError(f"{name} must hold single words or float vectors, but has {word!r}.")
    return words


def as_word_lists(items: Any, name: str) -> list[list[Any]]:
    """List each sample's translations: an element is a word, or a collection of words."""

    def listed(item: Any) -> list[Any]:
        if isinstance(item, set | frozenset):
            return sorted(item)  # a set's own order changes from run to run
        is_single = isinstance(item, str | bytes) or not np.iterable(item)
        return [item] if is_single else as_list(item, name)

    lists = [listed(item) for item in as_list(_as_objects(items), name)]
    if any(words and isinstance(words[0], list) for words in lists):
        raise ValueError(f"{name} must hold words or lists of words, but is nested deeper.")
    return lists


def _as_objects(items: Any) -> Any:
    """A data frame would be iterated by its columns, and not by its rows."""
    is_frame = hasattr(items, "iloc") or hasattr(items, "columns")
    return np.asarray(items, dtype=object) if is_frame else items


def rows_of_vectors(vectors: Any, space: EmbeddingSpace, name: str, advice: str) -> np.ndarray:
    vectors = as_vectors(vectors)
    rows = locate_rows(check_array(vectors, dtype=FLOATS, input_name=name), space.vectors)
    if (rows < 0).any():
        raise ValueError(f"Row {rows.argmin()} of {name} is not a vector of its space. {advice}")
    return rows


def spread_known(known: np.ndarray, scores: np.ndarray, rows: np.ndarray) -> tuple:
    """Put the neighbours of the known queries among NaN and -1 for the others."""
    shape = len(known), scores.shape[1]
    all_scores, all_rows = np.full(shape, np.nan, np.float32), np.full(shape, -1)
    all_scores[known], all_rows[known] = scores, rows
    return all_scores, all_rows


def name_neighbours(neighbours: tuple, space: EmbeddingSpace) -> tuple:
    scores, rows = neighbours
    words = space.words[rows]
    if (rows < 0).any():
        words = words.astype(object)
        words[rows < 0] = None
    return scores, words
