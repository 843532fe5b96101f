"""The ``skprocrustes`` command: a thin layer on the library."""

import gc
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from importlib import import_module

from ._console import explain, say, show_warning, use_utf8
from ._parser import make_parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    arguments = make_parser().parse_args(argv)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = show_warning
            use_utf8()
            status = _load(arguments.command, owns_process=argv is None)(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError, ImportError, MemoryError) as error:
        say(f"skprocrustes: error: {explain(error)}")
        return 1
    return status or 0


def _load(command: str, owns_process: bool) -> Callable:
    if command == "demo":
        return lambda _: import_module("..demo", __name__).main()
    # Imports leave no garbage. Looking for it, then and at exit, takes a quarter of a short run.
    if owns_process:
        gc.disable()
    run = import_module(f"._{command}", __name__).run
    if owns_process:
        gc.freeze()
        gc.enable()
    return run
