"""The paper's recipe and the default inducer against MUSE's supervised.py, on the full seed."""

import common  # isort: skip
import numpy as np
import peers
from common import row, run

from skprocrustes import BootstrapDictionaryInducer as Inducer


def compare(arguments):
    row(
        "",
        ["MUSE", "PA", "GPA", "MUSE s", "PA s", "GPA s", "default s", "xPA", "xGPA", "xdefault"],
        "{:>9}",
    )
    accuracies = []
    for name in arguments.pairs:
        pair = common.load_pair(arguments.data, name)
        seconds, p1 = peers.muse(arguments.muse, pair) if arguments.muse else (np.nan, np.nan)
        pa, gpa = (
            run(Inducer.from_paper(*pair.spaces, m), pair.train, pair.test) for m in ("pa", "gpa")
        )
        times = np.array(
            [pa.seconds, gpa.seconds, run(Inducer(*pair.spaces), pair.train, pair.test).fit]
        )
        accuracies.append([p1, pa.p1, gpa.p1])
        row(name, [*accuracies[-1], seconds, *times, *seconds / times], "{:9.1f}")
    row("mean", np.mean(accuracies, axis=0), "{:9.1f}")


if __name__ == "__main__":
    common.parse(__doc__, {"compare": compare}, "muse")
