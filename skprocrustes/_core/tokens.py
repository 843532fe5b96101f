"""Cut text into tokens.

A *form* is a token as it was written, with the space before it, so that forms join back into text.
A *word* is a form without that space and without case: what is counted and looked up.
"""

import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from .._utils.imports import import_extra
from .._utils.languages import is_tag, parse_tag
from .._utils.validation import brief
from . import words

Analyzer = Callable[[str], Iterable[str]]
Splitter = Callable[[str], list[str]]

MAX_TOKEN_SIZE = 100  # characters, on average: longer text is skipped without being analysed
PLACEHOLDER = re.compile(
    r"%(?:\d+\$|\(\w+\))?[-+#0]*+(?:\d++|\*)?(?:\.(?:\d++|\*))?(?:hh|ll|[hlLjzt])?[a-zA-Z](?![A-Z])"
    r"|%[A-Z][A-Z_]+%?|%L?\d+|%%|\$\d+|\$\(\w+\)"  # %NAME, Qt's %1, the shell's $1, $(ARG1)
    r"|\{\{ ?[\w.]+ ?\}\}|[$%]?\{[\w.]*(?:[:!][^{}\s]*)?\}"  # {{name}}, ${name}, {0:.2f}
)
# \w leaves out combining marks and joiners, which would cut Hindi or Persian words apart.
_MARKS = "".join(c for c in map(chr, range(0x10000)) if unicodedata.category(c).startswith("M"))
_LETTER = rf"[\w{_MARKS}\u200c\u200d]"
_CLITIC = r"['’](?:s|t|d|m|re|ll|ve)\b"
_FORM = re.compile(
    r" [a-zA-Zà-öø-ÿ]++(?![^ .,])| ?[-,:()]"  # the commonest cases first, for speed
    r"|\s?(?:https?://[^\s<>\"]*[\w/]"
    rf"|{_LETTER}+(?:(?!{_CLITIC})['’](?=\w))?"  # an elided word keeps its apostrophe: l'
    rf"|(?<=\w){_CLITIC}|{PLACEHOLDER.pattern}|\.\.\.|\S)"
)
# Composing sorts each run of combining marks, in quadratic time. Unicode's Stream-Safe Text Format
# (UAX 15) therefore ends a run after 30 marks, with a grapheme joiner.
_SYMBOL_RUN = re.compile(r"[^\0-\u02ff\w\s]{30}")
_SHORT_TEXT = 1000  # characters, in which no run can cost much
# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han.
_UNSEGMENTED = re.compile("[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_WITHOUT_SPACES = "zh", "yue", "ja", "th", "lo", "km", "my"
# A loanword that ICU's dictionary lacks would be cut into syllables.
_KATAKANA_RUN = re.compile("([\u30a1-\u30fa][\u30a1-\u30fa\u30fc]*)")
_SAMPLE_SIZE = 1000  # sentences, which is enough to tell a script
_UNSEGMENTED_SHARE = 0.3  # of the letters; software text mixes in many Latin ones
_LONGEST_SEGMENTED = 6  # characters to a space, on average; segmented text has about two


def tokenize(text: str, language: str | None = None) -> list[str]:
    """Cut text into words, punctuation marks and placeholders: the default analyzer.

    Parameters
    ----------
    text : str
        One sentence.
    language : str, optional
        A code such as ``"ja"``. Chinese, Japanese, Thai, Lao, Khmer and Burmese are then cut into
        words by ICU's dictionaries, which needs the extra ``segment``.

    Returns
    -------
    list of str
        The tokens, with their case. Word links count positions in this list.

    Examples
    --------
    >>> from skprocrustes.parallel import tokenize
    >>> tokenize("Impossible d'ouvrir %s.")
    ['Impossible', "d'", 'ouvrir', '%s', '.']
    """
    return [
        form.strip() for form in (split_forms if language is None else splitter_for(language))(text)
    ]


def split_forms(text: str) -> list[str]:
    return _FORM.findall(" " + compose(text))


def splitter_for(language: str) -> Splitter:
    """Return the default splitter, with a word segmenter if the language has no spaces."""
    if lacks_spaces(language):
        breakers = import_extra("icu4py.breakers", "segment", f"Text in {brief(language)}")
        return partial(_segment, partial(breakers.WordBreaker, locale=parse_tag(language).language))
    return split_forms


def lacks_spaces(language: str) -> bool:
    return parse_tag(language).language in _WITHOUT_SPACES


def is_unsegmented(text: str) -> bool:
    return bool(_UNSEGMENTED.search(text))


def _segment(break_words: Analyzer, text: str) -> list[str]:
    forms = []
    for form in split_forms(text):
        if not is_unsegmented(form):
            forms.append(form)
            continue
        token = form.lstrip()
        pieces = [
            piece
            for at, part in enumerate(_KATAKANA_RUN.split(token))
            if part
            for piece in ([part] if at % 2 else break_words(part))
        ]
        forms += form.removesuffix(token) + pieces[0], *pieces[1:]
    return forms


def compose(text: str) -> str:
    """Put text in Unicode's composed form, in linear time."""
    if len(text) > _SHORT_TEXT:
        text = _SYMBOL_RUN.sub(_end_run_of_marks, text)
    return unicodedata.normalize("NFC", text)


def _end_run_of_marks(run: re.Match) -> str:
    return run[0] + "\u034f" * unicodedata.category(run[0][-1]).startswith("M")


def fold(form: str) -> str:
    """Reduce a form to its word. Placeholders keep their case: %s is not %S."""
    token = compose(form.strip())
    return token if PLACEHOLDER.fullmatch(token) else words.fold(token)


def is_capital(form: str) -> bool:
    return form.strip()[:1].isupper()


def is_wordlike(form: str) -> bool:
    """Whether a token is a word, a number or a placeholder, and no punctuation mark."""
    token = form.strip()
    return token[0].isalnum() or len(token) > 1 and token != "..."


def fold_term(term: str, split: Splitter = split_forms) -> tuple[str, ...]:
    return tuple(map(fold, split(term)))


def splitters(analyzer: Any) -> tuple[Splitter, Splitter]:
    """Turn the ``analyzer`` parameter into a function from text to forms for each language."""
    pair = analyzer if isinstance(analyzer, tuple | list) else (analyzer, analyzer)
    if len(pair) != 2 or not all(one is None or callable(one) or is_tag(one) for one in pair):
        raise ValueError(
            f"analyzer must be None, a callable, a language code, or a (source, target) pair of "
            f"them, got {brief(analyzer)}."
        )
    return _splitter(pair[0]), _splitter(pair[1])


def _splitter(analyzer: Analyzer | str | None) -> Splitter:
    if isinstance(analyzer, str):
        return splitter_for(analyzer)
    if analyzer is None or analyzer is tokenize:
        return split_forms

    def split(text: str) -> list[str]:
        tokens = analyzer(text)
        if not isinstance(tokens, str) and isinstance(tokens, Iterable):
            tokens = list(tokens)
            if all(isinstance(token, str) for token in tokens):
                return [" " + token for token in tokens if token.strip()]
        raise ValueError(
            f"analyzer must return a list of strings, got {brief(tokens)} for {brief(text)}."
        )

    return split


def warn_if_unsegmented(
    sentences: list[str], name: str, remedy: str = "analyzer=('ja', 'en')"
) -> None:
    """Warn where a sample of the text is in a script without spaces, and nobody has added any."""
    sample = sentences[:: len(sentences) // _SAMPLE_SIZE + 1]
    tokens = [token for sentence in sample for token in tokenize(sentence) if token[0].isalpha()]
    sizes = [len(token) for token in tokens if is_unsegmented(token)]
    spaces = sum(sentence.count(" ") for sentence in sample)
    if (
        sum(sizes) > _UNSEGMENTED_SHARE * sum(map(len, tokens))
        and sum(sizes) > _LONGEST_SEGMENTED * spaces
    ):
        warnings.warn(
            f"The {name} text is in a script written without spaces, so whole clauses would count "
            f"as words. Name its language, as in {remedy}, or use a word segmenter.",
            UserWarning,
            stacklevel=4,
        )
