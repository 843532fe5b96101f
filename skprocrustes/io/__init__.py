"""Read and write vector files and dictionaries."""

from ._landmarks import read_landmarks
from ._read_dictionary import read_dictionary
from ._read_embeddings import read_embeddings
from ._vector_file import VectorFile, store_outputs
from ._verdicts import VERDICT
from ._write_dictionary import (
    DETAILED_FORMATS,
    check_dictionary_format,
    dictionary_format,
    write_dictionary,
)
from ._write_embeddings import write_embeddings

__all__ = [
    "read_dictionary",
    "read_embeddings",
    "read_landmarks",
    "write_dictionary",
    "write_embeddings",
]
