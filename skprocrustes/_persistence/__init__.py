"""Save fitted models in one file, without pickle. `doc/model_format.rst` describes the format."""

from ._file import load_model, save_model

__all__ = ["load_model", "save_model"]
