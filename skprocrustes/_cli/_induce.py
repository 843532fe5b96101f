"""Write a dictionary for a model's whole source vocabulary."""

import warnings
from argparse import ArgumentParser, Namespace
from typing import Any

import numpy as np

from ._console import computing, progress
from ._files import check_files, deliver_pairs, read_model
from ._options import add_dictionary_output, add_model, count


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_model(parser)
    add_dictionary_output(parser)
    add("--min-confidence", type=float, metavar="P", help="the least probability (default: 0.5)")
    add("--max-words", type=count, metavar="N", help="translate only so many most frequent words")


def run(arguments: Namespace) -> None:
    check_files([arguments.model], [arguments.output])
    model = read_model(arguments)
    if not model.reranks_:
        deliver_pairs(arguments, _fitted_pairs(model, arguments))
        return
    progress(arguments, "Translating the source vocabulary")
    least = () if arguments.min_confidence is None else (arguments.min_confidence,)
    with computing():
        table = model.induce_dictionary(*least, max_words=arguments.max_words)
    deliver_pairs(arguments, {name: table[name] for name in table.dtype.names})


def _fitted_pairs(model: Any, arguments: Namespace) -> dict[str, np.ndarray]:
    problem = f"{arguments.model} has no reranker, and so no confidences"
    if arguments.min_confidence is not None:
        raise ValueError(f"{problem}. Leave out --min-confidence.")
    warnings.warn(f"{problem}. These are the pairs that its fit ended with.", stacklevel=1)
    source, pairs = model.space("source"), model.dictionary_
    pairs = pairs[np.isin(source.lookup(pairs[:, 0]), source.most_frequent(arguments.max_words))]
    return {"source": pairs[:, 0], "target": pairs[:, 1]}
