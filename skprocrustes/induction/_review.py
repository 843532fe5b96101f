"""Choose the words that a reviewer's time is best spent on."""

import heapq

import numpy as np

from ._model import TranslationModel

N_CONSIDERED = 10_000  # frequent words; rarer ones have noisy vectors, which teach little
N_NEIGHBOURS = 12  # as many as take a given word's vote in the reranker


def most_useful(model: TranslationModel, among: np.ndarray | None, n_words: int) -> np.ndarray:
    """Cover the most doubt, greedily: an answer helps its word and those that lie near it."""
    frequent = model.spaces[0].most_frequent(max(N_CONSIDERED, n_words))
    among = frequent if among is None else among[among >= 0]
    words = np.setdiff1d(np.union1d(frequent, among), model._direction(0, 1)["given"][:, 0])
    chances = model._neighbours(words, 1, 0, 1)[0][:, 0]
    words, doubt = words[~np.isnan(chances)], 1 - chances[~np.isnan(chances)]
    if not len(words):
        return words
    alignment = model._alignment(0, 1)
    vectors = alignment.vectors[0][words]
    likeness, near = alignment.ranker.search.top_k(vectors, vectors, N_NEIGHBOURS)
    reach = likeness.clip(0, 1) ** 2

    def gain(at: int) -> float:
        return float(doubt[at] * (reach[at] @ doubt[near[at]]))

    queue, chosen = (
        [(-gain(at), at) for at in np.flatnonzero(np.isin(words, among)).tolist()],
        list[int](),
    )
    heapq.heapify(queue)
    while queue and len(chosen) < n_words:
        _, at = heapq.heappop(queue)
        if queue and gain(at) < -queue[0][0]:  # gains only shrink, so the others' are upper bounds
            heapq.heappush(queue, (-gain(at), at))
        else:
            chosen.append(at)
            doubt[near[at]] *= 1 - reach[at]
    return words[chosen]
