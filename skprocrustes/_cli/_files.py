"""Read a command's inputs, and check its outputs before the work starts."""

import errno
import os
import warnings
from argparse import Namespace
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path
from typing import Any

from .._core.spaces import EmbeddingSpace
from .._persistence import load_model
from .._utils.atomic import all_or_none, atomic_write
from .._utils.tables.writer import as_cell
from ..induction import BootstrapDictionaryInducer
from ..io import read_dictionary, read_embeddings, write_dictionary
from ._console import print_json, print_report, print_row, progress, show_warning

WordList = tuple[list, list[list]]


def check_files(inputs: Iterable[Path | None], outputs: Iterable[Path | None]) -> None:
    """Raise unless every input exists, and every output can be written and is no other file."""
    read, written = (list(filter(None, paths)) for paths in (inputs, outputs))
    for path in read:
        path.stat()
    for first, second in combinations(written, 2):
        if first.resolve() == second.resolve():
            raise ValueError(f"{first} is named for two outputs.")
    for path in written:
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
        if path.is_file() and any(map(path.samefile, read)):
            raise ValueError(f"{path} is an input. Choose another name for the output.")
        if path.is_file() or not path.exists():  # opening a pipe would end its reader's wait
            with all_or_none() as drafts:
                with atomic_write(path):
                    pass
                drafts.popitem()[0].unlink()  # a dry run


def refuse_existing(files: Iterable[Path], force: bool) -> None:
    """It is an easy slip to name the original vectors as an output."""
    for file in files:
        if file.is_file() and not force:
            raise ValueError(f"{file} exists. Choose another name, or pass --force to replace it.")


def about_vectors(message: Any) -> str:
    """Advise the vectors' own flag, since --header is the dictionaries'."""
    return str(message).replace("header=", "vector_header=")


def read_space(arguments: Namespace, path: Path) -> EmbeddingSpace:
    progress(arguments, f"Reading {path}")
    names = "max_words", "word_column", "vector_columns", "in_place", "encoding", "errors"
    options = {name: getattr(arguments, name) for name in names}
    try:
        with warnings.catch_warnings(record=True) as given:
            space = read_embeddings(path, header=arguments.vector_header, **options)
    except ValueError as error:
        raise ValueError(about_vectors(error)) from None
    for warning in given:
        show_warning(about_vectors(warning.message))
    return space


def read_word_list(arguments: Namespace, path: Path) -> WordList:
    words, translations, _ = read_reviewed(arguments, path)
    return words, translations


def read_reviewed(arguments: Namespace, path: Path) -> tuple[list, ...]:
    """Return words, their translations, and the pairs that are marked as wrong."""
    try:
        return read_dictionary(
            path,
            languages=arguments.languages,
            sheet=arguments.sheet,
            delimiter=arguments.delimiter,
            header=arguments.header,
            columns=arguments.columns,
            comments=arguments.comments,
            split=False,  # every command looks the entries up, which finds their plain words
            return_rejected=True,
            encoding=getattr(arguments, "dictionary_encoding", None) or arguments.encoding,
            errors=arguments.errors,
        )
    except ValueError as error:
        if "dictionary_encoding" not in arguments:
            raise
        # Following advice to set --encoding would garble the vectors' words.
        raise ValueError(str(error).replace("encoding=", "--dictionary-encoding ")) from None


def as_labels(words: list[str], space: EmbeddingSpace) -> list:
    """All that is typed is text, but the words of a bare array are its row numbers."""
    return words if space.has_spelling else [int(w) if w.isdecimal() else w for w in words]


def in_labels(word_list: WordList, source: EmbeddingSpace, target: EmbeddingSpace) -> WordList:
    words, translations = word_list
    return as_labels(words, source), [as_labels(listed, target) for listed in translations]


def read_model(arguments: Namespace, *other_kinds: str) -> Any:
    """Load an inducer, or a model of another class that is named."""
    model = load_model(arguments.model, device=arguments.device)
    if isinstance(model, BootstrapDictionaryInducer):
        if not all(isinstance(model.space(side), EmbeddingSpace) for side in (0, 1)):
            raise ValueError(
                f"{arguments.model} was saved without its vocabularies, which this command needs."
            )
        if getattr(arguments, "guess", False):
            model.set_params(handle_unknown="guess")
    elif type(model).__name__ not in other_kinds:
        raise ValueError(
            f"{arguments.model} holds a {type(model).__name__}. This command takes a model that "
            "`skprocrustes align` wrote."
        )
    return model


def read_direction(arguments: Namespace, model: Any) -> dict[str, int]:
    """Return the positions of the languages that --from, --to and --reverse choose."""
    if arguments.reverse and (arguments.origin or arguments.goal):
        raise ValueError("Pass either --reverse, or --from and --to.")
    origin, goal = (
        name and model._language(int(name) if name.isdecimal() else name)
        for name in (arguments.origin or None, arguments.goal or None)
    )
    origin = int(arguments.reverse or goal == 0) if origin is None else origin
    if origin == goal:
        raise ValueError("--from and --to name the same language.")
    return {"source": origin, "target": int(origin == 0) if goal is None else goal}


def deliver_pairs(arguments: Namespace, columns: dict[str, Any]) -> None:
    """Write source words, target words and perhaps scores to --output, or else print them."""
    if arguments.output:
        write_dictionary(arguments.output, *columns.values(), languages=arguments.languages)
    print_pairs(arguments, columns)


def print_pairs(arguments: Namespace, columns: dict[str, Any]) -> None:
    """Print the pairs, or only their number if they went to --output."""
    if arguments.output:
        n_pairs = len(columns["source"])
        print_report(arguments, {"dictionary": str(arguments.output), "pairs": n_pairs})
        return
    for row in zip(*(column.tolist() for column in columns.values()), strict=True):
        if arguments.json:
            print_json(dict(zip(columns, row, strict=True)))
        else:
            print_row(as_cell(cell) if isinstance(cell, dict | list) else cell for cell in row)
