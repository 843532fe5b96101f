"""Turn sentence pairs into what the translator learns from: masked text, or parses."""

from functools import partial
from typing import Any, NamedTuple

from ..._core.tokens import Splitter, splitters, tokenize
from .accelerators import drop_accelerators
from .conllu import Parse, is_conllu, parse_conllu
from .literals import MASK, mask
from .markup import drop_tags


class Masked(NamedTuple):
    """One language's sentences."""

    written: list[str]  # as given, or as CoNLL-U spells them
    texts: list[str]
    literals: dict[int, list[str]]  # by sentence, for those that have any
    parses: dict[int, Parse]  # likewise; their places are in `written`


def mask_pairs(sources: list[str], targets: list[str]) -> list[Masked]:
    sides = [Masked([], [], {}, {}) for _ in range(2)]
    for row, given in enumerate(zip(sources, targets, strict=True)):
        for side, name, text in zip(sides, ("source", "target"), given, strict=True):
            if is_conllu(text):
                text, side.parses[row] = parse_conllu(text, f"{name} {row}")
            side.written.append(text)
        pair = [side.written[row] for side in sides]
        if not (row in sides[0].parses or row in sides[1].parses):
            pair = [*drop_accelerators(_tidy(pair[0]), _tidy(pair[1]), "&_~")]
        for side, text in zip(sides, pair, strict=True):
            text, literals = mask(text)
            side.texts.append(text)
            if literals:
                side.literals[row] = literals
    return sides


def _tidy(text: str) -> str:
    text = drop_tags(text)
    return " ".join(text.split()) if "  " in text or not text.isprintable() else text.strip()


def masked_splitters(analyzer: Any) -> tuple[Splitter, Splitter]:
    """An analyzer of the user's might cut a mask in two."""
    given = analyzer if isinstance(analyzer, tuple | list) else (analyzer, analyzer)
    source, target = (
        partial(_split_around_masks, split) if callable(one) and one is not tokenize else split
        for split, one in zip(splitters(analyzer), given, strict=True)
    )
    return source, target


def _split_around_masks(split: Splitter, text: str) -> list[str]:
    parts = enumerate(MASK.split(text))
    return [form for at, part in parts for form in ([" " + part] if at % 2 else split(part))]
