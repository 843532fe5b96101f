"""Run ``skprocrustes translate``."""

import sys
import warnings
from argparse import Namespace
from collections.abc import Iterator
from itertools import islice
from typing import Any

from .._utils.streams import numbered_lines
from .._utils.validation import brief
from ._console import computing, print_json, print_row
from ._files import as_labels, read_direction, read_model

WORDS_AT_ONCE = 4096  # enough for a search to reach its full speed


def run(arguments: Namespace) -> None:
    model = read_model(arguments, "WordAssociationLearner", "TransferTranslator")
    n_unknown, example = 0, ""
    for words in _batches(arguments):
        with computing():
            answers = _translate(model, words, arguments)
        for word, found in zip(words, answers, strict=True):
            if not found:
                n_unknown, example = n_unknown + 1, example or word
            if arguments.json:
                translations = [{"word": target, "score": score} for target, score in found]
                print_json({"word": word, "translations": translations})
            else:
                for pair in found or [(None, None)]:
                    print_row([word, *pair])
        sys.stdout.flush()
    if n_unknown:
        message = f"{n_unknown} word(s) are not in the vocabulary, such as {brief(example)}."
        warnings.warn(message, stacklevel=1)


def _batches(arguments: Namespace) -> Iterator[list[str]]:
    if arguments.words:
        # Under an ASCII locale, Python leaves the bytes of other letters undecoded.
        typed = (word.encode(errors="surrogateescape") for word in arguments.words)
        yield [word.decode(errors="surrogateescape") for word in typed]
        return
    if sys.stdin is None:
        raise ValueError("Give words to translate, as standard input is closed.")
    size = 1 if sys.stdin.isatty() else WORDS_AT_ONCE  # someone who types wants each answer now
    lines = numbered_lines(sys.stdin.buffer, arguments.encoding, arguments.errors)
    words = filter(None, (line.strip(" \t\n") for _, line in lines))
    while batch := list(islice(words, size)):
        yield batch


def _translate(model: Any, words: list[str], arguments: Namespace) -> list[list[tuple]]:
    """Return each word's translations, with their scores where the model has any."""
    if not hasattr(model, "kneighbors"):
        flags = arguments.reverse, arguments.origin, arguments.goal, arguments.guess
        if any(flags) or arguments.k > 1:
            raise ValueError(
                "--guess, --from, --to, -k and --reverse need a model that `skprocrustes align` "
                "wrote."
            )
        return [[] if found is None else [(found, None)] for found in model.predict(words)]
    direction = read_direction(arguments, model)
    labels = as_labels(words, model.space(direction["source"]))
    scores, found = model.kneighbors(labels, arguments.k, **direction)
    return [
        [pair for pair in zip(*row, strict=True) if pair[0] is not None]
        for row in zip(found.tolist(), scores.tolist(), strict=True)
    ]
