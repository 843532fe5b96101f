"""The one way in which this package compiles a function.

The cache on disk only saves time, so no fault in it may stop a program. numba has no public
setting for that, and its cache class is extended here.
"""

import pickle
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import numba
from numba.core import caching, dispatcher, serialize
from numba.core.compiler_lock import global_compiler_lock

from .forks import delay_forks

delay_forks(global_compiler_lock)


def jit(function: Callable | None = None, **options: Any) -> Any:
    """Compile on first call, release the GIL, and cache the machine code on disk."""
    if function is None:
        return partial(jit, **options)
    compiled: Any = numba.njit(function, nogil=True, **options)
    compiled._cache = _open_cache(_CheckedCache, function)
    return compiled


@contextmanager
def tolerant_caches() -> Iterator[None]:
    """Give the same tolerance to the kernels of a library that is imported in this block."""
    module: Any = dispatcher
    usual, module.FunctionCache = module.FunctionCache, partial(_open_cache, _TolerantCache)
    try:
        yield
    finally:
        module.FunctionCache = usual


def _open_cache(kind: type, function: Callable) -> Any:
    try:
        return kind(function)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return caching.NullCache()


class _TolerantCache(caching.FunctionCache):
    """Compiles again what it cannot load, and goes on when it cannot save."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()  # so that the new code can be saved
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):  # a full disk, or a damaged index that cannot be replaced
            super().save_overload(signature, result)


class _CheckedCode(caching.CompileResultCacheImpl):
    """Damaged machine code would crash the process, so it is stored under zlib's checksum."""

    def reduce(self, result: Any) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(result)))

    def rebuild(self, context: Any, stored: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(stored)))


class _CheckedCache(_TolerantCache):
    _impl_class: Any = _CheckedCode
