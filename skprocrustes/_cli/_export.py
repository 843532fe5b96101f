"""Run ``skprocrustes export``."""

from argparse import Namespace
from typing import Any

from .._core.spaces import EmbeddingSpace
from .._utils.atomic import all_or_none
from ..io import write_embeddings
from ..metrics import AlignedSpaces
from ._console import computing, print_report, progress
from ._evaluate import score
from ._files import check_files, read_direction, read_model, read_word_list, refuse_existing


def run(arguments: Namespace) -> None:
    outputs = {"source": arguments.source, "target": arguments.target}
    check_files([arguments.model, arguments.test], outputs.values())
    refuse_existing(outputs.values(), arguments.force)
    test = arguments.test and read_word_list(arguments, arguments.test)
    model = read_model(arguments)
    direction = read_direction(arguments, model)
    with computing():
        spaces = {
            side: model.joint_space(own, other=other) if arguments.joint else _mapped(model, own)
            for (side, own), other in zip(
                direction.items(), reversed(direction.values()), strict=True
            )
        }
    report = {side: str(file) for side, file in outputs.items()}
    if test:
        report |= score(arguments, AlignedSpaces(**spaces, metric=model.metric), test)
    options = {"phrase_separator": arguments.phrase_separator, "errors": arguments.errors}
    with all_or_none():  # one new file beside an old one would be in another space
        for side, file in outputs.items():
            progress(arguments, f"Writing {file}")
            write_embeddings(file, spaces[side], **options)
    print_report(arguments, report)


def _mapped(model: Any, language: int) -> EmbeddingSpace:
    space = model.space(language)
    vectors = model.maps_[language].transform(space.vectors)
    return EmbeddingSpace(vectors, space.words, counts=space.counts, ordered=space.ordered)
