"""Give vectors to words and phrases that a vocabulary lacks."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.preprocessing import normalize

from .._core.encoders import encode
from .._core.linalg import is_present
from .._core.spaces import EmbeddingSpace
from .._core.spelling import Spelling
from .._core.subwords import LONGEST_WORD, compose_vector
from .._core.tokens import tokenize
from .._utils.forks import cached_property
from ._encoding import Encoding, reduced

N_ALIKE = 10  # known words whose vectors are averaged
TEMPERATURE = 0.1  # a word that is this much less alike gets about a third of the share
LEAST_ALIKE = 0.3  # cosine of letter n-grams; with less, there is no answer
GUESSED = {False: 0.75, True: 0.9}  # of a known word's probability, by whether there is an encoder
RARE = 300  # the rank from which a word counts half in a phrase, so that "l'" counts for little
COMPARED_AT_ONCE = 256  # words


def is_guessable(word: Any) -> bool:
    return isinstance(word, str) and len(word) <= LONGEST_WORD and any(map(str.isalnum, word))


class Guesser:
    def __init__(self, space: EmbeddingSpace, encoding: Encoding | None, search: Any) -> None:
        self.space, self.encoding, self.search = space, encoding, search

    def guess(self, texts: list[str], encoder: Any) -> tuple[np.ndarray, Any]:
        """Return vectors in the language's own space, or zeros, and the encoder's if it is used."""
        encoded = None
        if self.encoding:
            whole = encode(encoder, texts)
            encoded = reduced(whole, self.encoding["mean"], self.encoding["axes"]).astype("f4")
        parts = [self._parts(text) for text in texts]
        words = [word for part in parts for word in part]
        rows = self.space.lookup(words)
        vectors = self.space.vectors[rows].astype(np.float32)
        new = np.flatnonzero((rows < 0) | ~is_present(vectors))
        owners = np.repeat(np.arange(len(texts)), list(map(len, parts)))
        if len(new):
            vectors[new] = self._unknown(
                [words[at] for at in new], None if encoded is None else encoded[owners[new]]
            )
        ranks = np.where(rows < 0, len(self.space), self.space.ranks[rows]) + 1
        weights = is_present(vectors) * (ranks / (ranks + RARE) if self.space.ordered else 1.0)
        shares = sparse.csr_array((weights, (owners, np.arange(len(words)))))
        return (normalize(shares, "l1") @ vectors).astype(np.float32), encoded

    def _parts(self, text: str) -> list[str]:
        """Return a phrase as the vocabulary spells it, or else its words."""
        for joined in (separator.join(text.split()) for separator in ("_", "-", "")):
            if self.space.lookup([joined])[0] >= 0:
                return [joined]
        pieces = tokenize(text.replace("_", " ").replace("-", " "))
        words = [word for word in pieces if any(map(str.isalnum, word))]
        return [word if self.space.lookup([word])[0] >= 0 else word.rstrip("'’") for word in words]

    def _unknown(self, words: list[str], encoded: Any) -> np.ndarray:
        vectors = np.zeros((len(words), self.space.vectors.shape[1]), np.float32)
        if (subwords := self.space.subwords) is not None:
            vectors[:] = [compose_vector(subwords, word) for word in words]
        left = np.flatnonzero(~is_present(vectors))
        for block in np.array_split(left, -(-len(left) // COMPARED_AT_ONCE)) if len(left) else ():
            if encoded is None:
                likeness, rows = self._spelled_alike([words[at] for at in block])
            else:
                likeness, rows = self.search.top_k(encoded[block], self._encoded, N_ALIKE)
            shares = softmax(likeness / TEMPERATURE, axis=1) * (
                likeness[:, :1] >= LEAST_ALIKE * (encoded is None)
            )
            vectors[block] = np.einsum("qk,qkd->qd", shares, self.space.vectors[rows], dtype="f4")
        return vectors

    def _spelled_alike(self, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
        known, rarity = self._grams
        likeness = (normalize(Spelling(words).long_grams * rarity) @ known).toarray()
        k = min(N_ALIKE, likeness.shape[1])
        rows = np.argpartition(-likeness, np.arange(k), axis=1)[:, :k]
        return np.take_along_axis(likeness, rows, axis=1), rows

    @cached_property
    def _grams(self) -> tuple[Any, np.ndarray]:
        grams = Spelling(self.space.words).long_grams
        rarity = np.log1p(len(self.space) / (1 + grams.sum(axis=0))).astype(np.float32)
        return normalize(grams * rarity).T.tocsr(), rarity

    @cached_property
    def _encoded(self) -> Any:
        assert self.encoding is not None
        return self.search.prepare(self.encoding["vectors"].astype(np.float32))
