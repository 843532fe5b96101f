"""
Superimpose shapes
==================

Sixty outlines of a wing were each traced at some position, angle and size. One was traced from
the wrong side. Generalized Procrustes Analysis finds their mean shape, and the odd one out.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import special_ortho_group

from skprocrustes import GeneralizedProcrustesAligner

rng = np.random.default_rng(0)
wing = np.array([[0, 0], [1, 1], [3, 1.6], [6, 1.8], [5, 0.6], [3.5, 0.1], [2.5, -1.4], [1, -1]])
specimens = wing + rng.normal(scale=0.08, size=(61, *wing.shape))
specimens[17] *= [1, -1]
specimens = specimens @ special_ortho_group.rvs(2, 61, random_state=0)
specimens = specimens * rng.uniform(0.5, 2, (61, 1, 1)) + rng.normal(scale=8, size=(61, 1, 2))
specimens, new = specimens[:60], specimens[60]

# %%
# The landmarks are the paired rows, so the specimens go along the second axis of ``y``.
aligner = GeneralizedProcrustesAligner(constraint="rotation", scale=True)
aligner.fit(specimens[0], np.stack(specimens[1:], axis=1))
odd = aligner.distances_.argmax()
print(f"Specimen {odd} lies {aligner.distances_[odd]:.2f} from the consensus.")
print(f"The median is {np.median(aligner.distances_):.2f}.")

# %%
# A new specimen is fitted to the consensus, which stays where it is.
print(f"The new one lies at {np.linalg.norm(aligner.align(new) - aligner.consensus_):.2f}.")

_, (left, right) = plt.subplots(1, 2, figsize=(9, 4), layout="constrained")
for i, (specimen, its_map) in enumerate(zip(specimens, aligner.maps_, strict=True)):
    style = {"color": "tab:red" if i == odd else "silver", "fill": False}
    left.fill(*specimen.T, **style)
    right.fill(*its_map.transform(specimen).T, **style)
right.fill(*aligner.consensus_.T, fill=False, linewidth=2)
left.set(title="As traced", aspect="equal")
_ = right.set(title="Aligned, with the consensus", aspect="equal")
