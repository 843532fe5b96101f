"""
Superimpose and classify shapes
===============================

Eighty wings of two species were each traced at some position, angle and size. Ten have lost their
tip, and one was traced from the wrong side.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import special_ortho_group
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from skprocrustes import ShapeAligner

rng = np.random.default_rng(0)
wing = np.array([[0, 0], [1, 1], [3, 1.6], [6, 1.8], [5, 0.6], [3.5, 0.1], [2.5, -1.4], [1, -1]])
species = np.arange(80) % 2
specimens = wing + rng.normal(scale=0.08, size=(80, *wing.shape))
specimens[species == 1, 6] += [0.3, -0.2]
specimens[17] *= [1, -1]
specimens = specimens @ special_ortho_group.rvs(2, 80, random_state=0)
specimens = specimens * rng.uniform(0.5, 2, (80, 1, 1)) + rng.normal(scale=8, size=(80, 1, 2))
specimens[:10, 3] = np.nan

# %%
# The aligner does not mirror, so the wing from the wrong side lies far from the mean shape.
distances = ShapeAligner().fit(specimens).distances_
odd = distances.argmax()
print(f"Specimen {odd} lies at {distances[odd]:.2f}; the median is {np.median(distances):.2f}.")
specimens[odd] *= [1, -1]

# %%
# In a pipeline, each fold finds the mean shape from its training specimens alone.
model = make_pipeline(ShapeAligner(tangent=True), PCA(4), LinearDiscriminantAnalysis())
print(f"Cross-validated accuracy: {cross_val_score(model, specimens, species).mean():.2f}")

# %%
model.fit(specimens, species)
_, axes = plt.subplots(1, 3, figsize=(11, 3.5), layout="constrained")
for which, colour in enumerate(["tab:blue", "tab:orange"]):
    group = specimens[species == which]
    axes[0].plot(*group.T, color=colour, linewidth=0.5)
    axes[1].plot(*model[0].align(group).T, ".", color=colour, markersize=3)
    axes[2].plot(*model[:2].transform(group).T[:2], "o", color=colour)
axes[1].fill(*model[0].consensus_.T, fill=False)
axes[0].set(title="As traced", aspect="equal")
axes[1].set(title="Aligned, with the consensus", aspect="equal")
_ = axes[2].set(title="Tangent space", xlabel="PC 1", ylabel="PC 2")
