"""Say which words of a translation stand for some words of its source."""

import numpy as np

from .._alignment.corpus import NO_LINK, Corpus, Links
from .lemmatized import CONTENT, HYPHEN, Entry, Lemmatized, link_lemmas

_LONGEST = 6  # tokens; links that lie further apart do not mark one phrase
_NEAR = 3  # tokens from where a word is expected, within which an unlinked one may stand for it
_EVERYDAY = 2e-4  # a word that is more frequent in general text is unlinked as a rule, and no term


class Counterparts:
    """The word links of a text. Positions are counted within a sentence."""

    def __init__(self, texts: list[Lemmatized], prior: list[Entry]) -> None:
        self.texts = texts
        corpus = Corpus(*(text.written for text in texts))
        self.links = link_lemmas(texts, prior) if corpus.n_pairs else Links.empty(corpus)
        self._forms = [np.array(side.forms, object)[side.form_ids()] for side in corpus]
        self._starts = [side.starts.tolist() for side in corpus]
        self._cached: tuple[int, list[tuple[int, int]]] = -1, []

    def forms(self, side: int, at: int) -> list[str]:
        return self._forms[side][self._tokens(side, at)].tolist()

    def owners(self, at: int, place: range) -> set[int]:
        """The source tokens that some target tokens translate."""
        backward = self.links.backward[self._tokens(1, at)][place.start : place.stop].tolist()
        kinds = self._kinds(0, at)
        return {i for i in backward if i != NO_LINK and kinds[i] == CONTENT}

    def find(self, at: int, start: int, stop: int, excluded: set[int]) -> slice:
        """Return the tokens that a span is linked to, or else unlinked ones in its place."""
        links, kinds = self._content_links(at), self._kinds(1, at)
        taken = excluded.union(j for _, j in links)
        is_free = [kind == CONTENT and j not in taken for j, kind in enumerate(kinds)] + [False]
        own = sorted(j for i, j in links if start <= i < stop and j not in excluded)
        own = [j for j in own if j < own[0] + _LONGEST] or self._nearest(at, start, is_free)
        if not own:
            return slice(0)
        low, high = own[0], own[-1] + 1
        # Words of the span that have no link stand for unlinked words beside the others.
        n_missing = self._kinds(0, at)[start:stop].count(CONTENT) - len(set(own))
        for _ in range(n_missing):
            if is_free[high]:
                high += 1
            elif is_free[low - 1]:
                low -= 1
        while low > 1 and kinds[low - 1] == HYPHEN:
            low -= 2
        while high < len(kinds) and kinds[high] == HYPHEN:
            high += 2
        return slice(low, high)

    def _nearest(self, at: int, start: int, is_free: list[bool]) -> list[int]:
        forward = self.links.forward[self._tokens(0, at)].tolist()
        linked = [i for i, j in enumerate(forward) if j != NO_LINK]
        anchor = min(linked, key=lambda i: abs(i - start), default=None)
        expected = start if anchor is None else forward[anchor] + start - anchor
        near = [j for j, free in enumerate(is_free) if free and abs(j - expected) <= _NEAR]
        forms, frequency = self.forms(1, at), self.texts[1].language.frequency
        near = [j for j in near if frequency(forms[j].strip()) < _EVERYDAY]
        return sorted(near, key=lambda j: abs(j - expected))[:1]

    def _content_links(self, at: int) -> list[tuple[int, int]]:
        if self._cached[0] != at:
            forward, backward = (
                self.links[side][self._tokens(side, at)].tolist() for side in (0, 1)
            )
            source, target = self._kinds(0, at), self._kinds(1, at)
            links = {*enumerate(forward), *((i, j) for j, i in enumerate(backward))}
            self._cached = (
                at,
                [
                    (i, j)
                    for i, j in links
                    if NO_LINK not in (i, j) and source[i] == target[j] == CONTENT
                ],
            )
        return self._cached[1]

    def _kinds(self, side: int, at: int) -> list[int]:
        return self.texts[side].kinds[self._tokens(side, at)].tolist()

    def _tokens(self, side: int, at: int) -> slice:
        return slice(self._starts[side][at], self._starts[side][at + 1])
