"""Run ``skprocrustes migrate``."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np

from .._aligners.adapter.estimator import EmbeddingAdapter
from .._aligners.adapter.held_out import FEWEST_PAIRS
from .._persistence import save_model
from .._utils.atomic import all_or_none
from .._utils.validation import brief
from ..io import VectorFile, store_outputs
from ._align import NOT_ALIGNED
from ._console import computing, print_report, progress, show_warning
from ._files import about_vectors, check_files, refuse_existing

MOST_ROWS = 20_000  # that a fit is given; more would add little, and cost memory


def run(arguments: Namespace) -> int:
    _check_outputs(arguments)
    store, sample = (_open(arguments, file) for file in (arguments.store, arguments.sample))
    if arguments.no_pairs:
        rows, old, new = np.empty(0, int), _draw(store), _draw(sample)
        fitted = new
    else:
        rows, partners = _pair_by_id(store, sample)
        new = sample.take(np.sort(partners))[partners.argsort().argsort()]
        used = _spread(len(rows))
        old, fitted = store.take(rows[used]), new[used]
    adapter = EmbeddingAdapter(
        arguments.move,
        paired=not arguments.no_pairs,
        linear=arguments.linear,
        n_stored=store.n_rows,
        random_state=arguments.random_state,
    )
    progress(arguments, f"Fitting on {len(old):,} old and {len(fitted):,} new vectors")
    with computing():
        adapter.fit(*((old, fitted) if arguments.move == "store" else (fitted, old)))

    report: dict[str, Any] = {"vectors": store.n_rows, "pairs": len(rows)}
    report["aligned"] = adapter.aligned_
    if adapter.held_out_ is not None:
        report[f"recall@{arguments.k}"] = recall = adapter.estimate_recall(
            store.n_rows, arguments.k
        )
        progress(arguments, f"Expect {recall:.0%} of the top {arguments.k} that re-embedding gives")
    if adapter.aligned_:
        report |= _write(arguments, store, adapter, rows, new)
    print_report(arguments, report)
    return 0 if adapter.aligned_ else NOT_ALIGNED


def _check_outputs(arguments: Namespace) -> None:
    if arguments.output and arguments.move == "queries":
        raise ValueError("--move queries leaves the store as it is. Save the adapter with --model.")
    stores = store_outputs(arguments.output) if arguments.output else []
    check_files([arguments.store, arguments.sample], [*stores, arguments.model])
    refuse_existing(stores, arguments.force)


def _open(arguments: Namespace, file: Path) -> VectorFile:
    progress(arguments, f"Reading {file}")
    columns = arguments.word_column, arguments.vector_columns
    try:
        return VectorFile(
            file, *columns, arguments.vector_header, (arguments.encoding, arguments.errors)
        )
    except ValueError as error:
        raise ValueError(about_vectors(error)) from None


def _spread(n_rows: int) -> np.ndarray:
    """Choose as many rows as a fit uses, from all over a file that may be sorted by topic."""
    return np.linspace(0, n_rows - 1, min(n_rows, MOST_ROWS)).round().astype(np.intp)


def _draw(file: VectorFile) -> np.ndarray:
    return file.take(_spread(file.n_rows))


def _pair_by_id(store: VectorFile, sample: VectorFile) -> tuple[np.ndarray, np.ndarray]:
    """Return the paired rows of each file. Where a file has no ids, they are its row numbers."""
    if store.ids and not sample.ids:
        raise ValueError(
            f"{sample.path} has no ids to pair with those of {store.path}. Add them, or pass "
            "--no-pairs if its texts are others."
        )
    ids, sample_ids = (file.ids or range(file.n_rows) for file in (store, sample))
    row_of = {str(label): row for row, label in enumerate(sample_ids)}  # 7 is "7" in a text file
    pairs = [(row, row_of[label]) for row, label in enumerate(map(str, ids)) if label in row_of]
    if not pairs:
        raise ValueError(
            f"The files share no id: {store.path} starts with {brief(ids[0])}, and {sample.path} "
            f"with {brief(sample_ids[0])}. Choose the ids with --word-column, or pass --no-pairs."
        )
    if len(pairs) < FEWEST_PAIRS:
        raise ValueError(
            f"The files share only {len(pairs)} id(s). It takes {FEWEST_PAIRS} to judge a map, and "
            "a few thousand for a good one."
        )
    if n_left := sample.n_rows - len(pairs):
        show_warning(f"{n_left:,} id(s) of {sample.path} are not in the store, and are left out.")
    rows, partners = np.array(pairs).T
    return rows, partners


def _write(
    arguments: Namespace, store: VectorFile, adapter: Any, rows: np.ndarray, new: np.ndarray
) -> dict[str, str]:
    def move(start: int, block: np.ndarray) -> np.ndarray:
        moved = adapter.transform(block)
        known = slice(*rows.searchsorted([start, start + len(block)]))
        moved[rows[known] - start] = new[known]  # no map is as good as the model itself
        return moved

    files = {name: file for name in ("output", "model") if (file := getattr(arguments, name))}
    with all_or_none():
        if arguments.model:
            save_model(adapter, arguments.model)
        if arguments.output:
            progress(arguments, f"Writing {arguments.output}")
            store.rewrite(arguments.output, move)
    return {name: str(file) for name, file in files.items()}
