"""Name a file that is not text for what it is, where its encoding would be blamed."""

import re

_EXPORT = "Load it with the program that wrote it, and save it as CSV."
_UNPACK = "Unpack it first."
_VECTORS = "Only read_embeddings takes it."
# These also need a control byte near the start, since a text may begin with the same letters.
_BINARY = [
    (rb"\x1f\x8b", "compressed by gzip", "Give it a name that ends in one .gz."),
    (rb"BZh[1-9]1AY&SY", "compressed by bzip2", "Give it a name that ends in one .bz2."),
    (rb"\xfd7zXZ\0", "compressed by xz", "Give it a name that ends in one .xz."),
    (rb"\x28\xb5\x2f\xfd", "compressed by Zstandard", _UNPACK),
    (rb"7z\xbc\xaf|Rar!\x1a|.{257}ustar(?:\0|  \0)", "a 7z, RAR or tar archive", _UNPACK),
    (
        rb"PK\x03\x04.*?/data\.pkl|\x80\x02\x8a\x0a\x6c\xfc",
        "a PyTorch file, whose pickle is unsafe to load",
        "If you trust it, use torch.load, and pass its tensor and words to EmbeddingSpace.",
    ),
    (
        rb"PK\x03\x04.*?(?:\[Content_Types\]\.xml|xl/workbook|opendocument)|\xd0\xcf\x11\xe0",
        "an Excel workbook or another office document",
        "Save it as CSV, or a dictionary or parallel text under a name that ends in .xlsx.",
    ),
    (rb"PK\x03\x04", "a zip archive", _UNPACK),
    (
        rb"\x80[\x02-\x05]",
        "a pickle, which is unsafe to load",
        "If you trust it, load it with the library that saved it, such as gensim, and pass that "
        "object.",
    ),
    (rb"\x89HDF", "an HDF5 file", "Read it with h5py, and pass the arrays."),
    (rb"ARROW1|\xff\xff\xff\xff.{3}\0", "an Arrow or Feather file", "Save it as Parquet."),
    (rb"SQLite format 3", "an SQLite database", _EXPORT),
    (rb"GGUF", "a GGUF model", _EXPORT),
    (rb"I(?:xF[2I]|xM[p2]|xPq|xSQ|wFl|wPQ|HNf)", "a Faiss index", _EXPORT),
    (rb"RD[XA][23]\n|X\n\0\0\0[\x02\x03]|MATLAB \d", "an R or MATLAB data file", _EXPORT),
    (rb"%PDF-", "a PDF document", "Save its table as CSV."),
    (
        rb"\xde\x12\x04\x95|\x95\x04\x12\xde",
        "a compiled MO catalogue",
        "Name it .mo for read_parallel.",
    ),
    (rb"PAR1", "a Parquet file", _VECTORS),
    (rb"\x93NUMPY", "a NumPy array", _VECTORS),
]
_TEXT = [
    (rb"version https://git-lfs", "a Git LFS pointer", "Fetch the file with `git lfs pull`."),
    (rb"(?i:<!doctype html)[^\t\n]*\n", "a web page", "Download the file itself."),
    (
        rb"<\?xml version[^\t\n]*(?:\n|\Z)",
        "XML",
        "Name it for its format: read_parallel takes .tmx and .xlf, and read_dictionary .tbx.",
    ),
]
_JSON = [(rb"[\[{]\s*[\[{\"\d-]", "JSON", "Load it with the json module, and pass its content.")]
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1a]")


def refuse_other_formats(head: bytes, suffix: str) -> None:
    """Raise if a file's first bytes are those of a format that is neither a table nor lines."""
    formats = _TEXT + _JSON * (suffix in (".json", ".jsonl", ".ndjson"))
    for signature, name, remedy in formats + _BINARY * bool(_CONTROL_BYTE.search(head)):
        if re.match(signature, head.removeprefix(b"\xef\xbb\xbf"), re.DOTALL):
            raise ValueError(f"this is {name}. {remedy}")
