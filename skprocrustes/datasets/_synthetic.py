"""Synthetic spaces whose true alignment is known."""

import numpy as np
from sklearn.utils import Bunch, check_random_state

from .._core.spaces import EmbeddingSpace
from .._utils.validation import check_integer, check_number

_WORD_LENGTH = 9  # long enough that no two random words look like cognates
_RANK_SPREAD = 0.25  # standard deviation of a word's log rank from one space to the next
_SPECTRUM_DECAY = 0.35  # a power law over the axes, which gives a few strong directions
_ZIPF_OFFSET = 3  # topic sizes follow Zipf's law from this rank, so that none holds most words


def make_aligned_spaces(
    n_words: int = 1000,
    n_dimensions: int = 50,
    *,
    n_spaces: int = 2,
    noise: float = 0.1,
    hubness: float = 0.0,
    random_state: int | np.random.RandomState | None = None,
) -> Bunch:
    """Make noisy, rotated copies of one cloud of words.

    Like real word vectors, the cloud is off-centre, has a few strong directions, and falls into
    topics of unequal size. Words are random letters, so their spelling tells nothing. Each space
    lists them in its own, slightly different, order of frequency.

    Parameters
    ----------
    n_words : int, default=1000
        Words in each space.
    n_dimensions : int, default=50
        Width of each space.
    n_spaces : int, default=2
        Number of spaces, at least 2.
    noise : float, default=0.1
        Length of the noise added to each vector in each space, as a share of the cloud's radius.
        With no noise and no hubs, the spaces are exact orthogonal images of each other.
    hubness : float, default=0.0
        How strongly each space draws some of its words toward the middle of their topic, where
        they become the nearest neighbour of many. 1 is strong.
    random_state : int, RandomState instance or None, default=None
        Pass an int for the same spaces every time.

    Returns
    -------
    data : :class:`~sklearn.utils.Bunch`
        spaces : list of EmbeddingSpace
            All the spaces, in float32.
        source, target : EmbeddingSpace
            The first two.
        words, translations : list of str
            Every source word, most frequent first, and its one true translation in ``target``.
        lexicon : ndarray of shape (n_words, n_spaces)
            The same for all spaces: each row names one thing in every space.

    Examples
    --------
    >>> from skprocrustes.datasets import make_aligned_spaces
    >>> data = make_aligned_spaces(200, 20, random_state=0)
    >>> data.source
    EmbeddingSpace(200 words, 20 dimensions)
    >>> data.translations[0] in data.target
    True
    """
    check_integer(n_words, "n_words", 1)
    check_integer(n_dimensions, "n_dimensions", 1)
    check_integer(n_spaces, "n_spaces", 2)
    check_number(noise, "noise", 0)
    check_number(hubness, "hubness", 0)
    rng = np.random.default_rng(check_random_state(random_state).randint(2**31 - 1))

    topics, offsets = _topics_and_offsets(n_words, n_dimensions, rng)
    lexicon = _random_words(n_words * n_spaces, rng).reshape(n_words, n_spaces)
    spaces = []
    for index in range(n_spaces):
        pull = np.exp(-hubness * rng.exponential(size=(n_words, 1)) ** 2 / 2)
        cloud = topics + pull * offsets
        cloud += rng.normal(scale=noise / np.sqrt(n_dimensions), size=cloud.shape)
        rotation = np.linalg.qr(rng.normal(size=(n_dimensions, n_dimensions)))[0]
        ranks = np.arange(1, n_words + 1) * rng.lognormal(0, _RANK_SPREAD if index else 0, n_words)
        order = np.argsort(ranks)
        vectors = (cloud[order] @ rotation).astype(np.float32)
        spaces.append(EmbeddingSpace(vectors, lexicon[order, index]))
    return Bunch(
        spaces=spaces,
        source=spaces[0],
        target=spaces[1],
        words=lexicon[:, 0].tolist(),
        translations=lexicon[:, 1].tolist(),
        lexicon=lexicon,
    )


def _topics_and_offsets(
    n_words: int, n_dimensions: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return each word's topic centre and its offset from it; their sum has a radius near 1."""
    spectrum = np.arange(1, n_dimensions + 1) ** -_SPECTRUM_DECAY
    spectrum /= np.sqrt(2) * np.linalg.norm(spectrum)
    n_topics = round(np.sqrt(n_words))
    popularity = 1 / (np.arange(n_topics) + _ZIPF_OFFSET)
    topic = rng.choice(n_topics, n_words, p=popularity / popularity.sum())
    mean = rng.normal(size=n_dimensions) * spectrum / 2
    centres = mean + rng.normal(size=(n_topics, n_dimensions)) * spectrum
    return centres[topic], rng.normal(size=(n_words, n_dimensions)) * spectrum


def _random_words(n_words: int, rng: np.random.Generator) -> np.ndarray:
    """Spell distinct random numbers in base 26."""
    numbers = rng.choice(26**_WORD_LENGTH, n_words, replace=False)
    letters = ord("a") + numbers[:, None] // 26 ** np.arange(_WORD_LENGTH, dtype=np.int64) % 26
    return letters.astype(np.uint32).view(f"U{_WORD_LENGTH}").ravel().astype(object)
