"""Make word vectors from running text."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from .._core.spaces import EmbeddingSpace
from .._utils.streams import open_lines
from ..io import write_embeddings
from ._console import print_report, progress
from ._files import check_files
from ._options import add_encoder, add_reading_options, count, path

_PARAMETERS = "language", "min_count", "max_words", "n_dimensions", "n_epochs", "n_jobs"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", type=path, nargs="+", metavar="FILE", help="plain text, which may be compressed")
    add("-o", "--output", type=path, required=True, metavar="FILE", help=".npz keeps the most")
    add_encoder(parser, "encode the words with this model, in place of training fastText")
    add("--language", metavar="CODE", help="for a language without spaces, such as ja")
    add("--keep-case", action="store_true", help="do not put the words in lower case")
    add("--min-count", type=count, metavar="N", help="leave out rarer words (default: 5)")
    add("--max-words", type=count, metavar="N", help="the most words to keep (default: 200000)")
    add("--n-dimensions", type=count, metavar="N", help="for fastText (default: 200)")
    add("--n-epochs", type=count, metavar="N", help="fastText's passes over the text (default: 10)")
    add("--n-jobs", type=int, metavar="N", help="its threads; only 1, the default, is repeatable")
    add_reading_options(parser, tables=False, words=False, vectors=False)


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
