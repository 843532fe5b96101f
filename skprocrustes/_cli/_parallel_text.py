"""What the commands that read parallel text share."""

import warnings
from argparse import Namespace
from pathlib import Path
from typing import Any

from ._console import progress
from ._files import check_files


def read_sentences(
    arguments: Namespace, outputs: list[Path | None], max_length: int, keep_ids: bool = False
) -> Any:
    """Check the outputs, and then read the files that `add_text_arguments` took."""
    from .. import parallel  # this loads numba

    files, target = arguments.files, None
    if len(files) == 2 and not any(map(parallel.holds_both_sides, files)):
        files, target = files[:1], files[1]
    others = target, getattr(arguments, "glossary", None)
    check_files([*map(Path, parallel.list_files(files)), *others], outputs)
    progress(arguments, f"Reading {files[0]}" + " and others" * (len(arguments.files) > 1))
    options = "languages", "columns", "header", "sheet", "encoding", "errors"
    reading = parallel.Reading(**{name: getattr(arguments, name) for name in options})
    text = parallel.read_text(files, target, reading, max_length=max_length, keep_ids=keep_ids)
    for note in text.notes + text.skipped:
        warnings.warn(note, stacklevel=1)
    return text


def required_languages(text: Any) -> tuple[str, str]:
    if not text.languages:
        raise ValueError(
            "The files do not name both languages. Pass them, as in --languages fr,en."
        )
    return text.languages
