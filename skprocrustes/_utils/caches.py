"""Where downloads and other slow results are kept."""

import os
from pathlib import Path

from sklearn.datasets import get_data_home


def cache_folder(data_home: str | os.PathLike | None = None) -> Path:
    folder = Path(get_data_home(data_home), "skprocrustes")
    folder.mkdir(exist_ok=True)
    return folder
