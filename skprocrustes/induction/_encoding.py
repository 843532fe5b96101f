"""Encode the vocabularies, and find seed pairs among the encoder's vectors."""

from typing import Any, TypedDict

import numpy as np

from .._core.encoders import encode_vocabulary
from .._core.linalg import principal_axes, row_products, unit_rows
from .._core.pairs import distinct, extend, n_words
from .._core.spaces import EmbeddingSpace
from ..retrieval import split_half
from ._seeds import FEW_WORDS, have_spelling, if_informative, without_copies
from ._state import FitState, mutual_neighbours

N_AXES = 256  # LaBSE's further ones add nothing to P@1, and triple the time and the model file
N_MEASURED = 10_000  # frequent words, which give a language's mean and the axes
BY_CHANCE = 0.1  # of wrong pairs get past the check by the word vectors
KNOWS = 0.6  # of its pairs get past it where the encoder knows the languages
MANY_PAIRS = 500


class Encoding(TypedDict):
    vectors: np.ndarray  # of every word, reduced and in half precision
    mean: np.ndarray  # each language has its own offset
    axes: np.ndarray  # the same for all languages


def encode_spaces(spaces: list[EmbeddingSpace], encoder: Any, verbose: bool) -> list:
    if encoder is None:
        return [None] * len(spaces)
    if not have_spelling(*spaces):
        raise ValueError("An encoder needs words, but a space has only numbers for its rows.")
    whole = [encode_vocabulary(encoder, space.words.tolist(), verbose) for space in spaces]
    frequent = [
        v[s.most_frequent(N_MEASURED)].astype("f4") for v, s in zip(whole, spaces, strict=True)
    ]
    means = [vectors.mean(axis=0) for vectors in frequent]
    centred = np.vstack([vectors - mean for vectors, mean in zip(frequent, means, strict=True)])
    axes = principal_axes(centred.T @ centred)[1][:, :N_AXES].copy()
    return [
        Encoding(vectors=reduced(vectors, mean, axes), mean=mean, axes=axes)
        for vectors, mean in zip(whole, means, strict=True)
    ]


def reduced(vectors: np.ndarray, mean: np.ndarray, axes: np.ndarray) -> np.ndarray:
    return unit_rows((vectors - mean) @ axes).astype(np.float16)


def seed_from_encoder(state: FitState) -> FitState:
    """Add to a small seed the encoder's mutual neighbours, where the word vectors bear them out."""
    if n_words(state.given) >= FEW_WORDS:
        return state
    sides = (vocabulary.encoded[: state.max_rank] for vocabulary in state.vocabularies[:2])
    pairs = mutual_neighbours(state, *sides)[0]
    if not len(if_informative(state, without_copies(state, pairs))):  # any encoder pairs copies
        return state
    halves = []
    for some in pairs, np.roll(pairs, 1, axis=0):  # each half is judged by a map from the other
        x, y = split_half(*(state.vocabularies[s].preprocessed[some[:, s]] for s in (0, 1)))
        shuffled = row_products(x, np.roll(y, len(y) // 2, axis=0))
        halves.append(some[1::2][row_products(x, y) > np.quantile(shuffled, 1 - BY_CHANCE)])
    kept = distinct(*halves)
    state = state.replace(pairs=extend(state.given, extend(kept, state.pairs)))
    if len(kept) < max(KNOWS * len(pairs), min(MANY_PAIRS, len(state.vocabularies[0]) // 4)):
        return state
    return state.replace(cognates=extend(kept, state.cognates), has_strong_seed=True)
