"""Build a model from records of the current format."""

import inspect
from typing import Any

import numpy as np
from scipy import sparse

from ._document import Record, replace_records
from ._schema import SCHEMAS, class_of, is_foreign
from ._vocabularies import AbsentSpace

_SPARSE = {"csr_array": sparse.csr_array, "csr_matrix": sparse.csr_matrix}


class Builder:
    """`spaces` holds the vocabularies that the user passed back, by their fingerprints."""

    def __init__(self, spaces: dict[str, Any], device: str | None) -> None:
        self.left_out: dict[str, AbsentSpace] = {}
        self._spaces, self._device = spaces, device
        self._built: dict[Record, Any] = {}

    def build(self, record: Record) -> Any:
        if record not in self._built:
            self._built[record] = self._make(
                record.name, **replace_records(record.fields, self.build)
            )
        return self._built[record]

    def _make(self, name: str, parameters: dict, learned: Any = None, output: Any = None) -> Any:
        if name == "AbsentSpace":
            absent = self.left_out.setdefault(parameters["sha256"], AbsentSpace(**parameters))
            return self._spaces.get(absent.sha256, absent)
        if name in _SPARSE:
            parts = parameters["data"], parameters["indices"], parameters["indptr"]
            matrix = _SPARSE[name](parts, shape=parameters["shape"])
            matrix.check_format()
            return matrix
        if name == "RandomState":
            random = np.random.RandomState()
            random.set_state(parameters["state"])
            return random
        kind = class_of(name)
        if is_foreign(name):  # its version here may have other parameters
            accepted = inspect.signature(kind).parameters
            parameters = {key: value for key, value in parameters.items() if key in accepted}
        if self._device is not None and "device" in parameters:
            parameters["device"] = self._device
        part = kind(**parameters)
        for attribute, value in (learned or {}).items():
            if attribute in SCHEMAS[name].learned:
                setattr(part, attribute, value)
            elif not is_foreign(name):
                raise ValueError(f"a {name} has no {attribute!r}")
        return part.set_output(**output) if output else part
