"""Large and wide vocabularies: whole fits, memory maps, one-word queries, and the GPU."""

import common  # isort: skip
import tempfile
import tracemalloc
from functools import cache
from pathlib import Path

import numpy as np
import peers
from common import random_unit, row, run, timed
from scipy.linalg import orthogonal_procrustes

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import EmbeddingSpace
from skprocrustes._core.encoders import encode_vocabulary, load_encoder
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
    """The default fit, both directions included, in bare products of the two vocabularies."""
    row("", ["seconds", "product", "ratio", "P@1"], "{:>8}")
    pairs = {"English-French": common.load_pair(arguments.data, "fr")}
    for name, pair in (pairs | {"20,000 x 1,024": large_pair(20_000, 1024)}).items():
        product = common.bare_product(*(space.vectors.astype("f4") for space in pair.spaces))
        ours = run(Inducer(*pair.spaces), pair.train, pair.test)
        row(name, [ours.fit, product, ours.fit / product, ours.p1], "{:8.2f}")
    pair = large_pair(3000, 4096)
    scipy = timed(lambda: orthogonal_procrustes(*(space.vectors for space in pair.spaces)))[0]
    ours = run(Inducer(*pair.spaces), pair.train, pair.test)
    row("3,000 x 4,096, beside scipy", [ours.fit, scipy, ours.fit / scipy, ours.p1], "{:8.2f}")


def all_axes(arguments):
    """What narrowing costs the maps, on a synthetic pair and on a real encoder's vectors."""
    real = common.load_pair(arguments.data, "ru")
    encoder, size = load_encoder("sentence-transformers/LaBSE"), 8000
    real.spaces = [
        EmbeddingSpace(encode_vocabulary(encoder, s.words.tolist())[:size], s.words[:size])
        for s in real.spaces
    ]
    row("P@1", ["narrowed", "all axes"], "{:>8}")
    for name, pair in ("6,000 x 1,024", large_pair(6000, 1024)), ("LaBSE, Russian", real):
        models = (Inducer(*pair.spaces, n_axes=n, reranker=None) for n in ("auto", None))
        row(name, [run(model, pair.train, pair.test).p1 for model in models])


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
    parts = one_fit, default_fit, all_axes, one_word, memory_map, gpu
    common.parse(__doc__, {f.__name__: f for f in parts}, "vecmap")
