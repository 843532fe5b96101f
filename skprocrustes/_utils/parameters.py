"""Parameters that take either an object or the name of a default one."""

from collections.abc import Callable, Mapping
from copy import copy
from typing import Any, ClassVar, Self

from sklearn.base import BaseEstimator, clone


def make_part(value: Any, parameter: str, named: Mapping[str, Callable], *methods: str) -> Any:
    """Return a fresh, checked object: the default that a string names, or a clone."""
    if isinstance(value, str) and value in named:
        return named[value]()
    if isinstance(value, str | type) or not all(callable(getattr(value, m, None)) for m in methods):
        options = f"one of {list(named)} or " if named else ""
        raise ValueError(
            f"{parameter} must be {options}an object with the method "
            f"{' and '.join(f'`{method}`' for method in methods)}, got {value!r}."
        )
    part = clone(value, safe=False)
    if hasattr(part, "_check_parameters"):
        part._check_parameters()
    return part


def clone_sharing(estimator: Any, *names: str) -> Any:
    """Clone an estimator, but share these parameters with it, even if they are plain arrays."""
    shell = copy(estimator).set_params(**dict.fromkeys(names))
    twin = BaseEstimator.__sklearn_clone__(shell)
    return twin.set_params(**{name: getattr(estimator, name) for name in names})


class NamedPartsEstimator(BaseEstimator):
    """Lets `set_params(metric__n_neighbors=5)` work while `metric` is still a string."""

    _named_parts: ClassVar[Mapping[str, Mapping[str, Callable]]] = {}

    def set_params(self, **params: Any) -> Self:
        """Set parameters, also those of a part that is given by name.

        Parameters
        ----------
        **params
            The new values. A nested name turns a string into the object that it stands for.

        Returns
        -------
        self
        """
        for parameter in {key.partition("__")[0] for key in params if "__" in key}:
            value = params.get(parameter, getattr(self, parameter, None))
            if isinstance(value, str) and value in self._named_parts.get(parameter, ()):
                params[parameter] = self._named_parts[parameter][value]()
        return super().set_params(**params)

    def _part(self, parameter: str, *methods: str) -> Any:
        return make_part(
            getattr(self, parameter), parameter, self._named_parts[parameter], *methods
        )
