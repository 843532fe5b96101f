"""
A multilingual encoder
======================

The same vectors, with no dictionary, are aligned with and without LaBSE. A paired test says whether
the difference is real, and the better model then guesses unknown words and asks for a review.

This example needs the extra ``encoder``, and downloads LaBSE (1.8 GB). The first run takes a few
minutes to encode the words.
"""

# %%
from skprocrustes import BootstrapDictionaryInducer
from skprocrustes.datasets import load_demo
from skprocrustes.metrics import compare_dictionaries

demo = load_demo()
plain = BootstrapDictionaryInducer(demo.source, demo.target).fit()
helped = BootstrapDictionaryInducer(
    demo.source,
    demo.target,
    encoder="sentence-transformers/LaBSE",
    names=["en", "fr"],
    handle_unknown="guess",
    verbose=True,
).fit()

test = dict(zip(demo.test_words, demo.test_translations, strict=True))
result = compare_dictionaries(helped, plain, test)
print("P@1 with and without: {:.1%} and {:.1%}".format(*result.precision))
print(f"p = {result.p_value:.2g}; only the encoder gets {result.only_first[:5]}")

# %%
# Either direction, and words that the vectors lack.
print(helped.predict(["l'eau", "maisonnette", "pomme de terre"], source="fr", target="en"))

# %%
# The words that a reviewer's time is best spent on.
words = helped.suggest(10)
print(dict(zip(words, helped.predict(words), strict=True)))
