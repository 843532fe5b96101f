"""Leave vocabularies out of a file, and know them again when they are passed back."""

import hashlib
import json
from typing import Any, NoReturn

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import gen_batches

from .._core.spaces import EmbeddingSpace, as_space


def with_spaces(parameter: str, value: Any) -> tuple[Any, list[EmbeddingSpace]]:
    """Return an estimator's parameter with each vocabulary in it as a space, and those spaces."""
    items: Any = []
    if parameter in ("source", "target", "space", "embeddings"):
        value = _convert(value)
        items = [value]
    elif parameter == "support" and isinstance(value, list | tuple):
        value = items = type(value)(map(_convert, value))
    return value, [item for item in items if isinstance(item, EmbeddingSpace)]


def _convert(value: Any) -> Any:
    return value if isinstance(value, BaseEstimator | AbsentSpace | None) else as_space(value)


def fingerprint(space: EmbeddingSpace) -> str:
    counts = None if space.counts is None else space.counts.tolist()
    digest = hashlib.sha256(json.dumps([space.words.tolist(), counts, space.ordered]).encode())
    for rows in gen_batches(len(space), 4096):
        digest.update(np.ascontiguousarray(space.vectors[rows], "<f4").data)
    return digest.hexdigest()


class AbsentSpace:
    """Stands for a vocabulary that was left out. It knows its shape, and refuses all else."""

    def __init__(self, sha256: str, shape: tuple[int, ...]) -> None:
        self.sha256, self.shape = sha256, shape

    @property
    def vectors(self) -> "AbsentSpace":
        return self

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise ValueError(
            "This model was saved without its vocabularies, so it can only map vectors. To use "
            "words, pass them back: load_model(path, spaces=[source, target])."
        )

    __array__ = __contains__ = __getitem__ = __iter__ = __len__ = _refuse

    def __getattr__(self, name: str) -> NoReturn:
        if not name.startswith("_") and hasattr(EmbeddingSpace, name):
            self._refuse()
        raise AttributeError(name)

    def __repr__(self) -> str:
        return f"AbsentSpace({self.shape[0]} words, {self.shape[1]} dimensions)"
