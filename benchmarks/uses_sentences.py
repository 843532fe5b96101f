"""Hansard sentences embedded by three models, cut into documents and two sets of queries."""

import gzip

import numpy as np
from sklearn.preprocessing import normalize

# Each model's name, and the prefix that its makers give for comparing like texts.
MODELS = {
    "MiniLM": ("sentence-transformers/all-MiniLM-L6-v2", ""),
    "e5": ("intfloat/e5-small-v2", "query: "),
    "mpnet": ("sentence-transformers/all-mpnet-base-v2", ""),
}
SPLITS = {"documents": 22_500, "tuning": 500, "test": 1_000}


def read_english(data, name="fr-en.corpus.tsv.gz"):
    with gzip.open(data / "parallel" / name, "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n").split("\t")[1] for line in lines]


def sentences(data):
    """Draw distinct sentences of 6 to 10 tokens, which one core can encode in minutes."""
    english = read_english(data, "hansards.train.tsv.gz")
    distinct = sorted({text.lower() for text in english if 6 <= len(text.split()) <= 10})
    np.random.default_rng(0).shuffle(distinct)
    return distinct[: sum(SPLITS.values())]


def embeddings(data, cache, model):
    """Return one model's vectors of each split. They are computed once."""
    path = cache / f"hansards-{model}.npy"
    if not path.exists():
        from sentence_transformers import SentenceTransformer

        name, prefix = MODELS[model]
        cache.mkdir(parents=True, exist_ok=True)
        np.save(path, SentenceTransformer(name).encode(sentences(data), prompt=prefix))
    vectors = normalize(np.load(path))
    return dict(zip(SPLITS, np.split(vectors, np.cumsum([*SPLITS.values()])[:-1]), strict=True))
