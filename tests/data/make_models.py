"""Fit small models that hold every stored class, and save them with their answers.

Usage: python tests/data/make_models.py [--replace]

This adds what the current format's folder lacks. Once a release has written a format, its files
stand for users' files: never replace them, but add a migration, and so a new folder.
"""

import argparse
import json
from pathlib import Path
from unicodedata import normalize

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler

import skprocrustes as skp
from skprocrustes._persistence._migrations import current_format
from skprocrustes.datasets import make_aligned_spaces
from skprocrustes.induction import DictionaryEvidence, SpellingSeedFinder
from skprocrustes.parallel import (
    TermExtractor,
    TransferTranslator,
    WordAssociationLearner,
    tokenize,
)
from skprocrustes.retrieval import CSLS, Cosine, InvertedSoftmax
from skprocrustes.search import ClusterSearch, ExactSearch, NNDescentSearch
from skprocrustes.text import EmbeddingVectorizer

TERMS = {"journal": "log", "fichier": "file", "dossier": "folder", "serveur": "server"}
VERBS = {"Ouvrir": "Open", "Fermer": "Close", "Copier": "Copy"}
FRENCH = [f"{verb} le {term} (Mon Poste)." for verb in VERBS for term in TERMS]
ENGLISH = [
    f"{verb} the {term} (My Computer)." for verb in VERBS.values() for term in TERMS.values()
]
LATIN, CYRILLIC = "abdefgiklmnoprstuvz", "абдефгиклмнопрстувз"
BARE = "words"  # also saved without its vocabularies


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


def odd_words():
    """Return two spaces and their lexicon, with long, accented, capital and Cyrillic words."""
    data = make_aligned_spaces(260, 10, noise=0.4, random_state=1)
    accents, cyrillic = str.maketrans("aeos", "àéöß"), str.maketrans(LATIN, CYRILLIC)
    lexicon = np.empty((260, 2), object)
    for i, word in enumerate(data.words):
        word = word * 6 if i % 5 == 0 else word
        accented = normalize("NFD" if i % 4 == 0 else "NFC", word.translate(accents))
        lexicon[i] = accented.title() if i % 3 == 0 else accented, word.translate(cyrillic)
    spaces = [
        skp.EmbeddingSpace(space.vectors, new[np.argsort(space.lookup(old))])
        for space, old, new in zip(data.spaces, data.lexicon.T, lexicon.T, strict=True)
    ]
    return spaces, lexicon


class Letters:
    """An encoder that knows related languages by their letters."""

    def encode(self, texts):
        vectorizer = HashingVectorizer(analyzer="char", ngram_range=(2, 3), n_features=32)
        return vectorizer.transform(texts).toarray()


def parsed(sentence):
    """Return CoNLL-U in which the first word is the head of all others."""
    lines = []
    for at, word in enumerate(tokenize(sentence), 1):
        tag = "DET" if word in ("le", "the") else "NOUN" if word.isalpha() else "PUNCT"
        lines.append(f"{at}\t{word}\t_\t{tag}\t_\t_\t{int(at > 1)}\tdep\t_\t_")
    return "\n".join(lines)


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
    odd_spaces, odd_lexicon = odd_words()
    odd = odd_lexicon[-20:, 0].tolist()
    on_odd_words = [("kneighbors", [odd, 2]), ("transform", [odd[:2]])]
    small = {"schedule": None, "max_iter": 2}
    triple = [skp.Support(spaces[2], dict(lexicon[:99, ::2]))]
    subwords = {"sizes": [3], "n_buckets": 40, "buckets": np.arange(40), "vectors": X.astype("f2")}
    many = np.random.default_rng(0).normal(size=(3000, X.shape[1]))
    return {
        "words": (
            skp.BootstrapDictionaryInducer(*odd_spaces, **small).fit(odd_lexicon[:220]),
            on_odd_words,
        ),
        "few_pairs": (  # too few to learn from, so the reranker keeps its built-in weights
            skp.BootstrapDictionaryInducer(*odd_spaces, anchor="target", **small).fit(
                odd_lexicon[:40]
            ),
            [*on_odd_words, ("kneighbors", [odd_spaces[0].vectors[:3].round(3).tolist(), 2])],
        ),
        "paper": (
            skp.BootstrapDictionaryInducer.from_paper(*spaces[:2], "mgpa+", triple).fit(
                lexicon[:99, :2]
            ),
            [("kneighbors", [words, 2]), ("kneighbors", [lexicon[:9, 0].tolist(), 2])],
        ),
        "inducer": (
            inducer.fit(lexicon[:300, 0], lexicon[:300, 1]),
            [("kneighbors", [words, 2]), ("kneighbors", [rows, 2]), ("transform", [words[:2]])],
        ),
        "encoder": (
            skp.BootstrapDictionaryInducer(
                *spaces[:2],
                encoder=Letters(),
                names=["one", "two"],
                reranker=skp.ShortlistReranker(
                    8, 2, 4, evidence=[DictionaryEvidence(lexicon[::9, :2].tolist())]
                ),
                **small,
            ).fit(lexicon[:60, :2], rejected=lexicon[-2:, :2]),
            [("kneighbors", [words, 2])],
        ),
        "guesser": (
            skp.BootstrapDictionaryInducer(
                skp.EmbeddingSpace(spaces[0].vectors, spaces[0].words, subwords=subwords),
                spaces[1],
                handle_unknown="guess",
                max_iter=0,
            ).fit(lexicon[:99, :2]),
            [("kneighbors", [["unknown", f"{words[0]} {words[1]}"], 2])],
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
        "adaptive": (skp.AdaptiveAligner().fit(X, Y), mapping),
        "adapter": (skp.EmbeddingAdapter().fit(X, Y), [*mapping, ("estimate_recall", [1000])]),
        "network": (skp.EmbeddingAdapter().fit(many, many + abs(many) / 2), mapping),
        "shapes": (
            skp.ShapeAligner(tangent=True).fit(X.reshape(-1, 6, 2)),
            [("transform", [np.reshape(rows, (-1, 6, 2)).tolist()])],
        ),
        "finder": (SpellingSeedFinder("numerals"), [("get_params", [])]),
        "cluster": (ClusterSearch(n_jobs=1), [("top_k", [rows, rows, 2])]),
        "nndescent": (NNDescentSearch(n_neighbors=7), [("get_params", [])]),  # slow to compile
        "em": (WordAssociationLearner().fit(FRENCH, ENGLISH), associating),
        "moore": (WordAssociationLearner("moore").fit(FRENCH, ENGLISH), associating),
        "extractor": (
            TermExtractor(("fr", "en")).fit(FRENCH, ENGLISH),
            [("predict", [[*TERMS, "chien"]])],
        ),
        "logical_forms": (
            TransferTranslator(TERMS | VERBS).fit(
                *(map(parsed, side) for side in (FRENCH, ENGLISH))
            ),
            [("predict", [[parsed("Fermer le serveur (journal).")]])],
        ),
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
            if name == BARE:
                skp.save_model(model, path.with_suffix(".bare"), vocabularies=False)


if __name__ == "__main__":
    main()
