import numpy as np
import pytest
from numpy.testing import assert_equal
from sklearn.metrics import roc_auc_score

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import EmbeddingSpace, ShortlistReranker
from skprocrustes.datasets import make_aligned_spaces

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
    assert abs(chances[:, 0].mean() - right.mean()) < 0.05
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
