"""Dictionaries as integer arrays: a row for each tuple, a column for each language."""

import numpy as np

UNKNOWN = -1
NO_PAIRS = np.empty((0, 2), np.intp)
NO_WORDS = np.empty(0, np.intp)
MOST_HELD_OUT = 1500  # words; their P@1 is then right to about a point


def pair_codes(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return (left.astype(np.int64) << 32) + right


def distinct(*lists: np.ndarray) -> np.ndarray:
    """Concatenate lists of pairs, keeping the first of each repeat."""
    pairs = np.vstack(lists)
    return pairs[np.sort(np.unique(pair_codes(*pairs.T), return_index=True)[1])]


def without(pairs: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Drop the tuples of these source words."""
    return pairs[~np.isin(pairs[:, 0], words)]


def only(pairs: np.ndarray, words: np.ndarray) -> np.ndarray:
    return pairs[np.isin(pairs[:, 0], words)]


def without_pairs(pairs: np.ndarray, others: np.ndarray) -> np.ndarray:
    return pairs[~np.isin(pair_codes(*pairs.T), pair_codes(*others.T))] if len(others) else pairs


def extend(trusted: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Add pairs only for the source words that `trusted` lacks."""
    return np.vstack([trusted, without(others, trusted[:, 0])])


def first_per_word(pairs: np.ndarray, side: int = 0) -> np.ndarray:
    """Keep the first pair of each word on one side, in the order of those words."""
    return pairs[np.unique(pairs[:, side], return_index=True)[1]]


def n_words(pairs: np.ndarray) -> int:
    return len(np.unique(pairs[:, 0]))


def is_listed(words: np.ndarray, candidates: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Say for each word's row of candidates which of them `pairs` has."""
    return np.isin(pair_codes(words[:, None], candidates), pair_codes(*pairs.T))


def join(links: list[np.ndarray], partial: bool) -> np.ndarray:
    """Make tuples by transitivity from lists of pairs that share their first language.

    A partial tuple has `UNKNOWN` where a list lacks the word. Otherwise such words are dropped.
    """
    tuples = links[0]
    for link in links[1:]:
        link = link[np.argsort(link[:, 0], kind="stable")]
        start, stop = (
            np.searchsorted(link[:, 0], tuples[:, 0], side) for side in ("left", "right")
        )  # type: ignore[call-overload]
        left = np.repeat(np.arange(len(tuples)), stop - start)
        right = start[left] + np.arange(len(left)) - np.searchsorted(left, left)
        joined = [np.column_stack([tuples[left], link[right, 1]])]
        if partial:
            new = without(link, tuples[:, 0])
            joined.append(np.insert(tuples[start == stop], tuples.shape[1], UNKNOWN, axis=1))
            joined.append(np.insert(new, [1] * (tuples.shape[1] - 1), UNKNOWN, axis=1))
        tuples = np.vstack(joined)
    return tuples


def compose(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Make the pairs (a, c) from pairs (a, b) and (b, c)."""
    return join([left[:, ::-1], right], partial=False)[:, 1:]


def hold_out(pairs: np.ndarray, share: float, random: np.random.RandomState) -> np.ndarray:
    """Pick source words to test on."""
    words = random.permutation(np.unique(pairs[:, 0]))
    return np.sort(words[: min(MOST_HELD_OUT, int(share * len(words)))])


def both_ways(forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
    """List each source word with its partner, then each target word with its own."""
    sources, targets = np.arange(len(forward)), np.arange(len(backward))
    return np.column_stack([np.r_[sources, backward], np.r_[forward, targets]])
