"""Run a text encoder on words, and keep the vectors of whole vocabularies on disk."""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, Protocol

import numpy as np

from .._utils.atomic import atomic_write
from .._utils.caches import cache_folder
from .._utils.imports import import_extra
from .._utils.validation import as_vectors, brief, check_finite_rows
from .linalg import unit_rows

WORDS_AT_ONCE = 2048  # between reports of progress
BATCH = 256  # words are short, so the library's 32 would leave the processor idle
# A few words are encoded anew, to recognise the encoder behind a cached file.
N_PROBES, WORDS_PER_PROBE = (3, 32), 200
SAME = 0.04  # distance of unit vectors; half precision moves them by about a quarter of that


class Encoder(Protocol):
    """Puts texts of several languages into one space, as a ``SentenceTransformer`` does."""

    def encode(self, texts: list[str], /) -> Any:
        """Compute vectors.

        Parameters
        ----------
        texts : list of str
            Words or phrases.

        Returns
        -------
        array-like of shape (n_texts, n_dimensions)
            A vector for each, which does not depend on the other texts.
        """


class AbsentEncoder:
    """Stands for an object that a model file could not hold."""

    def encode(self, texts: list[str]) -> Any:
        raise ValueError(
            "The encoder was an object, which a model file cannot hold. To fit again or to guess "
            "unknown words, pass it back with set_params(encoder=...)."
        )

    def __repr__(self) -> str:
        return "AbsentEncoder()"


def is_named(encoder: Any) -> bool:
    return isinstance(encoder, str | os.PathLike)


def check_encoder(encoder: Any) -> None:
    has_method = callable(getattr(encoder, "encode", None)) and not isinstance(encoder, type)
    if not (encoder is None or has_method or is_named(encoder)) or encoder == "":
        raise ValueError(
            "encoder must be the name or folder of a sentence-transformers model, or an object "
            f"with the method `encode`, got {brief(encoder)}."
        )


def load_encoder(encoder: Any, device: str = "cpu", download: bool = True) -> Encoder:
    return _load(os.path.expanduser(encoder), device, download) if is_named(encoder) else encoder


@lru_cache(maxsize=1)
def _load(name: str, device: str, download: bool) -> Encoder:
    library = import_extra("sentence_transformers", "encoder", f"The encoder {brief(name)}")
    torch = import_extra("torch", "encoder", "An encoder")
    # On processors without these instructions, half precision would be many times slower.
    flags: dict = getattr(torch.cpu, "get_capabilities", dict)()
    is_fast = device == "cpu" and (flags.get("avx512_bf16") or flags.get("amx_bf16"))
    options = {"dtype": torch.bfloat16 if is_fast else torch.float32}
    try:
        model = library.SentenceTransformer(
            name, device=device, local_files_only=not download, model_kwargs=options
        )
    except (OSError, ValueError) as error:
        advice = "" if download else " Only a fit downloads: load it with SentenceTransformer once."
        cause = str(error).strip().partition("\n")[0]
        raise OSError(f"The encoder {brief(name)} cannot be loaded: {cause}{advice}") from error
    return _InLargeBatches(model)


class _InLargeBatches:
    def __init__(self, model: Any) -> None:
        self.model = model

    def encode(self, texts: list[str]) -> Any:
        return self.model.encode(texts, batch_size=BATCH, show_progress_bar=False)


def encode(encoder: Encoder, texts: Sequence[str]) -> np.ndarray:
    """Return checked unit vectors. Vocabularies join a phrase's words by an underscore."""
    vectors = np.asarray(as_vectors(encoder.encode([text.replace("_", " ") for text in texts])))
    if vectors.ndim != 2 or len(vectors) != len(texts) or vectors.dtype.kind not in "fiu":
        raise ValueError(
            f"The encoder must return a vector for each of the {len(texts)} texts, but gave an "
            f"array of shape {vectors.shape} and dtype {vectors.dtype}."
        )
    check_finite_rows(vectors, "The encoder's output")
    return unit_rows(vectors.astype(np.float32))


def encode_vocabulary(encoder: Encoder, words: list[str], verbose: bool = False) -> np.ndarray:
    """Return half-precision unit vectors, from the cache if this encoder has made them before.

    An encoder is known by what it returns, so one that was retrained is never mistaken.
    """
    from tqdm.auto import tqdm

    n_probes = np.clip(len(words) // WORDS_PER_PROBE, *N_PROBES)
    rows = np.linspace(0, len(words) - 1, n_probes, dtype=int)
    probes = encode(encoder, [words[row] for row in rows])

    def matches(vectors: np.ndarray) -> bool:
        is_shaped = vectors.shape == (len(words), probes.shape[1])
        return is_shaped and np.linalg.norm(vectors[rows] - probes, axis=1).max() < SAME

    key = json.dumps([words, probes.shape[1], probes.argmax(axis=1).tolist()])
    name = f"encoded-{hashlib.sha256(key.encode()).hexdigest()[:32]}.npz"
    # A cache only saves time, so whatever is wrong with it, the words are encoded again.
    with (
        suppress(Exception),
        open(cache_folder() / name, "rb") as cached,
        np.load(cached) as stored,
    ):
        if matches(vectors := stored["vectors"]):
            return vectors
    vectors = np.empty((len(words), probes.shape[1]), np.float16)
    order = np.argsort(list(map(len, words)), kind="stable")  # a batch is padded to its longest
    with tqdm(total=len(words), desc="encoding", unit=" words", disable=not verbose) as progress:
        for batch in np.array_split(order, -(-len(words) // WORDS_AT_ONCE)):
            vectors[batch] = encode(encoder, [words[row] for row in batch])
            progress.update(len(batch))
    if matches(vectors):
        with suppress(OSError), atomic_write(cache_folder() / name) as file:
            np.savez(file, vectors=vectors)
    return vectors
