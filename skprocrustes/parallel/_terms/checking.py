"""Find the segments that depart from a glossary, or from the way most segments translate a term."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..._core.tokens import fold, fold_term
from ..._utils.validation import brief, check_number
from .._alignment.corpus import MAX_LENGTH, Corpus, check_pairs, encode
from .._alignment.shifts import warn_if_shifted
from .citation import cite
from .counterparts import Counterparts
from .dictionaries import plain_entries
from .inflection import Morphology
from .language import Language, load_languages
from .lemmatized import check_sides, lemma_prior, lemmatize
from .matching import Approved, Match, TermFinder
from .ranking import best_entries

_FIELDS = [("segment", np.int64), ("source", object), ("expected", object), ("found", object)]
_N_TERMS = 1000  # checked against the majority; further down, most words are free to vary
_MAX_WORDS, _MIN_COUNT = 4, 2  # as for TermExtractor
_CODE = re.compile(r"^-|[/\\=_<>{}$@]|\w[.(:]\w")  # in an option, a path or an identifier
_AROUND_CODE = " .,;:!?()[]\"'`‘’“”«»"
_LONGEST_CODE = 20  # tokens, on either side of the term


class Term(NamedTuple):
    source: str
    targets: list[str]  # the preferred one first


def check_terms(
    sources: Iterable[str],
    targets: Iterable[str],
    glossary: Any = None,
    *,
    languages: Sequence[str],
    min_share: float = 2 / 3,
) -> np.ndarray:
    """List the segments in which a term does not have its approved translation.

    Inflected forms, compounds and the hyphens of spelling variants are no departures. See
    :ref:`checking_terms`.

    Parameters
    ----------
    sources, targets : iterable of str
        The segments, and their translations. One whose translation is empty is not checked.
    glossary : dictionary, optional
        The approved terms, in any of the :ref:`forms <dictionary_forms>`. Any translation that a
        term has is accepted. Without a glossary, the terms are extracted from the text, and each
        is expected to have its usual translation.
    languages : (str, str)
        The codes of the source and the target language, such as ``("fr", "en")``.
    min_share : float, default=2/3
        Without a glossary, the share of a term's translations that the usual one must have.

    Returns
    -------
    structured ndarray
        A row for each departure, in the order of the text. ``segment`` is a position from 0,
        ``source`` the glossary's term, ``expected`` its first translation, and ``found`` the
        words that stand in its place, or ``""`` if there seem to be none.

    Examples
    --------
    >>> from skprocrustes.parallel import check_terms
    >>> french = ["Ouvrez les dossiers.", "Ouvrez le sous-dossier.", "Ouvrez le dossier."]
    >>> english = ["Open the folders.", "Open the subfolder.", "Open the directory."]
    >>> check_terms(french, english, {"dossier": "folder"}, languages=("fr", "en")).tolist()
    [(2, 'dossier', 'folder', 'directory')]
    """
    pair = load_languages(languages)
    check_number(min_share, "min_share", 0.5, 1)
    approved = list(plain_entries(glossary, "glossary"))
    if glossary is not None and not approved:
        raise ValueError("The glossary is empty. Leave it out to check against the majority.")
    sentences = check_pairs(sources, targets)
    corpus = encode(sentences, (pair[0].split, pair[1].split), MAX_LENGTH)
    if corpus.n_pairs:
        check_sides(corpus, pair)
        warn_if_shifted(corpus, sentences)
    _check_direction(approved, corpus, pair)
    counterparts = Counterparts(list(map(lemmatize, corpus, pair)), lemma_prior(approved, pair))
    terms = _usual_terms(counterparts, pair) if glossary is None else _group(approved)
    checker = _Checker(terms, counterparts, sentences)
    departures = checker.departures()
    if glossary is None:
        departures = [row for row in departures if row.found]
        n_departing = Counter(row.term for row in departures)
        departures = [
            row
            for row in departures
            if (kept := checker.n_kept[row.term]) > n_departing[row.term]
            and kept / (kept + n_departing[row.term]) >= min_share
        ]
    rows = (
        (at, terms[term].source, terms[term].targets[0], found) for at, term, found in departures
    )
    return np.array(list(dict.fromkeys(rows)), _FIELDS)


def _check_direction(
    pairs: list[tuple[str, str]], corpus: Corpus, languages: list[Language]
) -> None:
    """A glossary that is the wrong way round would find no term, and so pass any text."""
    vocabularies = [set(side.words) for side in corpus]

    def occurs(term: str, side: int) -> bool:
        return vocabularies[side].issuperset(fold_term(term, languages[side].split))

    n_forward = sum(occurs(source, 0) for source, _ in pairs)
    backward = [(a, b) for a, b in pairs if occurs(a, 1) and occurs(b, 0) and not occurs(a, 0)]
    if len(backward) > n_forward:
        raise ValueError(
            f"The glossary seems to be the wrong way round: {brief(backward[0][0])} is in the "
            f"targets, and {brief(backward[0][1])} in the sources. Swap its columns."
        )


def _group(pairs: list[tuple[str, str]]) -> list[Term]:
    terms: dict[str, Term] = {}
    for source, target in pairs:
        key = source if source.isupper() else fold(source)
        terms.setdefault(key, Term(source, [])).targets.append(target)
    return list(terms.values())


def _usual_terms(counterparts: Counterparts, languages: list[Language]) -> list[Term]:
    if not len(counterparts.texts[0].kinds):
        return []
    entries = best_entries(counterparts.texts, counterparts.links, _MAX_WORDS, _MIN_COUNT, _N_TERMS)
    pairs = (cite(entry[0].usages, languages)[0] for entry in entries)
    return [Term(source, [target]) for source, target in pairs]


class _Departure(NamedTuple):
    segment: int
    term: int
    found: str


class _Checker:
    def __init__(self, terms: list[Term], counterparts: Counterparts, sentences: tuple) -> None:
        self.counterparts, self.sentences = counterparts, sentences
        source, self.target = (Morphology(t.language, t.written.words) for t in counterparts.texts)
        self.finder = TermFinder([term.source for term in terms], source)
        self.approved = [[Approved(text, self.target) for text in term.targets] for term in terms]
        self.n_kept: Counter[int] = Counter()  # by term, the occurrences that are as expected

    def departures(self) -> list[_Departure]:
        return [row for at in range(len(self.sentences[0])) for row in self._check(at)]

    def _check(self, at: int) -> Iterator[_Departure]:
        source = self._forms(0, at)
        if not (matches := list(self.finder.find(source))) or not (target := self._forms(1, at)):
            return
        words = list(map(self.target.word, target))
        by_terms: defaultdict[tuple[int, ...], list[Match]] = defaultdict(list)
        for match in matches:
            by_terms[match.terms].append(match)
        for terms, same in by_terms.items():
            options = (option for term in terms for option in self.approved[term])
            places = {place.start: place for option in options for place in option.find(words)}
            departing = list(self._departing(at, same, list(places.values()), source))
            self.n_kept[terms[0]] += len(same) - len(departing)
            for found in departing:
                yield _Departure(at, terms[0], "".join(target[found]).strip())

    def _departing(
        self, at: int, matches: list[Match], places: list[range], source: list[str]
    ) -> Iterator[slice]:
        """Yield what stands for each occurrence of a term that has no place of its own."""
        if places:
            owners = [self.counterparts.owners(at, place) for place in places]
            owned = set().union(*owners)
            matches = [one for one in matches if owned.isdisjoint(range(one.start, one.stop))]
            if len(matches) <= owners.count(set()):  # unlinked places may be theirs
                return
        taken = {j for place in places for j in place}
        for match in matches:
            if _is_copied_code(source, match, self.sentences[1][at]):
                continue
            found = self.counterparts.find(at, match.start, match.stop, taken)
            # With the translation elsewhere in the sentence, a pronoun or nothing may stand here.
            if found.stop or not places:
                yield found

    def _forms(self, side: int, at: int) -> list[str]:
        """A pair that is too long for the word links is still checked."""
        text = self.counterparts.texts[side]
        return self.counterparts.forms(side, at) or text.language.split(self.sentences[side][at])


def _is_copied_code(forms: list[str], match: Match, target: str) -> bool:
    """Whether the term is part of something like --file or file.txt, which the target has too."""
    start, stop = match.start, match.stop
    while start > max(match.start - _LONGEST_CODE, 0) and not forms[start][0].isspace():
        start -= 1
    while stop < min(match.stop + _LONGEST_CODE, len(forms)) and not forms[stop][0].isspace():
        stop += 1
    code = "".join(forms[start:stop]).strip(_AROUND_CODE)
    return bool(_CODE.search(code)) and code in target
