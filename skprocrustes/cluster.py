"""Run joblib's tasks on a Dask cluster, sending each large space to a worker only once."""

import io
import pickle
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import cloudpickle
import joblib
import numpy as np
from distributed import Client, WorkerPlugin

from ._core.spaces import EmbeddingSpace

__all__ = ["on_cluster"]

LARGE = 2**20  # bytes, above which a plain array is shared like a space

_on_this_worker: dict[str, Any] = {}


@contextmanager
def on_cluster(client: Client) -> Iterator[None]:
    """Send the joblib tasks of the ``with`` block to a Dask cluster. Needs the extra ``cluster``.

    That covers ``GridSearchCV``, your own :class:`joblib.Parallel` loops and
    :class:`~skprocrustes.search.ClusterSearch`. Unlike with joblib's plain ``"dask"`` backend,
    a space inside an estimator goes to each worker once rather than with every task, and no
    task is lost with a worker. Arrays that were sent must not change within the block.

    Parameters
    ----------
    client : distributed.Client
        The connection to the cluster, whose workers must have skprocrustes installed.
    """
    backend = _Backend(client)
    try:
        with joblib.parallel_config(backend=backend, n_jobs=-1):
            yield
    finally:
        backend.release(lambda shared: True)


class _Shared(WorkerPlugin):
    """Dask hands a plugin to every worker, also to one that joins or restarts later."""

    def __init__(self, name: str, value: Any) -> None:
        self.name, self.value = name, value

    def setup(self, worker: Any) -> None:
        _on_this_worker[self.name] = self.value

    def teardown(self, worker: Any) -> None:
        _on_this_worker.pop(self.name, None)


class _Backend(joblib.parallel.ParallelBackendBase):
    supports_retrieve_callback = True

    def __init__(self, client: Client) -> None:
        super().__init__(nesting_level=0)
        self.client = client
        self._shared: dict[str, Any] = {}
        self._futures: set[Any] = set()
        self._lock = threading.Lock()

    def effective_n_jobs(self, n_jobs: int | None) -> int:
        # With 1, joblib would run the tasks here instead.
        return n_jobs if n_jobs and n_jobs > 0 else max(2, sum(self.client.nthreads().values()))

    def submit(self, func: Callable, callback: Any = None) -> Any:
        future = self.client.submit(_run, _dumps(func, self._share), pure=False)
        self._futures.add(future)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Any) -> Any:
        self._futures.discard(future)
        return _loads(future.result(), self._shared)

    def abort_everything(self, ensure_ready: bool = True) -> None:
        self.client.cancel(list(self._futures))

    def terminate(self) -> None:
        # Plain arrays are often the temporaries of one search; spaces outlive it.
        self.release(lambda shared: isinstance(shared, np.ndarray))

    def release(self, is_done: Callable[[Any], bool]) -> None:
        for name in [name for name, shared in self._shared.items() if is_done(shared)]:
            self.client.unregister_worker_plugin(name)
            del self._shared[name]

    def _share(self, value: Any) -> str | None:
        with self._lock:
            if (name := _name_in(self._shared, value)) is None:
                name = f"skprocrustes-{uuid.uuid4().hex}"
                self.client.register_plugin(_Shared(name, value), name)
                self._shared[name] = value
            return name


def _run(task: bytes) -> bytes:
    return _dumps(_loads(task, _on_this_worker)(), lambda value: _name_in(_on_this_worker, value))


def _name_in(shared: dict[str, Any], value: Any) -> str | None:
    return next((name for name, other in list(shared.items()) if other is value), None)


def _dumps(task: Any, name_of: Callable[[Any], str | None]) -> bytes:
    class Pickler(cloudpickle.Pickler):
        def persistent_id(self, value: Any) -> str | None:
            is_large = isinstance(value, np.ndarray) and value.nbytes > LARGE
            return name_of(value) if is_large or isinstance(value, EmbeddingSpace) else None

    stream = io.BytesIO()
    Pickler(stream).dump(task)
    return stream.getvalue()


def _loads(data: bytes, shared: dict[str, Any]) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name: str) -> Any:
            return shared[name]

    return Unpickler(io.BytesIO(data)).load()
