"""Align two vector files, and save the model."""

import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from .._persistence import save_model
from ..induction import SEEDS, BootstrapDictionaryInducer
from ..retrieval import METRICS
from ._console import computing, print_report, progress
from ._evaluate import score
from ._files import check_files, in_labels, read_space, read_word_list
from ._options import add_device, add_reading_options, add_scoring_options, count, encoding, path

NOT_ALIGNED = 3  # the exit status; 1 and 2 are for errors, where no model is written
_PARAMETERS = "seed", "metric", "anchor", "max_rank", "max_iter", "random_state", "device"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=path, metavar="SOURCE", help="the vectors to translate from")
    add("target", type=path, metavar="TARGET", help="the vectors to translate into")
    add("-o", "--output", type=path, required=True, metavar="MODEL", help="the file to write")
    add("-d", "--dictionary", type=path, metavar="FILE", help="known pairs (default: find some)")
    add("--test", type=path, metavar="FILE", help="pairs to score the finished model on")
    add("--max-words", type=count, metavar="N", help="read only so many words of each language")
    add("--dictionary-encoding", type=encoding, metavar="ENCODING", help="if not --encoding")
    add_device(parser)
    add_scoring_options(parser)
    add_reading_options(parser)

    add = parser.add_argument_group("fitting").add_argument
    add("--method", choices=["pa", "gpa", "mgpa", "mgpa+"], help="a recipe of the 2018 paper")
    add(
        "--support",
        type=path,
        action="append",
        default=[],
        metavar="FILE",
        help="the vectors of a language related to the target; may be repeated",
    )
    add("--seed", choices=SEEDS, help="how to find pairs without a dictionary")
    add("--metric", choices=list(METRICS), help="how to rank translations (default: csls)")
    add("--anchor", choices=["source", "target"], help="a space whose vectors stay as they are")
    add("--max-rank", type=count, metavar="N", help="induce pairs among so many frequent words")
    add("--max-iter", type=int, metavar="N", help="the most epochs; 0 fits the dictionary once")
    add("--no-reranker", action="store_true", help="rank by the maps alone")
    add("--random-state", type=int, metavar="N", help="seeds the random steps (default: 0)")
    add("--n-jobs", type=int, metavar="N", help="threads (default: all cores)")


def run(arguments: Namespace) -> int:
    vector_files = [arguments.source, arguments.target, *arguments.support]
    word_files = [arguments.dictionary, arguments.test]
    check_files(vector_files + word_files, [arguments.output])
    seed, test = (f and read_word_list(arguments, f) for f in word_files)
    source, target, *support = (read_space(arguments, file) for file in vector_files)
    model = _make_inducer(arguments, source, target, support)

    model.set_params(n_jobs=arguments.n_jobs, verbose=sys.stderr.isatty() and not arguments.quiet)
    progress(arguments, f"Aligning {len(source):,} words with {len(target):,}")
    with computing():
        model.fit(*(in_labels(seed, source, target) if seed else ()))
    progress(arguments, f"Writing {arguments.output}")
    # The threads and the progress bar belong to this run, not to the model.
    save_model(model.set_params(n_jobs=None, verbose=False), arguments.output)

    report = {
        "model": str(arguments.output),
        "aligned": model.aligned_,
        "epochs": model.n_iter_,
        "pairs": len(model.dictionary_),
    }
    if seed:
        report["seed_coverage"] = model.seed_coverage_
    if test:
        report |= score(arguments, model.set_params(n_jobs=arguments.n_jobs), test)
    print_report(arguments, report)
    return 0 if model.aligned_ else NOT_ALIGNED


def _make_inducer(arguments: Namespace, source: Any, target: Any, support: list) -> Any:
    given = {name: getattr(arguments, name) for name in _PARAMETERS}
    parameters = {name: value for name, value in given.items() if value is not None}
    if arguments.no_reranker:
        parameters["reranker"] = None
    if arguments.method:
        return BootstrapDictionaryInducer.from_paper(
            source, target, arguments.method, support, **parameters
        )
    return BootstrapDictionaryInducer(source, target, support=support, **parameters)
