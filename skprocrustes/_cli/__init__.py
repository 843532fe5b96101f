"""The ``skprocrustes`` command: a thin layer on the library."""

import os
import sys
import warnings
from collections.abc import Sequence

from ._console import explain, say, show_warning
from ._parser import make_parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    arguments = make_parser().parse_args(argv)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = show_warning
            status = arguments.run(arguments)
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
