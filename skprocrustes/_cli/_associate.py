"""Learn a dictionary from sentences and their translations."""

from argparse import ArgumentParser, Namespace

from .._persistence import save_model
from .._utils.atomic import all_or_none
from ..io import write_dictionary
from ._console import computing, progress
from ._files import check_files, print_pairs
from ._options import add_dictionary_output, add_reading_options, count, names, path

_FIELDS = "source", "target", "score"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "source",
        type=path,
        metavar="FILE",
        help=".tmx, .po, .csv, tab-separated, or a sentence a line",
    )
    add("target", type=path, nargs="?", metavar="TARGET", help="the translations, line for line")
    add_dictionary_output(parser)
    add("--titles", type=path, metavar="FILE", help="also write the names of several words")
    add("--model", type=path, metavar="MODEL", help="also save the model, for `translate`")
    add("--method", choices=["em", "moore"], default="em", help="(default: em)")
    add("--min-score", type=float, metavar="X", help="the least score; try 5 for a list to read")
    add("--max-length", type=count, default=100, metavar="N", help="skip longer sentences")
    add("--languages", type=names, metavar="A,B", help="the source and target, such as fr,en")
    add_reading_options(parser, words=False, vectors=False)


def run(arguments: Namespace) -> None:
    from ..parallel import WordAssociationLearner, read_parallel  # this loads numba

    inputs = arguments.source, arguments.target
    check_files(inputs, [arguments.output, arguments.titles, arguments.model])
    progress(arguments, f"Reading {arguments.source}")
    options = "languages", "columns", "header", "encoding", "errors", "max_length"
    sources, targets = read_parallel(*inputs, **{key: getattr(arguments, key) for key in options})
    learner = WordAssociationLearner(arguments.method, max_length=arguments.max_length)
    if arguments.min_score is not None:
        learner.set_params(min_score=arguments.min_score)
    progress(arguments, f"Learning from {len(sources):,} sentence pairs")
    with computing():
        learner.fit(sources, targets)
    pairs = {name: learner.associations_[name] for name in _FIELDS}
    with all_or_none():
        if arguments.model:
            save_model(learner, arguments.model)
        if arguments.titles:
            write_dictionary(arguments.titles, *(learner.titles_[name] for name in _FIELDS))
        if arguments.output:
            write_dictionary(arguments.output, *pairs.values())
    print_pairs(arguments, pairs)
