"""Run MUSE and VecMap, unchanged, from checkouts outside this repository."""

import json
import os
import re
import runpy
import subprocess
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from unittest import mock

import numpy as np
from common import timed

from skprocrustes import EmbeddingSpace
from skprocrustes.io import write_embeddings


def equal_widths(spaces):
    """The peers need equal widths, so pad the narrower space with faint noise."""
    width, random = max(s.vectors.shape[1] for s in spaces), np.random.default_rng(0)
    for space in spaces:
        noise = random.normal(0, 1e-3, (len(space), width - space.vectors.shape[1]))
        yield EmbeddingSpace(np.hstack([space.vectors, noise], dtype=np.float32), space.words)


def muse(checkout, pair):
    """Return the seconds of `supervised.py`, and the P@1 of its best epoch on the test list."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = equal_widths(pair.spaces)
        options = {
            "src_emb": Path(folder, "source.vec"),
            "tgt_emb": Path(folder, "target.vec"),
            "emb_dim": source.vectors.shape[1],
            "dico_train": pair.files["train"].resolve(),
            "dico_eval": pair.files["test"].resolve(),
            "normalize_embeddings": "center",
            "exp_path": folder,
            "export": "",
            "cuda": False,
        }
        write_embeddings(options["src_emb"], source)
        write_embeddings(options["tgt_emb"], target)
        command = [
            sys.executable,
            "-c",
            _WITHOUT_FAISS,
            *(f"--{k}={v}" for k, v in options.items()),
        ]
        environment = os.environ | {"TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1"}
        seconds, done = timed(
            lambda: subprocess.run(
                command, cwd=checkout, env=environment, capture_output=True, text=True, check=True
            )
        )
    epochs = map(json.loads, re.findall(r"__log__:(.*)", done.stderr))
    return seconds, max(epoch["precision_at_1-csls_knn_10"] for epoch in epochs)


# Hide faiss, which the search benchmark installs, so that MUSE searches with PyTorch.
_WITHOUT_FAISS = """
import runpy, sys
sys.modules["faiss"] = None
runpy.run_path("supervised.py", run_name="__main__")
"""


class Enough(Exception):
    """Stops VecMap's self-learning once enough passes have been timed."""


def vecmap(checkout, script, spaces, arguments, log=None):
    """Run a VecMap script on spaces in memory; return its seconds, output and written spaces."""
    sys.path.insert(0, str(checkout))
    import embeddings

    unread = [(space.words.tolist(), space.vectors.astype(np.float32)) for space in spaces]
    written, output = [], StringIO()
    with (
        mock.patch.object(embeddings, "read", lambda *_, **__: unread.pop(0)),
        mock.patch.object(
            embeddings, "write", lambda words, matrix, _: written.append((matrix, words))
        ),
        mock.patch.object(sys, "argv", [script, *map(str, arguments)]),
        redirect_stdout(output),
        redirect_stderr(log or sys.stderr),
    ):
        seconds, _ = timed(lambda: runpy.run_path(str(checkout / script), run_name="__main__"))
    return seconds, output.getvalue(), [EmbeddingSpace(*parts) for parts in written]


def vecmap_supervised(checkout, spaces, train_file, test_file):
    """Return the seconds of mapping plus CSLS evaluation, without file handling, and P@1."""
    files = [os.devnull] * 4
    mapping, _, mapped = vecmap(
        checkout, "map_embeddings.py", spaces, ["--supervised", train_file, *files]
    )
    arguments = [*files[:2], "-d", test_file, "--retrieval", "csls"]
    scoring, printed, _ = vecmap(checkout, "eval_translation.py", mapped, arguments)
    return mapping + scoring, float(re.search(r"Accuracy: *([\d.]+)", printed)[1])


def vecmap_pass_seconds(checkout, pair, n_passes=3):
    """Time passes of self-learning from 25 pairs, by the moments at which it reports them."""
    import time

    moments = []

    class Log(StringIO):
        def write(self, text):
            if text.startswith("ITERATION"):
                moments.append(time.perf_counter())
            if len(moments) > n_passes:
                raise Enough

    arguments = ["--semi_supervised", pair.files["train25"], *[os.devnull] * 4, "--verbose"]
    try:
        vecmap(checkout, "map_embeddings.py", pair.spaces, arguments, Log())
    except Enough:
        return (moments[-1] - moments[0]) / n_passes
    raise RuntimeError("VecMap stopped before enough passes had been timed.")
