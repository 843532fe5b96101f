import gzip
import io
import pickle
import zipfile

import pytest

from skprocrustes.io import read_dictionary, read_embeddings
from skprocrustes.metrics import read_blind_sheet
from skprocrustes.parallel import read_parallel


def zipped(member):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(member, "content")
    return content.getvalue()


FILES = {
    "gzip": gzip.compress(b"dog chien\n"),
    "Zstandard": b"\x28\xb5\x2f\xfd\x04\x58",
    "Excel workbook": zipped("[Content_Types].xml"),
    "PyTorch file": zipped("vectors/data.pkl"),
    "zip archive": zipped("glove.txt"),
    "pickle": pickle.dumps({"dog": [0.5]}),
    "HDF5": b"\x89HDF\r\n\x1a\n\0",
    "Feather": b"ARROW1\0\0",
    "SQLite": b"SQLite format 3\0",
    "Git LFS": b"version https://git-lfs.github.com/spec/v1\nsize 12\n",
    "web page": b"<!DOCTYPE html>\n<p>Not found</p>\n",
    "JSON": b'{"dog": [0.5, 1.5]}\n',
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    "read", [read_dictionary, read_embeddings, read_parallel, read_blind_sheet]
)
def test_a_format_that_is_not_read_is_named(saved, read, name):
    with pytest.raises(ValueError, match=f"file.json: this is [^.]*{name}"):
        read(saved(FILES[name], "file.json"))


@pytest.mark.parametrize("word", ["PAR1", "GGUF", "%PDF-", "ARROW1"])
def test_a_word_is_no_signature(saved, word):
    assert list(read_embeddings(saved(f"{word} 0.5 1.5\n"))) == [word]
