"""What the benchmarks share. Import it first: it must act before NumPy loads."""

import os

# These pin OpenBLAS to an old kernel, which would slow the baselines.
os.environ.pop("OPENBLAS_CORETYPE", None)
os.environ.pop("OPENBLAS_L2_SIZE", None)

import argparse
import compileall
import json
import subprocess
import sys
import tempfile
import time
import warnings
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from subprocess import PIPE
from unittest.mock import patch

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Bunch

import skprocrustes
from skprocrustes.datasets import make_aligned_spaces
from skprocrustes.induction._reranking import weights
from skprocrustes.io import read_dictionary, read_embeddings, write_dictionary, write_embeddings
from skprocrustes.search import ExactSearch, carry, top_k_both

SAMPLE = 20_000  # a peer's time is linear in the queries, so it gets at most this many
PAIRS = {
    "fr": ("trained", "fr"),
    "es": ("trained", "es"),
    "ru": ("trained", "ru"),
    "ca": ("trained", "ca"),
    "pretrained fr": ("pretrained", "fr"),
    "zh": ("pretrained", "zh"),
}


def parse(description, parts, *peers):
    """Read the data folder, the peers' checkouts, and which parts to run."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds trained/ and pretrained/")
    parser.add_argument("parts", nargs="*", default=list(parts), help=f"any of {list(parts)}")
    for peer in peers:
        parser.add_argument(f"--{peer}", type=Path, help=f"the folder of {peer}")
    parser.add_argument("--pairs", nargs="+", default=list(PAIRS), choices=PAIRS)
    arguments = parser.parse_intermixed_args()
    load_kernels()
    for part in arguments.parts:
        print(f"\n== {part}", flush=True)
        parts[part](arguments)


def load_kernels():
    """Keep the one-off compile, or the load from its cache, out of the timings."""
    compileall.compile_dir(Path(skprocrustes.__file__).parent, quiet=2)  # as an install does
    vectors = random_unit(11_000, 16)
    for n_queries in len(vectors), 8:
        ExactSearch().top_k(vectors[:n_queries], vectors, 1)
    top_k_both(ExactSearch(), vectors, vectors, 1, carry(ExactSearch(), vectors, vectors, 1, None))


@cache
def load_space(data, folder, language):
    return read_embeddings(data / folder / f"{language}.npz")


def load_pair(data, name):
    folder, language = PAIRS[name]
    files = {p: data / folder / f"en-{language}.{p}.txt" for p in ("train", "train25", "test")}
    return Bunch(
        spaces=[load_space(data, folder, each) for each in ("en", language)],
        files=files,
        back=read_dictionary(data / folder / f"{language}-en.test.txt"),
        **{part: read_dictionary(path) for part, path in files.items()},
    )


def without_language(arguments, name):
    """Rerank by the weights in the folder --weights that never saw this pair's language."""
    if arguments.weights is None:
        return nullcontext()
    stored = json.loads((arguments.weights / f"{PAIRS[name][1]}.json").read_text())
    return patch.object(weights, "read_built_in", lambda: stored)


def flat(dictionary):
    return np.array([(word, t) for word, listed in zip(*dictionary, strict=True) for t in listed])


def calibration(chances, right):
    """Return the precision at 0.9 or more, the error over ten bins, and how many reach 0.9."""
    bins, sure = np.minimum(10 * chances, 9).astype(int), chances >= 0.9
    error = np.abs(np.bincount(bins, chances - right)).sum() / len(right)
    return 100 * right[sure].mean() if sure.any() else np.nan, 100 * error, sure.sum()


def large_pair(n_words, width=300):
    """Make a synthetic pair with 5,000 frequent words to train on and 1,500 others to test."""
    data = make_aligned_spaces(n_words, width, noise=1.3, hubness=0.3, random_state=0)
    n_train = min(5000, n_words // 2)
    tested = np.random.default_rng(0).permutation(data.lexicon[n_train:])[:1500]
    return Bunch(
        spaces=data.spaces, train=data.lexicon[:n_train].T.tolist(), test=tested.T.tolist()
    )


def random_unit(n_rows, width, seed=0):
    vectors = np.random.default_rng(seed).standard_normal((n_rows, width), dtype=np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def timed(work, repeats=1):
    """Return the least wall time, and the result."""
    best = np.inf
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - start)
    return best, result


def bare_product(Q, C):
    """Return the seconds of the blocked product alone, with the better of two block shapes."""
    n_queries = min(SAMPLE, len(Q))

    def multiply(n_rows, n_columns):
        out = np.empty((min(n_rows, n_queries), min(n_columns, len(C))), np.float32)
        for i in range(0, n_queries, n_rows):
            for j in range(0, len(C), n_columns):
                left, right = Q[i : i + n_rows], C[j : j + n_columns]
                np.matmul(left, right.T, out=out[: len(left), : len(right)])

    shapes = (2000, 2000), (2000, 20_000)
    return min(timed(lambda s=s: multiply(*s), 2)[0] for s in shapes) * len(Q) / n_queries


def python(folder, *arguments, statuses=(0,)):
    """Return a fresh process's seconds and output."""
    command = [sys.executable, *map(str, arguments)]
    seconds, done = timed(lambda: subprocess.run(command, cwd=folder, text=True, stdout=PIPE))
    if done.returncode not in statuses:
        done.check_returncode()
    return seconds, done.stdout


@contextmanager
def in_files(pair):
    with tempfile.TemporaryDirectory() as folder:
        for name, space in zip(["source.vec", "target.vec"], pair.spaces, strict=True):
            write_embeddings(Path(folder, name), space)
        for part in "train", "test":
            write_dictionary(Path(folder, f"{part}.txt"), *pair[part])
        yield folder


def run(inducer, train, test):
    """Fit and score: P@1 in percent, both times, and whether the fit warned of failure."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        fit_seconds, _ = timed(lambda: inducer.fit(*train))
        score_seconds, score = timed(lambda: inducer.score(*test))
    warned = any(issubclass(warning.category, ConvergenceWarning) for warning in caught)
    return Bunch(
        p1=100 * score, fit=fit_seconds, seconds=fit_seconds + score_seconds, warned=warned
    )


def row(label, values, form="{:8.1f}"):
    print(f"{label:34}", *(form.format(value) for value in values), flush=True)
