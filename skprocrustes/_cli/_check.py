"""Run ``skprocrustes check``."""

from argparse import Namespace

from .._utils.streams import format_suffix, open_output
from .._utils.tables.writer import table_bytes
from ._console import computing, print_json, print_report, print_row, progress
from ._parallel_text import read_glossary, read_sentences, required_languages

DEPARTURES_FOUND = 4  # the exit status
_MAX_LENGTH = 20_000  # words: every segment that a file can hold is checked
_FIELDS = "file", "id", "source", "expected", "found", "source_segment", "target_segment"


def run(arguments: Namespace) -> int:
    from ..parallel import check_terms

    text = read_sentences(arguments, [arguments.output], _MAX_LENGTH, keep_ids=True)
    languages = required_languages(text)
    glossary = arguments.glossary and read_glossary(arguments, languages)
    progress(arguments, f"Checking {len(text.sources):,} segments")
    with computing():
        found = check_terms(
            text.sources, text.targets, glossary, languages=languages, min_share=arguments.min_share
        )
    rows = [
        (*text.ids[at], *terms, text.sources[at], text.targets[at]) for at, *terms in found.tolist()
    ]
    if arguments.output:
        content = table_bytes(format_suffix(arguments.output), _FIELDS, rows)
        with open_output(arguments.output) as stream:
            stream.write(content)
        print_report(arguments, {"report": str(arguments.output), "departures": len(rows)})
    for row in [] if arguments.output else rows:
        if arguments.json:
            print_json(dict(zip(_FIELDS, row, strict=True)))
        else:
            print_row(row)
    progress(arguments, f"Found {len(rows):,} departure(s)")
    return DEPARTURES_FOUND if rows else 0
