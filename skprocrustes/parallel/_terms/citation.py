"""Choose how to cite a term, among the ways in which the text writes it."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from ..._core.spelling import transliterate
from ..._core.tokens import fold
from .language import Language
from .lemmatized import CONTENT, PREPOSITION

_MIN_SHARE = 0.08  # of a term's occurrences; a rarer form may be a slip: "base de donnée"
_OPENING_WEIGHT = 3  # a sentence opens with a nominative as a rule, and a label is one
_LOWER_CASE_WEIGHT = 3  # menus capitalise common words, but nothing takes a name's capital away


class Spelling(NamedTuple):
    """A term as it is written somewhere."""

    forms: tuple[str, ...]
    kinds: tuple[int, ...]
    is_inflected: tuple[bool, ...]
    folded: str
    key: str  # its content words' lemmas, run together


class Usage(NamedTuple):
    """A spelling of a term with a spelling of its translation."""

    spellings: tuple[Spelling, Spelling]
    size: int  # occurrences
    n_opening: int  # those that open their sentence
    n_inside: tuple[int, int]  # by side, those after a word in lower case
    example: int  # a sentence pair


def cite(usages: list[Usage], languages: list[Language]) -> tuple[list[str], int]:
    """Return the term and its translation in dictionary form, and a sentence pair with both."""
    chosen = _least_inflected(usages, 0, languages[0])  # in turn, so that the two agree in number
    is_plural = any(all(map(_is_simple_plural, one.spellings, languages)) for one in chosen)
    usual = max(_least_inflected(chosen, 1, languages[1]), key=lambda usage: usage.size)
    is_verb = _is_finite_verb(usual, languages)
    terms = []
    for side, (spelling, language) in enumerate(zip(usual.spellings, languages, strict=True)):
        alike = [usage for usage in usages if usage.spellings[side].folded == spelling.folded]
        forms = _usual_case(alike, side, language)
        # On one side alone, a plural may be the term itself: "Daten" is "data", and "Datum" is not.
        if is_plural and _is_simple_plural(spelling, language):
            head = _head(spelling, language) or 0
            forms[head] = _uninflected(forms[head], language)
        elif is_verb:
            forms[0] = language.lemma(forms[0])
        terms.append("".join(forms).strip())
    return terms, usual.example


def variants(usages: list[Usage], side: int, term: str) -> list[str]:
    """List the other ways in which a term is written, commonest first."""
    counts = _tally(usages, lambda usage: usage.spellings[side].folded)
    return [text for text, _ in counts.most_common() if text != fold(term)]


def _tally(usages: list[Usage], key: Callable, weight: Callable = lambda u: u.size) -> Counter:
    counts: Counter = Counter()
    for usage in usages:
        counts[key(usage)] += weight(usage)
    return counts


def _least_inflected(usages: list[Usage], side: int, language: Language) -> list[Usage]:
    if len(usages) == 1:
        return usages
    spellings = {usage.spellings[side].folded: usage.spellings[side] for usage in usages}
    weights = _tally(
        usages,
        lambda usage: usage.spellings[side].folded,
        lambda usage: usage.size + (_OPENING_WEIGHT - 1) * usage.n_opening,
    )
    # With many cases, as in Russian, the nominative may well be rare.
    least = min(_MIN_SHARE * weights.total(), max(weights.values())) if language.grammar.head else 0
    common = [text for text, weight in weights.most_common() if weight >= least]
    best = min(common, key=lambda text: _inflection(spellings[text], language))
    return [usage for usage in usages if usage.spellings[side].folded == best]


def _head(spelling: Spelling, language: Language) -> int | None:
    kinds = spelling.kinds
    if len(kinds) == 1 or language.grammar.head == "first":
        return 0
    if language.grammar.head == "last":
        return (kinds.index(PREPOSITION) if PREPOSITION in kinds else len(kinds)) - 1
    return None


def _inflection(spelling: Spelling, language: Language) -> int:
    head = _head(spelling, language)
    return sum(spelling.is_inflected) if head is None else spelling.is_inflected[head]


def _is_simple_plural(spelling: Spelling, language: Language) -> bool:
    """Whether the head can go to its lemma, with no adjective beside it that must agree."""
    head = _head(spelling, language)
    if head is None or not spelling.is_inflected[head]:
        return False
    form = spelling.forms[head]
    word, lemma = (transliterate(fold(text)) for text in (form, language.lemma(form)))
    if language.code == "en":  # whose adjectives do not agree
        return word.endswith("s")
    beside = spelling.kinds[max(head - 1, 0) : head] + spelling.kinds[head + 1 : head + 2]
    # A lemma that does not begin the word may be the verb of a participle.
    return CONTENT not in beside and word.startswith(lemma)


def _is_finite_verb(usage: Usage, languages: list[Language]) -> bool:
    """Whether two words open their sentences, one as a lemma and one as no plural: "Ouvrez"."""
    spellings = usage.spellings
    if 2 * usage.n_opening <= usage.size or any(len(one.forms) > 1 for one in spellings):
        return False
    lemmas = [
        language.lemma(one.forms[0]) for one, language in zip(spellings, languages, strict=True)
    ]
    changed = [
        lemma.islower() and not one.folded.startswith(lemma)
        for one, lemma in zip(spellings, lemmas, strict=True)
        if one.folded != fold(lemma)
    ]
    return changed == [True] and any(one.is_inflected[0] for one in spellings)


def _uninflected(form: str, language: Language) -> str:
    token, lemma = form.strip(), language.lemma(form)
    return form.replace(
        token, token[: len(lemma)] if fold(token).startswith(fold(lemma)) else lemma
    )


def _usual_case(usages: list[Usage], side: int, language: Language) -> list[str]:
    """Go by the middle of sentences or, if the term is only seen elsewhere, by the dictionary."""

    def forms_of(usage: Usage) -> tuple[str, ...]:
        first, *rest = usage.spellings[side].forms
        return first.strip(), *rest

    def weight(usage: Usage) -> int:
        is_lower = not any(form.istitle() for form in usage.spellings[side].forms)
        if language.capitalises_nouns or not is_lower:
            return usage.n_inside[side]
        return _LOWER_CASE_WEIGHT * usage.size

    ((forms, n_inside),) = _tally(usages, forms_of, weight).most_common(1)
    if n_inside:
        return list(forms)
    ((forms, _),) = _tally(usages, forms_of).most_common(1)
    return [form.lower() if language.is_common_word(form) else form for form in forms]
