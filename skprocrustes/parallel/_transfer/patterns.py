"""Count the occurrences of patterns, and keep those that are repeated and lose nothing."""

from collections.abc import Iterator
from typing import NamedTuple, TypedDict

import numpy as np

from .._alignment.corpus import Corpus
from .._alignment.groups import group, group_totals, joint_keys
from .._terms.phrases import Spans
from .casing import inner_capitals, usual_forms, word_of_forms
from .extraction import LinkPairs, Occurrences
from .guards import Guards
from .spans import (
    START,
    STOP,
    bounds_of,
    has_slots,
    keys_of,
    own_sizes,
    own_sums,
    running,
    spell,
    swap_slots,
    translate_symbols,
)

_MIN_FILLERS = 2  # distinct terms that a slot must have held
_MOST_TARGETS, _MOST_SLOTTED = 12, 4  # for one source; a slot's are tried with every filler
_UNSEEN = 1.0  # occurrences that are added to a source's, so that 2 of 2 is less than sure
# A pattern may lack a word for a content word only as an idiom does: "boîte de dialogue", "dialog".
_IDIOM_SHARE, _IDIOM_COUNT = 0.3, 5
_MOST_ADDED = 1  # content words with no link, as where one word is translated by two
_LOWER_CASE_BIAS = 5  # for a source in lower case, since headings in Title Case are no rule
_OCCURRENCES_AT_ONCE = 200_000  # this bounds the memory, and changes no result


class Table(TypedDict):
    """Patterns, with a row of symbols for each side. Those of one source are commonest first."""

    sources: np.ndarray  # forms, as usually written
    targets: np.ndarray  # forms, for a source in lower case and for one with a capital
    lemmas: np.ndarray  # if the first slot is a word to inflect, its lemma on each side
    counts: np.ndarray
    shares: np.ndarray  # of the source's occurrences
    features: dict[str, np.ndarray]


class Tally(NamedTuple):
    """Some patterns of one shape."""

    table: Table
    target_keys: np.ndarray


class PatternCounter:
    """``is_content`` has an item for each token, and ``widths`` the most symbols, on each side."""

    def __init__(
        self,
        corpus: Corpus,
        links: LinkPairs,
        is_content: list[np.ndarray],
        guards: Guards,
        widths: tuple[int, int],
        min_count: int,
    ) -> None:
        self.corpus, self._guards, self._widths, self._min_count = corpus, guards, widths, min_count
        self._forms = [side.form_ids() for side in corpus]
        self._word_of, self._usual = list(map(word_of_forms, corpus)), usual_forms(corpus.target)
        self._capitals = [running(inner_capitals(side)) for side in corpus]
        self._lexical = list(map(running, _lexical_scores(corpus, links)))
        is_free = [np.ones(len(side.ids), bool) for side in corpus]
        for tokens, linked in zip(is_free, links, strict=True):
            tokens[linked] = False
        self._is_free = is_free
        self._free_content = list(map(running, map(np.logical_and, is_free, is_content)))

    def by_source(
        self,
        source: np.ndarray,
        is_wanted: np.ndarray | None = None,
        lemmas: np.ndarray | None = None,
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Share out the occurrences of one shape, and drop the sources that are too rare.

        Yield the rows of each part, and the sorted keys of all its sources' occurrences.
        """
        keys = self._source_keys(source, lemmas)
        n_parts = len(keys) // _OCCURRENCES_AT_ONCE + 1
        part_of = ((keys >> np.uint64(40)).astype(np.int32) % n_parts).astype(np.uint16)
        for part in range(n_parts):
            rows = np.flatnonzero(part_of == part)
            all_keys = np.sort(keys[rows])
            rows = rows if is_wanted is None else rows[is_wanted[rows]]
            yield rows[group_totals(keys[rows]) >= self._min_count], all_keys

    def _source_keys(self, source: np.ndarray, lemmas: np.ndarray | None) -> np.ndarray:
        keys = keys_of(self.corpus.source.ids, source)
        return keys if lemmas is None else joint_keys(keys, lemmas[:, 0])

    def count(
        self,
        found: Occurrences,
        all_keys: np.ndarray,
        is_swapped: bool = False,
        lemmas: np.ndarray | None = None,
    ) -> Tally:
        source_keys = self._source_keys(found.source, lemmas)
        target_keys = keys_of(self.corpus.target.ids, found.target)
        target_keys = target_keys if lemmas is None else joint_keys(target_keys, lemmas[:, 1])
        first, pattern_of = group(joint_keys(source_keys, target_keys))
        counts = np.bincount(pattern_of)
        is_kept = counts >= self._min_count
        for bounds, width in zip(found.take(first), self._widths, strict=True):
            is_kept &= own_sizes(bounds) + has_slots(bounds).sum(axis=1) <= width
        is_slotted = lemmas is None and has_slots(found.source[:1]).any()
        if is_slotted and self._min_count >= _MIN_FILLERS:
            is_kept &= self._has_fillers(found.source, pattern_of, len(counts))
        rows, first, counts = np.flatnonzero(is_kept[pattern_of]), first[is_kept], counts[is_kept]
        pattern_of, found = (np.cumsum(is_kept) - 1)[pattern_of[rows]], found.take(rows)

        own = found  # where a slot is a word to inflect, it belongs to the pattern
        if lemmas is not None:
            own = Occurrences(*(bounds_of(side[:, START], side[:, STOP]) for side in found))
        sources, targets = self._spellings(found, own.source, pattern_of, len(counts))
        keys = source_keys[first]
        totals = np.maximum(
            all_keys.searchsorted(keys, "right") - all_keys.searchsorted(keys), counts
        )

        def means(sums: list[np.ndarray]) -> Iterator[np.ndarray]:
            return (
                np.bincount(pattern_of, own_sums(*side)) / counts
                for side in zip(sums, own, strict=True)
            )

        lost = np.subtract(*means(self._free_content))
        words = list(map(translate_symbols, (sources, targets[:, 0]), self._word_of))
        is_safe = (
            ((lost <= 0.5) | is_idiom(counts, totals))
            & (lost >= -_MOST_ADDED - 0.5)
            & self._guards.allow(*words)
        )
        added, omitted = (np.bincount(pattern_of, n) / counts for n in self._free_edges(own))
        backward, forward = means(self._lexical)
        features = {
            "forward": np.log(counts / (totals + _UNSEEN)),
            "lexical forward": forward,
            "lexical backward": backward,
            "rarity": 1 / counts,
            "words added": np.maximum(-lost, 0),
            "unlinked added": added,
            "unlinked lost": omitted,
            "marks changed": self._guards.marks_changed(*words),
        }
        rows = _commonest(keys, counts, is_safe, _MOST_SLOTTED if is_slotted else _MOST_TARGETS)
        table = Table(
            sources=sources[rows],
            targets=(swap_slots(targets) if is_swapped else targets)[rows],
            lemmas=np.zeros((len(rows), 0), np.int32) if lemmas is None else lemmas[first[rows]],
            counts=counts[rows].astype(np.int32),
            shares=(counts / totals)[rows].astype(np.float32),
            features={name: values[rows].astype(np.float32) for name, values in features.items()},
        )
        return Tally(table, target_keys[first[rows]])

    def _free_edges(self, found: Occurrences) -> tuple[np.ndarray, np.ndarray]:
        """At how many edges only the target has an unlinked word, and only the source."""
        source, target = (
            is_free[bounds[:, ::STOP] - [0, 1]] & (bounds[:, STOP:] > bounds[:, :1])
            for is_free, bounds in zip(self._is_free, found, strict=True)
        )
        return (target & ~source).sum(axis=1), (source & ~target).sum(axis=1)

    def _has_fillers(self, source: np.ndarray, pattern_of: np.ndarray, size: int) -> np.ndarray:
        """A slot that was only ever filled by one term shows nothing general."""
        fillers = Spans(source[:, 1], source[:, 2] - source[:, 1]).keys(self.corpus.source.ids)
        some = np.zeros(size, np.uint64)
        some[pattern_of] = fillers
        return np.bincount(pattern_of[fillers != some[pattern_of]], minlength=size) > 0

    def _spellings(
        self, found: Occurrences, own: np.ndarray, pattern_of: np.ndarray, size: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each side's usual symbols. A case that was never seen is made from the other."""
        has_capital = (own_sums(self._capitals[0], own) > 0).astype(np.intp)
        cases = 2 * pattern_of + has_capital
        first, spelling_of = group(joint_keys(keys_of(self._forms[1], found.target), cases))
        is_plain = own_sums(self._capitals[1], found.target[first]) + has_capital[first] == 0
        n_spelt = np.bincount(spelling_of) * np.where(is_plain, _LOWER_CASE_BIAS, 1)
        best = group(cases[first], n_spelt)[0]
        typical = first[best[group(pattern_of[first[best]], n_spelt[best])[0]]]
        rows, is_seen = np.repeat(typical[:, None], 2, axis=1), np.zeros((size, 2), bool)
        places = pattern_of[first[best]], has_capital[first[best]]
        rows[places], is_seen[places] = first[best], True
        lower, capital = (spell(self._forms[1], found.target[r], self._widths[1]) for r in rows.T)
        lower = np.where(is_seen[:, :1], lower, translate_symbols(lower, self._usual))
        capital[~is_seen[:, 1] & (capital[:, 0] >= 0), 0] += len(self._usual)
        sources = spell(self._forms[0], found.source[typical], self._widths[0])
        return sources, np.stack([lower, capital], axis=1)


def is_idiom(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    return (counts >= _IDIOM_COUNT) & (counts >= _IDIOM_SHARE * totals)


def _commonest(keys: np.ndarray, counts: np.ndarray, is_safe: np.ndarray, most: int) -> np.ndarray:
    rows = np.flatnonzero(is_safe)
    rows = rows[np.lexsort((-counts[rows], keys[rows]))]
    return rows[np.arange(len(rows)) - keys[rows].searchsorted(keys[rows]) < most]


def _lexical_scores(corpus: Corpus, links: LinkPairs) -> Iterator[np.ndarray]:
    """Each token's log-probability given its partners, or else given that it has none."""
    words = [side.ids[tokens] for side, tokens in zip(corpus, links, strict=True)]
    n_linked = group_totals(joint_keys(*words))
    for at, side in enumerate(corpus):
        given = n_linked / corpus[1 - at].token_counts()[words[1 - at]]
        sums, sizes = (np.bincount(links[at], weights, len(side.ids)) for weights in (given, None))
        n_free = np.bincount(side.ids[sizes == 0], minlength=len(side.words))
        free = (n_free / max(n_free.sum(), 1))[side.ids]
        yield np.log(np.where(sizes, sums / np.maximum(sizes, 1), free))


def join_tallies(tallies: list[Tally]) -> Table:
    """This empties the list, a column at a time."""
    target_keys = np.concatenate([tally.target_keys for tally in tallies])
    parts: list = [tally.table for tally in tallies]
    tallies.clear()

    def join(tables: list[dict]) -> dict:
        return {name: np.concatenate([one.pop(name) for one in tables]) for name in list(tables[0])}

    features = join([part.pop("features") for part in parts])
    table = join(parts)
    totals = group_totals(target_keys, table["counts"]) + _UNSEEN
    features["backward"] = np.log(table["counts"] / totals, dtype=np.float32)
    return Table(**table, features=features)  # type: ignore[typeddict-item]
