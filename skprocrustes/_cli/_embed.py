"""Run ``skprocrustes embed``."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from .._core.spaces import EmbeddingSpace
from .._utils.streams import open_lines
from ..io import write_embeddings
from ._console import print_report, progress
from ._files import check_files

_PARAMETERS = "language", "min_count", "max_words", "n_dimensions", "n_epochs", "n_jobs"


def run(arguments: Namespace) -> None:
    check_files(arguments.files, [arguments.output])
    given = {name: getattr(arguments, name) for name in _PARAMETERS}
    space = EmbeddingSpace.from_texts(
        _texts(arguments),
        arguments.encoder,
        lowercase=not arguments.keep_case,
        verbose=sys.stderr.isatty() and not arguments.quiet,
        **{name: value for name, value in given.items() if value is not None},
    )
    progress(arguments, f"Writing {arguments.output}")
    write_embeddings(arguments.output, space)
    report = {"vectors": str(arguments.output), "words": len(space)}
    print_report(arguments, report | {"dimensions": space.vectors.shape[1]})


def _texts(arguments: Namespace) -> Iterator[str]:
    for file in arguments.files:
        progress(arguments, f"Reading {file}")
        with open_lines(file, arguments.encoding, arguments.errors) as lines:
            yield from (text for _, text in lines)
    progress(arguments, "Encoding" if arguments.encoder else "Training fastText")
