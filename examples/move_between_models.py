"""
Move between embedding models
=============================

A store was embedded with all-MiniLM-L6-v2, and queries now come from all-mpnet-base-v2. Re-embed
a sample, and map the rest. The texts are sentences from scikit-learn's and SciPy's docstrings.

This example needs ``sentence-transformers``, and downloads both models (about 500 MB).
"""

# %%
import re

import numpy as np
from scipy import signal, stats
from sentence_transformers import SentenceTransformer
from sklearn.utils import all_estimators

from skprocrustes import EmbeddingAdapter
from skprocrustes.metrics import neighbor_recall

documented = [*dict(all_estimators()).values(), *vars(stats).values(), *vars(signal).values()]
prose = " ".join(" ".join(str(item.__doc__) for item in documented).split())
sentences = sorted(set(re.findall(r"[A-Z][a-z]+(?: [a-z,-]+){4,14}\.", prose)))
np.random.default_rng(0).shuffle(sentences)
questions, texts = sentences[:100], sentences[100:2100]

old_model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
new_model = SentenceTransformer("sentence-transformers/all-mpnet-base-v2")
store = old_model.encode(texts)
queries = new_model.encode(questions)

# %%
# Everything is re-embedded here only to know the right answers. In practice, the new model
# sees just the sampled texts.
re_embedded = new_model.encode(texts)


def recall(its_queries, its_store):
    return neighbor_recall(re_embedded, its_store, queries=queries, mapped_queries=its_queries)


print(f"old model on both sides: {recall(old_model.encode(questions), store):.2f}")

# %%
# Mapping the store gives the best recall. If it cannot be rewritten, map each query instead.
# The estimate needs nothing but the pairs. It is rough with few of them, and it does not count
# that the pairs, which map best, are a large part of so small a store.
for n_pairs in 100, 300, 1000:
    old, new = store[:n_pairs], re_embedded[:n_pairs]
    forward = EmbeddingAdapter("store", n_stored=len(store)).fit(old, new)
    backward = EmbeddingAdapter("queries").fit(new, old)
    print(
        f"{n_pairs:5} pairs: store mapped {recall(queries, forward.transform(store)):.2f}",
        f"(estimate {forward.estimate_recall(len(store)):.2f}),",
        f"queries mapped {recall(backward.transform(queries), store):.2f}",
    )
