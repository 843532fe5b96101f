"""Turn a vector's numbers into text and back. orjson does both far faster than NumPy."""

import struct
from contextlib import suppress

import numpy as np
import orjson

from .._utils.validation import brief
from ._stored import FLOAT32

NUMBER = r"[-+−]?(?:\d++(?:[.,]\d*+)?|[.,]\d++)(?:[eE][-+]?\d++)?"
# Numbers between spaces become a JSON array. A decimal comma, true and false must not parse.
AS_JSON = bytes.maketrans(b" ,tf", b",???")


def parse_numbers(cells: list[str], decimal_comma: bool) -> bytes:
    """Return the float32s. An error's message goes on from "line 7"."""
    text = "\0".join(cells).replace("−", "-")
    text = text.replace(",", ".") if decimal_comma else text
    if " " not in text:
        with suppress(OverflowError, ValueError, struct.error):
            listed = text.replace("\0", " ").encode().translate(AS_JSON)
            return struct.pack(f"<{len(cells)}f", *orjson.loads(b"[%b]" % listed))
    values = []
    for cell in cells:  # JSON has no ".5" and no "+1"
        plain = cell.replace("−", "-")
        try:
            values.append(float(plain.replace(",", ".") if decimal_comma else plain))
        except ValueError:
            raise ValueError(f"has {brief(cell)} in place of a number") from None
    with np.errstate(over="ignore"):
        vector = np.array(values, FLOAT32)
    if not np.isfinite(vector).all():
        raise ValueError("holds NaN, infinity or a number too large for float32")
    return vector.tobytes()


def as_float32(vectors: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        block = np.ascontiguousarray(vectors, dtype=FLOAT32)
    if not np.isfinite(block).all():
        raise ValueError("The vectors are too large for float32: write an .npz file.")
    return block


def as_text(vector: np.ndarray) -> bytes:
    """Print the shortest digits that read back exactly, with spaces between the numbers."""
    return orjson.dumps(vector, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].replace(b",", b" ")
