import copy
import pickle
import unicodedata

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from skprocrustes import EmbeddingSpace
from skprocrustes._core.spaces import as_space


def test_it_is_immutable_and_shared_by_copies():
    vectors = np.eye(2)
    space = EmbeddingSpace(vectors, ["a", "b"])
    with pytest.raises(ValueError, match="read-only"):
        space.vectors[0] = 0
    with pytest.raises(AttributeError):
        space.words = ["c", "d"]
    assert vectors.flags.writeable
    assert copy.deepcopy(space) is space


def test_lookup_prefers_the_exact_word_then_its_other_form_then_case():
    decomposed = unicodedata.normalize("NFD", "été")
    space = EmbeddingSpace(np.eye(4), ["Été", "paris", "Paris", decomposed])
    asked = ["Paris", "PARIS", "été", "ÉTÉ", "lyon", 1]
    assert_array_equal(space.lookup(asked), [2, 1, 3, 0, -1, -1])
    assert_array_equal(space.lookup(asked, exact=True), [2, -1, -1, -1, -1, -1])


def test_integers_are_labels_or_else_row_numbers():
    assert_array_equal(EmbeddingSpace(np.eye(3)).lookup([2, 3, -1]), [2, -1, -1])
    assert_array_equal(EmbeddingSpace(np.eye(3), [7, 0, 5]).lookup([0, 2]), [1, -1])


def test_frequency_order(demo):
    assert EmbeddingSpace(np.eye(2), ["a", "b"], counts={"b": 3}).most_frequent(1) == [1]
    assert_array_equal(EmbeddingSpace(np.eye(3), counts=[1, 9, 5]).most_frequent(2), [1, 2])
    words, vectors = demo.target.words, demo.target.vectors
    assert EmbeddingSpace(vectors, words).ordered
    assert EmbeddingSpace(vectors, [f"w{i:05}" for i in range(len(words))]).ordered
    for space in EmbeddingSpace(vectors, sorted(words)), EmbeddingSpace(vectors, ordered=False):
        assert not space.ordered
        assert space.most_frequent(100).max() > len(words) / 2
        assert_array_equal(space.ranks[space.most_frequent()], np.arange(len(words)))


def test_a_memory_map_stays_one(tmp_path):
    np.save(tmp_path / "vectors.npy", np.eye(3, dtype="f2"))
    space = EmbeddingSpace(np.load(tmp_path / "vectors.npy", mmap_mode="r"))
    assert isinstance(space.vectors, np.memmap)


def test_pickles_hold_no_caches(toy):
    space = EmbeddingSpace(toy.source.vectors, toy.source.words, counts=np.arange(600))
    size = len(pickle.dumps(space))
    space.lookup(["ABSENT"])
    assert len(pickle.dumps(space)) == size
    assert_array_equal(pickle.loads(pickle.dumps(space)).ranks, space.ranks)


def test_a_data_frame_gives_its_index_as_words():
    assert_array_equal(
        as_space(pd.DataFrame(np.eye(2), index=["a", "b"]).convert_dtypes())["b"], [0, 1]
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[0, 1], [np.inf, 0]],), "NaN or infinity, first in row 1"),
        ((np.eye(2), ["a"]), "lengths differ"),
        ((np.eye(2), ["a", "a"]), "'a' is repeated"),
        ((np.eye(2), ["a", None]), "all strings or all integers"),
        ((np.eye(2), "ab"), "not a single value"),
        ((np.eye(2), {"a", "b"}), "not a set"),
        (("en.vec",), "read_embeddings"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        EmbeddingSpace(*arguments)
