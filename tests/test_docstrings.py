import importlib
import inspect

import pytest

MODULES = "", ".datasets", ".induction", ".io", ".metrics", ".parallel", ".plot", ".retrieval"


def public_functions():
    for module in (
        importlib.import_module(f"skprocrustes{m}") for m in (*MODULES, ".search", ".text")
    ):
        for item in (getattr(module, name) for name in module.__all__):
            members = inspect.getmembers(item) if inspect.isclass(item) else [("", item)]
            for name, member in members:
                is_ours = inspect.isroutine(member) and "skprocrustes" in str(
                    getattr(member, "__module__", "")
                )
                if is_ours and not name.startswith("_"):
                    yield member


@pytest.mark.parametrize(
    "function", dict.fromkeys(public_functions()), ids=lambda f: f.__qualname__
)
def test_parameters_and_results_are_documented(function):
    signature, text = inspect.signature(function), inspect.getdoc(function)
    names = [name for name in signature.parameters if name != "self"]
    section = text.partition("Parameters\n---")[2]
    assert [name for name in names if name not in section] == []
    assert signature.return_annotation is None or "Returns\n---" in text or "Yields\n---" in text
