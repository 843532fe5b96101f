"""Locks that do not hang a forked child.

A child has only the thread that forked it, so a lock that another thread held is never released.
"""

import os
import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar
from weakref import WeakSet

T = TypeVar("T")


class ForkSafeLock:
    """A reentrant lock that a forked child finds unlocked, as does a copy or an unpickled one.

    The child may see what it guards half updated, so store a result before marking it as known.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()
        _reset_in_child.add(self)

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def __reduce__(self) -> tuple:
        return ForkSafeLock, ()

    def _reset(self) -> None:
        if self._lock.acquire(blocking=False):  # free, or held by the thread that forked
            self._lock.release()
        else:
            self._lock = threading.RLock()


class cached_property(Generic[T]):
    """As in functools, without the lock that Python 3.11 shares among all instances."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        return vars(instance).setdefault(self._compute.__name__, self._compute(instance))


def delay_forks(lock: T, innermost: bool = False) -> T:
    """Make a fork wait for a lock, where a child could not mend what it guards.

    A fork takes these locks in the order of these calls, and the `innermost` ones last. Other
    code that holds two of them must take them in that order too.
    """
    _delaying[innermost].append(lock)
    return lock


_reset_in_child: WeakSet[ForkSafeLock] = WeakSet()
_delaying: tuple[list, list] = [], []
_taken = threading.local()


def _before_fork() -> None:
    _taken.locks = []
    for locks in _delaying:
        for lock in locks:  # an import that we wait for may add one
            lock.acquire()
            _taken.locks.append(lock)


def _after_fork() -> None:
    while _taken.locks:
        _taken.locks.pop().release()


def _in_child() -> None:
    _after_fork()
    for lock in _reset_in_child:
        lock._reset()


def on_fork(in_child: Callable[[], None]) -> None:
    """Have every forked child call a function first."""
    if hasattr(os, "register_at_fork"):  # Windows does not fork
        os.register_at_fork(after_in_child=in_child)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_in_child)
