"""A multilingual encoder as evidence. Tables of vectors stand in for all but one test's model."""

import os
import sys

import numpy as np
import pytest
from numpy.testing import assert_equal
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import EmbeddingSpace, ShortlistReranker, load_model, save_model
from skprocrustes._core.encoders import encode_vocabulary
from skprocrustes.datasets import make_aligned_spaces
from skprocrustes.induction import EncoderEvidence
from skprocrustes.metrics import AlignedSpaces, evaluate

pytestmark = pytest.mark.filterwarnings("error")
DATA = make_aligned_spaces(1000, 20, noise=0.6, random_state=0)
TRAIN, TEST = DATA.lexicon[:500], DATA.lexicon[500:]


class Table:
    """Gives translations like vectors, and reads past a final s."""

    def __init__(self, noise, seed=0):
        random = np.random.default_rng(seed)
        meanings = random.normal(size=(len(DATA.lexicon), 1, 24))
        vectors = meanings + noise * random.normal(size=(len(DATA.lexicon), 2, 24))
        self.vectors = dict(zip(DATA.lexicon.ravel(), vectors.reshape(-1, 24), strict=True))
        self.n_encoded = 0

    def encode(self, texts):
        self.n_encoded += len(texts)
        return [self.vectors[text if text in self.vectors else text[:-1]] for text in texts]


@pytest.fixture(scope="module")
def plain():
    return Inducer(*DATA.spaces).fit(TRAIN)


@pytest.fixture(scope="module")
def model():
    return Inducer(*DATA.spaces, encoder=Table(0.9)).fit(TRAIN)


def encoder_alone(encoder):
    spaces = (EmbeddingSpace(encoder.encode(space.words), space.words) for space in DATA.spaces)
    return evaluate(AlignedSpaces(*spaces), TEST).precision[1]


def test_the_two_together_beat_either_in_both_directions(model, plain):
    best = max(plain.score(TEST), encoder_alone(model.encoder))
    assert model.score(TEST) > best + 0.1
    assert model.score(TEST[:, ::-1], source="target", target="source") > best + 0.1
    assert abs(model.kneighbors(TEST[:, 0], 1)[0].mean() - model.score(TEST)) < 0.06


def test_an_encoder_supplies_the_seed():
    model = Inducer(*DATA.spaces, encoder=Table(0.9)).fit()
    assert model.aligned_ and model.score(TEST) > encoder_alone(model.encoder) + 0.1


def test_an_encoder_of_noise_changes_nothing(plain):
    model = Inducer(*DATA.spaces, encoder=Table(1000)).fit(TRAIN)
    assert not any(isinstance(source, EncoderEvidence) for source in model.reranker_.evidence_)
    assert_equal(model.kneighbors(TEST[:, 0]), plain.kneighbors(TEST[:, 0]))


def test_shared_names_do_not_make_noise_look_informative():
    names = dict(DATA.lexicon[::3, ::-1])
    target = EmbeddingSpace(DATA.target.vectors, [names.get(w, w) for w in DATA.target.words])
    pairs = [(word, names.get(translation, translation)) for word, translation in TRAIN[:100]]
    forward = ShortlistReranker(directions="forward")
    models = [
        Inducer(DATA.source, target, encoder=e, reranker=forward) for e in (None, Table(1000))
    ]
    assert_equal(*(model.fit(pairs).kneighbors(TEST[:, 0]) for model in models))


def test_the_encoders_own_vectors_are_advised_where_the_given_ones_fail():
    noise = np.random.default_rng(0).normal(size=DATA.target.vectors.shape)
    target = EmbeddingSpace(noise, DATA.target.words)
    with pytest.warns(UserWarning, match="failed.*encoder's own vectors"):
        Inducer(DATA.source, target, encoder=Table(0.5), max_iter=0).fit(TRAIN[:99])


def test_a_grid_search_encodes_each_vocabulary_once():
    encoder = Table(0.9, seed=1)
    model = Inducer(*DATA.spaces, encoder=encoder, max_iter=0)
    assert clone(model).encoder is encoder
    GridSearchCV(model, {"metric": ["csls", "cosine"]}, cv=2).fit(*TRAIN.T)
    assert 2000 <= encoder.n_encoded < 2100


def test_the_cache_tells_encoders_apart_and_survives_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
    words, tables = DATA.words, [Table(0.9), Table(0.9, seed=2)]
    first, second = (encode_vocabulary(table, words) for table in tables)
    assert abs(first - second).max() > 0.1
    for path in tmp_path.rglob("*.npz"):
        path.write_bytes(path.read_bytes()[:999])
    assert_equal(encode_vocabulary(tables[0], words), first)


def test_a_saved_model_needs_no_encoder_for_known_words(model, tmp_path):
    save_model(model, tmp_path / "model")
    loaded = load_model(tmp_path / "model").set_params(handle_unknown="guess")
    assert_equal(loaded.kneighbors(TEST[:, 0]), model.kneighbors(TEST[:, 0]))
    with pytest.raises(ValueError, match=r"set_params\(encoder="):
        loaded.predict([TEST[0, 0] + "s"])
    guessed = loaded.set_params(encoder=model.encoder).predict(TEST[:, 0] + "s")
    assert (guessed == TEST[:, 1]).mean() > 0.8 * model.score(TEST)


def test_answers_do_not_depend_on_the_batch(model):
    scores, words = model.kneighbors(TEST[:50, 0])
    assert_equal(model.kneighbors(TEST[7:8, 0]), (scores[7:8], words[7:8]))


def test_joint_spaces_carry_the_encoder(model, plain):
    spaces = model.joint_space("source"), model.joint_space("target")
    assert spaces[0].words.tolist() == DATA.source.words.tolist()
    assert evaluate(AlignedSpaces(*spaces), TEST).precision[1] > plain.score(TEST) + 0.1


@pytest.mark.parametrize(
    ("returned", "message"),
    [(lambda t: np.ones(4), "a vector for each"), (lambda t: np.full((len(t), 4), np.nan), "NaN")],
)
def test_bad_output_is_named(returned, message):
    encoder = type("Own", (), {"encode": staticmethod(returned)})()
    with pytest.raises(ValueError, match=message):
        Inducer(*DATA.spaces, encoder=encoder).fit()


def test_bad_encoders_are_refused_before_any_work(monkeypatch):
    with pytest.raises(ValueError, match="method `encode`"):
        Inducer(*DATA.spaces, encoder=3).fit()
    with pytest.raises(ValueError, match="needs words"):
        Inducer(*(space.vectors for space in DATA.spaces), encoder=Table(1)).fit()
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ImportError, match="encoder"):
        Inducer(*DATA.spaces, encoder="some/name").fit()


@pytest.mark.skipif("ENCODER_MODEL" not in os.environ, reason="needs a multilingual encoder")
def test_a_real_model_by_name(demo, tmp_path):
    spaces = [EmbeddingSpace(s.vectors[:500], s.words[:500]) for s in (demo.source, demo.target)]
    model = Inducer(*spaces, encoder=os.environ["ENCODER_MODEL"], handle_unknown="guess").fit()
    save_model(model, tmp_path / "model")
    assert "doors" not in spaces[0]
    answers = load_model(tmp_path / "model").predict(["night", "doors", "the door"])
    assert answers.tolist() == ["nuit", "porte", "porte"]
