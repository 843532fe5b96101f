import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from skprocrustes import (
    AdaptiveAligner,
    BootstrapDictionaryInducer,
    EmbeddingAdapter,
    EmbeddingNormalizer,
    GeneralizedProcrustesAligner,
    ProcrustesAligner,
)

pytestmark = pytest.mark.filterwarnings(
    "ignore:y must hold", "ignore:X (has|does not have valid) feature names"
)
ESTIMATORS = [
    AdaptiveAligner(),
    EmbeddingNormalizer(),
    ProcrustesAligner(),
    ProcrustesAligner(constraint=None),
    GeneralizedProcrustesAligner(),
    GeneralizedProcrustesAligner(scale=True, whiten=True, reweight=0.5),
    BootstrapDictionaryInducer(),
]


@pytest.mark.filterwarnings("ignore:The alignment failed")
@estimator_checks.parametrize_with_checks([*ESTIMATORS, EmbeddingAdapter()])
def test_common_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
@pytest.mark.parametrize(
    "name",
    [
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_global_output_transform_pandas",
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_dataframe_column_names_consistency",
    ],
)
def test_feature_name_checks(estimator, name):
    getattr(estimator_checks, name)(type(estimator).__name__, clone(estimator))


@pytest.mark.parametrize("estimator", [ESTIMATORS[0], *ESTIMATORS[2:]], ids=repr)
def test_pipelines_under_global_settings(estimator):
    X = np.random.default_rng(0).normal(size=(200, 8))
    pipeline = make_pipeline(EmbeddingNormalizer(), clone(estimator))
    expected = cross_val_score(pipeline, X, X[:, ::-1])
    assert expected.mean() > 0.9
    with config_context(transform_output="pandas", enable_metadata_routing=True):
        assert_allclose(
            cross_val_score(pipeline, X, X[:, ::-1], params={}, error_score="raise"), expected
        )
        assert isinstance(pipeline.fit_transform(X, X[:, ::-1]), pd.DataFrame)
