"""Run ``skprocrustes terms``."""

from argparse import Namespace

from ..io import write_dictionary
from ._console import computing, progress
from ._files import print_pairs
from ._parallel_text import read_sentences, required_languages

_PARAMETERS = "min_count", "max_terms", "max_words", "max_length"


def run(arguments: Namespace) -> None:
    from ..parallel import TermExtractor

    text = read_sentences(arguments, [arguments.output], arguments.max_length)
    languages = required_languages(text)
    parser = arguments.parser and [name or None for name in arguments.parser]
    options = {name: getattr(arguments, name) for name in _PARAMETERS}
    progress(arguments, f"Extracting terms from {len(text.sources):,} sentence pairs")
    with computing():
        extractor = TermExtractor(languages, parser=parser, **options)
        terms = extractor.fit(text.sources, text.targets).terms_
    if arguments.output:
        write_dictionary(arguments.output, terms, languages=languages, details=True)
    print_pairs(arguments, {name: terms[name] for name in terms.dtype.names or ()})
