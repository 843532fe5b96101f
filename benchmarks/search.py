"""The exact search against NumPy's bare matrix product and faiss, on the same threads."""

import common  # isort: skip
import os
import subprocess
import sys

import numpy as np
from common import SAMPLE, bare_product, random_unit, row, timed
from threadpoolctl import threadpool_limits

from skprocrustes import EmbeddingNormalizer
from skprocrustes.search import ExactSearch, NNDescentSearch, _paths
from skprocrustes.search._compiled_paths import compiled_paths


def faiss_flat(Q, C):
    import faiss

    index = faiss.IndexFlatIP(C.shape[1])
    index.add(C)
    return timed(lambda: index.search(Q[:SAMPLE], 10))[0] * len(Q) / SAMPLE


def ours(Q, C, repeats=2):
    seconds, (scores, _) = timed(lambda: ExactSearch().top_k(Q, C, 10), repeats)
    brute_force = -np.sort(-Q[::500].astype("f8") @ C.T)[:, :10]
    return seconds, np.abs(scores[::500] - brute_force).max()


def real_vectors(arguments):
    spaces = common.load_pair(arguments.data, "fr").spaces
    return [EmbeddingNormalizer().fit_transform(space.vectors) for space in spaces]


def peers(arguments):
    print("fastest path:", next(iter(compiled_paths())))
    row(
        "seconds",
        ["one way", "both", "product", "faiss", "xproduct", "xfaiss", "both/one"],
        "{:>8}",
    )
    random = [random_unit(100_000, 300, seed) for seed in (0, 1)]
    for name, (Q, C), repeats in (
        ("real 20,000x200", real_vectors(arguments), 5),
        ("random 100,000x300", random, 2),
    ):
        one, error = ours(Q, C, repeats)
        both, _ = timed(lambda Q=Q, C=C: ExactSearch().top_k_both(Q, C, 10), repeats)
        product, flat = bare_product(Q, C), faiss_flat(Q, C)
        row(name, [one, both, product, flat, product / one, flat / one, both / one], "{:8.2f}")
        print(f"  largest error against float64 brute force: {error:.1e}")


def one_path(name):
    _paths.choose_path = lambda *_: compiled_paths()[name]
    Q, C = random_unit(SAMPLE, 300), random_unit(100_000, 300, 1)
    one, product = ours(Q, C)[0], bare_product(Q, C)
    row(f"{name}: ours, product, ratio", [one, product, product / one], "{:8.2f}")


def other_cpus(arguments):
    """Force each slower path, with OpenBLAS and numba limited to AVX2 for that one."""
    avx2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma,+bmi,+bmi2"}
    for name, settings in ("avx2", avx2 | {"OPENBLAS_CORETYPE": "Haswell"}), ("blas", {}):
        # NumPy loads first, before `common` can drop the setting.
        code = f"import numpy, search; search.one_path({name!r})"
        folder = os.path.dirname(os.path.abspath(__file__))
        subprocess.run(
            [sys.executable, "-c", code], env=os.environ | settings, cwd=folder, check=True
        )


def threads(arguments):
    Q, C = random_unit(SAMPLE, 300), random_unit(60_000, 300, 1)
    with threadpool_limits(1):
        alone = np.array([ours(Q, C)[0], bare_product(Q, C)])
    together = [ours(Q, C)[0], bare_product(Q, C)]
    row(f"gain on {os.cpu_count()} threads: ours, BLAS", alone / together, "{:8.2f}")


def approximate(arguments):
    """Find how many queries repay an index, at the first `epsilon` that gives a recall of 0.95."""
    toy = random_unit(10_000, 20)
    compiling, _ = timed(lambda: NNDescentSearch().top_k(toy, toy, 10))
    print(f"pynndescent compiles, or loads its cache, in {compiling:.0f} s")
    glove = common.load_space(arguments.data, "pretrained", "en").vectors
    synthetic = common.make_aligned_spaces(500_000, 100, random_state=0).source.vectors
    row("", ["build s", "epsilon", "recall", "us/query", "exact", "repaid at"], "{:>9}")
    for name, vectors in (
        ("GloVe 12,500x100", glove[:12_500]),
        ("GloVe 50,000x100", glove),
        ("synthetic 500,000x100", synthetic),
    ):
        vectors = np.random.default_rng(0).permutation(EmbeddingNormalizer().fit_transform(vectors))
        Q, C = vectors[:2000], vectors[2000:]
        exact, search = ExactSearch(), NNDescentSearch()
        packed, indexed = exact.prepare(C), search.prepare(C)
        exact_seconds, (_, true) = timed(lambda: exact.top_k(Q, packed, 10), 3)  # noqa: B023
        building, _ = timed(lambda: search.top_k(Q[:9], indexed, 10))  # noqa: B023
        for search.epsilon in 0.05, 0.1, 0.15, 0.2, 0.25, 0.3:
            seconds, (_, found) = timed(lambda: search.top_k(Q, indexed, 10))  # noqa: B023
            if (recall := (found[..., None] == true[:, None]).any(axis=2).mean()) >= 0.95:
                break
        saved = (exact_seconds - seconds) / len(Q)
        repaid = (compiling + building) / saved if saved > 0 else np.inf
        row(
            name,
            [building, search.epsilon, recall, 500 * seconds, 500 * exact_seconds, repaid],
            "{:9.3g}",
        )


if __name__ == "__main__":
    common.parse(__doc__, {f.__name__: f for f in (peers, other_cpus, threads, approximate)})
