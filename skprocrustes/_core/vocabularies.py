"""Take the vectors and their words out of data frames and other libraries' objects."""

import warnings
from collections.abc import Mapping
from numbers import Number
from typing import Any

import numpy as np
from sklearn.utils import check_array

from .._utils.tables.vector_columns import Kind, choose_columns
from .._utils.validation import FLOATS, as_vectors, column_names, is_vector


def vectors_and_words(held: Any) -> tuple[Any, Any]:
    """Return a matrix, and its rows' words or None. No library is imported to tell its objects."""
    if names := column_names(held):  # first, since a frame's columns are its attributes too
        return _from_frame(held, names)
    if hasattr(held, "iloc"):  # a pandas Series
        return as_vectors(held), held.index
    if isinstance(held, Mapping):
        return as_vectors(list(held.values())), list(held)
    held = getattr(held, "wv", held)  # a gensim model
    if hasattr(held, "index_to_key"):  # gensim's KeyedVectors
        return held.vectors, held.index_to_key
    if hasattr(held, "get_word_vector"):  # a fastText model
        words = held.get_words()
        return np.array([held.get_word_vector(word) for word in words]), words
    if hasattr(held, "tokens") and hasattr(held, "embedding"):  # a Model2Vec model
        return _from_model2vec(held)
    if hasattr(held, "num_embeddings"):  # torch.nn.Embedding
        return as_vectors(held.weight), None
    table = getattr(getattr(held, "vocab", held), "vectors", held)
    if hasattr(table, "key2row"):  # spaCy's Language, Vocab or Vectors
        return _from_spacy(table)
    return as_vectors(held), None


def _from_model2vec(model: Any) -> tuple[Any, Any]:
    rows, weights = getattr(model, "token_mapping", None), getattr(model, "weights", None)
    vectors = model.embedding if rows is None else model.embedding[rows]
    return vectors if weights is None else vectors * weights[:, None], model.tokens


def _from_spacy(table: Any) -> tuple[Any, Any]:
    if not table.key2row:
        raise ValueError("This spaCy pipeline lists no word vectors. Load an _md or _lg one.")
    # A pruned table gives rare words the row of a common one, which is the first to have it.
    key_of: dict[int, int] = {}
    for key, row in table.key2row.items():
        key_of.setdefault(row, key)
    rows = sorted(key_of)
    return table.data[rows], [table.strings[key_of[row]] for row in rows]


def _from_frame(frame: Any, names: list) -> tuple[Any, Any]:
    index = frame.index if hasattr(frame, "iloc") else None
    columns = [frame[name] if index is None else frame.iloc[:, at] for at, name in enumerate(names)]
    kinds = list(map(_kind, columns))
    is_labelled = index is not None and (index.name or index.inferred_type == "string")
    notes: list[str] = []
    try:
        words, chosen = choose_columns(
            list(map(str, names)), kinds, False if is_labelled else None, None, notes
        )
    except ValueError as error:
        cause = str(error).partition(". Choose")[0].rstrip(".")
        raise ValueError(
            f"In this frame, {cause}. Pass EmbeddingSpace(frame[vectors], frame[words])."
        ) from None
    if words is None and set(kinds) <= {"integer", "float"}:  # a plain matrix
        chosen, notes = list(range(len(names))), []
    for note in notes:
        warnings.warn(f"In this frame, {note.partition('. Pass')[0]}.", stacklevel=4)
    if kinds[chosen[0]] == "vector":
        vectors = as_vectors(columns[chosen[0]])
    elif index is None:
        vectors = np.column_stack([columns[at] for at in chosen])
    else:
        numbers = frame if len(chosen) == len(names) else frame.iloc[:, chosen]
        vectors = check_array(numbers, dtype=FLOATS, input_name="vectors")
    return vectors, index if words is None else np.asarray(columns[words])


def _kind(column: Any) -> Kind:
    head = np.asarray(getattr(column, "iloc", column)[:1])
    first = head[0] if len(head) else None
    if is_vector(first):
        return "vector"
    if isinstance(first, str):
        return "text"
    if isinstance(first, int | np.integer | np.bool_):
        return "integer"
    return "float" if isinstance(first, Number | None) else "other"
