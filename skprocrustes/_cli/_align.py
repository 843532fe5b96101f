"""Align two vector files, and save the model."""

import sys
from argparse import ArgumentParser, Namespace
from itertools import zip_longest
from typing import Any

from .._persistence import save_model
from ..induction import SEEDS, BootstrapDictionaryInducer, Support
from ..retrieval import METRICS
from ._console import computing, print_report, progress
from ._evaluate import score
from ._files import WordList, check_files, in_labels, read_reviewed, read_space, read_word_list
from ._options import (
    add_device,
    add_encoder,
    add_guess,
    add_reading_options,
    add_scoring_options,
    count,
    encoding,
    names,
    path,
)

NOT_ALIGNED = 3  # the exit status; 1 and 2 are for errors, where no model is written
_PARAMETERS = (
    "seed",
    "metric",
    "anchor",
    "max_rank",
    "max_iter",
    "random_state",
    "device",
    "encoder",
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=path, metavar="SOURCE", help="the vectors to translate from")
    add("target", type=path, metavar="TARGET", help="the vectors to translate into")
    add("-o", "--output", type=path, required=True, metavar="MODEL", help="the file to write")
    add(
        "-d",
        "--dictionary",
        type=path,
        action="append",
        default=[],
        metavar="FILE",
        help="known pairs, or a reviewed sheet; may be repeated (default: find some pairs)",
    )
    add_encoder(parser, "a multilingual encoder, for many more right answers")
    add("--names", type=names, metavar="A,B", help="of the languages, for later --from and --to")
    add_guess(parser)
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
    add(
        "--support-dictionary",
        type=path,
        action="append",
        default=[],
        metavar="FILE",
        help="pairs from the source into a support language, in the order of --support",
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
    if len(arguments.support_dictionary) > len(arguments.support):
        raise ValueError("Each --support-dictionary needs its own --support.")
    word_files = [*arguments.dictionary, *arguments.support_dictionary, arguments.test]
    check_files(vector_files + word_files, [arguments.output])
    seed, rejected = _read_seed(arguments)
    lists = [read_word_list(arguments, file) for file in arguments.support_dictionary]
    test = arguments.test and read_word_list(arguments, arguments.test)
    source, target, *others = (read_space(arguments, file) for file in vector_files)
    support = [
        Support(space, _as_mapping(listed, source, space)) if listed else space
        for space, listed in zip_longest(others, lists)
    ]
    model = _make_inducer(arguments, source, target, support)

    model.set_params(n_jobs=arguments.n_jobs, verbose=sys.stderr.isatty() and not arguments.quiet)
    progress(arguments, f"Aligning {len(source):,} words with {len(target):,}")
    with computing():
        given, wrong = (_as_mapping(listed, source, target) for listed in (seed, rejected))
        model.fit(given, rejected=wrong)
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


def _read_seed(arguments: Namespace) -> tuple[WordList | None, ...]:
    """Join the dictionaries' right pairs, and their wrong ones."""
    right: dict[str, list] = {}
    wrong: dict[str, list] = {}
    for file in arguments.dictionary:
        words, translations, rejected = read_reviewed(arguments, file)
        for word, listed in zip(words, translations, strict=True):
            right.setdefault(word, []).extend(listed)
        for word, translation in rejected:
            wrong.setdefault(word, []).append(translation)
    return tuple(([*pairs], [*pairs.values()]) if pairs else None for pairs in (right, wrong))


def _as_mapping(listed: WordList | None, source: Any, target: Any) -> dict | None:
    return dict(zip(*in_labels(listed, source, target), strict=True)) if listed else None


def _make_inducer(arguments: Namespace, source: Any, target: Any, support: list) -> Any:
    given = {name: getattr(arguments, name) for name in _PARAMETERS}
    parameters = {name: value for name, value in given.items() if value is not None}
    parameters |= {"names": arguments.names, "handle_unknown": "guess" if arguments.guess else None}
    if arguments.no_reranker:
        parameters["reranker"] = None
    if arguments.method:
        return BootstrapDictionaryInducer.from_paper(
            source, target, arguments.method, support, **parameters
        )
    return BootstrapDictionaryInducer(source, target, support=support, **parameters)
