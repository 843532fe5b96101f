"""Find the segments that depart from a glossary, or from the way most segments translate a term."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..._core.tokens import fold, fold_term
from ..._utils.validation import brief, check_number
from .._alignment.corpus import MAX_LENGTH, Corpus, check_pairs, encode
from .._alignment.shifts import warn_if_shifted
from .citation import cite
from .counterparts import Counterparts
from .departures import SegmentChecker, Term
from .dictionaries import plain_entries
from .language import Language, load_languages
from .lemmatized import check_sides, lemma_prior, lemmatize
from .ranking import best_entries

_FIELDS = [("segment", np.int64), ("source", object), ("expected", object), ("found", object)]
_N_TERMS = 1000  # checked against the majority; further down, most words are free to vary
_MAX_WORDS, _MIN_COUNT = 4, 2  # as for TermExtractor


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
    departures = SegmentChecker(terms, counterparts, sentences).departures(
        min_share if glossary is None else None
    )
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
