"""Find phrases that one word translates, such as "base de données" for "database"."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._alignment.corpus import NO_LINK, Corpus, Side
from .._alignment.counting import log_likelihood_ratio, smoothed_total
from .._alignment.groups import group, joint_keys
from .._alignment.table import look_up
from .phrases import Spans, find_phrases

_LONGEST = 4  # tokens; one word seldom translates more
_MIN_COUNT = 2  # a phrase that is seen once goes with any rare word
_ROUNDING = 0.999  # the words' scores are in single precision, and a tie must count
_EDGE_SHARE = 0.25  # of the phrase's score, for its first and last word: an article scores less


class Candidates(NamedTuple):
    """Distinct phrases, each with the word that may translate it."""

    phrases: Spans
    translations: np.ndarray
    weaker_edge: np.ndarray  # the translation's score with the first or the last word
    strongest: np.ndarray  # its best score with any of the words


def propose_compounds(corpus: Corpus, forward: np.ndarray, scores: sparse.spmatrix) -> Candidates:
    """The source phrases whose first and last word repeatedly have the same best partner."""
    source_is_word, target_is_word = (
        np.array([word[0].isalpha() for word in side.words]) for side in corpus
    )
    may_be_inside = source_is_word | np.array([word == "-" for word in corpus.source.words])
    found = []
    for length in range(2, _LONGEST + 1):
        parts = []
        for block, tokens, _ in corpus.blocks():
            ids, partner = block.source.ids, forward[tokens]
            starts = np.flatnonzero(partner[: 1 - length] == partner[length - 1 :])
            starts = starts[(partner[starts] != NO_LINK) & source_is_word[ids[starts]]]
            starts = starts[source_is_word[ids[starts + length - 1]]]
            for inner in range(1, length - 1):
                starts = starts[may_be_inside[ids[starts + inner]]]
            sentences = block.source.sentence_of(starts)
            words = block.target.ids[block.target.starts[sentences] + partner[starts]]
            valid = target_is_word[words] & (starts + length <= block.source.starts[sentences + 1])
            parts.append(np.array([starts[valid] + tokens.start, words[valid]], np.int32))
        starts, words = np.concatenate(parts, axis=1)
        found.append(_commonest_partners(corpus.source, starts, length, words))
    starts, lengths, words = np.concatenate(found, axis=1)
    phrases = Spans(starts, lengths)

    members = [phrases.starts + np.minimum(at, phrases.lengths - 1) for at in range(_LONGEST)]
    alone = np.array([look_up(scores, corpus.source.ids[at], words) for at in members])
    weaker_edge, strongest = np.minimum(alone[0], alone[-1]), alone.max(axis=0)
    kept = weaker_edge >= _EDGE_SHARE * strongest  # spares counting those that cannot be confirmed
    return Candidates(phrases.take(kept), words[kept], weaker_edge[kept], strongest[kept])


def _commonest_partners(
    side: Side, starts: np.ndarray, length: int, partners: np.ndarray
) -> np.ndarray:
    """Start, length and partner of each distinct phrase that has one partner repeatedly."""
    lengths = np.full(len(starts), length, np.uint8)
    keys = Spans(starts, lengths).keys(side.ids)
    first, groups = group(joint_keys(keys, partners))
    counts = np.bincount(groups)
    first, counts = first[counts >= _MIN_COUNT], counts[counts >= _MIN_COUNT]
    best = first[group(keys[first], counts)[0]]
    return np.array([starts[best], lengths[best], partners[best]])


def confirm_compounds(corpus: Corpus, forward: np.ndarray, candidates: Candidates) -> Spans:
    """The occurrences of compounds with their translation, the best compounds first.

    A phrase must go with its translation at least as strongly as any of its words does alone, and
    its words must not, as a rule, have links of their own: "at least" is no compound for "moins".
    """
    source, target = corpus
    phrases, translations, weaker_edge, strongest = candidates
    found, which = find_phrases(source, phrases)
    sentences = source.sentence_of(found.starts)
    together = look_up(target.incidence(), sentences, translations[which])
    once = group(joint_keys(which, sentences))[0]
    n_phrase = np.bincount(which[once], minlength=len(translations))
    n_both = np.bincount(which[once], together[once], len(translations))
    n_translation = target.sentence_counts()[translations]
    whole = log_likelihood_ratio(n_both, n_phrase, n_translation, smoothed_total(corpus))
    strong = (whole >= _ROUNDING * strongest) & (weaker_edge >= _EDGE_SHARE * whole)

    rows = together & strong[which]
    found, which, sentences = found.take(rows), which[rows], sentences[rows]
    partners = found.window(forward, _LONGEST, NO_LINK)
    words = target.ids.take(target.starts[sentences, None] + partners, mode="clip")
    intact = ((partners == NO_LINK) | (words == translations[which, None])).all(axis=1)
    rows = (2 * np.bincount(which, intact) > np.bincount(which))[which]
    found, which = found.take(rows), which[rows]
    return found.take(np.lexsort((-found.lengths, -weaker_edge[which], -whole[which])))


def fuse(side: Side, compounds: Spans) -> Side:
    """Give all the tokens of a compound one new word, in place. Earlier compounds win overlaps.

    The tokens stay, so that positions and links remain valid; counts are by sentence, in which a
    repeated word counts once. The forms no longer apply.
    """
    n_words = len(side.words)
    numbers: dict[int, int] = {}
    names: list[str] = []
    columns = *compounds, compounds.keys(side.ids)
    for start, length, key in zip(*(column.tolist() for column in columns), strict=True):
        members = side.ids[start : start + length]
        if max(members.tolist()) < n_words:
            if key not in numbers:
                numbers[key] = n_words + len(names)
                names.append(side.text(start, length).lower().replace("’", "'"))
            members[:] = numbers[key]
    return replace(side, words=side.words + names)
