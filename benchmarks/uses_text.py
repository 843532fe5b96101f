"""Train on English messages and predict on French ones. The label is the program."""

import gettext
import re

import numpy as np
from common import load_pair, row
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline

from skprocrustes import BootstrapDictionaryInducer, EmbeddingNormalizer, EmbeddingSpace
from skprocrustes.text import EmbeddingVectorizer

PROGRAMS = ["audacity", "evolution", "gimp20", "git", "gnucash", "gramps"]
PER_PROGRAM = 500


def read_messages(folder):
    """Return rows of English, French and program: an even sample, and all the rest."""
    samples, rest, seen = [], [], set()
    for program in PROGRAMS:
        with open(folder / f"{program}.mo", "rb") as file:
            catalogue = gettext.GNUTranslations(file)._catalog
        found = []
        for key, french in catalogue.items():
            if isinstance(key, str) and key != french:
                english, french = (re.sub("[_&]", "", t) for t in (key.split("\x04")[-1], french))
                words = tuple(re.findall("[a-z]{2,}", english.lower()))
                if len(words) >= 6 and words not in seen:
                    seen.add(words)
                    found.append((english, french, program))
        chosen = np.random.default_rng(0).choice(len(found), PER_PROGRAM, replace=False)
        samples += [found[i] for i in chosen]
        rest += [found[i] for i in np.setdiff1d(range(len(found)), chosen)]
    return np.array(samples, dtype=object), np.array(rest, dtype=object)


def unaligned(spaces):
    """Normalise as the inducer does, and pad to one width."""
    width = max(space.vectors.shape[1] for space in spaces)
    for space in spaces:
        vectors = EmbeddingNormalizer().fit_transform(space.vectors)
        yield EmbeddingSpace(np.pad(vectors, ((0, 0), (0, width - vectors.shape[1]))), space.words)


def compare(label, head, switch, train, *tests):
    """Choose C on English training folds, then score both sides of the held-out messages."""
    pipeline = make_pipeline(head, LogisticRegression(max_iter=1000))
    search = GridSearchCV(pipeline, {"logisticregression__C": [0.3, 1, 3, 10, 30]}, cv=3)
    model = search.fit(train[:, 0], train[:, 2]).best_estimator_

    def scores(side):
        return np.array(
            [balanced_accuracy_score(t[:, 2], model.predict(t[:, side])) for t in tests]
        )

    english = scores(0)
    model[0].set_params(**switch)
    french = scores(1)
    row(label, 100 * np.column_stack([english, french, french / english]).ravel())


def text(arguments):
    sample, rest = read_messages(arguments.catalogues)
    split = [
        *train_test_split(sample, test_size=1 / 3, stratify=sample[:, 2], random_state=0),
        rest,
    ]
    print("messages: {:,} to train on, then {:,} and {:,} held out".format(*map(len, split)))
    row("balanced accuracy, %", ["English", "French", "kept"] * 2, "{:>8}")
    compare("tf-idf, shared strings only", TfidfVectorizer(), {}, *split)
    for name in "fr", "pretrained fr":
        pair = load_pair(arguments.data, name)
        english, french = unaligned(pair.spaces)
        head = EmbeddingVectorizer(english)
        compare(f"{name}: no alignment", head, {"embeddings": french}, *split)
        inducer = BootstrapDictionaryInducer(*pair.spaces).fit(*pair.train)
        for pivot in None, "target":
            head = EmbeddingVectorizer(inducer, pivot=pivot)
            compare(f"{name}: pivot={pivot}", head, {"language": "target"}, *split)
