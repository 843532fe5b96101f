"""Run ``skprocrustes align``."""

import sys
from argparse import Namespace
from itertools import zip_longest
from typing import Any

from .._persistence import save_model
from ..induction import BootstrapDictionaryInducer, Support
from ._console import computing, print_report, progress
from ._evaluate import score
from ._files import WordList, check_files, in_labels, read_reviewed, read_space, read_word_list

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
