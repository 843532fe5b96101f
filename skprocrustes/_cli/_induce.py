"""Run ``skprocrustes induce``."""

import warnings
from argparse import Namespace
from typing import Any

import numpy as np

from ..io import VERDICT, dictionary_format, write_dictionary
from ._console import computing, progress
from ._files import check_files, deliver_pairs, print_pairs, read_direction, read_model

N_OFFERED = 3  # translations of a suggested word, for the reviewer to choose among


def run(arguments: Namespace) -> None:
    check_files([arguments.model], [arguments.output])
    is_review = arguments.review or arguments.suggest
    if is_review and not (arguments.output and dictionary_format(arguments.output) != ".tbx"):
        raise ValueError("A review needs a sheet: pass --output with .xlsx, .csv or .tsv.")
    model = read_model(arguments)
    direction = read_direction(arguments, model)
    if arguments.suggest:
        columns = _suggested(model, arguments, direction)
    elif model.reranks(**direction):
        progress(arguments, "Translating the vocabulary")
        least = () if arguments.min_confidence is None else (arguments.min_confidence,)
        with computing():
            table = model.induce_dictionary(*least, max_words=arguments.max_words, **direction)
        columns = {name: table[name] for name in table.dtype.names}
    else:
        columns = _fitted_pairs(model, arguments, direction)
    if not is_review:
        deliver_pairs(arguments, columns)
        return
    columns[VERDICT] = np.full(len(columns["source"]), "")
    sheet = np.rec.fromarrays([*columns.values()], [(n, c.dtype) for n, c in columns.items()])
    write_dictionary(arguments.output, sheet, details=True)
    print_pairs(arguments, columns)


def _suggested(model: Any, arguments: Namespace, direction: dict) -> dict[str, np.ndarray]:
    if direction != {"source": 0, "target": 1}:
        raise ValueError("--suggest goes from the source to the target, as `align -d` does.")
    source = model.space("source")
    among = arguments.max_words and source.words[source.most_frequent(arguments.max_words)]
    with computing():
        words = model.suggest(arguments.suggest, among=among)
        if not len(words):
            raise ValueError("The model was given all these words, so none is left to suggest.")
        chances, found = model.kneighbors(words, N_OFFERED)
    rows, places = np.nonzero(chances >= (arguments.min_confidence or 0))
    return {
        "source": words[rows],
        "target": found[rows, places],
        "confidence": chances[rows, places],
    }


def _fitted_pairs(model: Any, arguments: Namespace, direction: dict) -> dict[str, np.ndarray]:
    problem = f"{arguments.model} has no reranker, and so no confidences"
    if arguments.min_confidence is not None:
        raise ValueError(f"{problem}. Leave out --min-confidence.")
    if max(direction.values()) > 1:
        raise ValueError(f"{problem}, for a support language. Use `skprocrustes translate`.")
    warnings.warn(f"{problem}. These are the pairs that its fit ended with.", stacklevel=1)
    source, pairs = model.space(direction["source"]), model.dictionary_[:, [*direction.values()]]
    pairs = pairs[np.isin(source.lookup(pairs[:, 0]), source.most_frequent(arguments.max_words))]
    return {"source": pairs[:, 0], "target": pairs[:, 1]}
