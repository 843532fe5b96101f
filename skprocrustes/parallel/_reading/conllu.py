"""Read sentences that are already parsed, in the CoNLL-U format of Universal Dependencies."""

import re
from itertools import groupby
from typing import NamedTuple

from ..._core.tokens import compose
from ..._utils.streams import open_lines
from ..._utils.validation import brief
from .segments import FilePath

_N_COLUMNS = 10
_FIRST_WORD = re.compile(r"\ufeff?\s*+(?:#[^\r\n]*+[\r\n]++)*+[01](?:[-.]\d+)?\t(?:[^\t\n]*+\t){6}")
_ID = re.compile(r"(\d{1,6})(?:-(\d{1,6})|(\.\d+))?")


class Parse(NamedTuple):
    """A dependency tree, with an item for each word."""

    starts: list[int]  # in the sentence's text; the words of a contraction share theirs
    lemmas: list[str]
    tags: list[str]  # universal parts of speech
    fine_tags: list[str]
    features: list[str]
    heads: list[int]  # a root is its own
    relations: list[str]


def read_conllu(path: FilePath, *, encoding: str = "utf-8", errors: str = "strict") -> list[str]:
    """Read parsed sentences, which :class:`TransferTranslator` takes in the place of raw ones.

    Parameters
    ----------
    path : str or path-like
        A CoNLL-U file, which may be compressed as ``.gz``, ``.bz2`` or ``.xz``.
    encoding : str, default="utf-8"
        The file's encoding.
    errors : str, default="strict"
        What to do with undecodable bytes, as for :func:`open`.

    Returns
    -------
    list of str
        The lines of each sentence's words, as one string.
    """
    sentences = []
    with open_lines(path, encoding, errors) as lines:
        for is_blank, block in groupby(lines, lambda line: not line[1].strip()):
            rows = [] if is_blank else [row for row in block if not row[1].startswith("#")]
            if rows:
                sentences.append("".join(line.strip() + "\n" for _, line in rows))
                parse_conllu(sentences[-1], f"the sentence on line {rows[0][0]}")
        if not sentences:
            raise ValueError("the file holds no sentence.")
    return sentences


def is_conllu(text: str) -> bool:
    return "\t" in text and bool(_FIRST_WORD.match(text))


def parse_conllu(block: str, name: str) -> tuple[str, Parse]:
    """Return a sentence's text, which its tokens spell, and its tree."""
    text, words, contracted, start = "", list[tuple](), 0, 0
    for line in re.split("[\r\n]+", compose(block.removeprefix("\ufeff").strip())):
        if line.startswith("#"):
            continue
        cells = line.strip().split("\t")
        if len(cells) != _N_COLUMNS or not (number := _ID.fullmatch(cells[0])):
            raise ValueError(
                f"{name} is not CoNLL-U, which has a number and nine more columns between tabs: "
                f"{brief(line)}."
            )
        _, form, lemma, tag, fine_tag, features, head, relation, _, notes = cells
        if number[3]:  # an empty node, which only the enhanced graph has
            continue
        if int(number[1]) != len(words) + 1:
            raise ValueError(
                f"{name} has word {number[1]} where {len(words) + 1} is due. Give one sentence at "
                "a time, as read_conllu does with those that blank lines part."
            )
        if len(words) >= contracted:
            start, contracted = len(text), int(number[2] or 0)
            text += form + " " * ("SpaceAfter=No" not in notes.split("|"))
        if not number[2]:
            if not head.isdecimal():
                raise ValueError(f"{name} is not parsed: word {number[1]} has no head.")
            at = int(head) - 1 if int(head) else len(words)
            lemma, features = form if lemma == "_" else lemma, features.strip("_")
            words.append((start, lemma, tag, fine_tag, features, at, relation))
    if not words or len(words) < contracted:
        raise ValueError(f"{name} is cut short.")
    parse = Parse(*map(list, zip(*words, strict=True)))
    _check_tree(parse.heads, name)
    return text.rstrip(), parse


def _check_tree(heads: list[int], name: str) -> None:
    if max(heads) >= len(heads):
        raise ValueError(f"{name} has no word {max(heads) + 1}, which is a head. Is it cut short?")
    above = heads
    for _ in range(len(heads).bit_length()):
        above = [above[at] for at in above]
    if any(heads[root] != root for root in above):
        raise ValueError(f"{name} is no tree: its heads lead in a circle.")
