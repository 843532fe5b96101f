"""Choose the dictionary entries that the decoder may use."""

import numpy as np

from .._alignment.corpus import Corpus
from .casing import commonest_spellings
from .endings import Endings
from .entries import Senses
from .extraction import LinkPairs
from .function_words import content_words
from .guards import SYNTAX, Guards, is_fixed
from .lexicon import Lexicon, Sense, Words
from .negations import PLAIN

_MOST_SENSES = 3  # of a term, beside its titles
_FIXED = "approved", "titles"


def choose_senses(corpus: Corpus, links: LinkPairs, lexicon: Lexicon, guards: Guards) -> Senses:
    """A learned list has slips, such as a rare noun with an article, which must not be used."""
    negations = [
        {side.words[at]: int(kinds[at]) for at in np.flatnonzero(kinds)}
        for side, kinds in zip(corpus, guards.negations, strict=True)
    ]
    optional = [
        {side.words[at] for at in np.flatnonzero(~is_content)}
        for side, is_content in zip(corpus, content_words(corpus, links), strict=True)
    ]

    def is_safe(term: Words, sense: Sense) -> bool:
        if sense.origin in _FIXED:
            return True
        kinds = [
            max(kind.get(word, 0) for word in words)
            for kind, words in zip(negations, (term, sense.words), strict=True)
        ]
        if abs(kinds[0] - kinds[1]) == PLAIN:
            return False
        is_learned = sense.origin.endswith("learned")
        is_kept = is_fixed if is_learned else SYNTAX.__contains__
        is_lost = optional[1].issuperset(sense.words) and not optional[0].issuperset(term)
        is_same = [*filter(is_kept, term)] == [*filter(is_kept, sense.words)]
        return is_same and not (is_lost and is_learned)

    spellings = commonest_spellings(corpus.target)

    def written(sense: Sense) -> Words:
        """A learned list is in lower case, and a German noun is not."""
        if not sense.origin.endswith("learned"):
            return sense.forms
        pairs = zip(sense.forms, sense.words, strict=True)
        return tuple(form.replace(word, spellings.get(word, word)) for form, word in pairs)

    senses: Senses = {}
    for term, listed in lexicon.items():
        safe = [
            (written(sense), sense.origin)
            for sense in listed[: 2 * _MOST_SENSES]
            if is_safe(term, sense)
        ]
        if safe:
            senses[term] = list(dict.fromkeys(safe))[: _MOST_SENSES + (safe[0][1] in _FIXED)]
    _inflect_approved(senses, corpus, links)
    return senses


def _inflect_approved(senses: Senses, corpus: Corpus, links: LinkPairs) -> None:
    """List the inflected forms of approved terms as approved too, unless they are terms already."""
    approved = {
        term: [forms for forms, origin in listed if origin == "approved"]
        for term, listed in senses.items()
        if listed[0][1] == "approved"
    }
    if not approved:
        return
    endings, inflected = (
        Endings(corpus, links),
        {term: dict.fromkeys(approved[term]) for term in approved},
    )
    for term, translations in approved.items():
        for variant, forms in (
            pair for one in translations for pair in endings.inflections(term, one)
        ):
            if variant == term or variant not in approved:
                inflected.setdefault(variant, {})[forms] = None
    senses.update(
        (term, [(forms, "approved") for forms in listed]) for term, listed in inflected.items()
    )
