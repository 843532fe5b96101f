"""Which path serves a search. All of them give the same result, so only time is at stake."""

import re
from functools import cache
from typing import Any

from .._utils.imports import import_extra, importing
from ._numpy_path import NumpyPath

NUMPY = NumpyPath()
TINY = 2**14  # pairs that NumPy answers as fast as any kernel
WORTH_COMPILING = 10**8  # pairs that take NumPy about as long as importing numba
LARGEST_COMPILED_K = 512  # a kernel's insertion costs O(k)
WIDEST_INTEGER = 2048  # beyond this the rotation costs more than it saves

_pairs_searched = 0


def choose_path(n_queries: int, n_candidates: int, width: int, k: int, reused: bool) -> Any:
    """Stay in NumPy until the process has searched enough to repay loading the kernels."""
    global _pairs_searched
    n_pairs = n_queries * n_candidates
    if n_pairs <= TINY or k > LARGEST_COMPILED_K:
        return NUMPY
    _pairs_searched += n_pairs
    if _pairs_searched < WORTH_COMPILING:
        return NUMPY
    paths = _load_kernels()
    # Packing a row costs about as much as multiplying it by twice `width` others.
    repays_packing = reused or min(n_queries, n_candidates) > 2 * width
    return (
        next(iter(paths.values())) if repays_packing and width <= WIDEST_INTEGER else paths["blas"]
    )


@cache
def _load_kernels() -> dict[str, Any]:
    with importing:
        from ._compiled_paths import compiled_paths

        return compiled_paths()


def device_path(device: Any) -> Any:
    if not (isinstance(device, str) and re.fullmatch(r"cuda(:\d+)?", device)):
        raise ValueError(f'device must be "cpu", "cuda" or "cuda:<number>", got {device!r}.')
    import_extra("torch", "gpu", f"device={device!r}", ' Or use device="cpu".')
    with importing:
        from ._torch_path import cuda_path

        return cuda_path(device)
