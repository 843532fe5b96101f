"""The one way in which this package compiles a function."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba


def jit(function: Callable | None = None, **options: Any) -> Any:
    """Compile on first call, release the GIL, and cache the machine code on disk."""
    if function is None:
        return partial(jit, **options)
    try:
        return numba.njit(function, nogil=True, cache=True, **options)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return numba.njit(function, nogil=True, **options)
