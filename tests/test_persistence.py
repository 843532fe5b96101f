import importlib
import inspect
import io
import json
import pickle
import pkgutil
import re
import runpy
import subprocess
import sys
import zipfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.decomposition import PCA
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import skprocrustes
from skprocrustes import BootstrapDictionaryInducer, EmbeddingSpace, ProcrustesAligner, Support
from skprocrustes._persistence import _migrations, _schema, load_model, save_model
from skprocrustes._persistence._document import Record
from skprocrustes.datasets import make_aligned_spaces
from skprocrustes.parallel import TransferTranslator, WordAssociationLearner
from skprocrustes.retrieval import CSLS
from skprocrustes.text import EmbeddingVectorizer

DATA = Path(__file__).with_name("data")
MAKER = runpy.run_path(str(DATA / "make_models.py"))
FIXTURES = sorted(DATA.glob("format*/*.model"))
answer = MAKER["answer"]


@pytest.fixture(scope="module")
def models():
    return MAKER["fit_models"]()


@pytest.fixture(scope="module")
def data():
    return make_aligned_spaces(120, 8, random_state=0)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved.model"


def reloaded(model, path):
    save_model(model, path)
    return load_model(path)


def document_of(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("model.json"))


def rewrite(path, changes, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in (members | changes).items():
            archive.writestr(name, content)


def public_estimators():
    names = [
        module.name for module in pkgutil.walk_packages(skprocrustes.__path__, "skprocrustes.")
    ]
    names = [name for name in names if name != "skprocrustes.cluster"]  # needs Dask; has none
    found = set()
    for module in map(
        importlib.import_module, ["skprocrustes", *(n for n in names if "._" not in n)]
    ):
        for name, kind in inspect.getmembers(module, inspect.isclass):
            is_ours = kind.__module__.startswith("skprocrustes")
            if (
                is_ours
                and issubclass(kind, BaseEstimator)
                and name in getattr(module, "__all__", [name])
            ):
                found.add(kind)
    return found


def layout(models, path):
    """Return, for each of our stored classes, its fields and the kinds of value in them."""
    found = defaultdict(set)

    def kinds(value):
        match value:
            case list() | {"items": _} | {"frozenset": _} | {"set": _}:
                items = value if isinstance(value, list) else next(iter(value.values()))
                return {f"many {kind}" for item in items for kind in kinds(item)}
            case {"tuple": items}:
                return {f"tuple of {kind}" for item in items for kind in kinds(item)}
            case {"dict": [keys, values]}:
                return {f"key {k}" for k in kinds(keys)} | {f"value {k}" for k in kinds(values)}
            case {"fields": fields}:
                return {f"field {k}" for value in fields.values() for k in kinds(value)}
            case {"table": columns}:
                return {f"column {name} {k}" for name in columns for k in kinds(columns[name])}
            case {"object": position}:
                return {objects[position]["class"]}
            case {"array": number}:
                return {f"{arrays[str(number)].ndim}-D {arrays[str(number)].dtype.kind}"}
            case {"scalar": number}:
                return kinds(number)
            case {"float": _}:
                return {"float"}
        return {type(value).__name__}

    for model in models:
        save_model(model, path)
        objects = document_of(path)["objects"]
        with np.load(path) as arrays:
            for entry in objects:
                fields = found[entry["class"]]
                if not _schema.is_foreign(entry["class"]):
                    for field, value in (entry["parameters"] | entry.get("learned", {})).items():
                        fields |= {field, *(f"{field}: {kind}" for kind in kinds(value))}
    return found


def assert_close(actual, expected):
    if isinstance(expected, list):
        for pair in zip(actual, expected, strict=True):
            assert_close(*pair)
    else:
        assert actual == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("file", FIXTURES, ids=lambda file: f"{file.parent.name}-{file.stem}")
def test_files_of_every_format_still_answer(file):
    calls = json.loads(file.with_suffix(".json").read_text())
    model = load_model(file)
    for method, arguments, expected in calls:
        assert_close(answer(model, method, arguments), expected)
    assert clone(model).get_params().keys() == model.get_params().keys()


@pytest.mark.parametrize("file", sorted(DATA.glob("format*/*.bare")), ids=lambda f: f.parent.name)
def test_files_without_vocabularies_know_them_again(file):
    whole = load_model(file.with_suffix(".model"))
    model = load_model(file, spaces=[whole.target, whole.source])
    for method, arguments, expected in json.loads(file.with_suffix(".json").read_text()):
        assert_close(answer(model, method, arguments), expected)
    vectors = whole.source.vectors[:3]
    assert_array_equal(load_model(file).transform(vectors), whole.transform(vectors))


@pytest.mark.parametrize("file", FIXTURES, ids=lambda file: f"{file.parent.name}-{file.stem}")
def test_files_of_every_format_can_be_saved_again(file, path):
    model = reloaded(load_model(file), path)
    for method, arguments, expected in json.loads(file.with_suffix(".json").read_text()):
        assert_close(answer(model, method, arguments), expected)


def test_nothing_stored_has_changed_without_a_migration(models, path):
    files = sorted(DATA.glob(f"format{_migrations.current_format()}/*.model"))
    assert files, "Run tests/data/make_models.py to keep files of this format."
    stored = layout(map(load_model, files), path)
    fresh = layout([models[file.stem][0] for file in files], path)
    assert stored == fresh, "Add a migration to skprocrustes/_persistence/_migrations.py."


def test_the_kept_files_hold_every_stored_class():
    held = {entry["class"] for file in FIXTURES for entry in document_of(file)["objects"]}
    assert held >= set(_schema.SCHEMAS)


@pytest.mark.parametrize("name", _schema.SCHEMAS)
def test_the_schema_is_that_of_the_class_and_of_the_manual(name):
    schema, kind = _schema.SCHEMAS[name], _schema.class_of(name)
    if not _schema.is_foreign(name):
        assert set(schema.parameters) == set(inspect.signature(kind).parameters)
    own = [field for field in schema.learned if not field.endswith("_in_")]
    assert [field for field in own if field not in kind.__doc__] == []
    manual = " ".join((DATA.parents[1] / "doc" / "model_format.rst").read_text().split())
    row = manual.partition(f"* - ``{name}`` ")[2].partition(" * - ")[0]
    assert re.findall(r"``(\w+)``", row.partition(" The ")[0]) == [*schema.parameters, *own]


def test_the_schema_leaves_nothing_learned_out(models, path):
    for model, _ in models.values():
        assert vars(reloaded(model, path)).keys() == vars(model).keys()


def test_a_model_holds_all_of_its_rerankers_weights(models, path):
    save_model(models["few_pairs"][0], path)
    entries = [e for e in document_of(path)["objects"] if "word_weights_" in e.get("learned", ())]
    rankings = [e["learned"]["word_weights_"]["fields"]["ranking"]["fields"] for e in entries]
    assert [ranking["linear"]["fields"]["score"] > 0 for ranking in rankings] == [True, True]


@pytest.mark.parametrize(
    "form",
    [
        pd.Series(["x", "y"], index=["a", "b"]),
        pd.DataFrame({"en": ["a", "b"], "fr": ["x", "y"]}),
        (pd.Series(["a", "b"]), pd.Series([["x"], ["y"]])),
        {"a": "x", "b": "y"}.items(),
    ],
    ids=lambda form: type(form).__name__,
)
def test_a_dictionary_in_any_form_keeps_its_words(form, path):
    loaded = reloaded(Support([[1.0]], form), path)
    assert loaded.dictionary.tolist() == [("a", "x"), ("b", "y")]


def test_every_public_estimator_is_a_stored_class():
    estimators = public_estimators()
    assert {ProcrustesAligner, CSLS, TransferTranslator} <= estimators
    assert [kind for kind in estimators if not _schema.stored_name(kind)] == []


def test_loaded_models_answer_identically(models, path):
    for model, calls in models.values():
        save_model(model, path)
        before = path.read_bytes()
        expected = [answer(model, *call) for call in calls]
        loaded = reloaded(model, path)
        assert path.read_bytes() == before, "A query left a cache in the file."
        assert b"skprocrustes." not in before
        assert type(loaded) is type(model)
        assert [answer(loaded, *call) for call in calls] == expected


def test_a_loaded_inducer_keeps_its_languages_and_attributes(models, path):
    model = models["inducer"][0]
    loaded = reloaded(model, path)
    assert loaded.source is loaded.space("source")
    assert_array_equal(loaded.induce_dictionary(), model.induce_dictionary())
    assert_array_equal(loaded.history_, model.history_)
    assert_array_equal(loaded.dictionary_, model.dictionary_)
    words = model.target.words[:20]
    assert_array_equal(
        *(each.predict(words, source="target", target="third") for each in (model, loaded))
    )


def test_a_model_from_a_gpu_loads_onto_the_cpu(models, path):
    model, calls = models["inducer"]
    save_model(model, path)
    rewrite(path, {"model.json": json.dumps(document_of(path)).replace('"cpu"', '"cuda:99"')})
    assert load_model(path).device == "cuda:99"
    assert answer(load_model(path, device="cpu"), *calls[0]) == answer(model, *calls[0])


def test_a_vectorizer_keeps_its_inducer(models, path):
    inducer = models["inducer"][0]
    texts = [" ".join(inducer.target.words[:9])]
    for embeddings in inducer, FrozenEstimator(inducer):
        vectorizer = EmbeddingVectorizer(embeddings, "target").fit()
        assert_array_equal(reloaded(vectorizer, path).transform(texts), vectorizer.transform(texts))


def test_partial_fit_and_pandas_output_go_on_after_loading(data, path):
    X, Y = pd.DataFrame(data.source.vectors, columns=list("abcdefgh")), data.target.vectors
    with config_context(enable_metadata_routing=True):
        model = (
            ProcrustesAligner().set_output(transform="pandas").set_fit_request(sample_weight=True)
        )
    loaded = reloaded(model.fit(X[:50], Y[:50]), path)
    pd.testing.assert_frame_equal(
        *(each.partial_fit(X[50:], Y[50:]).transform(X) for each in (model, loaded))
    )


@pytest.mark.parametrize("form", ["array", "frame", "odd words"])
@pytest.mark.parametrize("vocabularies", [True, False])
def test_spaces_in_any_form(data, path, form, vocabularies):
    vectors = data.source.vectors
    words = ["nan", "a\nb", "\udce9", "\0", "日本 語", *data.words[5:]]
    space = {
        "array": vectors,
        "frame": pd.DataFrame(vectors, index=pd.Index(words, dtype=object)),
        "odd words": EmbeddingSpace(vectors.astype("f2"), words, counts=np.arange(120)),
    }[form]
    words = list(range(120)) if form == "array" else words
    model = BootstrapDictionaryInducer(space, data.target, preprocessor=PCA(6), max_iter=0)
    save_model(model.fit(words, data.translations), path, vocabularies=vocabularies)
    loaded = load_model(path, spaces=[] if vocabularies else [data.target, space])
    assert answer(loaded, "kneighbors", [words]) == answer(model, "kneighbors", [words])
    assert list(loaded.source) == words
    assert_array_equal(loaded.source.ranks, model.space("source").ranks)


def test_a_dictionary_in_a_frame_is_kept(path):
    frame = pd.DataFrame({"source": ["journal"], "target": ["diary"]})
    loaded = reloaded(TransferTranslator(frame), path).fit(["un fichier"], ["a file"])
    assert loaded.predict(["journal"]).tolist() == ["diary"]


def test_without_vocabularies(models, path):
    model, calls = models["inducer"]
    spaces = [model.space(language) for language in (2, 0, 1)]
    save_model(model, path)
    size = path.stat().st_size
    with pytest.raises(ValueError, match="lacks no vocabulary"):
        load_model(path, spaces=spaces)
    save_model(model, path, vocabularies=False)
    assert path.stat().st_size < size - sum(space.vectors.nbytes for space in spaces)

    bare, vectors = load_model(path), model.source.vectors[:5]
    assert_array_equal(bare.transform(vectors), model.transform(vectors))
    for ask in lambda: bare.predict(["a"]), lambda: bare.predict(vectors), bare.fit:
        with pytest.raises(ValueError, match="without its vocabularies"):
            ask()

    save_model(bare, path)
    loaded = load_model(path, spaces=spaces)
    assert answer(loaded, *calls[0]) == answer(model, *calls[0])
    changed = EmbeddingSpace(spaces[0].vectors * 2, spaces[0].words)
    for wrong in spaces[1:], [changed, *spaces[1:]]:
        with pytest.raises(ValueError, match="lacks a vocabulary .* 400 words"):
            load_model(path, spaces=wrong)


def test_paired_rows_are_no_vocabulary(models, path):
    model, calls = models["paired"]
    save_model(model, path, vocabularies=False)
    assert answer(load_model(path), *calls[0]) == answer(model, *calls[0])


class OwnMetric(CSLS):
    pass


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (WordAssociationLearner(analyzer=str.split), "'analyzer' .* str.split"),
        (ProcrustesAligner(metric=OwnMetric()), "'metric' .* OwnMetric"),
        (
            BootstrapDictionaryInducer(aligner=ProcrustesAligner(metric=lambda: 0)),
            "'aligner__metric'",
        ),
        (BootstrapDictionaryInducer(support=[Support([[1.0]], iter([]))]), "'support__dictionary'"),
        (make_pipeline(FunctionTransformer(), ProcrustesAligner()), "'functiontransformer'"),
        (GridSearchCV(ProcrustesAligner(), {}), "best_estimator_"),
        ("a path", "must be an estimator"),
    ],
)
def test_an_unknown_part_is_named_and_the_old_file_kept(model, message, path):
    path.write_text("old")
    with pytest.raises(ValueError, match=message):
        save_model(model, path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_damage_is_never_silent(models, path):
    model, calls = models["procrustes"]
    save_model(model, path)
    whole, expected, n_refused = path.read_bytes(), answer(model, *calls[0]), 0
    for at in range(0, len(whole), 11):
        for damaged in whole[:at], whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :]:
            path.write_bytes(damaged)
            try:
                loaded = load_model(path)
            except ValueError as error:
                assert "saved.model is damaged" in str(error)
                n_refused += 1
            else:  # a date, say
                assert answer(loaded, *calls[0]) == expected
    assert n_refused > len(whole) / 11


def test_other_files_are_refused(path, tmp_path):
    path.write_bytes(pickle.dumps(ProcrustesAligner()))
    np.savez(tmp_path / "vectors.npz", vectors=np.eye(2))
    for file in path, tmp_path / "vectors.npz":
        with pytest.raises(ValueError, match="not a model"):
            load_model(file)
    with pytest.raises(FileNotFoundError):
        load_model(tmp_path / "missing")


def test_only_listed_classes_and_plain_arrays_are_built(models, path):
    pickled, huge = io.BytesIO(), io.BytesIO()
    np.save(pickled, np.array([{}], object))
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**12,)}
    np.lib.format.write_array_header_1_0(huge, header)
    save_model(models["procrustes"][0], path)
    foreign = document_of(path) | {"objects": [{"class": "collections:Counter", "parameters": {}}]}
    for changes, compression, message in [
        ({"model.json": json.dumps(foreign)}, zipfile.ZIP_STORED, "not a class"),
        ({"0.npy": pickled.getvalue()}, zipfile.ZIP_STORED, "not the plain array"),
        ({"0.npy": huge.getvalue()}, zipfile.ZIP_STORED, "not the plain array"),
        ({}, zipfile.ZIP_DEFLATED, "compressed"),
    ]:
        save_model(models["procrustes"][0], path)
        rewrite(path, changes, compression)
        with pytest.raises(ValueError, match=message):
            load_model(path)


def test_older_files_are_migrated_and_newer_ones_refused(path):
    def rename(record):
        return Record(
            "InvertedSoftmax", {"parameters": {"beta": record.fields["parameters"]["n_neighbors"]}}
        )

    save_model(CSLS(3), path)
    _migrations.MIGRATIONS.append(rename)
    try:
        assert reloaded(load_model(path), path).get_params() == {"beta": 3}
    finally:
        _migrations.MIGRATIONS.pop()
    with pytest.raises(ValueError, match="newer release.*upgrade"):
        load_model(path)


def test_loading_an_aligner_imports_nothing_heavy():
    code = (
        "import sys, skprocrustes._cli, skprocrustes.plot\n"
        "skprocrustes.load_model(sys.argv[1])\n"
        "print({'numba', 'matplotlib'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, DATA / "format1" / "procrustes.model"]
    assert subprocess.check_output(command, text=True).strip() == "set()"
