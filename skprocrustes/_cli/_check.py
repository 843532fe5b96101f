"""Run ``skprocrustes check``."""

import re
import warnings
from argparse import Namespace
from typing import Any

from .._utils.languages import parse_tag
from .._utils.streams import format_suffix, open_output
from .._utils.tables.writer import table_bytes
from ..io import read_dictionary
from ._console import computing, print_json, print_report, print_row, progress, with_flags
from ._parallel_text import read_sentences, required_languages

DEPARTURES_FOUND = 4  # the exit status
_MAX_LENGTH = 20_000  # words: every segment that a file can hold is checked
_FIELDS = "file", "id", "source", "expected", "found", "source_segment", "target_segment"
_GLOSSARY_OPTIONS = "columns", "header", "sheet", "encoding"


def run(arguments: Namespace) -> int:
    from ..parallel import check_terms

    text = read_sentences(arguments, [arguments.output], _MAX_LENGTH, keep_ids=True)
    languages = required_languages(text)
    glossary = arguments.glossary and _read_glossary(arguments, languages)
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


def _read_glossary(arguments: Namespace, languages: tuple[str, str]) -> Any:
    def own_flags(message: Any) -> str:
        return re.sub(
            rf"--(?={'|'.join(_GLOSSARY_OPTIONS)})", "--glossary-", with_flags(str(message))
        )

    bare = [parse_tag(tag).language for tag in languages]
    # A glossary in British English serves a file in American, unless the user named a region.
    wanted = languages if arguments.languages or bare[0] == bare[1] else bare
    options = {name: getattr(arguments, f"glossary_{name}") for name in _GLOSSARY_OPTIONS}
    try:
        with warnings.catch_warnings(record=True) as given:
            glossary = read_dictionary(
                arguments.glossary,
                languages=wanted,
                split=False,
                errors=arguments.errors,
                **options,
            )
    except ValueError as error:
        raise ValueError(own_flags(error)) from None
    for warning in given:
        warnings.warn(own_flags(warning.message), stacklevel=1)
    return glossary
