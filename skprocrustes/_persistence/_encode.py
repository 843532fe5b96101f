"""Turn a model into JSON values and plain arrays."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

from .._core.spaces import EmbeddingSpace
from ._classes import state_of, stored_name
from ._vocabularies import AbsentSpace, fingerprint, with_spaces

NUMERIC_KINDS = "biufU"


class Encoder:
    """Collects `objects`, each after its own parts, and `arrays`. What is shared is stored once."""

    def __init__(self, vocabularies: bool) -> None:
        self.objects: list[dict] = []
        self.arrays: list[np.ndarray] = []
        self._vocabularies = vocabularies
        self._left_out: set[str] = set()
        # Each holds on to what it has seen, so that no address is used twice.
        self._seen: dict[Any, tuple[dict, Any]] = {}

    def encode(self, value: Any, where: str) -> Any:
        """`where` is the parameter that holds the value, as `set_params` would name it."""
        if isinstance(value, str):
            return str(value)
        if isinstance(value, np.generic):
            return {"scalar": self.encode(value.item(), where), "dtype": value.dtype.name}
        if value is None or type(value) in (bool, int):
            return value
        if type(value) is float:
            return value if math.isfinite(value) else {"float": str(value)}
        if isinstance(value, list):
            return [item if type(item) is str else self.encode(item, where) for item in value]
        if type(value) is tuple:
            return {"tuple": self.encode(list(value), where)}
        if isinstance(value, set | frozenset):
            tag = "set" if isinstance(value, set) else "frozenset"
            return {tag: self.encode(sorted(value, key=repr), where)}
        if isinstance(value, Mapping):
            return {"dict": self.encode([list(value), list(value.values())], where)}
        if isinstance(value, np.ndarray):
            return self._array(value, where)
        if hasattr(value, "iloc"):  # a dictionary, as frames of vectors have become spaces
            plain = value.to_records(index=False) if value.ndim == 2 else value.to_numpy()
            return self._array(plain, where)
        if id(value) not in self._seen:
            self.objects.append(self._object(value, where))
            self._seen[id(value)] = {"object": len(self.objects) - 1}, value
        return self._seen[id(value)][0]

    def _array(self, array: np.ndarray, where: str) -> dict:
        if array.dtype.names:
            return {"table": {name: self._array(array[name], where) for name in array.dtype.names}}
        if array.dtype == object:
            return {"items": self.encode(array.ravel().tolist(), where), "shape": array.shape}
        if array.dtype.kind not in NUMERIC_KINDS:
            raise _unsaveable(f"an array of {array.dtype}", where)
        memory = array.ctypes.data, array.shape, array.strides, array.dtype
        if memory not in self._seen:
            # The order in memory decides how products round, so keep it.
            self.arrays.append(array if array.flags.forc else array.copy(order="K"))
            self._seen[memory] = {"array": len(self.arrays) - 1}, array
        return self._seen[memory][0]

    def _object(self, value: Any, where: str) -> dict:
        name, state = self._take_apart(value, where)
        encoded = {}
        for field, part in state.items():
            inner = where
            if isinstance(value, BaseEstimator):
                inner = f"{where}__{field}" if where else field
                part, spaces = with_spaces(field, part)
                if not self._vocabularies:
                    self._left_out.update(map(fingerprint, spaces))
            if name == "sklearn.Pipeline" and field == "steps":
                for label, step in part:  # only so that an error names the step
                    self.encode(step, f"{where}__{label}" if where else label)
            encoded[field] = self.encode(part, inner)
        return {"class": name, "state": encoded}

    def _take_apart(self, value: Any, where: str) -> tuple[str, dict[str, Any]]:
        if isinstance(value, AbsentSpace):
            return "AbsentSpace", vars(value)
        if isinstance(value, EmbeddingSpace):
            if self._left_out and (sha256 := fingerprint(value)) in self._left_out:
                return "AbsentSpace", {"sha256": sha256, "shape": value.vectors.shape}
            fields = "vectors", "words", "counts", "ordered"
            return "EmbeddingSpace", {field: getattr(value, field) for field in fields}
        if type(value) in (sparse.csr_array, sparse.csr_matrix):
            fields = "data", "indices", "indptr", "shape"
            return type(value).__name__, {field: getattr(value, field) for field in fields}
        if type(value) is np.random.RandomState and isinstance(value.get_state(), tuple):
            return "RandomState", {"state": value.get_state()}
        if name := stored_name(type(value)):
            return name, state_of(value)
        raise _unsaveable(getattr(value, "__qualname__", type(value).__qualname__), where)


def _unsaveable(what: str, where: str) -> ValueError:
    if not where:
        return ValueError(
            f"{what} cannot be saved: model must be an estimator of this package, or a Pipeline "
            "of them. Of a grid search, save best_estimator_."
        )
    return ValueError(
        f"The parameter {where!r} cannot be saved: it holds {what}, and a model file holds no "
        "code, only data and known classes. Use a built-in part, or pickle the model if only you "
        "will load it."
    )
