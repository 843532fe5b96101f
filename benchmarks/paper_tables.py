"""Tables 2 and 4 of Kementchedjhi et al. (2018), less Occitan, which has no MUSE list.

With no arguments it downloads fastText's Wikipedia vectors and MUSE's test lists. With --data it
runs the same experiments on a folder of <language>.npz and en-<language>.test.txt files.
"""

import common  # isort: skip
import argparse
from pathlib import Path

import numpy as np

from skprocrustes import BootstrapDictionaryInducer
from skprocrustes.datasets import fetch_fasttext, fetch_muse_dictionary
from skprocrustes.io import read_dictionary, read_embeddings
from skprocrustes.metrics import evaluate

# Each target language, with its support language for Table 4.
PUBLISHED = (
    dict.fromkeys(["ar", "de", "es", "fi", "ru"]),
    {"af": "de", "bs": "ru", "et": "fi", "he": "ar"},
)
LOCAL = dict.fromkeys(["es", "fr", "ru"]), {"ca": "es"}


def print_table(languages, methods, space_of, test_of):
    common.row("", [f"{code} k={k}" for code in [*languages, "ave"] for k in (1, 10)], "{:>8}")
    figures = {method: [] for method in methods}
    source = space_of("en")
    for language, related in languages.items():
        target, test, support = space_of(language), test_of(language), related and space_of(related)
        for method in methods:
            model = BootstrapDictionaryInducer.from_paper(
                source, target, method, [support] * method.startswith("m")
            )
            precision = evaluate(model.fit(), *test, k=(1, 10), unknown="ignore").precision
            figures[method].append([100 * precision[1], 100 * precision[10]])
    for method, rows in figures.items():
        common.row(method.upper(), [*np.ravel(rows), *np.mean(rows, axis=0)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    data = parser.parse_args().data

    def space_of(language):
        return read_embeddings(data / f"{language}.npz") if data else fetch_fasttext(language)

    def test_of(language):
        if data:
            return read_dictionary(data / f"en-{language}.test.txt")
        return fetch_muse_dictionary("en", language, "test")

    high_resource, low_resource = LOCAL if data else PUBLISHED
    print("Table 2")
    print_table(high_resource, ["pa", "gpa"], space_of, test_of)
    print("Table 4")
    print_table(low_resource, ["pa", "gpa", "mgpa", "mgpa+"], space_of, test_of)


if __name__ == "__main__":
    main()
