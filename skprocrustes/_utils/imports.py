"""Import heavy and optional packages when they are first needed."""

import threading
from importlib import import_module
from typing import Any

from .forks import delay_forks

# Hold this around a late import. A child forked in the middle of one would wait for it for ever.
importing = delay_forks(threading.RLock())


def import_extra(module: str, extra: str, purpose: str, advice: str = "") -> Any:
    """Import a module that an extra installs, or say how to get it."""
    try:
        with importing:
            return import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise ImportError(
            f"{purpose} needs {package} ({error}). Install it, or the extra [{extra}].{advice}",
            name=package,
        ) from None
