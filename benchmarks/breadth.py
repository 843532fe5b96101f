"""Time the public operations at several sizes, directly and through scikit-learn's wrappers.

Milliseconds. "cold" is the first fit and one-word query in a new process, after the imports.
"""

import common  # isort: skip
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from common import row, timed
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import EmbeddingNormalizer, GeneralizedProcrustesAligner, ProcrustesAligner
from skprocrustes.search import ExactSearch

SIZES = [(n, width) for n in (1000, 20_000, 200_000) for width in (50, 300, 1024)]


def measure(n_words, width):
    warnings.simplefilter("ignore")
    pair = common.large_pair(n_words, width)
    vectors, words, times = pair.spaces[0].vectors, pair.test[0], {}
    X, Y = (s.vectors[s.lookup(w)] for s, w in zip(pair.spaces, pair.train, strict=True))

    def clock(name, work, repeats=1):
        times[name], result = timed(work, repeats)
        return result

    once = Inducer(*pair.spaces, max_iter=0)
    clock("cold: one fit, one word", lambda: once.fit(*pair.train).predict(words[:1]))
    clock("one fit", lambda: once.fit(*pair.train))
    clock("  first score", lambda: once.score(*pair.test))
    clock("  predict one", lambda: once.predict(words[:1]), 5)
    clock("  predict many", lambda: once.predict(words))
    clock("  transform one", lambda: once.transform(words[:1]), 5)
    clock("  pipeline, predict one", lambda: make_pipeline(once).predict(words[:1]), 5)
    grid = GridSearchCV(once, {"metric": ["cosine", "csls"]}, cv=2, refit=False)
    clock("  grid search, four fits", lambda: grid.fit(*pair.train))
    default = clock("default fit", lambda: Inducer(*pair.spaces).fit(*pair.train))
    clock("  first kneighbors of many", lambda: default.kneighbors(words))
    clock("  kneighbors of one", lambda: default.kneighbors(words[:1]), 5)
    clock("normalise all", lambda: EmbeddingNormalizer().fit_transform(vectors))
    for aligner in ProcrustesAligner(), GeneralizedProcrustesAligner():
        clock(f"{type(aligner).__name__}.fit", lambda a=aligner: a.fit(X, Y))
    aligner = ProcrustesAligner().fit(X, Y)
    clock("aligner: transform one", lambda: aligner.transform(X[:1]), 5)
    clock("aligner: transform all", lambda: aligner.transform(vectors))
    clock("aligner: score", lambda: aligner.score(X, Y))
    pipeline = make_pipeline(EmbeddingNormalizer(), ProcrustesAligner())
    clock("aligner: pipeline fit", lambda: pipeline.fit(X, Y))
    grid = GridSearchCV(pipeline, {"procrustesaligner__center": [True, False]}, cv=2, refit=False)
    clock("aligner: grid search, four fits", lambda: grid.fit(X, Y))
    clock("search, one query", lambda: ExactSearch().top_k(X[:1], vectors, 10), 2)
    clock("search, many", lambda: ExactSearch().top_k(X[:1000], vectors, 10))
    return times


def operations(arguments):
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        results = [fresh.submit(measure, *size).result() for size in SIZES]
    row("", [f"{n // 1000}k x{width}" for n, width in SIZES], "{:>10}")
    for name in results[0]:
        row(name, 1000 * np.array([times[name] for times in results]), "{:10.1f}")


if __name__ == "__main__":
    common.parse(__doc__, {"operations": operations})
