"""Plant changes of meaning in real vectors, and count those found."""

import re

import numpy as np
from common import load_space, row
from uses_sentences import read_english

from skprocrustes import EmbeddingSpace, MeaningChangeDetector, ProcrustesAligner
from skprocrustes.io import read_embeddings, write_embeddings

N_PLANTED, TOP = 50, 100
DETECTORS = {
    "Procrustes, once": MeaningChangeDetector(ProcrustesAligner(), max_iter=1),
    "default": MeaningChangeDetector(),
}


def half_corpus(arguments, half):
    """Train word2vec on every second sentence, once."""
    path = arguments.cache / f"half{half}.npz"
    if not path.exists():
        from gensim.models import Word2Vec

        texts = [re.findall("[a-z]+", t.lower()) for t in read_english(arguments.data)[half::2]]
        model = Word2Vec(texts, sg=1, min_count=10, workers=1, seed=half).wv
        arguments.cache.mkdir(parents=True, exist_ok=True)
        write_embeddings(path, EmbeddingSpace(model.vectors, model.index_to_key))
    return read_embeddings(path)


def n_found(detector, before, after, compared, seed, share):
    """Move planted words by this share of the way to as many other words."""
    chosen = np.random.default_rng(seed).choice(compared, (2, N_PLANTED), replace=False)
    planted, donors = map(after.lookup, chosen)
    vectors = after.vectors.astype(np.float32)
    vectors[planted] += share * (vectors[donors] - vectors[planted])
    detector.fit(before, EmbeddingSpace(vectors, after.words))
    return np.isin(chosen[0], detector.words_[:TOP]).sum()


def change(arguments, seeds=range(5)):
    halves = [half_corpus(arguments, half) for half in (0, 1)]
    unrelated = [load_space(arguments.data, folder, "en") for folder in ("pretrained", "trained")]
    for name, spaces, max_words in [
        ("two halves of a corpus", halves, None),
        ("GloVe and fastText of other texts", unrelated, 2_000),
        ("GloVe and fastText of other texts", unrelated, None),
    ]:
        compared = MeaningChangeDetector(max_words=max_words).fit(*spaces).words_
        compared = np.sort(compared)
        print(f"{name}, {len(compared):,} words")
        row(f"of {N_PLANTED} in the top {TOP}", ["mean", "least", "halfway"], "{:>8}")
        for label, detector in DETECTORS.items():
            detector.set_params(max_words=max_words)
            whole, half = (
                [n_found(detector, *spaces, compared, seed, share) for seed in seeds]
                for share in (1, 0.5)
            )
            row(label, [np.mean(whole), min(whole), np.mean(half)])
