"""Measure the memory that `skprocrustes migrate` takes for two million vectors."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from common import row
from uses_sentences import embeddings

N_ROWS, N_PAIRS, GROUP = 2_000_000, 10_000, 20_000
# A child inherits its parent's peak, so a small process stands between.
MEASURE = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "skprocrustes", *sys.argv[1:]], check=True, stdout=sys.stderr)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), usage.ru_utime + usage.ru_stime)
"""


def table(vectors, start):
    ids = [f"document-{at:027}" for at in range(start, start + len(vectors))]  # as long as a UUID
    lists = pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
    return pa.table({"id": ids, "embedding": lists})


def migrate(arguments):
    old, new = (
        embeddings(arguments.data, arguments.cache, m)["documents"] for m in ("MiniLM", "e5")
    )
    row(f"{N_ROWS:,} x 384 from Parquet to", ["peak GB", "CPU s"], "{:>8}")
    with tempfile.TemporaryDirectory(dir=arguments.cache) as folder:
        store, sample = Path(folder, "store.parquet"), Path(folder, "sample.parquet")
        pq.write_table(table(new[:N_PAIRS], 0), sample)
        schema = table(old[:1], 0).schema
        with pq.ParquetWriter(store, schema, use_dictionary=False, compression=None) as writer:
            for start in range(0, N_ROWS, GROUP):
                writer.write_table(table(old[:GROUP], start))
        for suffix in ".parquet", ".safetensors", ".npy":
            output = Path(folder, "moved").with_suffix(suffix)
            command = sys.executable, "-c", MEASURE, "migrate", store, sample, "-q", "-o", output
            peak, seconds = np.array(subprocess.check_output(command).split(), float)
            row(suffix, [peak / 1e9, seconds], "{:8.2f}")
            output.unlink()
