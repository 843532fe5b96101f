"""Read a file's JSON and arrays as plain data, on which migrations can work."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

_COLLECTIONS = {"tuple": tuple, "set": set, "frozenset": frozenset}


@dataclass(eq=False)
class Record:
    """One stored object, not yet built. Its values are plain data and other records."""

    name: str
    fields: dict[str, Any]  # such as "parameters" and "learned"


def read_records(entries: list[dict], read_array: Callable[[int], np.ndarray]) -> list[Record]:
    """Return the records in their stored order: each after its parts, and the model last."""
    records: list[Record] = []

    def decode(value: Any) -> Any:
        match value:
            case list():
                return [item if type(item) is str else decode(item) for item in value]
            case {"object": int(position)}:
                return records[position]
            case {"array": int(number)}:
                return read_array(number)
            case {"items": list(items), "shape": shape}:
                return np.fromiter(decode(items), object, len(items)).reshape(shape)
            case {"table": dict(columns)}:
                return _table({name: decode(column) for name, column in columns.items()})
            case {"dict": [keys, values]}:
                return dict(zip(decode(keys), decode(values), strict=True))
            case {"fields": dict(fields)}:
                return {name: decode(item) for name, item in fields.items()}
            case {"scalar": number, "dtype": str(dtype)} if np.dtype(dtype).kind in "biuf":
                return np.dtype(dtype).type(decode(number))
            case {"float": str(text)}:
                return float(text)
            case dict():
                [(tag, items)] = value.items()
                return _COLLECTIONS[tag](decode(items))
        return value

    for entry in entries:
        sections = {key: value for key, value in entry.items() if key != "class"}
        fields = {key: decode({"fields": value}) for key, value in sections.items()}
        records.append(Record(entry["class"], fields))
    return records


def replace_records(value: Any, replace: Callable[[Record], Any]) -> Any:
    """Return a value in which each record has become what `replace` makes of it."""
    if isinstance(value, Record):
        return replace(value)
    if type(value) in (list, tuple):
        return type(value)(v if type(v) is str else replace_records(v, replace) for v in value)
    if isinstance(value, dict):
        return {key: replace_records(item, replace) for key, item in value.items()}
    return value


def _table(columns: dict[str, np.ndarray]) -> np.ndarray:
    fields = [(name, column.dtype) for name, column in columns.items()]
    [shape] = {column.shape for column in columns.values()}
    table = np.empty(shape, fields)
    for name, column in columns.items():
        table[name] = column
    return table
