"""What is known of a language before any text is read: lemmas, frequencies and a little grammar."""

import warnings
from functools import cache
from typing import Any, Literal, NamedTuple

from ..._core.tokens import fold, lacks_spaces, splitter_for
from ..._utils.imports import importing
from ..._utils.languages import check_languages, parse_tag

LONGEST_WORD = 60  # letters; no dictionary has a longer one, and the lemmatiser would be slow
_SHORTEST_PART = 4  # letters of a compound's part; shorter ones are found by accident
_LEMMA_CODES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs", "fil": "tl"}
_FREQUENCY_CODES = {"no": "nb", "bs": "sh", "hr": "sh", "sr": "sh", "tl": "fil"}
_PLURALS_IN_S = "ca", "de", "en", "es", "fr", "gl", "nl", "pt"
_CAPITALISED_NOUNS = "de", "lb"
_CLOSED_COMPOUNDS = "af", "da", "de", "et", "fi", "hu", "is", "lb", "nb", "nl", "nn", "no", "sv"


class Grammar(NamedTuple):
    """Enough to tell a noun phrase without a parser. What is missing is simply not used."""

    head: Literal["first", "last", None] = None  # where a term's main noun is
    determiners: str = ""  # words that come before a noun
    prepositions: str | None = None  # those that a term may hold; None allows any function word
    particles: str = ""  # words that come after a noun
    participles: tuple[str, ...] = ()  # endings that make another term: "partitioned table"


_GRAMMARS = {
    "ca": Grammar("first", "el la l' els les un una del dels al als", "de d' del dels a al en per"),
    "da": Grammar("last", "en et den det denne dette", "af for til"),
    "de": Grammar(
        "last", "der die das den dem des ein eine einen einem einer eines im zum zur vom", "für von"
    ),
    "en": Grammar("last", "the a an this each", "of", participles=("ed", "ing")),
    "es": Grammar("first", "el la los las un una del al este esta", "de del a al en por para"),
    "fr": Grammar(
        "first",
        "le la l' les un une du des au aux ce cet cette ces",
        "de d' du des à au aux en par pour sur sans",
    ),
    "it": Grammar(
        "first",
        "il lo la l' i gli le un uno una un' del della dello dell' dei delle nel nella",
        "di d' del della dello dell' dei degli delle a al da in per",
    ),
    "ja": Grammar("last", prepositions="の", particles="を が は の に"),
    "nb": Grammar("last", "en et ei den det denne dette", "av for til"),
    "nl": Grammar("last", "de het een deze dit", "van voor"),
    "pt": Grammar(
        "first", "o a os as um uma do da dos das no na", "de do da dos das a em por para"
    ),
    "sv": Grammar("last", "en ett den det denna detta", "av för till"),
    "zh": Grammar("last", prepositions=""),
}


class Language:
    """Lemmas are simplemma's, and the frequencies of general text are wordfreq's."""

    def __init__(self, tag: str) -> None:
        with importing:
            import simplemma
            from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES
        self.code = code = parse_tag(tag).language
        self.split, self.lacks_spaces = splitter_for(tag), lacks_spaces(tag)
        self.grammar = _GRAMMARS.get(code, Grammar())
        self.has_compounds = code in _CLOSED_COMPOUNDS
        self.capitalises_nouns = code in _CAPITALISED_NOUNS
        self.has_plurals_in_s = code in _PLURALS_IN_S
        self.is_highly_inflected = code not in _GRAMMARS
        self.frequencies = _frequencies(_FREQUENCY_CODES.get(code, code))
        self._lemma_code = _LEMMA_CODES.get(code, code)
        self.has_lemmas = self._lemma_code in SUPPORTED_LANGUAGES
        self._simplemma = simplemma

    def lemma(self, form: str) -> str:
        """Return a token's dictionary form, in the case that the dictionary gives it."""
        token = form.strip()
        if not (self.has_lemmas and token.isalpha() and len(token) <= LONGEST_WORD):
            return token
        is_noun = self.capitalises_nouns and token[0].isupper()
        word = token.title() if is_noun else fold(token)
        if self.has_compounds and not self.knows(word):  # then its last part is what inflects
            for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
                if self.knows(tail := word[cut:].title() if is_noun else word[cut:]):
                    lemma = self._simplemma.lemmatize(tail, self._lemma_code)
                    if lemma[0] == tail[0]:
                        return word[:cut] + lemma.lower()
        return self._simplemma.lemmatize(word, self._lemma_code)

    def lemmas(self, forms: list[str]) -> list[str]:
        """Return the folded lemmas of a text's distinct tokens.

        A word that is another's lemma is its own too: "donnée" stays with "données", though alone
        it would go to the verb.
        """
        tokens = [form.strip() for form in forms]
        found = {token: (fold(token), fold(self.lemma(token))) for token in set(tokens)}
        if self.has_plurals_in_s:  # of the new words that no dictionary has: "codecs"
            words = {word for word, _ in found.values()}
            for token, (word, lemma) in found.items():
                is_plural = token[-1] == "s" and word == lemma and word[:-1] in words
                if is_plural and len(word) > _SHORTEST_PART and not self.knows(word):
                    found[token] = word, word[:-1]
        bases = {lemma for word, lemma in found.values() if lemma != word}
        bases.update(word for word, _ in found.values() if word.endswith(self.grammar.participles))
        return [word if word in bases else lemma for word, lemma in map(found.__getitem__, tokens)]

    def knows(self, word: str) -> bool:
        is_word = self.has_lemmas and word.isalpha() and len(word) <= LONGEST_WORD
        return is_word and self._simplemma.is_known(word, self._lemma_code)

    def is_common_word(self, form: str) -> bool:
        """Whether a token with a capital would lose it in mid-sentence."""
        token = form.strip()
        return token.istitle() and self.knows(token) and self.lemma(token).islower()

    def frequency(self, word: str) -> float:
        """Return a word's share of general text, or 0 if that is not known."""
        return self.frequencies.get(word.casefold().rstrip("'"), 0.0)


def load_languages(tags: Any) -> list[Language]:
    languages = list(map(Language, check_languages(tags)))
    for language in languages:
        if not (language.has_lemmas or language.frequencies or language.lacks_spaces):
            warnings.warn(
                f"There is no lemmatiser for {language.code!r}, so its words are taken as they are "
                "written. Is the code right? Most have two letters, as 'fr' and 'ja' do.",
                UserWarning,
                stacklevel=3,
            )
    return languages


@cache
def _frequencies(code: str) -> dict[str, float]:
    with importing:
        import wordfreq
    return wordfreq.get_frequency_dict(code) if code in wordfreq.available_languages() else {}
