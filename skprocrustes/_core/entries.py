"""Find the plain words in a dictionary's entry, such as "chien {m}, cabot [fam.]"."""

import re
from typing import Any

import numpy as np

from .dictionaries import PairTable
from .samples import holds_vectors
from .spaces import EmbeddingSpace

# Gender, word class and usage, in brackets of any kind, or after a " # ".
_BRACKETED = re.compile(
    r"\{[^{}]*+\}|\[[^\[\]]*+\]|\([^()]*+\)|<[^<>]*+>|（[^（）]*+）|【[^【】]*+】| # .*"
)
_GRAMMAR = r"(?:n\.? ?)?[mf](?:\.? ?pl)?|n|nt|pl|sg|adj|adv|prep|conj|v(?:\.? ?[ti]r?)?"
_ABBREVIATION = re.compile(rf"(?:^| )(?:{_GRAMMAR})\.?$")
# A comma inside a number separates nothing, and nor does the slash of km/h.
_SEPARATOR = re.compile(r"[;|，；、،؛]|(?<!\d),|,(?!\d)| / |(?<=[^\W\d_]{3})/(?=[^\W\d_]{3})")


def plain_words(entry: str) -> list[str]:
    """List an entry's words or phrases, without their marks. "," and "{0}" are words themselves."""
    pieces = [" ".join(piece.split()) for piece in _SEPARATOR.split(_BRACKETED.sub("", entry))]
    words = [_ABBREVIATION.sub("", piece) for piece in pieces]
    return [word for word in words if word] or [piece for piece in pieces if piece] or [entry]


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
