"""Fit small models that hold every stored class, and save them with their answers.

Usage: python tests/data/make_models.py [--replace]

This adds what the current format's folder lacks. Once a release has written a format, its files
stand for users' files: never replace them, but add a migration, and so a new folder.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler

import skprocrustes as skp
from skprocrustes._persistence._classes import current_format
from skprocrustes.datasets import make_aligned_spaces
from skprocrustes.parallel import TransferTranslator, WordAssociationLearner
from skprocrustes.retrieval import CSLS, Cosine, InvertedSoftmax
from skprocrustes.search import ClusterSearch, ExactSearch, NNDescentSearch
from skprocrustes.text import EmbeddingVectorizer

TERMS = {"journal": "log", "fichier": "file", "dossier": "folder", "serveur": "server"}
VERBS = {"Ouvrir": "Open", "Fermer": "Close", "Copier": "Copy"}
FRENCH = [f"{verb} le {term} (Mon Poste)." for verb in VERBS for term in TERMS]
ENGLISH = [
    f"{verb} the {term} (My Computer)." for verb in VERBS.values() for term in TERMS.values()
]


def related_languages():
    """Return three spaces and their lexicon. Translations share a stem, so spelling matters."""
    data = make_aligned_spaces(400, 12, n_spaces=3, noise=0.3, random_state=0)
    endings = ["", "ez", "ía"]
    lexicon = np.array([[row[0][:5] + end for end in endings] for row in data.lexicon], object)
    spaces = []
    for space, old, new in zip(data.spaces, data.lexicon.T, lexicon.T, strict=True):
        renamed = dict(zip(old, new, strict=True))
        spaces.append(skp.EmbeddingSpace(space.vectors, [renamed[word] for word in space]))
    return spaces, lexicon


def fit_models():
    """Return each model by name, with the calls that it must answer, as (method, arguments)."""
    spaces, lexicon = related_languages()
    X, Y, Z = (s.vectors[s.lookup(lexicon[:40, i])].astype(float) for i, s in enumerate(spaces))
    words, rows = lexicon[-12:, 0].tolist(), X[:4].round(3).tolist()
    mapping = [("transform", [rows])]
    inducer = skp.BootstrapDictionaryInducer(
        *spaces[:2],
        support=[skp.Support(spaces[2], lexicon[:300, ::2].tolist(), "third", weight=0.4)],
        schedule=None,
        refiner=skp.ContrastiveRefiner(max_iter=10),
        reranker=skp.ShortlistReranker(n_candidates=8, n_lookalikes=2, n_hidden=4),
        metric=CSLS(5),
        search=ExactSearch(),
        max_iter=2,
    )
    frozen = FrozenEstimator(skp.ProcrustesAligner().fit(X, Y))
    steps = StandardScaler(), Normalizer(), PCA(8), TruncatedSVD(6, random_state=0)
    associating = [("predict", [[*TERMS, "Mon Poste"]]), ("align", [FRENCH[:2], ENGLISH[:2]])]
    return {
        "inducer": (
            inducer.fit(lexicon[:300, 0], lexicon[:300, 1]),
            [("kneighbors", [words, 2]), ("kneighbors", [rows, 2]), ("transform", [words[:2]])],
        ),
        "paired": (
            skp.BootstrapDictionaryInducer(
                schedule=skp.StochasticSchedule(), random_state=np.random.RandomState(0)
            ).fit(X, Y),
            [("kneighbors", [rows, 2])],
        ),
        "procrustes": (skp.ProcrustesAligner(scale=True, metric=Cosine()).fit(X, Y), mapping),
        "generalized": (
            skp.GeneralizedProcrustesAligner(metric=InvertedSoftmax()).fit(X, np.stack([Y, Z], 1)),
            mapping,
        ),
        "pipeline": (
            make_pipeline(skp.EmbeddingNormalizer(), frozen, *steps, LogisticRegression()).fit(
                X, X[:, 0] > np.median(X[:, 0])
            ),
            [("decision_function", [rows])],
        ),
        "vectorizer": (
            EmbeddingVectorizer(skp.EmbeddingSpace(X[:4], TERMS, counts=[9, 1, 4, 2])).fit(),
            [("transform", [["le journal du serveur"]])],
        ),
        "change": (skp.MeaningChangeDetector().fit(X, Y), [("most_changed", [3])]),
        "cluster": (ClusterSearch(n_jobs=1), [("top_k", [rows, rows, 2])]),
        "nndescent": (NNDescentSearch(n_neighbors=7), [("get_params", [])]),  # slow to compile
        "em": (WordAssociationLearner().fit(FRENCH, ENGLISH), associating),
        "moore": (WordAssociationLearner("moore").fit(FRENCH, ENGLISH), associating),
        "translator": (
            TransferTranslator(TERMS | VERBS).fit(FRENCH, ENGLISH),
            [("predict", [["Fermer le serveur (journal)."]])],
        ),
    }


def answer(model: BaseEstimator, method: str, arguments: list):
    """Return a call's result in JSON's types."""
    result = getattr(model, method)(*arguments)
    return json.loads(json.dumps(result, default=lambda array: array.tolist()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replace", action="store_true", help="only for an unreleased format")
    replace = parser.parse_args().replace
    folder = Path(__file__).with_name(f"format{current_format()}")
    folder.mkdir(exist_ok=True)
    for name, (model, calls) in fit_models().items():
        path = folder / f"{name}.model"
        if replace or not path.exists():
            answers = [[*call, answer(model, *call)] for call in calls]
            skp.save_model(model, path)
            path.with_suffix(".json").write_text(json.dumps(answers) + "\n")


if __name__ == "__main__":
    main()
