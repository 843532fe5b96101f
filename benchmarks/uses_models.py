"""Move between all-MiniLM-L6-v2 and all-mpnet-base-v2, on sentences from software manuals."""

import gzip
from itertools import permutations

import numpy as np
from common import row, timed
from scipy.linalg import orthogonal_procrustes
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from skprocrustes import BootstrapDictionaryInducer, EmbeddingSpace, ProcrustesAligner
from skprocrustes.search import ExactSearch

MODELS = {"MiniLM": "all-MiniLM-L6-v2", "mpnet": "all-mpnet-base-v2"}
SPLITS = {"pairs": 10_000, "store": 6_000, "tuning": 1_000, "test": 1_000}
SIZES = 100, 1_000, 10_000
ALPHAS = 0.01, 0.03, 0.1, 0.3, 1, 3


def read_english(data):
    with gzip.open(data / "parallel" / "fr-en.corpus.tsv.gz", "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n").split("\t")[1] for line in lines]


def short_sentences(english):
    short = [text for text in english if 5 <= len(text.split()) <= 14 and "%" not in text]
    return list({text.lower(): text for text in short}.values())[: sum(SPLITS.values())]


def embeddings(data, cache, model):
    """Return one model's vectors of each split. They are computed once."""
    path = cache / f"{MODELS[model]}.npy"
    if not path.exists():
        from sentence_transformers import SentenceTransformer

        encoder = SentenceTransformer(
            f"sentence-transformers/{MODELS[model]}", model_kwargs={"dtype": "bfloat16"}
        )
        texts = short_sentences(read_english(data))
        cache.mkdir(parents=True, exist_ok=True)
        np.save(path, encoder.encode(texts, batch_size=64, show_progress_bar=True))
    vectors = normalize(np.load(path))
    return dict(zip(SPLITS, np.split(vectors, np.cumsum([*SPLITS.values()])[:-1]), strict=True))


def top_ten(queries, store):
    queries, store = (normalize(vectors).astype(np.float32) for vectors in (queries, store))
    return ExactSearch().top_k(queries, store, 10)[1]


class Move:
    """A store of the old model, queries of the new one, and what re-embedding all would find."""

    def __init__(self, arguments, names):
        self.old, self.new = (embeddings(arguments.data, arguments.cache, name) for name in names)
        self.truth = {s: top_ten(self.new[s], self.new["store"]) for s in ("tuning", "test")}
        print(f"store {names[0]}, queries {names[1]}")

    def recall(self, queries, store, split="test"):
        return (
            100 * (top_ten(queries, store)[:, None] == self.truth[split][..., None]).any(2).mean()
        )

    def map_store(self, fit, pairs, split="test"):
        its_map = fit(self.old["pairs"][pairs], self.new["pairs"][pairs])
        return self.recall(self.new[split], its_map(self.old["store"]), split)

    def map_queries(self, fit, pairs, split="test"):
        its_map = fit(self.new["pairs"][pairs], self.old["pairs"][pairs])
        return self.recall(its_map(self.new[split]), self.old["store"], split)


def fit_scipy(X, Y):
    width = max(X.shape[1], Y.shape[1])  # it needs equal widths
    padded = [np.pad(Z, ((0, 0), (0, width - Z.shape[1]))) for Z in (X, Y)]
    matrix = orthogonal_procrustes(*padded)[0][: X.shape[1], : Y.shape[1]]
    return lambda vectors: vectors @ matrix


def fit_recommended(X, Y):
    return ProcrustesAligner(whiten=True, reweight=0.1, alpha=2).fit(X, Y).transform


def mean_recall(recall, fit, n_pairs):
    """Average over up to four disjoint draws of the pairs."""
    draws = np.arange(SPLITS["pairs"]).reshape(-1, n_pairs)[:4]
    return np.mean([recall(fit, pairs) for pairs in draws])


def tuned_ridge(recall, n_pairs):
    fits = [lambda X, Y, alpha=alpha: Ridge(alpha).fit(X, Y).predict for alpha in ALPHAS]
    best = max(fits, key=lambda fit: recall(fit, slice(n_pairs), "tuning"))
    return mean_recall(recall, best, n_pairs)


def models(arguments):
    for names in permutations(MODELS):
        move = Move(arguments, names)
        row("the old model on both sides", [move.recall(move.old["test"], move.old["store"])])
        row("recall@10, %, by pairs", SIZES, "{:8}")
        for side, recall in ("store", move.map_store), ("queries", move.map_queries):
            for name, recalls in {
                "scipy": [mean_recall(recall, fit_scipy, n) for n in SIZES],
                "tuned ridge": [tuned_ridge(recall, n) for n in SIZES],
                "whitened": [mean_recall(recall, fit_recommended, n) for n in SIZES],
            }.items():
                row(f"map {side}: {name}", recalls, "{:8.2f}")


def no_pairs(arguments):
    """Align the store with new vectors of other sentences."""
    for names in permutations(MODELS):
        move = Move(arguments, names)
        sides = move.old["store"], move.new["pairs"][: SPLITS["store"]]
        spaces = [EmbeddingSpace(vectors, ordered=False) for vectors in sides]
        inducer = BootstrapDictionaryInducer(*spaces, refiner=None, reranker=None)
        seconds, _ = timed(inducer.fit)
        queries = inducer.transform(move.new["test"], source="target")
        row(
            "recall@10, %, and seconds",
            [move.recall(queries, inducer.transform(sides[0])), seconds],
        )
