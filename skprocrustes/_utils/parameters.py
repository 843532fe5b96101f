"""Parameters that take either an object or the name of a default one."""

from collections.abc import Callable, Mapping
from copy import copy
from typing import Any, ClassVar, Self

from sklearn.base import BaseEstimator, clone


def make_part(value: Any, parameter: str, named: Mapping[str, Callable], method: str) -> Any:
    """Return a fresh object for a parameter: the default that a string names, or a clone."""
    if isinstance(value, str) and value in named:
        return named[value]()
    if isinstance(value, str | type) or not hasattr(value, method):
        raise ValueError(
            f"{parameter} must be one of {list(named)} or an object with a `{method}` method, "
            f"got {value!r}."
        )
    return clone(value, safe=False)


def clone_sharing(estimator: Any, *names: str) -> Any:
    """Clone an estimator, but share these parameters with it, even if they are plain arrays."""
    shell = copy(estimator).set_params(**dict.fromkeys(names))
    twin = BaseEstimator.__sklearn_clone__(shell)
    return twin.set_params(**{name: getattr(estimator, name) for name in names})


class NamedPartsEstimator(BaseEstimator):
    """Lets `set_params(metric__n_neighbors=5)` work while `metric` is still a string."""

    _named_parts: ClassVar[Mapping[str, Mapping[str, Callable]]] = {}

    def set_params(self, **params: Any) -> Self:
        """Set parameters, also those of a part that is given by name."""
        for parameter in {key.partition("__")[0] for key in params if "__" in key}:
            value = params.get(parameter, getattr(self, parameter, None))
            if isinstance(value, str) and value in self._named_parts.get(parameter, ()):
                params[parameter] = self._named_parts[parameter][value]()
        return super().set_params(**params)
