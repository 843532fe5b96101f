"""Run ``skprocrustes pretranslate``."""

import warnings
from argparse import Namespace
from pathlib import Path
from typing import Any

from .. import parallel
from .._persistence import load_model, save_model
from .._utils.atomic import all_or_none
from ._console import computing, print_report, progress
from ._files import check_files
from ._parallel_text import memory_files, read_glossary, reading_of


def run(arguments: Namespace) -> None:
    if arguments.model and (arguments.memory or arguments.glossary or arguments.parser):
        raise ValueError("--model has learned already: give it no memory, --glossary or --parser.")
    files, target = memory_files(arguments.memory)
    inputs = [*map(Path, parallel.list_files(files) if files else ()), target, arguments.glossary]
    check_files([arguments.file, arguments.model, *inputs], [arguments.output, arguments.save])
    job = parallel.open_job(arguments.file, arguments.languages, arguments.encoding)
    translator = _load(arguments.model) if arguments.model else _learn(arguments, job)
    progress(arguments, f"Translating {len(job.blanks.sources):,} entries")
    with computing():
        drafts = parallel.draft_blanks(translator, job.blanks)
    with all_or_none():
        parallel.write_drafts(job.blanks, drafts, arguments.output)
        if arguments.save:
            save_model(translator, arguments.save)
    counts = {"filled": len(drafts), "left_empty": len(job.blanks.sources) - len(drafts)}
    print_report(arguments, {"file": str(arguments.output)} | counts)


def _load(model: Path) -> Any:
    if (kind := type(translator := load_model(model)).__name__) != "TransferTranslator":
        raise ValueError(f"{model} holds a {kind}. --model takes a translator, as --save writes.")
    return translator


def _learn(arguments: Namespace, job: Any) -> Any:
    pairs = list(job.pairs)
    if arguments.memory:
        progress(arguments, f"Reading {arguments.memory[0]}")
        reading = reading_of(arguments, languages=job.languages, keep_tags=True)
        segments = parallel.read_files(*memory_files(arguments.memory), reading)
        pairs += ((source, target) for *_, source, target in segments if source and target)
        for note in reading.notes:
            warnings.warn(note, stacklevel=1)
    if not pairs:
        raise ValueError(
            f"{arguments.file} has no translation to learn from. Name a translation memory after "
            "it, or pass --model."
        )
    if arguments.glossary and not job.languages:
        raise ValueError("The file names no language. Pass both, as in --languages en,fr.")
    glossary = arguments.glossary and read_glossary(arguments, job.languages)
    translator = parallel.TransferTranslator(
        glossary and parallel.merge_dictionaries(approved=glossary),
        parser=arguments.parser,
        analyzer=job.languages,
    )
    progress(arguments, f"Learning from {len(pairs):,} sentence pairs")
    with computing():
        return translator.fit(*zip(*pairs, strict=True))
