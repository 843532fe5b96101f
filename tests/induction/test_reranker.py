import numpy as np
import pytest
from numpy.testing import assert_equal
from sklearn.metrics import roc_auc_score

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import EmbeddingSpace, ShortlistReranker, load_model, save_model
from skprocrustes.datasets import make_aligned_spaces
from skprocrustes.induction._reranking.selection import is_chosen_by_answers, selection_offsets
from skprocrustes.search import ExactSearch

CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "яюэщшчцхфутсрпонмлкизжедгв")


@pytest.fixture(scope="module")
def noisy():
    return make_aligned_spaces(1800, 20, noise=0.55, random_state=0)


def respelled(data, spell):
    """Return the pairs and spaces where the target spells a word's translation `spell(i, word)`."""
    new = {t: spell(i, w) or t for i, (w, t) in enumerate(data.lexicon)}
    target = EmbeddingSpace(data.target.vectors, [new[word] for word in data.target.words])
    return np.array([(w, new[t]) for w, t in data.lexicon]), (data.source, target)


def test_letter_correspondences_are_learned_across_scripts(noisy):
    pairs, spaces = respelled(noisy, lambda i, word: word.translate(CYRILLIC))
    plain, reranked = (Inducer(*spaces, reranker=r).fit(pairs[:900]) for r in (None, "auto"))
    assert plain.score(pairs[900:]) < 0.7 and reranked.score(pairs[900:]) > 0.9


@pytest.mark.parametrize("n_pairs", [60, 900])
def test_meaningless_spelling_does_no_harm(noisy, n_pairs):
    plain, reranked = (
        Inducer(*noisy.spaces, reranker=r).fit(noisy.lexicon[:n_pairs]) for r in (None, "auto")
    )
    assert reranked.score(noisy.lexicon[900:]) >= plain.score(noisy.lexicon[900:]) - 0.005


@pytest.mark.parametrize("seed_is_copies", [True, False])
def test_neither_copying_nor_refusing_is_over_learned(noisy, seed_is_copies):
    def spell(i, word):  # a third are names, and some others have a false friend
        return word if i % 3 == 0 else noisy.words[i - 1] if i % 12 == 2 else None

    pairs, spaces = respelled(noisy, spell)
    i = np.arange(len(pairs))
    seed = pairs[(i < 1200) & ((i % 3 == 0) == seed_is_copies)]
    names, false_friends = (pairs[(i >= 1200) & chosen] for chosen in (i % 3 == 0, i % 12 == 1))
    plain, reranked = (Inducer(*spaces, reranker=r).fit(seed) for r in (None, "auto"))
    assert reranked.score(names) > plain.score(names) + 0.1
    assert (reranked.predict(false_friends[:, 0]) == false_friends[:, 0]).mean() < 0.2


def test_too_few_pairs_leave_the_order_alone():
    data = make_aligned_spaces(150, 10, random_state=0)
    plain, default = (
        Inducer(*data.spaces, reranker=r).fit(data.lexicon[:50]) for r in (None, "auto")
    )
    assert_equal(default.kneighbors(data.words), plain.kneighbors(data.words))
    with pytest.raises(ValueError, match="Confidences come from the reranker"):
        default.induce_dictionary()


def test_probabilities_are_calibrated_and_fill_the_table(noisy):
    model = Inducer(*noisy.spaces).fit(noisy.lexicon[::2])
    words, answers = noisy.lexicon[1::2].T
    chances, found = model.kneighbors(words, 10)
    right = found[:, 0] == answers
    assert abs(chances[:, 0].mean() - right.mean()) < 0.07
    assert roc_auc_score(right, chances[:, 0]) > 0.75
    table = model.induce_dictionary(0.2)
    induced = table[np.isin(table["source"], words)]
    assert induced["target"].tolist() == found[chances >= 0.2].tolist()
    assert len(set(induced["source"])) < len(induced)
    assert set(model.induce_dictionary(0, max_words=5)["source"]) == set(noisy.words[:5])


def test_the_default_beats_maps_alone_on_real_words(demo):
    model = Inducer(demo.source, demo.target, reranker=ShortlistReranker(directions="forward"))
    model.fit(demo.train_words, demo.train_translations)
    as_vectors = demo.source.vectors[demo.source.lookup(demo.test_words)]
    by_geometry = model.score(as_vectors, demo.test_translations)
    assert model.score(demo.test_words, demo.test_translations) > max(0.84, by_geometry + 0.05)


def test_the_form_that_the_dictionary_favours_is_learned(noisy):
    """Each target word has a twin at the same place, which the dictionary never gives."""
    random, (source, target) = np.random.default_rng(0), noisy.spaces
    vectors = np.repeat(target.vectors, 2, axis=0)
    vectors += 0.02 * random.normal(size=vectors.shape)
    is_favoured = random.permuted(np.tile([True, False], (len(target), 1)), axis=1).ravel()
    words = np.repeat(target.words, 2) + np.where(is_favoured, "a", "u")
    pairs = noisy.lexicon + np.array(["", "a"], object)
    model = Inducer(
        source, EmbeddingSpace(vectors, words), reranker=ShortlistReranker(directions="forward")
    )
    model.fit(pairs[::2])
    assert np.mean([word.endswith("a") for word in model.predict(pairs[1::2, 0])]) > 0.95


def test_only_a_list_chosen_by_its_answers_gets_offsets():
    random = np.random.default_rng(0)
    own, ranks = random.integers(1, 3000, (3000, 1)), random.integers(1, 20_000, (3000, 20))
    distances, scores = abs(np.log(ranks / own)), random.normal(size=ranks.shape).astype("f4")
    chosen = (scores - distances + random.gumbel(size=ranks.shape)).argmax(axis=1)
    right = np.arange(20) == chosen[:, None]
    assert not is_chosen_by_answers(selection_offsets(scores, right, ranks, distances))
    offsets = selection_offsets(scores, right & (ranks < 5000), ranks, distances)
    assert (
        is_chosen_by_answers(offsets)
        and offsets[ranks > 8000].max() < offsets[ranks < 3000].min() - 2
    )


def test_a_saved_model_answers_its_first_word_without_a_full_search(noisy, tmp_path, monkeypatch):
    model, sizes = Inducer(*noisy.spaces).fit(noisy.lexicon[:200]), []
    save_model(model, tmp_path / "model")
    loaded, searching = load_model(tmp_path / "model"), load_model(tmp_path / "model")
    for direction in searching.model_.directions:
        direction["nearest"] = None
    asked = [(noisy.words[-1:], 0, 1), (noisy.translations[-1:], 1, 0)]
    expected = [searching.kneighbors(w, source=a, target=b) for w, a, b in asked]
    search = ExactSearch._search
    monkeypatch.setattr(
        ExactSearch, "_search", lambda self, r: sizes.append(len(r.queries)) or search(self, r)
    )
    assert_equal([loaded.kneighbors(w, source=a, target=b) for w, a, b in asked], expected)
    assert max(sizes) == 1
