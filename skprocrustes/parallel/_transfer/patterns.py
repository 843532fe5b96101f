"""Extract transfer patterns: pairs of spans that agree with the anchors, some with a slot."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..._core.tokens import fold, is_wordlike
from ..._utils.compiling import jit
from .._alignment.corpus import NO_LINK, Corpus, Side
from .._alignment.groups import group, group_totals, joint_keys
from .._terms.phrases import Spans
from .anchors import anchored_blocks
from .lexicon import Lexicon, Words, placeholders

SLOT = ""  # no token is empty
_LONGEST_SLOT = 2  # when learning; any known term can fill it
_CONTENT, _OPTIONAL, _MARK = range(3)
_OPTIONAL_LETTERS = 4  # the most that a word has which may go untranslated
_OPTIONAL_SHARE = 0.15  # of its occurrences, at least, have no anchor
_MIN_FILLERS = 2  # distinct terms that a slot must have held
_MOST_ADDED = 3  # words by which a translation may be longer than the longest source


class Pattern(NamedTuple):
    source: Words
    n_seen: int
    share: float  # of the source's occurrences
    forms: dict[bool, Words]  # the target as usually written, by whether the source has a capital
    example: tuple[Words, Words]  # the two sides in one occurrence, as usually written


def learn_patterns(corpus: Corpus, lexicon: Lexicon, longest: int, min_count: int) -> list[Pattern]:
    """The patterns seen at least ``min_count`` times, commonest first."""
    blocks = list(anchored_blocks(corpus, lexicon))
    kinds = _word_kinds(corpus.source, np.concatenate([anchors[0] for _, anchors, _ in blocks]))

    def occurrences() -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Made anew for each pass, since most are seen once and not worth their memory."""
        for block, anchors, offsets in blocks:
            room = len(block.source.ids) * longest * (1 + _LONGEST_SLOT * longest)
            rows = np.empty((room, 2, 4), np.int32)
            size = _extract(block.arrays, kinds[block.source.ids], *anchors, longest, rows)
            rows = rows[:size] + np.array(offsets, np.int32)[:, None]
            source_keys = _keys(corpus.source.ids, rows[:, 0])
            real = rows[:, 1, 0] < rows[:, 1, 3]
            keys = joint_keys(source_keys[real], _keys(corpus.target.ids, rows[real, 1]))
            yield rows[real], source_keys, keys

    all_sources, all_pairs = map(np.concatenate, zip(*(o[1:] for o in occurrences()), strict=True))
    all_sources.sort()
    all_pairs.sort()
    later = all_pairs[min_count - 1 :]
    repeated = np.unique(later[later == all_pairs[: len(later)]])
    del all_pairs, later
    if not len(repeated):
        return []
    kept = []
    for rows, _, keys in occurrences():
        order = np.argsort(keys)  # searching in order misses the cache far less
        chosen = np.sort(order[repeated[repeated[:-1].searchsorted(keys[order])] == keys[order]])
        kept.append((rows[chosen], keys[chosen]))
    rows, keys = map(np.concatenate, zip(*kept, strict=True))
    del kept
    general = _has_fillers(corpus.source, rows[:, 0], keys, min(min_count, _MIN_FILLERS))
    return _describe(corpus, rows[general], keys[general], all_sources)


def _word_kinds(side: Side, anchors: np.ndarray) -> np.ndarray:
    """Only a short word that often has no anchor, such as an article, may go untranslated."""
    n_free = np.bincount(side.ids[anchors[:, 0] == NO_LINK], minlength=len(side.words))
    short = np.array([len(word) <= _OPTIONAL_LETTERS for word in side.words])
    kinds = np.where(short & (n_free > _OPTIONAL_SHARE * side.token_counts()), _OPTIONAL, _CONTENT)
    return np.where(list(map(is_wordlike, side.words)), kinds, _MARK).astype(np.uint8)


def _has_fillers(side: Side, bounds: np.ndarray, keys: np.ndarray, least: int) -> np.ndarray:
    """A slot that was only ever filled by one term shows nothing general."""
    fillers = Spans(bounds[:, 1], bounds[:, 2] - bounds[:, 1])
    pattern_of = group(keys)[1]
    distinct = group(joint_keys(keys, fillers.keys(side.ids)))[0]
    return (fillers.lengths == 0) | (np.bincount(pattern_of[distinct]) >= least)[pattern_of]


def _keys(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """``bounds`` has the start, the slot's start and stop, and the stop of each span."""
    start, slot_start, slot_stop, stop = bounds.T
    before = Spans(start, slot_start - start).keys(values) + (slot_stop > slot_start)
    return joint_keys(before, Spans(slot_stop, stop - slot_stop).keys(values))


def _describe(
    corpus: Corpus, rows: np.ndarray, keys: np.ndarray, all_sources: np.ndarray
) -> list[Pattern]:
    if not len(keys):
        return []
    source, target = corpus
    first, pattern_of = group(keys)
    counts = np.bincount(pattern_of)
    source_keys = _keys(source.ids, rows[first, 0])
    totals = all_sources.searchsorted(source_keys, "right") - all_sources.searchsorted(source_keys)

    capital = source.capitals()[source.form_ids(rows[:, 0, 0])]
    case_keys = joint_keys(keys, capital)
    spellings = group_totals(joint_keys(case_keys, _keys(target.form_ids(), rows[:, 1])))
    usual = group(case_keys, spellings)[0]
    forms: list[dict[bool, Words]] = [{} for _ in first]
    written = _written(target, rows[usual, 1])
    for at, case, text in zip(
        pattern_of[usual].tolist(), capital[usual].tolist(), written, strict=True
    ):
        forms[at][case] = text

    word_of = {form: fold(form) for side in corpus for form in side.forms} | {SLOT: SLOT}
    literal = {word for word in word_of.values() if word.isdigit() or placeholders((word,))}
    patterns = []
    typical = rows[usual[group(pattern_of[usual], spellings[usual])[0]]]
    examples = zip(_written(source, typical[:, 0]), _written(target, typical[:, 1]), strict=True)
    columns = examples, counts.tolist(), totals.tolist(), forms
    for example, count, total, by_case in zip(*columns, strict=True):
        words, translated = (tuple(map(word_of.__getitem__, side)) for side in example)
        # Numbers and placeholders must come through unchanged, and in order.
        if [w for w in words if w in literal] == [w for w in translated if w in literal]:
            patterns.append(Pattern(words, count, count / total, by_case, example))
    return sorted(patterns, key=lambda pattern: (-pattern.n_seen, pattern.source))


def _written(side: Side, bounds: np.ndarray) -> Iterator[Words]:
    forms = np.array(side.forms, object)[side.form_ids()].tolist()
    for start, slot_start, slot_stop, stop in zip(*bounds.T.tolist(), strict=True):
        slot = [SLOT] * (slot_stop > slot_start)
        yield tuple(forms[start:slot_start] + slot + forms[slot_stop:stop])


@jit
def _extract(
    text: tuple,
    kinds: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
    longest: int,
    rows: np.ndarray,
) -> int:
    """Write the bounds of each occurrence, as ``_keys`` reads them, and return their number.

    One with an empty target only counts as an occurrence of its source.
    """
    _, source_starts, _, target_starts = text
    size = 0
    for sentence in range(len(source_starts) - 1):
        i0, j0 = np.int64(source_starts[sentence]), np.int64(target_starts[sentence])
        left = source[i0 : source_starts[sentence + 1]]
        right = target[j0 : target_starts[sentence + 1]]
        for start in range(len(left)):
            for stop in range(start + 1, min(start + longest, len(left)) + 1):
                anchored_low, anchored_high = low, high = _projection(left, right, start, stop)
                if low >= high or high - low > longest + _MOST_ADDED:
                    continue
                # Free words at an edge of the source take free words at that edge of the target.
                first, last, loses_a_word = start, stop - 1, False
                while left[first, 0] == NO_LINK:
                    matched = low > 0 and right[low - 1, 0] == NO_LINK
                    loses_a_word |= not matched and kinds[i0 + first] == _CONTENT
                    first, low = first + 1, low - matched
                while left[last, 0] == NO_LINK:
                    matched = high < len(right) and right[high, 0] == NO_LINK
                    loses_a_word |= not matched and kinds[i0 + last] == _CONTENT
                    last, high = last - 1, high + matched
                if loses_a_word:
                    continue
                _put(rows[size, 0], i0, start, stop, stop, stop)
                _put(rows[size, 1], j0, low, high, high, high)
                size += 1
                for a in range(first, last + 1):
                    for b in range(a + 1, min(a + _LONGEST_SLOT, last + 1) + 1):
                        if left[b - 1, 0] == NO_LINK or kinds[i0 + b - 1] == _MARK:
                            break
                        c, d = _projection(left, right, a, b)
                        if c >= d or (c == anchored_low and d == anchored_high):
                            continue
                        _put(rows[size, 0], i0, start, a, b, stop)
                        _put(rows[size, 1], j0, low, c, d, high)
                        if (a == start and c == low) or (b == stop and d == high):
                            rows[size, 1, 3] = j0 + low  # at the same edge, a slot says nothing new
                        size += 1
    return size


@jit
def _projection(left: np.ndarray, right: np.ndarray, start: int, stop: int) -> tuple[int, int]:
    """The target span that a source span is linked to; empty if an anchor leaves the two."""
    low, high = NO_LINK, 0
    for i in range(start, stop):
        if left[i, 0] != NO_LINK:
            low, high = min(low, left[i, 0]), max(high, left[i, 1] + 1)
    for j in range(low, high):
        if right[j, 0] != NO_LINK and (right[j, 0] < start or right[j, 1] >= stop):
            return 0, 0
    return low, high


@jit
def _put(row: np.ndarray, offset: int, start: int, slot: int, slot_stop: int, stop: int) -> None:
    row[0], row[1], row[2], row[3] = (
        offset + start,
        offset + slot,
        offset + slot_stop,
        offset + stop,
    )
