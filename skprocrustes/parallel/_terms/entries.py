"""Gather the occurrences of the best terms into entries, one for each source term."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from rapidfuzz.distance import OSA

from ..._core.spelling import transliterate
from ..._core.tokens import fold, is_unsegmented
from .._alignment.groups import group, joint_keys
from .citation import Spelling, Usage, cite, variants
from .language import Language
from .lemmatized import CONTENT, Lemmatized
from .phrases import Spans

EXAMPLE_LENGTH = 12  # tokens: enough to show a term in use, and quick to read
_SHORTEST_VARIANT = 5  # letters, for one that differs to mean a variant: "colour", but not "cat"
_SHORTEST_STEM, _LONGEST_ENDING = 4, 3  # letters, for one word to be a form of another
_MIN_ALTERNATIVE = 0.02  # share of a term's translations; rarer ones are mostly wrong links
_MOST_ALTERNATIVES = 5
FIELDS = [
    ("source", object),
    ("target", object),
    ("score", np.float64),
    ("count", np.int64),
    ("share", np.float64),
    *((name, object) for name in ("alternatives", "source_variants", "target_variants")),
    *((name, object) for name in ("source_example", "target_example")),
]


@dataclass
class Translation:
    score: float
    usages: list[Usage] = field(default_factory=list)

    @property
    def size(self) -> int:
        return sum(usage.size for usage in self.usages)

    def key(self, side: int) -> str:
        return self.usages[0].spellings[side].key


def list_usages(
    texts: list[Lemmatized], spans: list[Spans], pairs: np.ndarray
) -> Iterator[tuple[int, Usage]]:
    """Yield each distinct way in which a pair of terms is written, with the pair's number."""
    form_ids = [text.written.form_ids() for text in texts]
    keys = [span.keys(ids) for span, ids in zip(spans, form_ids, strict=True)]
    side = texts[0].written
    sentences = side.sentence_of(spans[0].starts)
    lengths = np.diff(side.starts)[sentences]
    best, groups = group(joint_keys(*keys), -np.abs(lengths - EXAMPLE_LENGTH))

    def count(marks: np.ndarray | None = None) -> list[int]:
        return np.bincount(groups, marks).astype(int).tolist()

    spellings, n_inside = [], []
    for text, span, ids, key in zip(texts, spans, form_ids, keys, strict=True):
        distinct, which = group(key[best])
        written = _spellings(text, span.take(best[distinct]), ids)
        spellings.append([written[at] for at in which.tolist()])
        is_lower = np.array([form.islower() for form in text.written.forms], bool)
        n_inside.append(count(text.follows(is_lower[ids])[span.starts]))
    columns = (
        zip(*spellings, strict=True),
        count(),
        count(spans[0].starts == side.starts[sentences]),
        zip(*n_inside, strict=True),
        sentences[best].tolist(),
    )
    return zip(pairs[best].tolist(), map(Usage._make, zip(*columns, strict=True)), strict=True)


def _spellings(text: Lemmatized, spans: Spans, form_ids: np.ndarray) -> list[Spelling]:
    side, lemmas, width = text.written, text.lemmas.words, int(spans.lengths.max(initial=1))
    tables = form_ids, text.kinds, side.ids, text.lemmas.ids
    rows = zip(*(spans.window(table, width, 0).tolist() for table in tables), strict=True)
    spellings = []
    for length, row in zip(spans.lengths.tolist(), rows, strict=True):
        ids, kinds, words, bases = (column[:length] for column in row)
        forms = tuple(side.forms[at] for at in ids)
        inflected = tuple(side.words[a] != lemmas[b] for a, b in zip(words, bases, strict=True))
        key = "".join(lemmas[at] for at, kind in zip(bases, kinds, strict=True) if kind == CONTENT)
        spellings.append(Spelling(forms, tuple(kinds), inflected, fold("".join(forms)), key))
    return spellings


def merge_variants(entries: list[list[Translation]]) -> list[list[Translation]]:
    """Join the translations of a term that are spelling variants, and then such terms.

    Terms are joined only if their translations agree, since "côte" and "côté" are two words.
    """
    merged: list[list[Translation]] = []
    by_target: defaultdict[str, list[list[Translation]]] = defaultdict(list)
    for entry in map(_merge_translations, entries):
        others = by_target[entry[0].key(1)]
        if same := next((o for o in others if _are_variants(o[0].key(0), entry[0].key(0))), None):
            same[:] = _merge_translations(same + entry)
        else:
            others.append(entry)
            merged.append(entry)
    return merged


def _merge_translations(entry: list[Translation]) -> list[Translation]:
    kept: list[Translation] = []
    for one in sorted(entry, key=lambda one: (-one.size, -one.score)):
        leading = kept[: _MOST_ALTERNATIVES + 1]
        if same := next((o for o in leading if _are_variants(o.key(1), one.key(1))), None):
            same.usages += one.usages
            same.score = max(same.score, one.score)
        else:
            kept.append(one)
    return sorted(kept, key=lambda one: -one.size)


def _are_variants(first: str, second: str) -> bool:
    if first == second or is_unsegmented(first):  # there, one character is a word
        return first.rstrip("ー") == second.rstrip("ー")  # Japanese may drop a last long vowel
    first, second = sorted(map(transliterate, (first, second)), key=len)
    stem = first.removesuffix("y")  # a form that the lemmatiser lacks: "subquery", "subqueries"
    if len(stem) >= _SHORTEST_STEM and second.startswith(stem):
        return len(second) - len(stem) <= _LONGEST_ENDING
    allowed = min(len(first), len(second)) >= _SHORTEST_VARIANT and first[0] == second[0]
    return OSA.distance(first, second, score_cutoff=1) <= allowed


def entry_row(entry: list[Translation], languages: list[Language], sentences: tuple) -> tuple:
    """Lay out an entry as `FIELDS` has it."""
    best, *others = entry
    (source, target), example = cite(best.usages, languages)
    total = sum(one.size for one in entry)
    common = [one for one in others[:_MOST_ALTERNATIVES] if one.size >= _MIN_ALTERNATIVE * total]
    alternatives = {cite(one.usages, languages)[0][1]: one.size for one in common}
    alternatives.pop(target, None)
    source_variants = variants([usage for one in entry for usage in one.usages], 0, source)
    counts = best.score, best.size, best.size / total
    spellings = source_variants, variants(best.usages, 1, target)
    return source, target, *counts, alternatives, *spellings, *(s[example] for s in sentences)
