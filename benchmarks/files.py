"""Read and write text vectors, beside gensim and VecMap.

Usage: python benchmarks/files.py VECMAP_FOLDER [--rows 200000]

Each job runs in a fresh process, on one core. All readers read the file that VecMap wrote.
Memory is the rise in peak resident size, in units of the float32 array.
"""

import argparse
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from skprocrustes import EmbeddingSpace
from skprocrustes.io import read_embeddings, write_embeddings

WIDTH = 300


def peak_bytes():
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def make_vectors(n_rows):
    vectors = np.random.default_rng(0).standard_normal((n_rows, WIDTH), dtype=np.float32)
    vectors *= 0.2
    return [f"word{row}" for row in range(n_rows)], vectors


def measure(action, tool, path, args):
    """Return wall seconds, CPU seconds and memory; a writer's memory includes its array."""
    sys.path.insert(0, args.vecmap)
    import embeddings as vecmap

    floor = peak_bytes()
    words, vectors = make_vectors(args.rows) if action == "write" else (None, None)
    wall, cpu = time.perf_counter(), time.process_time()
    if tool == "VecMap":
        with open(path, action[0], encoding="utf-8", errors="surrogateescape") as file:
            if action == "write":
                vecmap.write(words, vectors, file)
            else:
                words, vectors = vecmap.read(file, dtype="float32")
    elif tool == "gensim":
        vectors = KeyedVectors.load_word2vec_format(path).vectors
    elif action == "write":
        write_embeddings(path, EmbeddingSpace(vectors, words))
    else:
        vectors = read_embeddings(path).vectors
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    memory = (peak_bytes() - floor) / vectors.nbytes
    np.testing.assert_allclose(vectors[:100], make_vectors(100)[1], rtol=1e-5)
    return wall, cpu, memory


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vecmap", help="a checkout of github.com/artetxem/vecmap")
    parser.add_argument("--rows", type=int, default=200_000)
    args = parser.parse_args()
    jobs = {"write": ["skprocrustes", "VecMap"], "read": ["skprocrustes", "VecMap", "gensim"]}
    print(f"{args.rows:,} x {WIDTH:<14} wall s   CPU s  memory  wall / ours")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, max_tasks_per_child=1) as pool,
    ):
        for action, tools in jobs.items():
            walls = []
            for tool in tools:
                path = str(Path(folder, f"{tool if action == 'write' else 'VecMap'}.vec"))
                wall, cpu, memory = pool.submit(measure, action, tool, path, args).result()
                walls.append(wall)
                ratio = wall / walls[0]
                print(f"{action:6}{tool:17}{wall:8.2f}{cpu:8.2f}{memory:8.2f}{ratio:13.2f}")


if __name__ == "__main__":
    main()
