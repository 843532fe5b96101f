"""Cover a sentence with the likeliest sequence of patterns and dictionary entries."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from math import inf, log
from typing import Any, NamedTuple

from ..._core.tokens import fold, is_capital, is_wordlike
from ..._utils.forks import cached_property
from .lexicon import Lexicon, Sense, Words, find_run, placeholders
from .patterns import SLOT, Pattern
from .writing import Piece, Spacing, capitalize, decapitalize, is_tight

_PIECE_COST = 1.0  # so that a long pattern beats its parts; scores are log-probabilities
_ENTRY_SCORE = log(0.1)  # for a term that has no pattern
_LONGEST_FILLER = 3  # tokens; a longer one is seldom a single constituent
_SHORT_TERM = 16  # tokens; trying every span up to a longer term's size would take too long


class Option(NamedTuple):
    """One way to translate the tokens from ``start`` to ``stop``."""

    start: int
    stop: int
    score: float
    pieces: list[Piece]


def transfer_tables(
    patterns: list[Pattern], lexicon: Lexicon, spacing: Spacing, longest: int
) -> dict[str, Any]:
    """Return the fields of a decoder, as plain data."""
    rules: dict[Words, tuple[float, dict[bool, Words]]] = {}
    for pattern in patterns:  # commonest first
        if pattern.source not in rules:
            chance = pattern.share * pattern.n_seen / (pattern.n_seen + 1)
            rules[pattern.source] = log(chance), pattern.forms
    # A term's first sense, and the one for lower-case text if the first is a title.
    senses = {
        term: (tuple(listed[0]), next((tuple(s) for s in listed if s.origin != "titles"), None))
        for term, listed in lexicon.items()
    }
    sizes = {"longest": longest, "longest_term": max([longest, *map(len, lexicon)])}
    return {"rules": rules, "senses": senses, **spacing._asdict(), **sizes}


@dataclass
class Decoder:
    rules: dict[Words, tuple[float, dict[bool, Words]]]
    senses: dict[Words, tuple]
    closing: frozenset[str]
    opening: frozenset[str]
    longest: int
    longest_term: int

    def translate(self, forms: list[str]) -> str:
        words = tuple(map(fold, forms))
        fixed = self._fixed_terms(forms, words)
        plain = [option for option in self._plain(forms, words, fixed) if _respects(option, fixed)]
        slotted = (option for filler in plain for option in self._around(filler, forms, words))
        options = plain + [option for option in slotted if _respects(option, fixed)]
        pieces = _best_cover(options, len(words))
        if pieces and is_capital(forms[0]):
            pieces[0] = pieces[0]._replace(forms=capitalize(pieces[0].forms))
        return Spacing(self.closing, self.opening).join(pieces)

    def _spans(self, words: Words) -> Iterator[tuple[int, int]]:
        """The spans that may be a pattern or a term."""
        short = range(1, min(self.longest_term, _SHORT_TERM) + 1)
        for start in range(len(words)):
            for size in chain(short, self._long_terms.get(words[start : start + _SHORT_TERM], ())):
                if start + size <= len(words):
                    yield start, start + size

    @cached_property
    def _long_terms(self) -> dict[Words, set[int]]:
        """The sizes of the long terms, by their first words."""
        sizes: dict[Words, set[int]] = {}
        for term in self.senses if self.longest_term > _SHORT_TERM else ():
            if len(term) > _SHORT_TERM:
                sizes.setdefault(term[:_SHORT_TERM], set()).add(len(term))
        return sizes

    def _fixed_terms(self, forms: list[str], words: Words) -> list[Option | None]:
        """For each token, the approved term or else the title that covers it, longest first."""
        found = []
        for start, stop in self._spans(words):
            if words[start:stop] not in self.senses:
                continue
            sense = Sense(*self.senses[words[start:stop]][0])
            # A sentence's first capital proves nothing if the phrase runs on.
            runs_on = start == 0 and "".join(forms[stop : stop + 1]).strip().islower()
            is_title = sense.origin == "titles" and is_capital(forms[start]) and not runs_on
            if is_title or sense.origin == "approved":
                found.append((is_title, start - stop, _entry(sense, forms, start, stop, 0.0)))
        fixed: list[Option | None] = [None] * len(words)
        for *_, term in sorted(found):
            if not any(fixed[term.start : term.stop]):
                fixed[term.start : term.stop] = [term] * (term.stop - term.start)
        return fixed

    def _plain(self, forms: list[str], words: Words, fixed: list) -> Iterator[Option]:
        """The best translation of each span by one fixed term, pattern or entry."""
        for start, stop in self._spans(words):
            term = words[start:stop]
            if fixed[start] and fixed[start][:2] == (start, stop):
                yield fixed[start]
            elif term in self.rules:
                score, by_case = self.rules[term]
                written = _adapt(by_case, forms[start:stop])
                yield Option(start, stop, score, [Piece(written, is_tight(forms, start))])
            elif sense := self.senses.get(term, (None, None))[1]:
                yield _entry(Sense(*sense), forms, start, stop, _ENTRY_SCORE)
            elif len(term) == 1:
                copy = Piece((" " + forms[start].strip(),), is_tight(forms, start))
                yield Option(start, stop, _ENTRY_SCORE, [copy])

    def _around(self, filler: Option, forms: list[str], words: Words) -> Iterator[Option]:
        """The patterns whose slot the filler can take."""
        filling = words[filler.start : filler.stop]
        if not (is_wordlike(filling[0]) and is_wordlike(filling[-1])):
            return
        if len(filling) > _LONGEST_FILLER and filler.score < 0:  # a fixed term may be of any length
            return
        for start in range(max(filler.start - self.longest + 1, 0), filler.start + 1):
            before = words[start : filler.start]
            for stop in range(
                filler.stop, min(filler.stop + self.longest - len(before), len(words) + 1)
            ):
                source = (*before, SLOT, *words[filler.stop : stop])
                if source not in self.rules:
                    continue
                if placeholders(source) and placeholders(filling):
                    continue  # they might change places
                score, by_case = self.rules[source]
                written = _adapt(by_case, forms[start:stop])
                at = written.index(SLOT)
                parts = written[:at], filler.pieces[0].forms, written[at + 1 :]
                tight = False, False, bool(parts[2]) and not parts[2][0][0].isspace()
                pieces = [Piece(*piece) for piece in zip(parts, tight, strict=True) if piece[0]]
                pieces[0] = pieces[0]._replace(tight=is_tight(forms, start))
                yield Option(start, stop, score + filler.score, pieces)


def _entry(sense: Sense, forms: list[str], start: int, stop: int, score: float) -> Option:
    follows_source = is_capital(forms[start]) and sense.origin != "approved"
    written = capitalize(sense.forms) if follows_source else sense.forms
    if sense.words == tuple(map(fold, forms[start:stop])) and sense.origin != "approved":
        written = tuple(forms[start:stop])
    return Option(start, stop, score, [Piece(written, is_tight(forms, start))])


def _adapt(by_case: dict[bool, Words], source: list[str]) -> Words:
    """The target in the case that suits the source. A name such as GIMP keeps its spelling."""
    capital = is_capital(source[0])
    written = by_case.get(capital) or (capitalize if capital else decapitalize)(
        by_case[not capital]
    )
    tokens = (form.strip() for form in source)
    names = {token.lower(): token for token in tokens if token[1:] != token[1:].lower()}
    return tuple(
        form.replace(form.strip(), names.get(form.strip().lower(), form.strip()))
        for form in written
    )


def _respects(option: Option, fixed: list[Option | None]) -> bool:
    """Whether each fixed term that the option touches is inside it, and written as it must be."""
    terms = {term.start: term for term in fixed[option.start : option.stop] if term}.values()
    if not terms:
        return True
    if any(term.start < option.start or term.stop > option.stop for term in terms):
        return False
    written = _tokens(option)
    required = Counter(map(_tokens, terms))
    return all(len(find_run(written, tokens)) >= times for tokens, times in required.items())


def _tokens(option: Option) -> Words:
    return tuple(form.strip() for piece in option.pieces for form in piece.forms)


def _best_cover(options: list[Option], size: int) -> list[Piece]:
    scores = [0.0] + [-inf] * size
    last: dict[int, Option] = {}
    for option in sorted(options, key=lambda option: option.stop):
        score = scores[option.start] + option.score - _PIECE_COST
        if score > scores[option.stop]:
            scores[option.stop], last[option.stop] = score, option
    pieces: list[Piece] = []
    while size:
        pieces += reversed(last[size].pieces)
        size = last[size].start
    return pieces[::-1]
