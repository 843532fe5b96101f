"""Turn a model into JSON values and plain arrays."""

import math
import os
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

from .._core.dictionaries import read_pairs
from .._core.encoders import AbsentEncoder, is_named
from .._core.spaces import EmbeddingSpace
from ._schema import SCHEMAS, is_foreign, stored_name
from ._vocabularies import AbsentSpace, fingerprint, with_spaces

NUMERIC_KINDS = "biufU"
DICTIONARIES = "dictionary", "target_dictionary", "titles"  # parameters that hold one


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
        if isinstance(value, Mapping) and all(type(key) is str for key in value):
            return {"fields": {key: self.encode(item, where) for key, item in value.items()}}
        if isinstance(value, Mapping):
            return {"dict": self.encode([list(value), list(value.values())], where)}
        if isinstance(value, np.ndarray):
            return self._array(value, where)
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
        name, parameters = self._take_apart(value, where)
        entry: dict[str, Any] = {"class": name, "parameters": {}}
        for field, part in parameters.items():
            inner = where
            if isinstance(value, BaseEstimator):
                inner = f"{where}__{field}" if where else field
                if field == "encoder" and part is not None:  # its vectors are kept, and not it
                    part = os.fspath(part) if is_named(part) else AbsentEncoder()
                if field == "parser" and isinstance(part, list | tuple):
                    part = type(part)(map(_parser_name, part))
                part, spaces = with_spaces(
                    field, _as_table(part) if field in DICTIONARIES else part
                )
                if not self._vocabularies:
                    self._left_out.update(map(fingerprint, spaces))
            if name == "sklearn.Pipeline" and field == "steps":
                for label, step in part:  # only so that an error names the step
                    self.encode(step, f"{where}__{label}" if where else label)
            entry["parameters"][field] = self.encode(part, inner)
        attributes = (
            [a for a in SCHEMAS[name].learned if a in vars(value)] if name in SCHEMAS else []
        )
        if attributes:
            entry["learned"] = {a: self.encode(getattr(value, a), where) for a in attributes}
        # scikit-learn has no public way to read what set_output has set.
        if output := getattr(value, "__dict__", {}).get("_sklearn_output_config"):
            entry["output"] = output
        return entry

    def _take_apart(self, value: Any, where: str) -> tuple[str, dict[str, Any]]:
        """Return an object's stored name, and its parameters."""
        if isinstance(value, AbsentSpace):
            return "AbsentSpace", vars(value)
        is_space = isinstance(value, EmbeddingSpace)
        if is_space and self._left_out and (sha256 := fingerprint(value)) in self._left_out:
            return "AbsentSpace", {"sha256": sha256, "shape": value.vectors.shape}
        if type(value) in (sparse.csr_array, sparse.csr_matrix):
            fields = "data", "indices", "indptr", "shape"
            return type(value).__name__, {field: getattr(value, field) for field in fields}
        if type(value) is np.random.RandomState and isinstance(value.get_state(), tuple):
            return "RandomState", {"state": value.get_state()}
        if not (name := "EmbeddingSpace" if is_space else stored_name(type(value))):
            raise _unsaveable(getattr(value, "__qualname__", type(value).__qualname__), where)
        if is_foreign(name):
            return name, value.get_params(deep=False)
        return name, {field: getattr(value, field) for field in SCHEMAS[name].parameters}


def _parser_name(parser: Any) -> Any:
    """A loaded spaCy pipeline is stored as its package or its folder, if it has one."""
    if folder := getattr(parser, "path", None):
        package = f"{parser.lang}_{parser.meta['name']}"
        parser = package if package.isidentifier() and find_spec(package) else folder
    return os.fspath(parser) if isinstance(parser, os.PathLike) else parser


def _as_table(dictionary: Any) -> Any:
    """Store a dictionary that is in another library's containers as a structured array."""

    def is_plain(value: Any) -> bool:
        if isinstance(value, Mapping | list | tuple | set | frozenset):
            return all(map(is_plain, value.values() if isinstance(value, Mapping) else value))
        return isinstance(value, str | np.ndarray | Iterator) or not np.iterable(value)

    if is_plain(dictionary):
        return dictionary
    table = read_pairs(dictionary, name="A dictionary")
    columns = {"source": table.per_pair(table.words), "target": table.translations}
    columns |= {str(name): table.per_pair(values) for name, values in table.columns.items()}
    return np.array(list(zip(*columns.values(), strict=True)), [(name, object) for name in columns])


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
