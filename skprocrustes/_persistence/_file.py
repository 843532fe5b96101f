"""The model file: a ZIP archive of one JSON document and NumPy arrays."""

import errno
import json
import math
import os
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
import sklearn
from numpy.lib import format as npy
from sklearn.base import BaseEstimator

from .._core.spaces import as_space
from .._utils.atomic import atomic_write
from ._build import Builder
from ._document import read_records
from ._encode import NUMERIC_KINDS, Encoder
from ._migrations import MIGRATIONS, current_format
from ._vocabularies import fingerprint

_FORMAT, _DOCUMENT = "skprocrustes model", "model.json"
# What zipfile, json, NumPy and the constructors raise on bytes that are not what they expect.
_SIGNS_OF_DAMAGE = (
    *(zipfile.BadZipFile, EOFError, OSError, RuntimeError, SyntaxError, TokenError),
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
)


def save_model(model: Any, path: str | os.PathLike, *, vocabularies: bool = True) -> None:
    """Save an estimator in one file, whole or not at all, that later releases can load.

    The file holds data and no code. See :ref:`saving`.

    Parameters
    ----------
    model : estimator
        Any estimator of this package, fitted or not, or a pipeline of them. A part of your own,
        such as a function, raises a ``ValueError`` that names its parameter.
    path : str or path-like
        The file, under any name.
    vocabularies : bool, default=True
        Whether to store the spaces that the model was given, which are most of its size.
        Otherwise pass them to :func:`load_model`.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from skprocrustes import ProcrustesAligner, load_model, save_model
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_model(ProcrustesAligner(scale=True), pathlib.Path(folder, "aligner.model"))
    ...     load_model(pathlib.Path(folder, "aligner.model"))
    ProcrustesAligner(scale=True)
    """
    from .. import __version__

    if not isinstance(model, BaseEstimator):
        raise ValueError(f"model must be an estimator, got {type(model).__name__}.")
    encoder = Encoder(vocabularies)
    encoder.encode(model, "")
    document = {
        "format": _FORMAT,
        "version": current_format(),
        "written_by": {"skprocrustes": __version__, "scikit-learn": sklearn.__version__},
        "objects": encoder.objects,
    }
    # A bare ZipInfo has a fixed date, so that equal models give equal files.
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_DOCUMENT), json.dumps(document, separators=(",", ":")))
        for number, array in enumerate(encoder.arrays):
            with archive.open(zipfile.ZipInfo(f"{number}.npy"), "w", force_zip64=True) as member:
                npy.write_array(member, array, version=(1, 0), allow_pickle=False)


def load_model(
    path: str | os.PathLike, *, spaces: Sequence[Any] = (), device: str | None = None
) -> Any:
    """Load a model that :func:`save_model` wrote. No code in the file is run.

    Parameters
    ----------
    path : str or path-like
        The file. One that is damaged, or from a newer release, raises a ``ValueError``.
    spaces : list of EmbeddingSpace, default=()
        For a model that was saved without its vocabularies: the same spaces, in any order.
        Without them, it can only map vectors.
    device : str, optional
        Where the model searches, such as ``"cpu"`` for one that was fitted on a GPU. By default,
        where it did when it was saved.

    Returns
    -------
    estimator
        A model that answers as the saved one did.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from skprocrustes import BootstrapDictionaryInducer, load_model, save_model
    >>> from skprocrustes.datasets import make_aligned_spaces
    >>> data = make_aligned_spaces(200, 10, random_state=0)
    >>> inducer = BootstrapDictionaryInducer(data.source, data.target, max_iter=0)
    >>> inducer = inducer.fit(data.words, data.translations)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "small.model")
    ...     save_model(inducer, path, vocabularies=False)
    ...     loaded = load_model(path, spaces=[data.source, data.target])
    >>> bool((loaded.predict(data.words) == inducer.predict(data.words)).all())
    True
    """
    if not isinstance(spaces, list | tuple):
        raise ValueError("spaces must be a list of spaces: write spaces=[source, target].")
    given = {fingerprint(space): space for space in map(as_space, spaces)}
    with open(Path(path).expanduser(), "rb") as file:
        with _blaming(path):
            archive = _open_archive(file)
            document = json.loads(archive.read(_DOCUMENT))
            version = document["version"]
            if document["format"] != _FORMAT or version < 1:
                raise ValueError("it does not name a known format")
        if version > current_format():
            raise ValueError(
                f"{path} is a model of format {version}, from a newer release. This one reads up "
                f"to format {current_format()}: upgrade skprocrustes."
            )
        with _blaming(path):
            record = read_records(document["objects"], cache(partial(_read_array, archive)))[-1]
            for migrate in MIGRATIONS[version - 1 :]:
                record = migrate(record)
            model = (builder := Builder(given, device)).build(record)
    if given and not builder.left_out:
        raise ValueError(f"{path} lacks no vocabulary: load it without spaces.")
    if given and (missing := [s for key, s in builder.left_out.items() if key not in given]):
        raise ValueError(
            f"spaces lacks a vocabulary that {path} was saved with, of {missing[0].shape[0]} words "
            f"and {missing[0].shape[1]} dimensions. Words, vectors and order must be the same, so "
            "read the same file with the same max_words."
        )
    return model


@contextmanager
def _blaming(path: str | os.PathLike) -> Iterator[None]:
    try:
        yield
    except _SIGNS_OF_DAMAGE as error:
        # A damaged offset makes an invalid seek. With any other number, the system failed.
        if getattr(error, "errno", None) not in (None, errno.EINVAL):
            raise
        raise ValueError(
            f"{path} is damaged, cut short, or not a model that save_model wrote ({error})."
        ) from error


def _open_archive(file: IO[bytes]) -> zipfile.ZipFile:
    """Refuse members that would take more memory than the file takes on disk."""
    archive = zipfile.ZipFile(file)
    members = archive.infolist()
    if any(member.compress_type != zipfile.ZIP_STORED for member in members):
        raise ValueError("its members are compressed")
    if sum(member.file_size for member in members) > os.fstat(file.fileno()).st_size:
        raise ValueError("its members are larger than itself")
    return archive


def _read_array(archive: zipfile.ZipFile, number: int) -> np.ndarray:
    info = archive.getinfo(f"{number}.npy")
    with archive.open(info) as member:
        npy.read_magic(member)
        shape, _, dtype = npy.read_array_header_1_0(member)
        # With the right size the member is read to its end, where zipfile checks its checksum.
        size = member.tell() + math.prod(shape) * dtype.itemsize
        if dtype.kind not in NUMERIC_KINDS or size != info.file_size:
            raise ValueError(f"{info.filename} is not the plain array that it claims to be")
        member.seek(0)
        return npy.read_array(member, allow_pickle=False)
