"""Compare each segment's terms with what its translation has for them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from .approved import Approved
from .counterparts import Counterparts
from .inflection import Morphology
from .matching import Match, TermFinder

_CODE = re.compile(r"^-|[/\\=_<>{}$@]|\w[.(:]\w")  # in an option, a path or an identifier
_AROUND_CODE = " .,;:!?()[]\"'`‘’“”«»"
_LONGEST_CODE = 20  # tokens, on either side of the term


class Term(NamedTuple):
    source: str
    targets: list[str]  # the preferred one first


class Verdict(NamedTuple):
    """On one occurrence of a term."""

    segment: int
    term: int
    compound: str  # the lemma of the word that the term is only a part of, if any
    found: str | None  # None if the translation is an approved one


class SegmentChecker:
    def __init__(self, terms: list[Term], counterparts: Counterparts, sentences: tuple) -> None:
        self._counterparts, self._sentences = counterparts, sentences
        source, target = (Morphology(t.language, t.written.words) for t in counterparts.texts)
        self._finder = TermFinder([term.source for term in terms], source)
        self._lemma, self._word, self._target = source.language.lemma, source.word, target
        self._approved = [[Approved(text, target) for text in term.targets] for term in terms]

    def departures(self, min_share: float | None) -> list[tuple[int, int, str]]:
        """List segment, term and what was found. With `min_share`, the majority must agree.

        So it must for a compound in any case, since "Zeitpunkt" is no kind of "Punkt".
        """
        n_kept: Counter[tuple] = Counter()
        departing = []
        for at in range(len(self._sentences[0])):
            for verdict in self._check(at):
                if verdict.found is None:
                    n_kept[verdict.term, verdict.compound] += 1
                elif verdict.found or min_share is None:  # to leave a word out is no other choice
                    departing.append(verdict)
        n_departing = Counter((one.term, one.compound) for one in departing)

        def is_minority(key: tuple) -> bool:
            share = n_kept[key] / (n_kept[key] + n_departing[key])
            return share > 0.5 and share >= (min_share or 0)

        return [
            (at, term, found or "")
            for at, term, compound, found in departing
            if (min_share is None and not compound) or is_minority((term, compound))
        ]

    def _check(self, at: int) -> Iterator[Verdict]:
        source = self._forms(0, at)
        matches = list(self._finder.find(source))
        matches += self._finder.find_in_compounds(source, _covered(matches))
        if not matches or not (target := self._forms(1, at)):
            return
        words = list(map(self._target.word, target))
        by_terms: defaultdict[tuple[int, ...], list[Match]] = defaultdict(list)
        for match in matches:
            by_terms[match.terms].append(match)
        for terms, same in by_terms.items():
            options = (option for term in terms for option in self._approved[term])
            places = {place.start: place for option in options for place in option.find(words)}
            lacking = self._lacking(at, same, list(places.values()), source)
            taken = {j for place in places.values() for j in place} if lacking else set()
            for match in same:
                compound = self._lemma(source[match.start]) if match.is_compound else ""
                if match not in lacking:
                    yield Verdict(at, terms[0], compound, None)
                elif not _is_copied_code(source, match, self._sentences[1][at]):
                    found = self._counterparts.find(at, match.start, match.stop, taken)
                    # With the translation elsewhere in the sentence, a pronoun may stand here.
                    if found.stop or not places:
                        yield Verdict(at, terms[0], compound, "".join(target[found]).strip())

    def _lacking(
        self, at: int, matches: list[Match], places: list[range], source: list[str]
    ) -> set[Match]:
        """Return the occurrences of a term that have no approved translation of their own.

        Where the term's words are in the source more than once, the links say which of them each
        place translates. One that they give to none of them may be anyone's.
        """
        if not places:
            return set(matches)
        own = _covered(matches)
        lemmas = frozenset().union(*(self._word(source[i]).lemmas for i in own))
        alike = {
            i for i, form in enumerate(source) if not lemmas.isdisjoint(self._word(form).lemmas)
        }
        if len(matches) == 1 and alike == own:
            return set()
        owners = [self._counterparts.owners(at, place) & alike for place in places]
        owned = set().union(*owners)
        lacking = {one for one in matches if owned.isdisjoint(range(one.start, one.stop))}
        return lacking if len(lacking) > owners.count(set()) else set()

    def _forms(self, side: int, at: int) -> list[str]:
        """A pair that is too long for the word links is still checked."""
        split = self._counterparts.texts[side].language.split
        return self._counterparts.forms(side, at) or split(self._sentences[side][at])


def _covered(matches: list[Match]) -> set[int]:
    return {i for match in matches for i in range(match.start, match.stop)}


def _is_copied_code(forms: list[str], match: Match, target: str) -> bool:
    """Whether the term is part of something like --file or file.txt, which the target has too."""
    start, stop = match.start, match.stop
    while start > max(match.start - _LONGEST_CODE, 0) and not forms[start][0].isspace():
        start -= 1
    while stop < min(match.stop + _LONGEST_CODE, len(forms)) and not forms[stop][0].isspace():
        stop += 1
    code = "".join(forms[start:stop]).strip(_AROUND_CODE)
    return bool(_CODE.search(code)) and code in target
