"""
Induce a dictionary
===================

Align real English and French vectors in three ways, then list the translations that are sure
enough to use unchecked.
"""

import matplotlib.pyplot as plt

from skprocrustes import BootstrapDictionaryInducer
from skprocrustes.datasets import load_demo
from skprocrustes.metrics import error_table

demo = load_demo()
spaces = demo.source, demo.target
train = demo.train_words, demo.train_translations
test = demo.test_words, demo.test_translations

models = {
    "2018 paper": BootstrapDictionaryInducer.from_paper(*spaces).fit(*train),
    "no dictionary": BootstrapDictionaryInducer(*spaces).fit(),
    "default": BootstrapDictionaryInducer(*spaces).fit(*train),
}

_, ax = plt.subplots(figsize=(6, 2.2), layout="constrained")
bars = ax.barh(list(models), [100 * model.score(*test) for model in models.values()])
ax.bar_label(bars, fmt="%.1f", padding=3)
ax.set(xlabel="P@1 on a model-labelled list of frequent words", xlim=(0, 100))

# %%
# Where the models disagree:

for row in error_table(models, *test)[:8]:
    print(f"{row['query']:12} paper: {row['2018 paper']:14} default: {row['default']}")

# %%
# Every translation has a probability, so a reviewer can start where it is low.

table = models["default"].induce_dictionary(min_confidence=0.5)
sure = table["confidence"] >= 0.9
print(f"{sure.sum()} pairs to take and {(~sure).sum()} to review, such as")
for source, target, confidence in table[~sure][1000:1005]:
    print(f"  {source:12} {target:14} {confidence:.2f}")
