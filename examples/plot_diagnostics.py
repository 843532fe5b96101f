"""
Look inside an alignment
========================

Five plots of English aligned with French and Spanish, on the bundled vectors.
"""

# %%
# Fit the default inducer for each language, and the paper's recipes for French.

import matplotlib.pyplot as plt

from skprocrustes import BootstrapDictionaryInducer, Support
from skprocrustes.datasets import load_demo
from skprocrustes.plot import (
    AlignmentDisplay,
    HistoryDisplay,
    HubnessDisplay,
    PrecisionCoverageDisplay,
    ProcrustesFitDisplay,
)

demos = {"French": load_demo("fr"), "Spanish": load_demo("es")}
seeds = {name: (demo.train_words, demo.train_translations) for name, demo in demos.items()}
tests = {name: (demo.test_words, demo.test_translations) for name, demo in demos.items()}
models = {
    name: BootstrapDictionaryInducer(demo.source, demo.target).fit(*seeds[name])
    for name, demo in demos.items()
}

english, french = demos["French"].source, demos["French"].target
spanish = Support(demos["Spanish"].target, seeds["Spanish"])
gpa = BootstrapDictionaryInducer.from_paper(english, french, "gpa", max_iter=15)
mgpa = BootstrapDictionaryInducer.from_paper(english, french, "mgpa+", support=[spanish])
gpa.fit(*seeds["French"])
mgpa.fit(*seeds["French"])

# %%
# Before and after
# ----------------
# The spaces were trained apart, so at first a word is nowhere near its translation.

words = ["horse", "dog", "sea", "river", "king", "queen", "window", "door", "file", "server"]
AlignmentDisplay.from_estimator(models["French"], words)

# %%
# Self-learning
# -------------
# Up to the dotted line, MGPA+ keeps only the words that have a partner in both French and
# Spanish, so its dictionary is smaller. A ring marks the epoch that is kept.

history = HistoryDisplay.from_estimator(gpa, name="GPA")
HistoryDisplay.from_estimator(mgpa, name="MGPA+", ax=history.ax_)

# %%
# Procrustes fit
# --------------
# A circle is the score of an orthogonal map that has seen the test words. With a test list as
# short as this one, such a map can learn it by heart.

ProcrustesFitDisplay.from_estimators(models, tests)

# %%
# Hubs
# ----
# Under plain cosine, a few French words are near a great many English ones.

HubnessDisplay.from_estimator(models["French"])

# %%
# Precision against coverage
# --------------------------
# Keeping only the surest translations gives a smaller and better dictionary.

curve = PrecisionCoverageDisplay.from_estimator(models["French"], *tests["French"], name="Default")
PrecisionCoverageDisplay.from_estimator(gpa, *tests["French"], name="GPA", ax=curve.ax_)
plt.show()
