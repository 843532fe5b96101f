"""Inflect approved terms by analogy: as "fichier" is to "fichiers", so "file" is to "files".

A *change* is the ending that a word loses, and the one that it gains. Those of the two languages
are paired through the training text's links, so no grammar and no language code is needed.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from os.path import commonprefix

import numpy as np

from ..._core.tokens import fold
from .._alignment.corpus import Corpus, Side
from .._alignment.groups import group, group_totals, joint_keys
from .extraction import LinkPairs
from .lexicon import Words

Change = tuple[str, str]

_LONGEST_ENDING, _SHORTEST_STEM = 3, 3
_CONTEXT_LETTERS = 2
_LEAST_SHARE = 0.02  # of the commonest change's count; rarer ones are accidents or derivations
_ALIKE = 0.55  # the share of a change's translations that are the plural's too
_NEAR_BEST = 0.15  # of the likeliest change's score, for another to be tried
_MOST_FORMS, _MOST_WORDS = 4, 5
_FUNCTION_FREQUENCY = 4e-3
_UNCHANGED, _PLURAL = ("", ""), ("", "s")  # the second is assumed where the text shows none


class Endings:
    def __init__(self, corpus: Corpus, links: LinkPairs) -> None:
        self._usual = _usual_translations(corpus, links)
        self._counts = [dict(zip(s.words, s.token_counts().tolist(), strict=True)) for s in corpus]
        self._frequent = _FUNCTION_FREQUENCY * len(corpus.target.ids)
        # The target's changes, by the source's and by up to so many of the target's last letters.
        self._changes: defaultdict[tuple, Counter] = defaultdict(Counter)
        for base, inflected in _related(list(self._usual)):
            target, own = self._usual[base], _change(base, inflected)
            if change := _change(target, self._usual[inflected]):
                for letters in last_letters(target):
                    self._changes[own, letters][change] += 1
        self._changes[_PLURAL, ""][_PLURAL] += 1
        totals = Counter({key[0]: c.total() for key, c in self._changes.items() if not key[1]})
        top, most = totals.most_common(1)[0]
        self._known = [change for change, n in totals.most_common() if n >= _LEAST_SHARE * most]
        # The commonest change is taken for the plural, as are those that are translated like it.
        self._plural_changes = plural = self._changes[top, ""]
        self._plurals = [c for c in self._known if _overlap(self._changes[c, ""], plural) > _ALIKE]
        self._agrees = _agrees(corpus.target, plural.most_common(1)[0][0])

    def inflections(self, term: Words, forms: Words) -> Iterator[tuple[Words, Words]]:
        """Yield forms of a source term with forms of its translation, the likeliest first."""
        # An adjective agrees with its noun, whatever the source's form.
        if len(term) == len(forms) == 1 and self._agrees:
            yield from ((term, (form,)) for form in self._other_forms(forms[0]))
        for variant, change in self._variants(term):
            yield from ((variant, one) for one in self._inflect(forms, change))

    def _variants(self, term: Words) -> Iterator[tuple[Words, Change]]:
        if len(term) == 1:
            yield from (((word,), change) for word, change in self._source_forms(term[0]))
        elif len(term) <= _MOST_WORDS:
            plurals = (
                [one for one in self._source_forms(w) if one[1] in self._plurals] for w in term
            )
            options = [[(word, None), *own[:2]] for word, own in zip(term, plurals, strict=True)]
            for chosen in product(*options):
                if changes := [change for _, change in chosen if change]:
                    yield tuple(word for word, _ in chosen), changes[0]

    def _source_forms(self, word: str) -> list[tuple[str, Change]]:
        """A word that the text translates quite differently is another: "news" is not "new"."""
        found = []
        for change in self._known if word.isalpha() else ():
            if (form := _apply(word, change)) is None:
                continue
            if form in self._usual and word in self._usual:
                if _change(self._usual[word], self._usual[form]):
                    found.append((form, change))
            elif change in self._plurals:
                found.append((form, change))
        return sorted(found, key=lambda one: -self._counts[0].get(one[0], 0))

    def _inflect(self, forms: Words, change: Change) -> list[Words]:
        """In a phrase, what inflects is before its first function word."""
        words = [fold(form) for form in forms]
        size = next((at for at, w in enumerate(words) if at and self._is_function(w)), len(words))
        options = [[form] for form in forms]
        for at in range(0 if self._agrees else size - 1, size):
            options[at] = self._target_forms(forms[at], change)[: _MOST_FORMS if size == 1 else 1]
        return list(product(*options))

    def _is_function(self, word: str) -> bool:
        return (
            len(word) <= _LONGEST_ENDING
            and word.isalpha()
            and self._counts[1].get(word, 0) > self._frequent
        )

    def _target_forms(self, form: str, change: Change) -> list[str]:
        """Those that the text has, or else the likeliest."""
        word = fold(form)
        if not word.isalpha():
            return [form]
        scores: defaultdict[Change, float] = defaultdict(float)
        for size, letters in enumerate(last_letters(word)):
            counts = self._changes.get((change, letters), Counter())
            for target_change, n in counts.items():
                scores[target_change] += (size + 1) ** 2 * n / (counts.total() + 1)
        fitting = [item for item in scores.items() if _apply(word, item[0])]
        fitting.sort(key=lambda item: -item[1])
        changes = [c for c, score in fitting if score >= _NEAR_BEST * fitting[0][1]]
        # The term itself is in the text whether or not it inflects, so that shows nothing.
        seen = [c for c in changes if _apply(word, c) in self._counts[1] and c != _UNCHANGED]
        chosen = changes[:1] * (changes[:1] == [_UNCHANGED]) + seen or changes[:1] or [_UNCHANGED]
        return [form[: len(form) - len(lost)] + gained for lost, gained in chosen]

    def _other_forms(self, form: str) -> list[str]:
        least = _LEAST_SHARE * self._plural_changes.total()
        endings = [c[1] for c, n in self._plural_changes.most_common() if n >= least and not c[0]]
        return [form + end for end in endings if end and fold(form) + end in self._counts[1]]


def _overlap(first: Counter, second: Counter) -> float:
    return sum(min(n / first.total(), second[key] / second.total()) for key, n in first.items())


def last_letters(word: str) -> list[str]:
    """None, then one, and so on: what decides how a word inflects."""
    return [word[len(word) - size :] for size in range(min(_CONTEXT_LETTERS, len(word)) + 1)]


def _usual_translations(corpus: Corpus, links: LinkPairs) -> dict[str, str]:
    sources, targets = (side.ids[tokens] for side, tokens in zip(corpus, links, strict=True))
    best = group(sources, group_totals(joint_keys(sources, targets)))[0]
    pairs = zip(sources[best].tolist(), targets[best].tolist(), strict=True)
    words = ((corpus.source.words[source], corpus.target.words[target]) for source, target in pairs)
    return {source: target for source, target in words if source.isalpha()}


def _related(words: list[str]) -> Iterator[tuple[str, str]]:
    """Yield each word with the longer ones that differ from it only in their ending."""
    by_stem = defaultdict(list)
    for word in words:
        for cut in range(max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM), len(word) + 1):
            by_stem[word[:cut]].append(word)
    for stem, related in by_stem.items():
        for base, other in product(related, repeat=2):
            if len(base) < len(other) and base[len(stem) : len(stem) + 1] != other[len(stem)]:
                yield base, other


def _change(word: str, other: str) -> Change | None:
    stem = len(commonprefix([word, other]))
    is_related = stem >= _SHORTEST_STEM and max(len(word), len(other)) - stem <= _LONGEST_ENDING
    return (word[stem:], other[stem:]) if is_related or word == other else None


def _apply(word: str, change: Change) -> str | None:
    lost, gained = change
    fits = word.endswith(lost) and (change == _UNCHANGED or len(word) - len(lost) >= _SHORTEST_STEM)
    return word.removesuffix(lost) + gained if fits else None


def _agrees(side: Side, plural: Change) -> bool:
    """Whether the word before a plural is mostly one too: "calques actifs", but "active layers"."""
    number = {word: at for at, word in enumerate(side.words)}
    forms = np.zeros(len(number), np.int8)
    for word, at in number.items() if plural != _UNCHANGED else ():
        if len(word) > _SHORTEST_STEM and (other := _apply(word, plural)) in number:
            forms[at], forms[number[other]] = max(forms[at], 1), 2
    before = forms[side.ids[:-1]][(forms[side.ids[1:]] == 2) & (np.diff(side.sentences()) == 0)]
    return bool(np.count_nonzero(before == 2) > np.count_nonzero(before == 1))
