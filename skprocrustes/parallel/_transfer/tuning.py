"""Tune the decoder's weights on held-out pairs, by minimum risk (Smith and Eisner, 2006)."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from .._alignment.groups import group, joint_keys
from .search import Graph
from .spans import room_after

_ROUNDS = 3
_BEAM, _N_BEST = 10, 40
_PULL = 1.0  # towards the weights that tuning starts from, in sentences
_PAIR_LETTERS = 3  # what a pair of words counts as, where a word counts as its letters
_RECALL = 2.0  # how many times as much recall counts as precision, as in chrF


class HeldOut(NamedTuple):
    graph: Graph
    words: np.ndarray  # the references, end to end
    starts: np.ndarray


def tune(
    batches: Sequence[HeldOut], start: Mapping[str, float], ngrams: tuple, letters: np.ndarray
) -> dict[str, float]:
    """``letters`` has the size of each word that the n-gram model knows."""
    names = sorted({name for b in batches for part in b.graph.parts for name in part.features})
    prior = weights = np.array([start.get(name, 0.0) for name in names])
    offsets = np.cumsum([0, *(len(batch.starts) - 1 for batch in batches)])
    lists = []
    for _ in range(_ROUNDS):
        for batch, offset in zip(batches, offsets, strict=False):
            sentences, *rest = _n_best(batch, names, weights, ngrams, letters)
            lists.append((sentences + offset, *rest))
        columns = list(map(np.concatenate, zip(*lists, strict=True)))
        totals = np.round(columns[1].sum(axis=1) * 1e4).astype(np.int64)  # to drop the repeats
        distinct = np.sort(group(joint_keys(columns[0], totals))[0])
        distinct = distinct[np.argsort(columns[0][distinct], kind="stable")]
        sentences, features, shared, sizes = (column[distinct] for column in columns)
        weights = _best_weights(sentences, features, shared, sizes, weights, prior)
    return {**start, **dict(zip(names, weights.tolist(), strict=True))}


def _n_best(
    batch: HeldOut, names: list[str], weights: np.ndarray, ngrams: tuple, letters: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Return each translation's sentence, its features after the n-gram score, and its overlap."""
    found = batch.graph.search(dict(zip(names, weights, strict=True)), ngrams, _BEAM, _N_BEST)
    features = batch.graph.features(found, names)
    features = np.column_stack([found.scores - (features * weights).sum(axis=1), features])
    is_word = found.symbols >= 0
    starts = np.append(0, np.cumsum(is_word))[found.starts]
    owners, keys, sizes = _ngrams(batch.graph.words[found.symbols[is_word]], starts, letters)
    sentences, wanted, wanted_sizes = _ngrams(batch.words, batch.starts, letters)
    wanted, keys = np.sort(joint_keys(wanted, sentences)), joint_keys(keys, found.sentences[owners])
    once, groups = group(joint_keys(keys, owners))
    n_wanted = wanted.searchsorted(keys[once], "right") - wanted.searchsorted(keys[once])
    shared = np.minimum(np.bincount(groups), n_wanted) * sizes[once]
    n_shared = np.bincount(owners[once], shared, len(features))
    n_both = _RECALL**2 * np.bincount(sentences, wanted_sizes)[found.sentences]
    n_both += np.bincount(owners, sizes, len(features))
    return found.sentences, features, (1 + _RECALL**2) * n_shared, n_both


def _ngrams(words: np.ndarray, starts: np.ndarray, letters: np.ndarray) -> tuple[np.ndarray, ...]:
    """List the words and pairs of words: the sentence, the key and the weight of each."""
    owners = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    pairs = np.flatnonzero(room_after(starts) > 1)
    keys = np.append(words.astype(np.uint64), joint_keys(words[pairs], words[pairs + 1]))
    sizes = np.append(letters[words], np.full(len(pairs), _PAIR_LETTERS))
    return np.append(owners, owners[pairs]), keys, sizes


def _best_weights(
    sentences: np.ndarray,
    features: np.ndarray,
    shared: np.ndarray,
    sizes: np.ndarray,
    start: np.ndarray,
    prior: np.ndarray,
) -> np.ndarray:
    """Maximise the expected F-score of all the sentences together."""
    first = np.flatnonzero(np.diff(sentences, prepend=-1))
    owners = np.cumsum(np.diff(sentences, prepend=-1) > 0) - 1
    fixed, features = features[:, 0], features[:, 1:]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = fixed + np.einsum("ij,j->i", features, weights)  # BLAS rounds by its threads
        chances = np.exp(scores - np.maximum.reduceat(scores, first)[owners])
        chances /= np.add.reduceat(chances, first)[owners]
        total = (chances * sizes).sum()
        f_score = (chances * shared).sum() / total
        gains = (shared - f_score * sizes) * len(first) / total
        gains -= np.add.reduceat(chances * gains, first)[owners]
        slope = np.einsum("ij,i->j", features, chances * gains)
        away = weights - prior
        return _PULL * (away**2).sum() - len(first) * f_score, 2 * _PULL * away - slope

    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 50}).x
