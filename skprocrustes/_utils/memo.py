"""Values that are derived on demand, once, whichever thread asks."""

from collections.abc import Callable
from typing import Any

from .forks import ForkSafeLock


class Memo:
    """What it holds is never pickled or copied."""

    def __init__(self) -> None:
        self._values: dict[Any, Any] = {}
        self._lock = ForkSafeLock()

    def get(self, key: Any, compute: Callable[[], Any]) -> Any:
        with self._lock:
            if key not in self._values:
                self._values[key] = compute()
            return self._values[key]

    def __reduce__(self) -> tuple:
        return Memo, ()
