"""Move a store of Hansard sentences, or its queries, between three embedding models."""

import io
import json
import time
from contextlib import redirect_stderr, redirect_stdout
from itertools import combinations, permutations

import numpy as np
from common import row
from scipy.linalg import orthogonal_procrustes
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize
from uses_sentences import MODELS, embeddings

from skprocrustes import EmbeddingAdapter, ProcrustesAligner
from skprocrustes.metrics import neighbor_recall
from skprocrustes.search import ExactSearch

N_PAIRS = 300, 2_500, 10_000  # the first documents
N_STORED = 10_000  # the last ones
SMALL, LARGE = 2_000, 20_000  # stores for the estimate; the large one is as the pairs leave room
ALPHAS = 0.01, 0.03, 0.1, 0.3, 1, 3


class Move:
    """Documents of the old model, and queries of the new one."""

    def __init__(self, arguments, names, move="store"):
        self.old, self.new = (embeddings(arguments.data, arguments.cache, name) for name in names)
        self.move = move

    def pairs(self, n_pairs):
        old, new = self.old["documents"][:n_pairs], self.new["documents"][:n_pairs]
        return (old, new) if self.move == "store" else (new, old)

    def recall(self, its_map, n_stored=N_STORED, split="test"):
        """Average over as many disjoint stores as fit into `N_STORED`."""
        n_stores, queries = max(1, N_STORED // n_stored), self.new[split]
        old, new = (side["documents"][-n_stores * n_stored :] for side in (self.old, self.new))
        store, mapped = (its_map(old), queries) if self.move == "store" else (old, its_map(queries))
        stores = zip(np.split(new, n_stores), np.split(store, n_stores), strict=True)
        recalls = [neighbor_recall(*two, queries=queries, mapped_queries=mapped) for two in stores]
        return 100 * np.mean(recalls)

    def mapped_share(self, its_map, n_stored=N_STORED):
        """Re-embed every other document, map the rest, and find their share of the top ten."""
        store = self.new["documents"][-n_stored:].copy()
        store[::2] = normalize(its_map(self.old["documents"][-n_stored:][::2]))
        return 100 * np.mean(ExactSearch().top_k(self.new["test"], store, 10)[1] % 2 == 0)


def cpu_timed(work, *arguments):
    start = time.process_time()
    result = work(*arguments)
    return time.process_time() - start, result


def padded(*sides):
    width = max(side.shape[1] for side in sides)
    return [np.pad(side, ((0, 0), (0, width - side.shape[1]))) for side in sides]


def baselines(task, X, Y):
    """Return the maps of scipy, of ridge tuned on real queries, and of version 0.1's manual."""
    matrix = orthogonal_procrustes(*padded(X, Y))[0][: X.shape[1], : Y.shape[1]]
    ridges = [Ridge(alpha).fit(X, Y).predict for alpha in ALPHAS]
    recipe = {"whiten": True, "reweight": 0.1, "alpha": 2}
    return [
        lambda vectors: vectors @ matrix,
        max(ridges, key=lambda ridge: task.recall(ridge, split="tuning")),
        ProcrustesAligner(**recipe if task.move == "store" else {"center": False})
        .fit(X, Y)
        .transform,
    ]


def models(arguments):
    names = "scipy", "ridge", "recipe", "adapter", "small", "large", "share", "CPU s"
    row("recall, errors of the estimate", names, "{:>8}")
    results = []
    for move in "store", "queries":
        for old, new in permutations(MODELS, 2):
            task = Move(arguments, (old, new), move)
            for n_pairs in N_PAIRS:
                seconds, adapter = cpu_timed(EmbeddingAdapter(move).fit, *task.pairs(n_pairs))
                maps = *baselines(task, *task.pairs(n_pairs)), adapter.transform
                errors = [
                    100 * adapter.estimate_recall(size) - task.recall(adapter.transform, size)
                    for size in (SMALL, min(LARGE, len(task.old["documents"]) - n_pairs))
                ]
                share = task.mapped_share(adapter.transform) if move == "store" else np.nan
                results.append([*map(task.recall, maps), *errors, share, seconds])
                row(f"{move}: {old} to {new}, {n_pairs}", results[-1], "{:8.2f}")
    table = np.array(results)
    for move, part in zip(("store", "queries"), np.split(table, 2), strict=True):
        for at, n_pairs in enumerate(N_PAIRS):
            row(f"{move}: mean, {n_pairs}", part[at :: len(N_PAIRS)].mean(axis=0), "{:8.2f}")
    row("least lead over the best", [(table[:, 3] - table[:, :3].max(axis=1)).min()], "{:8.2f}")
    row("mean lead over ridge", [(table[:, 3] - table[:, 1]).mean()], "{:8.2f}")
    row("largest error of the estimate", abs(table[:, 4:6]).max(axis=0), "{:8.2f}")


def half_moved(arguments):
    row("mapped share, given n_stored", [SMALL, LARGE], "{:8}")
    for names in permutations(MODELS, 2):
        task, shares = Move(arguments, names), []
        for size in SMALL, LARGE:
            adapter = EmbeddingAdapter(n_stored=size).fit(*task.pairs(N_PAIRS[1]))
            shares.append(task.mapped_share(adapter.transform, size))
        row(" to ".join(names), shares)


def mini_vec2vec(folder, X, Y):
    """Run the steps of the peer's notebook, from its anchors to its last refinement."""
    import torch

    cells = json.loads((folder / "linear_vec2vec.ipynb").read_text())["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    first, last = (
        next(at for at, text in enumerate(code) if text.startswith(start))
        for start in ("def aligned_centroids", "device =")
    )
    x, y = (torch.tensor(normalize(Z - Z.mean(axis=0))) for Z in padded(X, Y))
    scope = {"X_train": x, "Y_train": y, "X_eval": x[:1], "Y_eval": y[:1]}  # those only print
    torch.manual_seed(0)
    np.random.seed(0)
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        for text in code[0].replace("from datasets import load_dataset", ""), *code[first:last]:
            exec(text, scope)
    return scope["W"].numpy()[: X.shape[1], : Y.shape[1]]


def peer_recall(task, matrix, X, Y):
    """Take the better of centred queries, as the peer has them, and a restored mean."""
    store = normalize(task.old["documents"][-N_STORED:] - X.mean(axis=0)) @ matrix
    true, queries, mean = task.new["documents"][-N_STORED:], task.new["test"], Y.mean(axis=0)
    return 100 * max(
        neighbor_recall(true, store, queries=queries, mapped_queries=queries - mean),
        neighbor_recall(true, mean + Y.var(axis=0).sum() ** 0.5 * store, queries=queries),
    )


def no_pairs(arguments):
    """Align the first model's store with other sentences from the second, and use both ways."""
    row("", ["old model", "adapter", "aligned", "CPU s", "peer", "CPU s"], "{:>9}")
    for names in combinations(MODELS, 2):
        task = Move(arguments, names)
        sides = task.old["documents"][-N_STORED:], task.new["documents"][:N_STORED]
        peer = arguments.mini_vec2vec and cpu_timed(mini_vec2vec, arguments.mini_vec2vec, *sides)
        for step in 1, -1:
            task, (X, Y) = Move(arguments, names[::step]), sides[::step]
            seconds, adapter = cpu_timed(EmbeddingAdapter(paired=False).fit, X, Y)
            stores = (side["documents"][-N_STORED:] for side in (task.new, task.old))
            own = neighbor_recall(
                *stores, queries=task.new["test"], mapped_queries=task.old["test"]
            )
            figures = [100 * own, task.recall(adapter.transform), adapter.aligned_, seconds]
            if peer:  # its map is orthogonal, so one run serves both directions
                figures += [peer_recall(task, peer[1] if step == 1 else peer[1].T, X, Y), peer[0]]
            row(" to ".join(names[::step]), figures, "{:9.1f}")
