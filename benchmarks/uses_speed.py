"""Time the aligners beside scipy and qc-procrustes, and measure memory on wide data."""

import tracemalloc
from functools import partial

import numpy as np
from common import load_space, row, timed
from scipy.linalg import orthogonal_procrustes
from scipy.spatial import procrustes
from scipy.stats import special_ortho_group

from skprocrustes import GeneralizedProcrustesAligner, ProcrustesAligner

WIDTHS = 50, 300, 1024


def time_ratio(X, Y):
    rivals = ProcrustesAligner(center=False).fit, orthogonal_procrustes
    rounds = range(3 if X.shape[1] > 300 else 20)  # taken in turn, so both see the same load
    times = [[timed(partial(fit, X, Y))[0] for fit in rivals] for _ in rounds]
    return np.divide(*np.min(times, axis=0))


def fit_speed(arguments):
    rng = np.random.default_rng(0)
    real = load_space(arguments.data, "pretrained", "fr").vectors
    row("our time / scipy's, at width", WIDTHS, "{:8}")
    for dtype in np.float32, np.float64:
        for n_rows in 1_000, 3_000, 20_000:
            ratios = []
            for width in WIDTHS:
                X, noise = rng.standard_normal((2, n_rows, width), dtype)
                ratios.append(time_ratio(X, X[:, rng.permutation(width)] + noise))
            row(f"{dtype.__name__}, {n_rows:,} random rows", ratios, "{:8.2f}")
        for n_rows in 1_000, 3_000:  # ill-conditioned, which costs us more
            pairs = (np.split(real[: 2 * n_rows, :width].astype(dtype), 2) for width in WIDTHS[:2])
            ratios = [time_ratio(*pair) for pair in pairs]
            row(f"{dtype.__name__}, {n_rows:,} word vectors", ratios, "{:8.2f}")


def make_specimens(n_specimens):
    rng = np.random.default_rng(0)
    specimens = rng.normal(size=(30, 3)) + 0.1 * rng.normal(size=(n_specimens, 30, 3))
    specimens -= specimens.mean(axis=1, keepdims=True)
    return specimens @ special_ortho_group.rvs(3, n_specimens, random_state=0)


def shapes(arguments):
    from procrustes import generalized

    first, second = make_specimens(2)
    standard, expected, _ = procrustes(first, second)
    ours = ProcrustesAligner(scale=True).fit_transform(second, standard)
    print(f"two shapes, largest difference from scipy: {np.abs(ours - expected).max():.0e}")
    row("specimens of 30 x 3", ["ours, ms", "qc, ms", "speed-up", "differ"], "{:>9}")
    for n_specimens in 100, 1_000, 10_000:
        specimens = make_specimens(n_specimens)
        fit = GeneralizedProcrustesAligner().fit
        ours, aligner = timed(partial(fit, specimens[0], specimens[1:].swapaxes(0, 1)), 5)
        theirs, (aligned, _) = timed(partial(generalized, list(specimens)), 2)
        distances = np.linalg.norm(aligned - np.mean(aligned, axis=0), axis=(1, 2))
        difference = np.abs(distances - aligner.distances_).max()
        row(f"{n_specimens:,}", [1e3 * ours, 1e3 * theirs, theirs / ours, difference], "{:9.3g}")


def wide(arguments):
    rng = np.random.default_rng(0)
    row("ten subjects of 500 x 50,000", ["seconds", "peak GB"], "{:>8}")
    for dtype in np.float32, np.float64:
        response = rng.standard_normal((500, 20), dtype)
        subjects = np.empty((500, 10, 50_000), dtype)
        for subject in subjects.swapaxes(0, 1):
            subject[:] = rng.standard_normal(subject.shape, dtype)
            subject += response @ rng.standard_normal((20, 50_000), dtype)
        tracemalloc.start()
        seconds, _ = timed(
            partial(GeneralizedProcrustesAligner().fit, subjects[:, 0], subjects[:, 1:])
        )
        row(dtype.__name__, [seconds, tracemalloc.get_traced_memory()[1] / 1e9], "{:8.2f}")
        tracemalloc.stop()
