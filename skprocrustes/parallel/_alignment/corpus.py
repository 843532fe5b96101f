"""Sentence pairs as arrays of word numbers."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, count, pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..._core.tokens import (
    MAX_TOKEN_SIZE,
    Splitter,
    fold,
    is_capital,
    split_forms,
    splitters,
    warn_if_unsegmented,
)
from ..._utils.validation import as_list, check_integer, check_same_length
from .._reading.masked import masked_splitters

MAX_LENGTH = 250  # positions in a sentence are stored in one byte
NO_LINK = 255
# The sizes of the parts that are worked on at once. They bound the memory, and change no result.
_BLOCK_CELLS = 1 << 20
TOKENS_AT_ONCE = 1 << 17
_SENTENCES_AT_ONCE = 20_000
_BATCH = 64  # sentences tokenised at once, few enough to stay in the processor's cache


@dataclass(frozen=True)
class Side:
    """One language's sentences, laid end to end."""

    ids: np.ndarray  # each token's word
    starts: np.ndarray  # each sentence's first token, then the number of tokens
    words: list[str]
    variants: np.ndarray  # which of its word's forms each token has
    first_form: np.ndarray  # where each word's forms begin in ``forms``
    forms: list[str]

    def __len__(self) -> int:
        return len(self.starts) - 1

    def form_ids(self, tokens: Any = slice(None)) -> np.ndarray:
        return self.first_form[self.ids[tokens]] + self.variants[tokens]

    def capitals(self) -> np.ndarray:
        """Whether each form begins with a capital."""
        return np.array(list(map(is_capital, self.forms)), bool)

    def text(self, start: int, length: int) -> str:
        """The stretch as it was written."""
        forms = self.form_ids(slice(start, start + length)).tolist()
        return "".join([self.forms[form] for form in forms]).strip()

    def sentence_of(self, tokens: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.starts, tokens.astype(np.int32), side="right") - 1

    def sentences(self) -> np.ndarray:
        """Each token's sentence."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))

    def token_counts(self) -> np.ndarray:
        counts = np.zeros(len(self.words), np.int64)
        np.add.at(counts, self.ids, 1)  # bincount would copy the ids to 64 bits
        return counts

    def incidence(self) -> sparse.csr_matrix:
        """Whether each sentence has each word."""
        present = np.ones(len(self.ids), bool)
        return sparse.csr_matrix((present, self.ids, self.starts), (len(self), len(self.words)))

    def postings(self) -> tuple[np.ndarray, np.ndarray]:
        """List each word's sentences: ``sentences[first[word] : first[word + 1]]``."""
        by_word = self.incidence().tocsc()
        by_word.sum_duplicates()
        return by_word.indptr, by_word.indices

    def sentence_counts(self) -> np.ndarray:
        """How many sentences have each word."""
        cuts = [*range(0, len(self), _SENTENCES_AT_ONCE), len(self)]
        counts = np.zeros(len(self.words), np.int32)
        for first, stop in pairwise(cuts):
            counts += np.diff(self.cut(first, stop)[0].postings()[0])
        return counts

    def cut(self, first: int, stop: int) -> tuple["Side", slice]:
        """A view of some sentences, and where their tokens lie."""
        tokens = slice(self.starts[first], self.starts[stop])
        starts = self.starts[first : stop + 1] - self.starts[first]
        part = replace(self, ids=self.ids[tokens], starts=starts, variants=self.variants[tokens])
        return part, tokens

    def only(self, is_kept: np.ndarray) -> "Side":
        """A copy in which the other sentences are empty."""
        sizes = np.diff(self.starts)
        tokens, starts = np.repeat(is_kept, sizes), np.append(0, np.cumsum(sizes * is_kept))
        return replace(
            self,
            ids=self.ids[tokens],
            starts=starts.astype(np.int32),
            variants=self.variants[tokens],
        )


class Corpus(NamedTuple):
    source: Side
    target: Side

    @property
    def arrays(self) -> tuple[np.ndarray, ...]:
        """What the compiled loops read. Unsigned indices spare a check for negative ones."""
        return tuple(array.view(np.uint32) for side in self for array in (side.ids, side.starts))

    @property
    def n_pairs(self) -> int:
        """The sentence pairs that were not skipped."""
        return int(np.count_nonzero(np.diff(self.source.starts)))

    def copy(self) -> "Corpus":
        return Corpus(*(replace(side, ids=side.ids.copy()) for side in self))

    def swapped(self) -> "Corpus":
        return Corpus(self.target, self.source)

    def blocks(self) -> Iterator[tuple["Corpus", slice, slice]]:
        """Yield runs of sentences with their two token ranges, to keep working memory constant."""
        cells = np.cumsum(np.diff(self.source.starts) * np.diff(self.target.starts), dtype=np.int64)
        cuts = np.flatnonzero(np.diff(cells // _BLOCK_CELLS)) + 1
        for first, stop in pairwise([0, *cuts.tolist(), len(cells)]):
            source, source_tokens = self.source.cut(first, stop)
            target, target_tokens = self.target.cut(first, stop)
            yield Corpus(source, target), source_tokens, target_tokens


class Links(NamedTuple):
    """Each token's partner, as a position in the other sentence, or ``NO_LINK``."""

    forward: np.ndarray  # by source token
    backward: np.ndarray  # by target token

    @classmethod
    def empty(cls, corpus: Corpus) -> "Links":
        return cls(*(np.full(len(side.ids), NO_LINK, np.uint8) for side in corpus))

    def swapped(self) -> "Links":
        return Links(self.backward, self.forward)

    def cut(self, source_tokens: slice, target_tokens: slice) -> "Links":
        return Links(self.forward[source_tokens], self.backward[target_tokens])


class SideBuilder:
    def __init__(self, known_words: Sequence[str]) -> None:
        self.known_words = known_words
        self.numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self.tokens, self.starts = array("i"), array("i", [0])

    def add(self, sentences: list[list[str]]) -> None:
        self.tokens.fromlist(list(map(self.numbers.__getitem__, chain.from_iterable(sentences))))
        self.starts.extend(accumulate(map(len, sentences), initial=self.starts.pop()))

    def finish(self) -> Side:
        forms = list(self.numbers)
        self.numbers.clear()
        words = {word: number for number, word in enumerate(self.known_words)}
        word_of = np.array([words.setdefault(fold(form), len(words)) for form in forms], np.int32)
        order = np.argsort(word_of, kind="stable")
        first_form = np.searchsorted(word_of[order], np.arange(len(words))).astype(np.int32)
        variant_of = np.argsort(order) - first_form[word_of]
        variant_of = variant_of.astype(np.min_scalar_type(variant_of.max(initial=0)))
        ids = np.frombuffer(self.tokens, np.int32)
        variants = np.empty(len(ids), variant_of.dtype)
        for at in range(0, len(ids), TOKENS_AT_ONCE):  # in place, from forms to words
            part = slice(at, at + TOKENS_AT_ONCE)
            variants[part], ids[part] = variant_of[ids[part]], word_of[ids[part]]
        starts = np.frombuffer(self.starts, np.int32)
        return Side(ids, starts, list(words), variants, first_form, [forms[at] for at in order])


def encode(
    sentences: tuple[list[str], list[str]],
    split: tuple[Splitter, Splitter],
    max_length: int,
    known_words: tuple[Sequence[str], Sequence[str]] = ((), ()),
) -> Corpus:
    """Number the words, after any known ones. A skipped pair becomes two empty sentences."""
    builders = [SideBuilder(words) for words in known_words]
    widest = MAX_TOKEN_SIZE * max_length
    for at in range(0, len(sentences[0]), _BATCH):
        source, target = (
            [one(text) if len(text) <= widest else [] for text in texts[at : at + _BATCH]]
            for one, texts in zip(split, sentences, strict=True)
        )
        for row, (left, right) in enumerate(zip(source, target, strict=True)):
            if not (0 < len(left) <= max_length and 0 < len(right) <= max_length):
                source[row] = target[row] = []
        builders[0].add(source)
        builders[1].add(target)
    return Corpus(*(builder.finish() for builder in builders))


def check_strings(items: Any, name: str) -> list[str]:
    strings = items if isinstance(items, list) else as_list(items, name)
    for row, item in enumerate(strings):
        if not isinstance(item, str):
            raise ValueError(f"{name} must hold only strings, but item {row} is {item!r}.")
    return strings


def check_pairs(sources: Any, targets: Any) -> tuple[list[str], list[str]]:
    if targets is None:
        raise ValueError("y is required: pass the translations of the source sentences.")
    sources, targets = check_strings(sources, "source"), check_strings(targets, "target")
    check_same_length(source=sources, target=targets)
    return sources, targets


def check_max_length(max_length: int) -> None:
    check_integer(max_length, "max_length", 1)
    if max_length > MAX_LENGTH:
        raise ValueError(f"max_length must be at most {MAX_LENGTH}, got {max_length}.")


def training_corpus(
    sources: list[str], targets: list[str], analyzer: Any, max_length: int, is_masked: bool = False
) -> tuple[Corpus, int]:
    """Encode checked sentence pairs, and count those that are skipped."""
    check_max_length(max_length)
    split = (masked_splitters if is_masked else splitters)(analyzer)
    for name, sentences, one in zip(("source", "target"), (sources, targets), split, strict=True):
        if one is split_forms:
            warn_if_unsegmented(sentences, name)
    corpus = encode((sources, targets), split, max_length)
    if not len(corpus.source.ids):
        raise ValueError(
            f"None of the {len(sources)} sentence pairs is usable: each side needs from 1 to "
            f"max_length={max_length} tokens."
        )
    return corpus, len(sources) - corpus.n_pairs
