"""Extract a domain's terms, with their translations, from parallel text."""

from argparse import ArgumentParser, Namespace

from ..io import write_dictionary
from ._console import computing, progress
from ._files import print_pairs
from ._options import add_dictionary_output, count, names
from ._parallel_text import add_text_arguments, read_sentences, required_languages

_PARAMETERS = "min_count", "max_terms", "max_words", "max_length"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_text_arguments(parser)
    add_dictionary_output(parser, languages=False)
    add("--parser", type=names, metavar="A,B", help="a spaCy model for each language, or for one")
    add("--min-count", type=count, default=2, metavar="N", help="drop rarer terms (default: 2)")
    add("--max-terms", type=count, default=5000, metavar="N", help="(default: 5000)")
    add("--max-words", type=count, default=4, metavar="N", help="in a term (default: 4)")
    add("--max-length", type=count, default=100, metavar="N", help="skip longer sentences")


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
