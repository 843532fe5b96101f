"""Run the command line beside VecMap's scripts, as a user would: processes and text files.

Usage: python benchmarks/command_line.py DATA [speed] [real] [start_up] [export] --vecmap FOLDER

speed:    from two text files to a saved model and a score, on synthetic vectors. The environment
          variable N_WORDS sets their number (default 200000).
real:     the same on the English and French vectors.
start_up: help, and one word from a saved model, beside an import of scikit-learn.
export:   the P@1 that VecMap's evaluation gives our exported English and French vectors.
"""

import json
import os
import re
import sys

import common  # isort: skip
import numpy as np
from common import in_files, python

ALIGN = "align source.vec target.vec --dictionary train.txt --test test.txt --output model"
MAPPED = "source.mapped.vec target.mapped.vec"


def ours(folder, command):
    """Return the seconds and P@1, with unknown words left out as VecMap leaves them."""
    options = "--unknown", "ignore", "--json", "--quiet"
    seconds, printed = python(folder, "-m", "skprocrustes", *command.split(), *options)
    return seconds, 100 * json.loads(printed)["P@1"]


def vecmap(arguments, folder, script, options):
    if arguments.vecmap is None:
        sys.exit("Pass a checkout of github.com/artetxem/vecmap as --vecmap.")
    return python(folder, arguments.vecmap.resolve() / script, *options.split())


def vecmap_mapping(arguments, folder):
    options = f"--supervised train.txt source.vec target.vec {MAPPED}"
    return vecmap(arguments, folder, "map_embeddings.py", options)[0]


def vecmap_evaluation(arguments, folder):
    options = f"{MAPPED} -d test.txt --retrieval csls"
    seconds, printed = vecmap(arguments, folder, "eval_translation.py", options)
    return seconds, float(re.search(r"Accuracy: *([\d.]+)", printed)[1])


def speed(arguments):
    from_files(arguments, common.large_pair(int(os.environ.get("N_WORDS", 200_000))))


def real(arguments):
    from_files(arguments, common.load_pair(arguments.data, "fr"))


def from_files(arguments, pair):
    print(f"{pair.spaces[0]}, {len(pair.train[0])} training and {len(pair.test[0])} test words")
    with in_files(pair) as folder:
        mapping = vecmap_mapping(arguments, folder)
        scoring, their_p1 = vecmap_evaluation(arguments, folder)
        seconds, p1 = ours(folder, ALIGN)
    common.row("", ["seconds", "P@1"], "{:>8}")
    common.row("VecMap mapping", [mapping])
    common.row("VecMap mapping and evaluation", [mapping + scoring, their_p1])
    common.row("skprocrustes align", [seconds, p1])
    common.row("times as fast", [(mapping + scoring) / seconds], "{:8.2f}")


def start_up(arguments):
    with in_files(common.load_pair(arguments.data, "fr")) as folder:
        ours(folder, ALIGN)
        jobs = {
            "import sklearn.linear_model": ["-c", "import sklearn.linear_model"],
            "--help": ["-m", "skprocrustes", "--help"],
            "translate, one word": ["-m", "skprocrustes", "translate", "model", "horse"],
        }
        rounds = [[python(folder, *job)[0] for job in jobs.values()] for _ in range(7)]
    common.row("", ["seconds", "ratio"], "{:>8}")
    for name, seconds in zip(jobs, least := np.min(rounds, axis=0), strict=True):
        common.row(name, [seconds, seconds / least[0]], "{:8.2f}")


def export(arguments):
    common.row("English-French", ["P@1"], "{:>8}")
    with in_files(common.load_pair(arguments.data, "fr")) as folder:
        vecmap_mapping(arguments, folder)
        common.row("VecMap's vectors, its evaluation", [vecmap_evaluation(arguments, folder)[1]])
        common.row("our model", [ours(folder, ALIGN)[1]])
        _, p1 = ours(folder, f"export model {MAPPED} --force --test test.txt")
        common.row("our vectors, our evaluation", [p1])
        common.row("our vectors, VecMap's evaluation", [vecmap_evaluation(arguments, folder)[1]])


if __name__ == "__main__":
    common.parse(__doc__, {f.__name__: f for f in (speed, real, start_up, export)}, "vecmap")
