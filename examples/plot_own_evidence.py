"""
Give the reranker evidence of your own
======================================

A source of evidence describes each word's candidates by named features, and the reranker learns
from the given pairs what they are worth. Here it is told which words are of the same class, as a
tagger could tell it. The reliability plot shows that the probabilities stay honest.
"""

import numpy as np

from skprocrustes import BootstrapDictionaryInducer, ShortlistReranker
from skprocrustes.datasets import make_aligned_spaces
from skprocrustes.plot import ReliabilityDisplay

data = make_aligned_spaces(3000, 20, noise=0.6, random_state=0)
classes = np.random.default_rng(0).integers(5, size=3000)
class_of = dict(zip(data.lexicon.ravel(), classes.repeat(2), strict=True))


class SameClass:
    def describe(self, shortlists):
        source, target = shortlists.alignment.spaces
        tag = np.vectorize(class_of.get)
        words, candidates = source.words[shortlists.words], target.words[shortlists.candidates]
        return {"same_class": tag(words)[:, None] == tag(candidates)}


ax, train, test = None, data.lexicon[::2], data.lexicon[1::2]
for name, evidence in ("built-in evidence", []), ("with word classes", [SameClass()]):
    reranker = ShortlistReranker(evidence=evidence)
    inducer = BootstrapDictionaryInducer(data.source, data.target, reranker=reranker).fit(train)
    label = f"{name}: P@1 {inducer.score(test):.0%}"
    ax = ReliabilityDisplay.from_estimator(inducer, test, name=label, ax=ax).ax_
