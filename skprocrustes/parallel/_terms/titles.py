"""Find title associations: capitalised names of several words, and their translations.

In one of the languages, English as a rule, a title shows as a *run* of capitalised words. The other
may capitalise only its first word, so its *span* is found through the word links.
"""

from functools import reduce

import numpy as np

from .._alignment.corpus import NO_LINK, Corpus, Links, Side
from .._alignment.groups import group, group_totals, joint_keys
from .associations import ranked_table
from .phrases import Spans, find_phrases, sentences_with

_LONGEST_RUN = 8  # tokens; a longer one is a heading in Title Case, and no name
_LONGEST_SPAN = 10  # a translation needs more prepositions
_N_MINOR_WORDS = 60  # the commonest words, if short, may stay in lower case inside a title
_MINOR_LETTERS = 4  # the most that such a word has, as in "with"
_WORDS_PER_MINOR_WORD = 4  # in a tiny text, even the content words are among the commonest
_SAMPLE_SIZE = 20_000  # sentences, which is enough to tell the side that has Title Case
_ALWAYS_CAPITAL = 0.2  # weight of a word that is never in lower case, such as a German noun
_AFTER_FIRST_WORD = 0.1  # weight of a second word's capital, since any first word has one
_MOST_UNLINKED = 3  # words that a span takes in at each end
_MIN_SHARE = 0.2  # of a span's pairings, for a run to be listed with it
_REPEAT_BONUS = 8  # being seen twice matters most: a pairing seen once may be a slip of the links
# The evidence of a name, against 1 for one in mid-sentence that ends at a punctuation mark.
_OPENS_SENTENCE, _STANDS_ALONE, _RUNS_ON = 0.4, 0.8, 0.7
_SHARE_EXPONENT = 0.25  # so that a pairing's shares of its two phrases settle only close calls
_UNTRANSLATED_PENALTY = 4  # a product's name needs no dictionary
_MARK, _LOWER, _MINOR, _CAPITAL = range(4)
_JOINERS = ("-", " &", "'s", "’s")  # forms: a hyphen with a space before it parts a menu's path


def title_table(corpus: Corpus, links: Links, max_titles: int, sentences: tuple) -> np.ndarray:
    shapes = [_shapes(side) for side in corpus]
    in_title_case = list(map(_title_case, corpus, shapes))
    if in_title_case[0] > in_title_case[1]:
        spans, evidence = _candidates(corpus.swapped(), links.swapped(), shapes[::-1])
        spans = spans[::-1]
    else:
        spans, evidence = _candidates(corpus, links, shapes)
    spans, scores, counts = _rank(corpus, spans, evidence, shapes)
    best = np.argsort(-scores, kind="stable")[:max_titles]
    terms = tuple(
        list(map(side.text, *span.take(best))) for side, span in zip(corpus, spans, strict=True)
    )
    examples = corpus.source.sentence_of(spans[0].starts[best])
    return ranked_table(terms, scores[best], counts[best], examples, sentences)


def with_best_partners(corpus: Corpus, links: Links, partners: Links) -> Links:
    """Link each unlinked capital to its best partner: the words of a rare title all tie."""
    capitals = [side.capitals() for side in corpus]
    filled = Links(*map(np.copy, links))
    for block, *tokens in corpus.blocks():
        sides = block, capitals, filled.cut(*tokens), partners.cut(*tokens)
        for side, capital, linked, best in zip(*sides, strict=True):
            np.copyto(linked, best, where=(linked == NO_LINK) & capital[side.form_ids()])
    return filled


def _candidates(corpus: Corpus, links: Links, shapes: list) -> tuple[list[Spans], np.ndarray]:
    """Each pairing of a source span with a target run, and how much it looks like a name."""
    parts = []
    for block, rows, columns in corpus.blocks():
        by_token = [of[side.form_ids()] for of, side in zip(shapes, block, strict=True)]
        spans, evidence = _pair_runs(block, links.cut(rows, columns), *by_token)
        spans[:, 0] += np.array([[rows.start], [columns.start]])
        parts.append((spans, evidence))
    spans, evidence = (np.concatenate(part, axis=-1) for part in zip(*parts, strict=True))
    return [Spans(*side) for side in spans], evidence


def _shapes(side: Side) -> np.ndarray:
    """Classify each form."""
    n_minor = min(_N_MINOR_WORDS, len(side.words) // _WORDS_PER_MINOR_WORD + 1)
    commonest = np.argsort(-side.token_counts(), kind="stable")[:n_minor]
    minor = {side.words[word] for word in commonest if len(side.words[word]) <= _MINOR_LETTERS}

    def shape(form: str) -> int:
        word = form.strip().replace("’", "'")
        if form in _JOINERS or (word in minor and word[0].isalpha()):
            return _MINOR
        if not word[0].isalnum():
            return _MARK
        return _CAPITAL if word[0].isupper() or (word[0].isdigit() and word.isupper()) else _LOWER

    return np.array([shape(form) for form in side.forms], np.uint8)


def _title_case(side: Side, shapes: np.ndarray) -> float:
    """Count capitals after a capital, mainly on words that, unlike German nouns, need none."""
    word_of = np.repeat(np.arange(len(side.words)), np.diff([*side.first_form, len(side.forms)]))
    has_lower_case = np.bincount(word_of, shapes != _CAPITAL, len(side.words)) > 0
    sample = side.cut(0, min(len(side), _SAMPLE_SIZE))[0]
    capital = shapes[sample.form_ids()] == _CAPITAL
    place = np.arange(len(capital)) - sample.starts[sample.sentences()]
    follows = np.flatnonzero(capital[1:] & capital[:-1] & (place[1:] > 0)) + 1
    weights = np.where(has_lower_case[sample.ids[follows]], 1, _ALWAYS_CAPITAL)
    weights *= np.where(place[follows] > 1, 1, _AFTER_FIRST_WORD)
    return float(weights.sum())


def _shape_at(side: Side, shapes: np.ndarray, sentences: np.ndarray, at: np.ndarray) -> np.ndarray:
    """Outside its sentence, a position counts as punctuation."""
    inside = (at >= side.starts[sentences]) & (at < side.starts[sentences + 1])
    return np.where(inside, shapes.take(at, mode="clip"), _MARK)


def _runs(side: Side, shapes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Runs from a capital to a capital, with their parts between minor words.

    A sentence's first word is capitalised in any case, so a run may also begin after it.
    """
    starts = np.flatnonzero(shapes == _CAPITAL)
    sentences = side.sentence_of(starts)
    second = starts == side.starts[sentences] + 1
    opening = second | (_shape_at(side, shapes, sentences, starts - 1) != _CAPITAL)
    starts, sentences = starts[opening], sentences[opening]
    parts = []
    for length in range(2, _LONGEST_RUN + 1):
        last = _shape_at(side, shapes, sentences, starts + length - 1)
        after = _shape_at(side, shapes, sentences, starts + length)
        complete = starts[(last == _CAPITAL) & (after != _CAPITAL)]
        parts.append((complete, np.full(len(complete), length)))
        starts, sentences = starts[last >= _MINOR], sentences[last >= _MINOR]
    starts, lengths = map(np.concatenate, zip(*parts, strict=True))
    return starts, lengths


def _pair_runs(
    block: Corpus, links: Links, span_shapes: np.ndarray, run_shapes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Pair the target's runs with source spans: ``spans[side, start or length]``, evidence."""
    source, target = block
    run, run_length = _runs(target, run_shapes)
    sentences = target.sentence_of(run)
    first, run_at = source.starts[sentences], run - target.starts[sentences]
    partners = Spans(run, run_length).window(links.backward, _LONGEST_RUN, NO_LINK)
    start = first + partners.min(axis=1)
    stop = first + np.where(partners == NO_LINK, -1, partners).max(axis=1) + 1

    def shape(at: np.ndarray) -> np.ndarray:
        return _shape_at(source, span_shapes, sentences, at)

    def is_free(partner: np.ndarray) -> np.ndarray:
        """Whether a source token's link, if any, goes into the run."""
        partner = partner.T
        return (partner == NO_LINK) | ((partner >= run_at) & (partner < run_at + run_length))

    # Take in unlinked words: back to the capital, and on to the end of the phrase.
    for _ in range(_MOST_UNLINKED):
        free = is_free(links.forward.take(start - 1, mode="clip"))
        start -= free & (shape(start) != _CAPITAL) & (shape(start - 1) != _MARK)
    reach, ends_run = (
        stop.copy(),
        _shape_at(target, run_shapes, sentences, run + run_length) == _MARK,
    )
    for _ in range(_MOST_UNLINKED):
        partner = links.forward.take(reach, mode="clip")
        taken = is_free(partner) & (shape(reach) != _MARK)
        closes = ends_run & (shape(reach + 1) == _MARK) & (shape(reach) != _MINOR)
        reach += taken
        stop = np.where(taken & (closes | (partner != NO_LINK)), reach, stop)

    length = stop - start
    inner = Spans(start, length).window(span_shapes, _LONGEST_SPAN, _LOWER)
    valid = (length >= 2) & (length <= _LONGEST_SPAN) & (shape(start) == _CAPITAL)
    valid &= (inner != _MARK).all(axis=1) & (shape(stop - 1) != _MINOR)
    own_partners = Spans(start, length).window(links.forward, _LONGEST_SPAN, NO_LINK)
    linked_outside = ~is_free(own_partners).T & (inner != _MINOR)
    valid &= ~linked_outside.any(axis=1)

    # A capital that opens a sentence is no sign of a name, unless the phrase stands alone.
    named = (start > first) & (run_at > 0)
    closed = shape(stop) == _MARK
    evidence = np.where(named, 1.0, np.where(ends_run & closed, _STANDS_ALONE, _OPENS_SENTENCE))
    evidence *= np.where(closed, 1.0, _RUNS_ON)
    if (span_shapes == _CAPITAL).mean() < (run_shapes == _CAPITAL).mean():
        # Unless this language capitalises its nouns, a later capital begins another name:
        # "Choisissez Outils", "Writer et Calc".
        later = inner[:, 1:] == _CAPITAL
        in_order = partners[:, 0] == start - first
        has_minor = (Spans(run, run_length).window(run_shapes, _LONGEST_RUN, 0) == _MINOR).any(1)
        lists_names = has_minor & (later & (inner[:, :-1] == _MINOR)).any(axis=1)
        evidence[(~named & in_order & later.any(axis=1)) | lists_names] = 0
    spans = np.array([[start, length], [run, run_length]])
    return spans[..., valid].astype(np.int32), evidence[valid]


def _rank(
    corpus: Corpus, spans: list[Spans], evidence: np.ndarray, shapes: list
) -> tuple[list[Spans], np.ndarray, np.ndarray]:
    """Return the distinct pairs, each in its commonest spelling, with scores and counts."""
    sides = list(zip(corpus, spans, strict=True))
    keys = [span.keys(side.ids) for side, span in sides]
    spellings = group_totals(joint_keys(*(_spelling_keys(side, span) for side, span in sides)))
    best, groups = group(joint_keys(*keys), spellings + evidence / 2)
    n_linked, support = np.bincount(groups), np.bincount(groups, evidence)
    shares = [n_linked / group_totals(side[best], n_linked) for side in keys]

    # Links miss some occurrences, so count again wherever the two phrases co-occur.
    spans = [span.take(best) for span in spans]
    present = []
    for side, span, key, shape in zip(corpus, spans, keys, shapes, strict=True):
        distinct, phrase_of = group(key[best])
        found = find_phrases(side, span.take(distinct), may_open=shape == _CAPITAL)
        present.append(sentences_with(side, *found, len(distinct))[phrase_of])
    counts = present[0].multiply(present[1]).getnnz(axis=1)

    scores = (n_linked + _REPEAT_BONUS * (counts > 1)) * support / n_linked
    scores *= (shares[0] * shares[1]) ** _SHARE_EXPONENT
    scores[_untranslated(corpus, spans)] /= _UNTRANSLATED_PENALTY
    kept = (shares[0] > _MIN_SHARE) & (support > 0)
    return [span.take(kept) for span in spans], scores[kept], counts[kept]


def _spelling_keys(side: Side, spans: Spans) -> np.ndarray:
    variants = spans.window(side.variants, _LONGEST_SPAN, 0)
    return reduce(joint_keys, variants.T, spans.keys(side.ids))


def _untranslated(corpus: Corpus, spans: list[Spans]) -> np.ndarray:
    """Whether the two phrases are the same words, as with a product's name."""
    source, target = (
        span.window(side.ids, _LONGEST_SPAN, -1) for side, span in zip(corpus, spans, strict=True)
    )
    number = {word: at for at, word in enumerate(corpus.target.words)}
    same_word = np.array([number.get(word, -2) for word in corpus.source.words] + [-1], np.int32)
    return (same_word[source] == target).all(axis=1)
