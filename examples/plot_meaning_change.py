"""
Find words whose meaning changed
================================

Two corpora give two spaces that cannot be compared until they are aligned. Here the later space
is a noisy, rotated copy of real English vectors, in which five words took on another meaning.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import ortho_group

from skprocrustes import EmbeddingSpace, MeaningChangeDetector
from skprocrustes.datasets import load_demo

before = load_demo().source
shifts = {"cloud": "server", "stream": "video", "window": "dialog", "post": "message", "key": "sea"}

rng = np.random.default_rng(0)
vectors = before.vectors.copy()
vectors[before.lookup(shifts)] = before.vectors[before.lookup(shifts.values())]
vectors += 0.4 * vectors.std(axis=0) * rng.normal(size=vectors.shape)
after = EmbeddingSpace(vectors @ ortho_group.rvs(200, random_state=0), before.words)

# %%
# The detector aligns the spaces on their shared words, leaving out those that do not fit.
detector = MeaningChangeDetector().fit(before, after)
changed = detector.most_changed(10)
colours = ["tab:red" if word in shifts else "tab:gray" for word in changed]

_, ax = plt.subplots(layout="constrained")
ax.barh(list(changed), list(changed.values()), color=colours)
ax.axvline(np.median(detector.distances_), color="black", linestyle=":", label="median word")
ax.set(xlabel="cosine distance after alignment", title="Planted changes are red")
ax.invert_yaxis()
_ = ax.legend()
