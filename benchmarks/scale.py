"""Large vocabularies: whole fits against VecMap, memory maps, one-word queries, start-up, GPU."""

import common  # isort: skip
import subprocess
import sys
import tempfile
import tracemalloc
from functools import cache
from pathlib import Path

import numpy as np
import peers
from common import random_unit, row, run, timed

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes.io import write_dictionary
from skprocrustes.search import ExactSearch

large_pair = cache(common.large_pair)


def allocated(work):
    """Return the peak bytes that `work` allocates."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def one_fit(arguments):
    pair = large_pair(200_000)

    def fit_and_score():
        return run(Inducer(*pair.spaces, max_iter=0), pair.train, pair.test)

    ours, size = fit_and_score(), sum(space.vectors.nbytes for space in pair.spaces)
    row("ours: seconds, P@1", [ours.seconds, ours.p1])
    row("peak memory with inputs / inputs", [1 + allocated(fit_and_score) / size], "{:8.2f}")
    if arguments.vecmap:
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, f"{part}.txt") for part in ("train", "test")]
            write_dictionary(files[0], *pair.train)
            write_dictionary(files[1], *pair.test)
            seconds, p1 = peers.vecmap_supervised(arguments.vecmap, pair.spaces, *files)
        row("VecMap: seconds, P@1, ratio", [seconds, p1, seconds / ours.seconds])


def default_fit(arguments):
    pair = large_pair(200_000)
    paper, default = (
        run(model, pair.train, pair.test)
        for model in (Inducer.from_paper(*pair.spaces), Inducer(*pair.spaces))
    )
    for figure in "fit", "seconds", "p1":
        row(
            f"{figure}: paper, default, ratio",
            [paper[figure], default[figure], default[figure] / paper[figure]],
        )


def one_word(arguments):
    pair = large_pair(200_000)
    model, words = Inducer(*pair.spaces, max_iter=0).fit(*pair.train), pair.test[0]
    model.predict(words[:1000])
    vectors = pair.spaces[1].vectors
    works = lambda w: model.predict([w]), lambda _: vectors @ vectors[0]
    times = [
        np.median([timed(lambda: work(word))[0] for word in chosen])  # noqa: B023
        for work, chosen in [
            (works[0], words[:200]),
            (works[0], words[1000:1100]),
            (works[1], words[:200]),
        ]
    ]
    row("ms: asked before, new word, NumPy", 1000 * np.array(times), "{:8.2f}")


def memory_map(arguments):
    queries, vectors = random_unit(1000, 300, 1), random_unit(2_000_000, 300)
    in_memory, _ = timed(lambda: ExactSearch().top_k(queries, vectors, 10), 2)
    with tempfile.TemporaryDirectory() as folder:
        for dtype in "float32", "float16":
            np.save(Path(folder, "vectors.npy"), vectors.astype(dtype, copy=False))

            def search():
                ExactSearch().top_k(
                    queries, np.load(Path(folder, "vectors.npy"), mmap_mode="r"), 10
                )

            seconds, _ = timed(search, 2)
            row(
                f"{dtype}: s, share of rate, MB",
                [seconds, in_memory / seconds, allocated(search) / 1e6],
                "{:8.2f}",
            )


def start_up(arguments):
    ours, theirs = (
        timed(
            lambda m=module: subprocess.run([sys.executable, "-c", f"import {m}"], check=True), 7
        )[0]
        for module in ("skprocrustes", "sklearn.linear_model")
    )
    row("import: ours, scikit-learn, ratio", [ours, theirs, ours / theirs], "{:8.2f}")


def gpu(arguments):
    """Time the search against plain half-precision PyTorch, then an epoch and a weak start."""
    import torch

    if not torch.cuda.is_available():
        return print("no CUDA device")
    Q, C = (random_unit(200_000, 300, seed) for seed in (0, 1))

    def plain():
        sides = [torch.from_numpy(Z).cuda().half() for Z in (Q, C)]
        return [
            [(part @ b.T).topk(10)[1].cpu() for part in a.split(8192)]
            for a, b in (sides, sides[::-1])
        ]

    ours, theirs = (
        timed(w, 3)[0] for w in (lambda: ExactSearch(device="cuda").top_k_both(Q, C, 10), plain)
    )
    row("top-10 both ways: ours, torch, ratio", [ours, theirs, theirs / ours], "{:8.2f}")
    pair = large_pair(200_000)
    model = Inducer.from_paper(*pair.spaces, "pa", device="cuda", max_rank=200_000, max_iter=4)
    row(
        "seconds an epoch", [run(model, pair.train, pair.test).fit / len(model.history_)], "{:8.2f}"
    )
    pair = common.load_pair(arguments.data, "fr")
    model = Inducer(*pair.spaces, seed=None, reranker=None, device="cuda")
    row("seconds from 25 pairs", [run(model, pair.train25, pair.test).fit], "{:8.2f}")


if __name__ == "__main__":
    parts = one_fit, default_fit, one_word, memory_map, start_up, gpu
    common.parse(__doc__, {f.__name__: f for f in parts}, "vecmap")
