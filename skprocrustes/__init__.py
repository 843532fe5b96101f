"""Align embedding spaces and induce bilingual dictionaries."""

import lazy_loader

__version__ = "0.1.0"

# The names in __init__.pyi are imported on first use, since scikit-learn takes a second to load.
__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name[0].isupper() or name.endswith("_model")]
