"""Find the plain words in a dictionary's entry, such as "chien {m}, cabot [fam.]"."""

import re
from itertools import product
from typing import Any

import numpy as np

from .dictionaries import PairTable
from .samples import holds_vectors
from .spaces import EmbeddingSpace
from .tokens import PLACEHOLDER

# Gender, word class and usage, in brackets of any kind, or after a " # ".
_BRACKETED = re.compile(
    r"\{[^{}]*+\}|\[[^\[\]]*+\]|\([^()]*+\)|<[^<>]*+>|（[^（）]*+）|【[^【】]*+】| # .*"
)
_GRAMMAR = r"(?:n\.? ?)?[mf](?:\.? ?pl)?|n|nt|pl|sg|adj|adv|prep|conj|v(?:\.? ?[ti]r?)?"
_ABBREVIATION = re.compile(rf"(?:^| )(?:{_GRAMMAR})\.?$")
# A comma inside a number separates nothing, and nor does the slash of km/h.
_SEPARATOR = re.compile(r"[;|，；、،؛]|(?<!\d),|,(?!\d)| / |(?<=[^\W\d_]{3})/(?=[^\W\d_]{3})")
_LIST_MARKS = frozenset(",;|/")
_LONGEST_LIST = 30  # words; each of one side's goes with each of the other's


def plain_words(entry: str) -> list[str]:
    """List an entry's words or phrases, without their marks. "," and "{0}" are words themselves."""
    pieces = [" ".join(piece.split()) for piece in _SEPARATOR.split(_BRACKETED.sub("", entry))]
    words = [_ABBREVIATION.sub("", piece) for piece in pieces]
    return [word for word in words if word] or [piece for piece in pieces if piece] or [entry]


def plain_pairs(source: str, target: str) -> list[tuple[str, str]]:
    """List the pairs that an entry may stand for, each source's likeliest translation first.

    A source with marks also stays as it is, with its target: "Paris, Texas" may be a name.
    """
    if (source + target).isalpha() or _shares_syntax(source, target):
        return [(source, target)]
    sources, targets = plain_words(source), plain_words(target)
    if sources == [" ".join(source.split())]:
        is_list_like = len(targets) > 1 and not _LIST_MARKS.isdisjoint(set(source) & set(target))
        return [(source, word) for word in ([target] if is_list_like else targets)]  # as "I/O" is
    pairs = [(source, target)]
    # Two lists may be two phrases, "yes, sir" and "oui, monsieur", whose words pair in order.
    if len(sources) == len(targets):
        pairs += zip(sources, targets, strict=True)
    pairs += product(sources[:_LONGEST_LIST], targets[:_LONGEST_LIST])
    return list(dict.fromkeys(pairs))


def _shares_syntax(source: str, target: str) -> bool:
    """Whether the two have a placeholder in common, as messages do, that is no mark like {m}."""
    shared = set(PLACEHOLDER.findall(source)).intersection(PLACEHOLDER.findall(target))
    return any(not _ABBREVIATION.fullmatch(text.strip("{}")) for text in shared)


def resolve_entries(table: PairTable, source: EmbeddingSpace | None, target: Any) -> PairTable:
    """Replace the entries that a vocabulary lacks by the plain words in them that it has.

    Only the vocabulary can tell the list "chien, cabot" from the name "Paris, Texas". The samples
    stay as they are, so of several source words the first known one stands for all.
    """
    words, is_list = table.words, set()
    if source is not None and (found := _known_words(words, source)):
        is_list = {at for at in found if len(plain_words(words[at])) > 1}
        words = [found.get(at, [word])[0] for at, word in enumerate(words)]
    found = _known_words(table.translations, target)
    if not found:
        return table._replace(words=words)
    # Two lists may be two phrases, "yes, sir" and "oui, monsieur", whose first words still pair.
    lists = [
        found.get(at, [entry])[: 1 if sample in is_list else None]
        for at, (sample, entry) in enumerate(zip(table.samples, table.translations, strict=True))
    ]
    return table._replace(
        words=words,
        samples=np.repeat(table.samples, list(map(len, lists))),
        translations=[word for listed in lists for word in listed],
    )


def _known_words(entries: Any, space: EmbeddingSpace) -> dict[int, list[str]]:
    """For each position whose entry is unknown, those of its plain words that are known."""
    if holds_vectors(entries) or not space.has_spelling:
        return {}
    known = {}
    for at in np.flatnonzero(space.lookup(entries) < 0).tolist():
        if isinstance(entries[at], str) and (words := plain_words(entries[at])) != [entries[at]]:
            rows = space.lookup(words)
            known[at] = [word for word, row in zip(words, rows, strict=True) if row >= 0]
    return {at: words for at, words in known.items() if words}
