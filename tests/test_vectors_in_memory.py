from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from skprocrustes import (
    BootstrapDictionaryInducer,
    EmbeddingNormalizer,
    EmbeddingSpace,
    GeneralizedProcrustesAligner,
    ProcrustesAligner,
)
from skprocrustes._core.samples import holds_vectors
from skprocrustes.search import ExactSearch

# Small halves, which every float type holds exactly.
X = np.random.default_rng(0).integers(-4, 5, (12, 3)) / 2
IDS = [f"doc{row}" for row in range(12)]


def tensor(values, dtype):
    torch = pytest.importorskip("torch")
    return torch.tensor(values).to(getattr(torch, dtype))


FORMS = {
    "bfloat16": lambda Z: tensor(Z, "bfloat16"),
    "float8": lambda Z: tensor(Z, "float8_e4m3fn"),
    "with gradient": lambda Z: tensor(Z, "float16").requires_grad_(),
    "list of tensors": lambda Z: list(tensor(Z, "bfloat16")),
    "pandas arrays": lambda Z: pd.Series(list(Z), IDS),
    "pandas lists": lambda Z: pd.Series(Z.tolist()),
    "frame of one column": lambda Z: pd.DataFrame({"embedding": list(Z)}),
    "object array": lambda Z: pd.Series(list(Z)).to_numpy(),
    "polars array": lambda Z: pytest.importorskip("polars").Series(Z),
    "polars list": lambda Z: pytest.importorskip("polars").Series(Z.tolist()),
    "arrow": lambda Z: pytest.importorskip("pyarrow").chunked_array([Z.tolist()]),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_vectors_are_taken_everywhere(form):
    given, turned = form(X), X[:, ::-1].copy()
    assert holds_vectors(given)
    assert_array_equal(EmbeddingSpace(given).vectors, X)
    aligner = ProcrustesAligner().fit(given, form(turned))
    assert_allclose(aligner.transform(given), turned, atol=1e-5)
    assert_allclose(aligner.inverse_transform(form(turned)), X, atol=1e-5)
    general = GeneralizedProcrustesAligner().fit(given, form(turned))
    assert_allclose(general.align(given), general.transform(X), atol=1e-4)
    inducer = BootstrapDictionaryInducer(given, form(turned), max_iter=0).fit(given, form(turned))
    assert inducer.score(given, form(turned)) == inducer.score(X, turned)
    normalizer = EmbeddingNormalizer()
    assert_allclose(normalizer.fit_transform(given), normalizer.fit_transform(X), atol=1e-5)
    assert_array_equal(ExactSearch().top_k(given, given, 2), ExactSearch().top_k(X, X, 2))


def test_lists_of_words_or_rows_are_no_vectors():
    for words in [["a"], ["b", "c"]], [[1], [2, 3]], [[1, 2], [3, 4]], [(1, 2), (3, [4, 5])]:
        assert not holds_vectors(words) and not holds_vectors(pd.Series(words))


def keyed_vectors():
    keyed = pytest.importorskip("gensim.models").KeyedVectors(3)
    keyed.add_vectors(IDS, X)
    return keyed


def spacy_pipeline():
    key2row = {100 + row: row for row in range(12)} | {7: 0}
    strings = {100 + row: word for row, word in enumerate(IDS)} | {7: "rare"}
    table = SimpleNamespace(key2row=key2row, data=X, strings=strings)
    return SimpleNamespace(vocab=SimpleNamespace(vectors=table))


COLUMNS = {"id": IDS, "text": ["some text"] * 12, "embedding": X.tolist()}
DIMENSIONS = {f"V{at}": X[:, at] for at in range(3)}
HOLDERS = {
    "series": lambda: pd.Series(list(X), IDS),
    "mapping": lambda: dict(zip(IDS, X, strict=True)),
    "pandas": lambda: pd.DataFrame(COLUMNS),
    "pandas index": lambda: pd.DataFrame(COLUMNS).set_index("id"),
    "pandas wide": lambda: pd.DataFrame({"name": IDS, **DIMENSIONS}),
    "polars": lambda: pytest.importorskip("polars").DataFrame(COLUMNS),
    "polars wide": lambda: pytest.importorskip("polars").DataFrame({**DIMENSIONS, "word": IDS}),
    "arrow": lambda: pytest.importorskip("pyarrow").table(COLUMNS),
    "gensim vectors": keyed_vectors,
    "gensim model": lambda: SimpleNamespace(wv=keyed_vectors()),
    "fastText": lambda: SimpleNamespace(
        get_words=lambda: IDS, get_word_vector=lambda word: X[IDS.index(word)]
    ),
    "Model2Vec": lambda: SimpleNamespace(
        tokens=tuple(IDS), embedding=X / 2, weights=np.full(12, 2)
    ),
    "spaCy": spacy_pipeline,
}


@pytest.mark.parametrize("holder", HOLDERS.values(), ids=HOLDERS)
def test_words_come_with_their_vectors(holder):
    space = EmbeddingSpace(holder())
    assert list(space) == IDS
    assert_array_equal(space.vectors, X)


def test_an_embedding_layer_is_its_weights():
    layer = pytest.importorskip("torch").nn.Embedding.from_pretrained(tensor(X, "bfloat16"), False)
    assert_array_equal(EmbeddingSpace(layer, IDS)["doc3"], X[3])


def test_integer_ids_are_no_dimension_but_counts_of_words_are():
    space = EmbeddingSpace(pd.DataFrame({"id": range(10, 22), **DIMENSIONS}))
    assert_array_equal(space[13], X[3])
    counts = pd.DataFrame([[1, 2], [3, 4]], ["a", "b"], ["word", "id"])
    assert EmbeddingSpace(counts).vectors.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (pd.Series([[0.5, 1.0], None]), "Row 1 is None, not a vector of 2"),
        (pd.Series([[0.5, 1.0], [2.0]]), r"Row 1 is \[2.0\]"),
        (pd.DataFrame({"old": list(X), "new": list(X)}), r"\['old', 'new'\] all hold vectors"),
        (pd.DataFrame({"en": IDS, "fr": IDS, **DIMENSIONS}), r"\['en', 'fr'\] all hold text"),
        (pd.DataFrame(DIMENSIONS | {"V3": ["n/a"] * 12}, IDS), "could not convert"),
        (SimpleNamespace(encode=len), "no table of word vectors"),
    ],
)
def test_bad_input_names_its_cause(given, message):
    with pytest.raises(ValueError, match=message):
        EmbeddingSpace(given)
