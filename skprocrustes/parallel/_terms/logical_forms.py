"""Logical Forms: dependency trees of content lemmas, with all else as features.

A node's *word* is its content tokens. Auxiliaries and negations beside a verb are part of its node,
and so of its inflection. Other function words are in the *gap* between two nodes. Punctuation marks
are leaves.
"""

import re
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, count, pairwise
from typing import Any, NamedTuple

import numpy as np

from ..._core.tokens import Splitter, fold_term, is_wordlike
from .._alignment.corpus import Corpus, Side, SideBuilder
from .._reading.conllu import Parse
from .._reading.literals import MASKS, NAME_MASK, NUMBER_MASK
from .._reading.masked import Masked
from .parse_cache import parse, parse_with_cache
from .parsing import check_parser_order
from .title_finder import TitleFinder

CONTENT, IN_GAP, BESIDE_VERB, NEGATION = range(4)
MARK_TAG = "PUNCT"
_IN_GAPS = {"ADP", "DET", "PART", "SCONJ"}
_VERBS = {"VERB", "AUX"}
_MODALS = "MD", "VM"  # the fine tags of English and German; in most languages these are verbs
_STAND_INS = {NAME_MASK: "XX", NUMBER_MASK: "22"}  # what a parser takes for a name and a number
_NO_LETTER = re.compile(r"\W")


class Given(NamedTuple):
    """A parse that came with its sentence."""

    parse: Parse
    places: list[int]  # where each token begins in the parse's text


class Node(NamedTuple):
    start: int
    word_start: int
    word_stop: int
    stop: int
    head: int  # a root is its own
    lemma: str
    tag: str
    relation: str
    features: str


@dataclass(frozen=True)
class LogicalForms:
    """The nodes of many sentences, laid end to end. Tokens and nodes are numbered throughout."""

    lemmas: Side
    bounds: np.ndarray  # the first four fields of a node
    heads: np.ndarray
    tags: np.ndarray  # these three are numbers of `labels`
    relations: np.ndarray
    features: np.ndarray
    labels: list[str]

    def is_mark(self) -> np.ndarray:
        return np.array([label == MARK_TAG for label in self.labels], bool)[self.tags]


def locate(forms: list[str], literals: list[str], text: str, start: int = 0) -> list[int]:
    """Find masked tokens in the text that they came from."""
    places, remaining = [], iter(literals)
    for token in map(str.strip, forms):
        token = next(remaining, token) if token in MASKS else token
        found = text.find(token, start)
        places.append(max(found, start))
        start = found + len(token) if found >= 0 else start
    return places


def analyze_corpus(
    corpus: Corpus, masked: list[Masked], pipelines: list, titles: Sequence[Iterable[tuple]]
) -> list[LogicalForms]:
    """``titles`` has each language's, as words."""
    check_parser_order(corpus, pipelines)
    analyses = []
    for name, side, text, pipeline, own in zip(
        ("source", "target"), corpus, masked, pipelines, titles, strict=True
    ):
        forms = np.array(side.forms, object)[side.form_ids()]
        sentences = [forms[start:stop].tolist() for start, stop in pairwise(side.starts.tolist())]
        given = {
            row: Given(one, locate(sentences[row], text.literals.get(row, []), text.written[row]))
            for row, one in text.parses.items()
        }
        analyses.append(analyze(sentences, given, pipeline, TitleFinder(own), name, cache=True))
    return analyses


def analyze(
    sentences: list[list[str]],
    given: Mapping[int, Given],
    pipeline: Any,
    titles: TitleFinder,
    name: str,
    cache: bool = False,
) -> LogicalForms:
    """Parse the sentences that have no parse yet, each title as one word."""
    found = [list(titles.find(forms)) for forms in sentences]
    raw = [row for row, forms in enumerate(sentences) if forms and row not in given]
    if raw and pipeline is None:
        raise ValueError(
            f"There is no parser for the {name} language, and not every {name} sentence is in "
            "CoNLL-U. Name a spaCy model in parser=, or parse them all."
        )
    texts = ["".join(_for_parser(sentences[row], found[row])) for row in raw]
    parses = (parse_with_cache if cache else parse)(pipeline, texts) if raw else iter(())

    def trees() -> Iterator[tuple[int, list[Node]]]:
        for row, (forms, spans) in enumerate(zip(sentences, found, strict=True)):
            if row in given or not forms:
                yield len(forms), _nodes(forms, spans, *given[row]) if forms else []
                continue
            parts = _for_parser(forms, spans)
            ends = accumulate(map(len, parts))
            places = [end - len(part.lstrip()) for part, end in zip(parts, ends, strict=True)]
            yield len(forms), _nodes(forms, spans, next(parses), places)

    return _lay_out(trees())


def _for_parser(forms: list[str], titles: list[tuple[int, int]]) -> list[str]:
    parts = [form[:-2] + _STAND_INS[form[-2:]] if form[-2:] in MASKS else form for form in forms]
    for start, stop in titles:
        space = parts[start][: -len(parts[start].lstrip())]
        parts[start] = parts[start].lstrip()
        parts[start:stop] = (_NO_LETTER.sub("_", part) for part in parts[start:stop])
        parts[start] = space + parts[start]
    return [parts[0].lstrip(), *parts[1:]]


def _lay_out(trees: Iterable[tuple[int, list[Node]]]) -> LogicalForms:
    lemmas, numbers, n_tokens = SideBuilder(()), array("i"), 0
    labels: defaultdict[str, int] = defaultdict(count().__next__)
    for size, nodes in trees:
        first = len(lemmas.tokens)
        lemmas.add([[" " + node.lemma for node in nodes]])
        for node in nodes:
            numbers.extend([n_tokens + place for place in node[:4]])
            numbers.extend((first + node.head, *map(labels.__getitem__, node[6:])))
        n_tokens += size
    columns = np.frombuffer(numbers, np.int32).reshape(-1, 8)
    heads, tags, relations, features = columns[:, 4:].T
    return LogicalForms(
        lemmas.finish(), columns[:, :4], heads, tags, relations, features, list(labels)
    )


def _nodes(
    forms: list[str], titles: list[tuple[int, int]], parse: Parse, places: list[int]
) -> list[Node]:
    heads = _with_copulas_as_heads(parse)
    words = [max(bisect_right(parse.starts, place) - 1, 0) for place in places]
    for start, stop in titles:
        inside = words[start:stop]
        top = next((w for w in inside if heads[w] == w or heads[w] not in inside), inside[0])
        words[start:stop] = [top] * len(inside)
    in_title = {at for start, stop in titles for at in range(start, stop)}

    units: list[tuple[int, int, int, int]] = []  # start, stop, the parser's word, and its kind
    start = 0
    for at, word in enumerate(words):
        stop = at + 1
        is_plain = forms[at].strip() not in MASKS and forms[at].strip()[0].isalpha()
        goes_on = stop < len(words) and words[stop] == word and forms[stop].strip() not in MASKS
        if not (goes_on and (at in in_title or start < at or is_plain)):
            is_plain = is_plain or forms[at][0] in "'’" and len(forms[at]) > 1
            kind = _kind(parse, word, heads) if is_plain and at not in in_title else CONTENT
            units.append((start, stop, word, kind))
            start = stop

    contents = [at for at, unit in enumerate(units) if unit[3] == CONTENT]
    node_of = {units[at][2]: number for number, at in reversed(list(enumerate(contents)))}
    nodes, taken = [], 0
    for number, at in enumerate(contents):
        start, stop, word, _ = units[at]
        first, last = _with_auxiliaries(units, at, taken, parse, heads)
        text, taken = "".join(forms[start:stop]).strip(), last + 1
        head, relation = word, parse.relations[word]
        while heads[head] != head and (head := heads[head]) not in node_of:
            relation = parse.relations[head]  # that of a preposition, where it is the head
        # The parser may have cut the token in two, as with "cannot", or seen a stand-in.
        is_whole = stop - start == 1 and text.isalpha()
        is_whole = is_whole and parse.starts[word] == places[start]
        is_whole = (
            is_whole and bisect_right(parse.starts, places[start] + len(text) - 1) == word + 1
        )
        tag = parse.tags[word] if is_wordlike(text) else MARK_TAG
        nodes.append(
            Node(
                *(units[first][0], start, stop, units[last][1]),
                node_of.get(head, number),
                (parse.lemmas[word].strip() if is_whole else "") or text,
                "X" if tag == MARK_TAG and is_wordlike(text) else tag,
                relation,
                parse.features[word],
            )
        )
    return nodes


def _kind(parse: Parse, word: int, heads: list[int]) -> int:
    tag, relation = parse.tags[word], parse.relations[word]
    if heads[word] == word:
        return CONTENT
    if relation in ("neg", "ng") or (tag in ("ADV", "PART") and "=Neg" in parse.features[word]):
        return NEGATION
    if tag in _IN_GAPS:
        return IN_GAP
    is_auxiliary = relation.startswith("aux") and not parse.fine_tags[word].startswith(_MODALS)
    is_clitic = relation.startswith("expl") and tag == "PRON"
    return BESIDE_VERB if is_auxiliary or is_clitic else CONTENT


def _with_auxiliaries(
    units: list[tuple], at: int, taken: int, parse: Parse, heads: list[int]
) -> tuple[int, int]:
    """The first and last unit of a node. A negation prefers the verb before it."""
    first = last = at
    if parse.tags[word := units[at][2]] in _VERBS:
        while first > taken and units[first - 1][3] >= BESIDE_VERB:
            first -= 1
        while last + 1 < len(units):
            other, kind = units[last + 1][2:]
            if kind != NEGATION and (kind != BESIDE_VERB or heads[other] != word):
                break
            last += 1
    return first, last


def _with_copulas_as_heads(parse: Parse) -> list[int]:
    """Some parsers hang "be" and the modals from their predicate, and some do the reverse."""
    heads = list(parse.heads)
    for word, relation in enumerate(parse.relations):
        is_modal = relation == "aux" and parse.fine_tags[word].startswith(_MODALS)
        if (relation == "cop" or is_modal) and (predicate := heads[word]) != word:
            above = heads[predicate]
            for other, head in enumerate(heads):
                if head == predicate and (other < word) == (word < predicate):
                    heads[other] = word
            heads[word], heads[predicate] = word if above == predicate else above, word
    return heads


def title_words(titles: Iterable[tuple], split: tuple[Splitter, Splitter]) -> list[set[tuple]]:
    """Each language's titles, from pairs of them as text."""
    pairs = list(titles)
    return [{fold_term(pair[at], one) for pair in pairs} - {()} for at, one in enumerate(split)]
