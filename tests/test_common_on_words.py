"""scikit-learn's checks pass arrays of numbers. Here each row stands for a word."""

import zlib

import numpy as np
import pytest
from sklearn.utils import estimator_checks

from skprocrustes import BootstrapDictionaryInducer, EmbeddingSpace, MeaningChangeDetector
from skprocrustes.datasets import make_aligned_spaces
from skprocrustes.text import EmbeddingVectorizer

DATA = make_aligned_spaces(260, 6, noise=0.05, random_state=0)
CHECKS = """
    dict_unchanged do_not_raise_errors_in_init_or_set_params dont_overwrite_parameters
    estimator_cloneable estimator_repr estimators_fit_returns_self estimators_overwrite_params
    estimators_pickle estimators_unfitted fit_check_is_fitted fit_idempotent fit_score_takes_y
    get_params_invariance methods_sample_order_invariance methods_subset_invariance mixin_order
    no_attributes_set_in_init parameters_default_constructible pipeline_consistency set_params
    valid_tag_types
""".split()  # noqa: SIM905


def pairs(X):
    return DATA.lexicon[[zlib.crc32(row.tobytes()) % 260 for row in np.asarray(X, "f4")]]


class Inducer(BootstrapDictionaryInducer):
    def fit(self, X, y):
        super().fit(*np.vstack([pairs(X), DATA.lexicon[:20]]).T)
        assert len(self.dictionary_) > 200 and self.reranks_
        return self

    def kneighbors(self, X, n_neighbors=5, **languages):
        return super().kneighbors(pairs(X)[:, 0], n_neighbors)

    def predict(self, X):
        found = super().predict(X)
        return self.target.lookup(found)  # the checks compare numbers

    def transform(self, X):
        return super().transform(pairs(X)[:, 0])

    def score(self, X, y):
        return super().score(*pairs(X).T)


class Vectorizer(EmbeddingVectorizer):
    def transform(self, X):
        return super().transform([f"{word} {DATA.words[0]}" for word in pairs(X)[:, 0]])


class Detector(MeaningChangeDetector):
    def fit(self, X, y):
        vectors = DATA.source.vectors.copy()
        vectors[DATA.source.lookup(pairs(X)[:, 0])] *= -1
        return super().fit(DATA.source, EmbeddingSpace(vectors, DATA.source.words))


ESTIMATORS = [Inducer(*DATA.spaces, schedule=None, max_iter=2), Vectorizer(DATA.source), Detector()]


@pytest.mark.parametrize("name", CHECKS)
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda each: type(each).__name__)
def test_common_checks(estimator, name):
    getattr(estimator_checks, f"check_{name}")(type(estimator).__name__, estimator)
