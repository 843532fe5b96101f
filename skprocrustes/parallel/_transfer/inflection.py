"""Generation, inside a node: the form of its word, with the auxiliaries and negation beside it."""

from collections import Counter
from os.path import commonprefix
from typing import TypedDict

import numpy as np

from .._alignment.corpus import Corpus, Side
from .._alignment.groups import group, group_totals, joint_keys
from .casing import usual_forms
from .choices import Choices, Chooser, best_of, context_of, count_choices
from .endings import last_letters
from .extraction import LinkPairs
from .guards import Guards
from .spans import FIRST_SLOT, bounds_of, keys_of, own_sizes, spell
from .subtrees import Subtrees, text_keys

_MOST_BESIDE = 5  # tokens, as in "has not yet been"
_N_CANDIDATES, _N_KEPT = 10, 3
_UNINFLECTED = -2.0  # the score of a lemma's commonest form, where no other can be made


class Inflection(TypedDict):
    """An *inflection* is a row of ``frames`` and of ``features``."""

    frames: np.ndarray  # symbols: the words beside a node's own, which is a slot
    features: list[str]
    choices: list[Choices]  # of an inflection, given the source's and the tag, or the lemma too
    tags: dict[str, str]  # each target lemma's usual one
    forms: dict[str, dict[str, str]]  # by lemma and features, the commonest first
    endings: dict[str, dict[str, tuple[int, str]]]  # by features and last letters: cut, and add


def _frames(subtrees: Subtrees, nodes: np.ndarray) -> np.ndarray:
    start, word_start, word_stop, stop = subtrees.trees.bounds[nodes].T
    return bounds_of(start, stop, word_start, word_stop)


def _contexts(
    ids: np.ndarray, subtrees: Subtrees, nodes: np.ndarray, tags: list[str], lemmas: list[str]
) -> list[np.ndarray]:
    own = keys_of(ids, _frames(subtrees, nodes)), subtrees.features[nodes], subtrees.tags[nodes]
    by_tag = context_of(*own, text_keys(tags))
    return [
        by_tag,
        context_of(by_tag, subtrees.relations[nodes]),
        context_of(*own, text_keys(lemmas)),
    ]


def learn_inflection(
    corpus: Corpus, subtrees: list[Subtrees], links: LinkPairs, guards: Guards
) -> Inflection:
    trees, usual = subtrees[1].trees, usual_forms(corpus.target)[corpus.target.form_ids()]
    forms, tags = _forms(corpus.target, usual, subtrees[1])
    frames = list(map(_frames, subtrees, links))
    words = [spell(s.ids, f, _MOST_BESIDE + 1) for s, f in zip(corpus, frames, strict=True)]
    is_kept = guards.allow(*words) & (np.maximum(*map(own_sizes, frames)) <= _MOST_BESIDE)
    source, target, bounds = links[0][is_kept], links[1][is_kept], frames[1][is_kept]
    first, outcomes = group(joint_keys(keys_of(corpus.target.ids, bounds), trees.features[target]))
    lemmas = np.array(trees.lemmas.words, object)[trees.lemmas.ids[target]].tolist()
    contexts = _contexts(
        corpus.source.ids, subtrees[0], source, [tags[one] for one in lemmas], lemmas
    )
    return Inflection(
        frames=spell(usual, bounds[first], _MOST_BESIDE + 1),
        features=[trees.labels[at] for at in trees.features[target[first]]],
        choices=[count_choices(context, outcomes) for context in contexts],
        tags=tags,
        forms=forms,
        endings=_endings(forms),
    )


def _forms(side: Side, usual: np.ndarray, subtrees: Subtrees) -> tuple[dict, dict]:
    trees, lemmas = subtrees.trees, subtrees.trees.lemmas
    keys = joint_keys(lemmas.ids, trees.features)
    n_spelt = group_totals(joint_keys(keys, usual[trees.bounds[:, 1]]))
    nodes = group(keys, n_spelt)[0]
    forms: dict[str, dict[str, str]] = {}
    tags: dict[str, str] = {}
    for node in nodes[np.argsort(-n_spelt[nodes], kind="stable")].tolist():
        lemma, (start, stop) = lemmas.words[lemmas.ids[node]], trees.bounds[node, 1:3]
        form = (
            side.forms[usual[start]] if stop - start == 1 else " " + side.text(start, stop - start)
        )
        forms.setdefault(lemma, {})[trees.labels[trees.features[node]]] = form
        tags.setdefault(lemma, trees.labels[trees.tags[node]])
    return forms, tags


def _endings(forms: dict[str, dict[str, str]]) -> dict[str, dict[str, tuple[int, str]]]:
    counts: Counter = Counter()
    for lemma, by_features in forms.items():
        for features, form in by_features.items() if lemma.isalpha() else ():
            stem = len(commonprefix([lemma, word := form.strip().lower()]))
            for letters in last_letters(lemma)[len(lemma) - stem :] if stem else ():
                counts[features, letters, (len(lemma) - stem, word[stem:])] += 1
    endings: dict[str, dict[str, tuple[int, str]]] = {}
    for (features, letters, change), _ in counts.most_common():
        endings.setdefault(features, {}).setdefault(letters, change)
    return endings


class Inflector:
    def __init__(self, inflection: Inflection) -> None:
        self._model, self.frames = inflection, inflection["frames"].tolist()
        self._choosers = list(map(Chooser, inflection["choices"]))

    def form(self, lemma: str, features: str) -> tuple[str | None, bool]:
        """Return the form, and whether it is a guess."""
        if form := self._model["forms"].get(lemma, {}).get(features):
            return form, False
        changes = self._model["endings"].get(features, {})
        change = next(filter(None, map(changes.get, last_letters(lemma)[::-1])), None)
        if not (change and lemma.isalpha()):
            return None, True
        return f" {lemma[: len(lemma) - change[0]]}{change[1]}", True

    def choose(
        self, ids: np.ndarray, subtrees: Subtrees, pairs: list[tuple[int, str]]
    ) -> dict[tuple[int, str], list[tuple[list[int], str, float, bool]]]:
        """For nodes with their target lemmas, list the likeliest frames and forms.

        After those come the log-probability, and whether the form is a guess.
        """
        nodes, lemmas = np.array([node for node, _ in pairs], np.intp), [one for _, one in pairs]
        own = (subtrees.trees.labels[tag] for tag in subtrees.trees.tags[nodes])
        contexts = _contexts(
            ids, subtrees, nodes, list(map(self._model["tags"].get, lemmas, own)), lemmas
        )
        places, outcomes = self._choosers[0].commonest(contexts[0], _N_CANDIDATES)
        chances = np.zeros(len(places))
        for chooser, context in zip(self._choosers, contexts, strict=True):
            chances = chooser.chances(context[places], outcomes, chances)
        rows = best_of(places, chances, _N_KEPT)
        columns = (column[rows].tolist() for column in (places, outcomes, np.log(chances)))
        chosen: dict = {}
        for place, outcome, score in zip(*columns, strict=True):
            form, is_guess = self.form(lemmas[place], self._model["features"][outcome])
            if form:
                chosen.setdefault(pairs[place], []).append(
                    (self.frames[outcome], form, score, is_guess)
                )
        for place in np.flatnonzero(own_sizes(_frames(subtrees, nodes)) == 0).tolist():
            forms = self._model["forms"].get(lemmas[place]) or {"": " " + lemmas[place]}
            chosen.setdefault(
                pairs[place], [([FIRST_SLOT], next(iter(forms.values())), _UNINFLECTED, True)]
            )
        return chosen
