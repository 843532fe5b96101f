"""Run the command line beside VecMap's scripts, as a user would: processes and text files.

Usage: python benchmarks/command_line.py DATA [speed] [export] --vecmap FOLDER

speed:  from two text files to a saved model and a score, on synthetic vectors. The environment
        variable N_WORDS sets their number (default 200000).
export: the P@1 that VecMap's evaluation gives our exported English and French vectors.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import common

from skprocrustes.io import write_dictionary, write_embeddings

ALIGN = "align source.vec target.vec --dictionary train.txt --test test.txt --output model"
MAPPED = "source.mapped.vec target.mapped.vec"


@contextmanager
def in_files(pair):
    with tempfile.TemporaryDirectory() as folder:
        for name, space in zip(["source.vec", "target.vec"], pair.spaces, strict=True):
            write_embeddings(Path(folder, name), space)
        for part in "train", "test":
            write_dictionary(Path(folder, f"{part}.txt"), *pair[part])
        yield folder


def python(folder, *arguments):
    """Return a fresh process's seconds and output."""
    command = [sys.executable, *arguments]
    return common.timed(lambda: subprocess.check_output(command, cwd=folder, text=True))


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
    pair = common.large_pair(int(os.environ.get("N_WORDS", 200_000)))
    print(f"{pair.spaces[0]}, {len(pair.train[0])} training and {len(pair.test[0])} test words")
    with in_files(pair) as folder:
        del pair
        mapping = vecmap_mapping(arguments, folder)
        scoring, their_p1 = vecmap_evaluation(arguments, folder)
        seconds, p1 = ours(folder, ALIGN)
    common.row("", ["seconds", "P@1"], "{:>8}")
    common.row("VecMap mapping", [mapping])
    common.row("VecMap mapping and evaluation", [mapping + scoring, their_p1])
    common.row("skprocrustes align", [seconds, p1])
    common.row("times as fast", [(mapping + scoring) / seconds], "{:8.2f}")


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
    common.parse(__doc__, {"speed": speed, "export": export}, "vecmap")
