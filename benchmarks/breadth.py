"""Time every estimator and command at several sizes, directly and through scikit-learn's wrappers.

Milliseconds. "cold" is the first fit and one-word query in a new process, after the imports.
"""

import common  # isort: skip
import gzip
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polib
from common import in_files, python, row, timed
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from skprocrustes import BootstrapDictionaryInducer as Inducer
from skprocrustes import (
    EmbeddingAdapter,
    EmbeddingNormalizer,
    EmbeddingSpace,
    GeneralizedProcrustesAligner,
    MeaningChangeDetector,
    ProcrustesAligner,
    ShapeAligner,
    load_model,
    save_model,
)
from skprocrustes.io import write_embeddings
from skprocrustes.parallel import (
    TermExtractor,
    TransferTranslator,
    WordAssociationLearner,
    check_terms,
)
from skprocrustes.search import ExactSearch
from skprocrustes.text import EmbeddingVectorizer

SIZES = [(1000, 50), (1000, 768), (12_000, 96), (12_000, 768), (120_000, 96)]  # words and width
N_SENTENCES = 3000, 30_000
COMMAND_SIZES = [(1000, 50, 3000), (30_000, 128, 30_000)]  # words, width and sentences
LANGUAGES = "fr", "en"
COMMANDS = [
    "embed fr.txt -o fr.npz",
    "align source.vec target.vec -d train.txt -o model",
    "translate model WORD",
    "evaluate model test.txt",
    "induce model -o induced.tsv",
    "export model a.vec b.vec",
    "migrate store.npz sample.npz -o moved.npy",
    "associate fr.txt en.txt -o associations.tsv",
    "terms fr.txt en.txt --languages fr,en -o terms.tsv",
    "check fr.txt en.txt --languages fr,en -g terms.tsv -o report.tsv",
    "pretranslate empty.po fr.txt en.txt --languages fr,en -o drafts.po",
]


class Clock(dict):
    def __call__(self, name, work, repeats=1):
        self[name], result = timed(work, repeats)
        return result


def table(columns, results):
    row("", columns, "{:>10}")
    for name in results[0]:
        row(name, 1000 * np.array([times[name] for times in results]), "{:10.1f}")


def sentences(data, n_pairs):
    """Return training pairs, and 1,000 other source sentences."""
    with gzip.open(data / "parallel" / "fr-en.corpus.tsv.gz", "rt", encoding="utf-8") as file:
        pairs = [line.rstrip("\n").split("\t")[:2] for line in file]
    drawn = [pairs[at] for at in np.random.default_rng(0).permutation(len(pairs))]
    return *map(list, zip(*drawn[:n_pairs], strict=True)), [pair[0] for pair in drawn[-1000:]]


def measure(n_words, width):
    warnings.simplefilter("ignore")
    pair = common.large_pair(n_words, width)
    vectors, words, clock = pair.spaces[0].vectors, pair.test[0], Clock()
    X, Y = (s.vectors[s.lookup(w)] for s, w in zip(pair.spaces, pair.train, strict=True))

    once = Inducer(*pair.spaces, max_iter=0)
    clock("cold: one fit, one word", lambda: once.fit(*pair.train).predict(words[:1]))
    clock("one fit", lambda: once.fit(*pair.train))
    clock("  first score", lambda: once.score(*pair.test))
    clock("  predict one", lambda: once.predict(words[:1]), 5)
    clock("  predict many", lambda: once.predict(words))
    clock("  transform one", lambda: once.transform(words[:1]), 5)
    clock("  pipeline, predict one", lambda: make_pipeline(once).predict(words[:1]), 5)
    grid = GridSearchCV(once, {"metric": ["cosine", "csls"]}, cv=2, refit=False)
    clock("  grid search, four fits", lambda: grid.fit(*pair.train))
    default = clock("default fit", lambda: Inducer(*pair.spaces).fit(*pair.train))
    clock("  first kneighbors of many", lambda: default.kneighbors(words))
    clock("  kneighbors of one", lambda: default.kneighbors(words[:1]), 5)
    guessing = default.set_params(handle_unknown="guess")
    clock("  guess 100", lambda: guessing.predict([word + "s" for word in words[:100]]))
    clock("  suggest 100", lambda: default.suggest(100))
    clock("  joint_space", lambda: default.joint_space("source"))
    with tempfile.TemporaryDirectory() as folder:
        clock("  save_model", lambda: save_model(default, Path(folder, "model")))
        clock(
            "  load_model, one word", lambda: load_model(Path(folder, "model")).predict(words[:1])
        )
    texts = [" ".join(own) for own in np.random.default_rng(0).choice(words, (5000, 20))]
    clock("vectorise 5,000 texts", lambda: EmbeddingVectorizer(default).fit_transform(texts))
    adapter = clock("adapter: fit", lambda: EmbeddingAdapter().fit(X, Y))
    clock("adapter: transform all", lambda: adapter.transform(vectors))
    later = EmbeddingSpace(vectors[:, ::-1] + pair.spaces[1].vectors / 4, pair.spaces[0].words)
    clock("meaning change: fit", lambda: MeaningChangeDetector().fit(pair.spaces[0], later))
    shapes = (vectors[0] + vectors[:20_000] / 10).reshape(-1, width // 2, 2)
    clock("shapes: fit_transform", lambda: ShapeAligner().fit_transform(shapes))
    clock("normalise all", lambda: EmbeddingNormalizer().fit_transform(vectors))
    for aligner in ProcrustesAligner(), GeneralizedProcrustesAligner():
        clock(f"{type(aligner).__name__}.fit", lambda a=aligner: a.fit(X, Y))
    aligner = ProcrustesAligner().fit(X, Y)
    clock("aligner: transform one", lambda: aligner.transform(X[:1]), 5)
    clock("aligner: transform all", lambda: aligner.transform(vectors))
    clock("aligner: score", lambda: aligner.score(X, Y))
    pipeline = make_pipeline(EmbeddingNormalizer(), ProcrustesAligner())
    clock("aligner: pipeline fit", lambda: pipeline.fit(X, Y))
    grid = GridSearchCV(pipeline, {"procrustesaligner__center": [True, False]}, cv=2, refit=False)
    clock("aligner: grid search, four fits", lambda: grid.fit(X, Y))
    clock("search, one query", lambda: ExactSearch().top_k(X[:1], vectors, 10), 2)
    clock("search, many", lambda: ExactSearch().top_k(X[:1000], vectors, 10))
    clock["bare product"] = common.bare_product(vectors[:2000], vectors) * max(1, n_words / 2000)
    return dict(clock)


def operations(arguments):
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        results = [fresh.submit(measure, *size).result() for size in SIZES]
    table([f"{n // 1000}k x{width}" for n, width in SIZES], results)


def measure_text(sources, targets, others):
    clock = Clock()
    learner = clock("associations: fit", lambda: WordAssociationLearner().fit(sources, targets))
    clock("  align 1,000", lambda: learner.align(sources[:1000], targets[:1000]))
    terms = clock("terms: fit", lambda: TermExtractor(LANGUAGES).fit(sources, targets)).terms_
    clock("check_terms", lambda: check_terms(sources, targets, terms[:500], languages=LANGUAGES))
    translator = clock("translator: fit", lambda: TransferTranslator().fit(sources, targets))
    clock("  predict 1,000", lambda: translator.predict(others))
    clock("  predict one", lambda: translator.predict(others[:1]), 5)
    clock("from_texts", lambda: EmbeddingSpace.from_texts(sources))
    return clock


def text(arguments):
    measure_text(*sentences(arguments.data, 500))  # loads the kernels and the word lists
    table(N_SENTENCES, [measure_text(*sentences(arguments.data, n)) for n in N_SENTENCES])


def measure_commands(data, n_words, width, n_sentences):
    pair, (*sides, others), times = (
        common.large_pair(n_words, width),
        sentences(data, n_sentences),
        {},
    )
    with in_files(pair) as folder:
        for language, lines in zip(LANGUAGES, sides, strict=True):
            Path(folder, f"{language}.txt").write_text("\n".join(lines) + "\n", "utf-8")
        catalogue = polib.POFile()
        catalogue.metadata["Content-Type"] = "text/plain; charset=UTF-8"
        catalogue.extend(polib.POEntry(msgid=source) for source in dict.fromkeys(others))
        catalogue.save(str(Path(folder, "empty.po")))
        rows = pair.spaces[1].lookup(pair.train[1])
        write_embeddings(Path(folder, "store.npz"), pair.spaces[0])
        write_embeddings(
            Path(folder, "sample.npz"), EmbeddingSpace(pair.spaces[1].vectors[rows], pair.train[0])
        )
        for command in COMMANDS:
            line = command.replace("WORD", pair.test[0][0]).split()
            # 3 is for a failed alignment and 4 for departures that were found.
            times[line[0]] = python(folder, "-m", "skprocrustes", *line, "-q", statuses=(0, 3, 4))[
                0
            ]
    return times


def commands(arguments):
    table(["small", "large"], [measure_commands(arguments.data, *size) for size in COMMAND_SIZES])


if __name__ == "__main__":
    common.parse(__doc__, {f.__name__: f for f in (operations, text, commands)})
