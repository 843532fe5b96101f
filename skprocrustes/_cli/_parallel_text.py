"""What the commands that read parallel text share."""

import re
import warnings
from argparse import Namespace
from pathlib import Path
from typing import Any

from .._utils.languages import parse_tag
from ..io import read_dictionary
from ._console import progress, with_flags
from ._files import check_files

_GLOSSARY_OPTIONS = "columns", "header", "sheet", "encoding"
_READING_OPTIONS = "languages", "columns", "header", "sheet", "encoding", "errors"


def read_sentences(
    arguments: Namespace, outputs: list[Path | None], max_length: int, keep_ids: bool = False
) -> Any:
    """Check the outputs, and then read the files that `add_text_arguments` took."""
    from .. import parallel  # this loads numba

    files, target = memory_files(arguments.files)
    others = target, getattr(arguments, "glossary", None)
    check_files([*map(Path, parallel.list_files(files)), *others], outputs)
    progress(arguments, f"Reading {files[0]}" + " and others" * (len(arguments.files) > 1))
    reading = reading_of(arguments)
    text = parallel.read_text(files, target, reading, max_length=max_length, keep_ids=keep_ids)
    for note in text.notes + text.skipped:
        warnings.warn(note, stacklevel=1)
    return text


def memory_files(files: list[Path]) -> tuple[list[Path], Path | None]:
    """Return the files, or the source and the target of two that are line-aligned."""
    from .. import parallel

    is_aligned = len(files) == 2 and not any(map(parallel.holds_both_sides, files))
    return (files[:1], files[1]) if is_aligned else (files, None)


def reading_of(arguments: Namespace, **changes: Any) -> Any:
    from .. import parallel

    return parallel.Reading(
        **{name: getattr(arguments, name) for name in _READING_OPTIONS} | changes
    )


def required_languages(text: Any) -> tuple[str, str]:
    if not text.languages:
        raise ValueError(
            "The files do not name both languages. Pass them, as in --languages fr,en."
        )
    return text.languages


def read_glossary(arguments: Namespace, languages: tuple[str, str]) -> Any:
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
