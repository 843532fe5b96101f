"""Run ``skprocrustes evaluate``."""

from argparse import Namespace
from typing import Any

from ..metrics import evaluate
from ._console import computing, print_report, progress
from ._files import WordList, in_labels, read_direction, read_model, read_word_list


def run(arguments: Namespace) -> None:
    test = read_word_list(arguments, arguments.test)
    model = read_model(arguments)
    print_report(arguments, score(arguments, model, test, **read_direction(arguments, model)))


def score(
    arguments: Namespace, model: Any, test: WordList, source: Any = "source", target: Any = "target"
) -> dict[str, Any]:
    progress(arguments, f"Scoring {len(test[0]):,} words")
    words, translations = in_labels(test, model.space(source), model.space(target))
    with computing():
        report = evaluate(
            model, words, translations, unknown=arguments.unknown, source=source, target=target
        )
    if not report.coverage:
        raise ValueError(
            f"{arguments.test}: no pair is in the vocabularies. Are its columns swapped? If so, "
            "pass columns=(1, 0)."
        )
    precision = {f"P@{depth}": value for depth, value in report.precision.items()}
    return {"test_words": report.n_words, "coverage": report.coverage, **precision}
