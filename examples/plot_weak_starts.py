"""
Start from 15 words, or borrow from a third language
====================================================

The paper's loop stalls on a tiny seed, and says so. A stochastic warm-up gets past that. A third
language can join as support.
"""

import warnings

import matplotlib.pyplot as plt

from skprocrustes import BootstrapDictionaryInducer, Support
from skprocrustes.datasets import load_demo

demo = load_demo(target="es")
spaces = demo.source, demo.target
seed = demo.train_words[:15], [listed[0] for listed in demo.train_translations[:15]]
french = Support(demo.spaces["fr"], name="fr")

models = {
    "2018 paper": BootstrapDictionaryInducer.from_paper(*spaces, max_iter=10),
    "warm-up": BootstrapDictionaryInducer(*spaces, seed=None, reranker=None),
    "cognates and French": BootstrapDictionaryInducer(*spaces, support=[french], reranker=None),
}
scores = []
for name, model in models.items():
    with warnings.catch_warnings(record=True) as caught:
        model.fit(*seed)
    for warning in caught:
        print(f"{name}: {warning.message}")
    scores.append(100 * model.score(demo.test_words, demo.test_translations))

_, ax = plt.subplots(figsize=(6, 2.2), layout="constrained")
ax.bar_label(ax.barh(list(models), scores), fmt="%.1f", padding=3)
ax.set(xlabel="English-Spanish P@1, maps alone", xlim=(0, 100))

# %%
# Any two of the three languages can now be queried.

print(model.predict(["caballo", "ventana"], source="target", target="fr"))
