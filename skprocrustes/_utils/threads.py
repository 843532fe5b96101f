"""Our own threads, with BLAS held to one thread inside each of them."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from numbers import Integral
from typing import Any

import joblib
import numpy as np
from sklearn.utils import gen_batches
from threadpoolctl import ThreadpoolController

from .forks import ForkSafeLock as ForkSafeLock
from .forks import delay_forks, on_fork

VALUES_IN_CACHE = 2**18  # a megabyte of float32, which a core's own cache holds
FEWEST_ROWS = 256  # in a block; with fewer, the call costs more than the work

_lock = delay_forks(threading.Lock(), innermost=True)
_holders = 0
_limiter: Any = None
_limit_before = 1
_local = threading.local()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@cache
def _cpu_count() -> int:
    return joblib.cpu_count()


def _blas_limit() -> int:
    limits = [library.num_threads for library in _blas().lib_controllers]
    # Accelerate on macOS reports no limit, but joblib sets this variable in its workers.
    return min(limits or [int(os.environ.get("VECLIB_MAXIMUM_THREADS", _cpu_count()))])


def count_threads(n_jobs: int | None = None) -> int:
    """Turn `n_jobs` into a number of threads. `None` follows the limit in force."""
    if n_jobs is None:
        with _lock:
            limit = _limit_before if _holders else _blas_limit()
        return getattr(_local, "n_threads", None) or min(limit, _cpu_count())
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be None or a non-zero integer, got {n_jobs!r}.")
    return n_jobs if n_jobs > 0 else max(1, _cpu_count() + 1 + n_jobs)


@contextmanager
def own_threads(n_jobs: int | None = None) -> Iterator[int]:
    """Hold BLAS to one thread, and make `n_jobs` the limit for the work nested inside.

    An idle BLAS thread spins for a while, which would take a core from ours. One thread also
    rounds the same way whatever `n_jobs` is. BLAS's limit is shared by the whole process, so
    the last caller to leave restores it.
    """
    global _holders, _limiter, _limit_before
    outer = getattr(_local, "n_threads", None)
    n_threads = _local.n_threads = count_threads(n_jobs)
    with _lock:
        if not _holders:
            _limit_before, _limiter = _blas_limit(), _blas().limit(limits=1)
        _holders += 1
        _local.n_holds = getattr(_local, "n_holds", 0) + 1
    try:
        yield n_threads
    finally:
        _local.n_threads = outer
        with _lock:
            _holders -= 1
            _local.n_holds -= 1
            if not _holders:
                _limiter.restore_original_limits()


def _forget_other_threads() -> None:
    """In a forked child they are gone, and would never give BLAS its threads back."""
    global _holders
    before, _holders = _holders, getattr(_local, "n_holds", 0)
    if before and not _holders:
        _limiter.restore_original_limits()


on_fork(_forget_other_threads)


def thread_map(function: Callable, work: Iterable, n_jobs: int | None = None) -> list:
    """Return `[function(item) for item in work]`, computed on threads."""

    def run(item: Any) -> Any:
        _local.n_threads = max(1, n_threads // len(items))  # its share, for work nested inside
        return function(item)

    items = list(work)
    with own_threads(n_jobs) as n_threads:
        if min(n_threads, len(items)) <= 1:
            return [function(item) for item in items]
        with ThreadPoolExecutor(n_threads) as pool:
            return list(pool.map(run, items))


def map_rows(function: Callable, rows: Any, out: np.ndarray | None = None) -> np.ndarray:
    """Apply a row-wise function block by block, so that temporaries stay in cache."""
    size = max(FEWEST_ROWS, VALUES_IN_CACHE // rows.shape[1])
    blocks = list(gen_batches(len(rows), size)) if len(rows) else []
    if out is None and len(blocks) <= 1:
        return function(rows)
    with own_threads():
        first = function(rows[blocks[0]] if blocks else rows)
    if out is None:
        out = np.empty((len(rows), *first.shape[1:]), first.dtype)
    elif out.shape != (len(rows), *first.shape[1:]):
        raise ValueError(f"out must have shape {(len(rows), *first.shape[1:])}, got {out.shape}.")
    out[: len(first)] = first
    thread_map(lambda block: out.__setitem__(block, function(rows[block])), blocks[1:])
    return out
