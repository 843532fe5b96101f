"""Rebuild a model from JSON values and plain arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from .._core.spaces import EmbeddingSpace
from ._classes import build
from ._vocabularies import AbsentSpace

_COLLECTIONS = {"tuple": tuple, "set": set, "frozenset": frozenset}
_SPARSE = {"csr_array": sparse.csr_array, "csr_matrix": sparse.csr_matrix}


class Decoder:
    """`spaces` holds the vocabularies that the user passed back, by their fingerprints."""

    def __init__(
        self,
        version: int,
        read_array: Callable[[int], np.ndarray],
        spaces: dict[str, Any],
        device: str | None,
    ) -> None:
        self.objects: list = []
        self.left_out: dict[str, AbsentSpace] = {}
        self._version, self._read_array, self._spaces = version, read_array, spaces
        self._device = device

    def add_object(self, entry: dict) -> None:
        state = {field: self._decode(value) for field, value in entry["state"].items()}
        if self._device is not None and "device" in state:
            state["device"] = self._device
        self.objects.append(self._build(entry["class"], state))

    def _build(self, name: str, state: dict[str, Any]) -> Any:
        if name == "EmbeddingSpace":
            return EmbeddingSpace(**state)
        if name == "AbsentSpace":
            absent = self.left_out.setdefault(state["sha256"], AbsentSpace(**state))
            return self._spaces.get(absent.sha256, absent)
        if name in _SPARSE:
            parts = state["data"], state["indices"], state["indptr"]
            matrix = _SPARSE[name](parts, shape=state["shape"])
            matrix.check_format()
            return matrix
        if name == "RandomState":
            random = np.random.RandomState()
            random.set_state(state["state"])
            return random
        return build(name, state, self._version)

    def _decode(self, value: Any) -> Any:
        match value:
            case list():
                return [item if type(item) is str else self._decode(item) for item in value]
            case {"object": int(position)}:
                return self.objects[position]
            case {"array": int(number)}:
                return self._read_array(number)
            case {"items": list(items), "shape": shape}:
                return np.fromiter(self._decode(items), object, len(items)).reshape(shape)
            case {"table": dict(columns)}:
                return _table({name: self._decode(column) for name, column in columns.items()})
            case {"dict": [keys, values]}:
                return dict(zip(self._decode(keys), self._decode(values), strict=True))
            case {"scalar": number, "dtype": str(dtype)} if np.dtype(dtype).kind in "biuf":
                return np.dtype(dtype).type(self._decode(number))
            case {"float": str(text)}:
                return float(text)
            case dict():
                [(tag, items)] = value.items()
                return _COLLECTIONS[tag](self._decode(items))
        return value


def _table(columns: dict[str, np.ndarray]) -> np.ndarray:
    fields = [(name, column.dtype) for name, column in columns.items()]
    [shape] = {column.shape for column in columns.values()}
    table = np.empty(shape, fields)
    for name, column in columns.items():
        table[name] = column
    return table
