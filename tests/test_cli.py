import errno
import io
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from sklearn.utils import Bunch

from skprocrustes import BootstrapDictionaryInducer, EmbeddingSpace, ProcrustesAligner, demo
from skprocrustes._cli import _arguments, main
from skprocrustes._persistence import load_model, save_model
from skprocrustes._utils.atomic import atomic_write
from skprocrustes.datasets import make_aligned_spaces
from skprocrustes.induction import SEEDS
from skprocrustes.io import read_dictionary, read_embeddings, write_dictionary, write_embeddings
from skprocrustes.retrieval import METRICS

DATA = make_aligned_spaces(400, 16, n_spaces=3, noise=0.3, random_state=0)
WORDS, TRANSLATIONS = DATA.words[300:], DATA.translations[300:]
ALIGN = "align", "en.vec", "fr.vec", "--dictionary", "train.txt"
QUICK = *ALIGN, "--max-iter", "0"
COMMAND = sys.executable, "-m", "skprocrustes"


@pytest.fixture(scope="module")
def model():
    inducer = BootstrapDictionaryInducer(DATA.source, DATA.target, max_iter=2)
    return inducer.fit(DATA.words[:300], DATA.translations[:300])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, model):
    monkeypatch.chdir(tmp_path)
    for name, space in zip(["en.vec", "fr.vec", "es.vec"], DATA.spaces, strict=True):
        write_embeddings(name, space)
    write_dictionary("train.txt", DATA.words[:300], DATA.translations[:300])
    write_dictionary("test.txt", WORDS, TRANSLATIONS)
    save_model(model, "model")


@pytest.fixture
def run(capsys, monkeypatch):
    def run(*arguments, stdin=b"", status=0):
        arguments = [*arguments[0].split(), *arguments[1:]]
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            found = main(arguments)
        except SystemExit as stop:
            found = stop.code
        out, err = capsys.readouterr()
        assert found == status, err
        return Bunch(out=out, err=err, rows=[line.split("\t") for line in out.splitlines()])

    return run


def snapshot():
    return {path: path.read_bytes() for path in Path().iterdir()}


def test_align_fits_as_the_library_does(run, model):
    done = run(*ALIGN, "--max-iter", "2", "--test", "test.txt", "-o", "new", "--json")
    report = json.loads(done.out)
    assert report["P@1"] == model.score(WORDS, TRANSLATIONS) > 0.8
    assert (report["seed_coverage"], report["pairs"]) == (1, len(model.dictionary_))
    assert "Reading en.vec" in done.err
    assert load_model("new").predict(WORDS).tolist() == model.predict(WORDS).tolist()


@pytest.mark.filterwarnings("default")
def test_a_failed_alignment_has_its_own_status_and_is_still_written(run):
    assert json.loads(run(*QUICK, "-o", "new", "--json").out)["aligned"] is True
    noise = np.random.default_rng(0).normal(size=DATA.target.vectors.shape)
    write_embeddings("fr.vec", EmbeddingSpace(noise, DATA.target.words))
    done = run(*QUICK, "-o", "new", "--json", status=3)
    assert json.loads(done.out)["aligned"] is load_model("new").aligned_ is False
    assert "alignment failed" in done.err


def test_align_passes_its_options_on(run):
    options = "--metric cosine --anchor target --max-rank 99 --max-words 350 --n-jobs 1 --quiet"
    assert run(*QUICK, *options.split(), "--no-reranker", "-o", "new").err == ""
    new = load_model("new")
    assert (new.metric, new.anchor, new.max_rank, new.reranker) == ("cosine", "target", 99, None)
    assert (len(new.source), new.n_jobs) == (350, None)


def test_align_without_a_dictionary_by_the_papers_recipe(run):
    for name, space, words in zip("abc", DATA.spaces, DATA.lexicon.T, strict=True):
        write_embeddings(name, EmbeddingSpace(space.vectors[space.lookup(words)], DATA.words))
    report = json.loads(run("align a b --method mgpa --support c -o new --json").out)
    assert "seed_coverage" not in report
    assert len(load_model("new").maps_) == 3
    assert load_model("new").score(WORDS, WORDS) > 0.8


def test_row_numbers_are_the_words_of_bare_arrays(run):
    np.save("a.npy", DATA.source.vectors)
    np.save("b.npy", DATA.target.vectors)
    rows = DATA.target.lookup(DATA.translations)
    write_dictionary("rows.txt", range(300), rows[:300])
    run("align a.npy b.npy -d rows.txt --max-iter 0 -o new")
    assert run("translate", "new", "7").rows[0][:2] == ["7", str(rows[7])]


def test_advice_names_flags_that_work(run):
    pairs = zip(DATA.words[:300], DATA.translations, strict=False)
    Path("train.txt").write_text("".join(f"é|{t}|{w}\n" for w, t in pairs), encoding="cp1252")
    assert "--dictionary-encoding 'cp1252'" in run(*QUICK, "-o", "new", status=1).err
    assert "--encoding 'cp1252'" in run("evaluate", "model", "train.txt", status=1).err
    options = "--delimiter", "|", "--columns", "2,1", "--header", "no", "--json"
    done = run(*QUICK, "-o", "new", "--dictionary-encoding", "cp1252", *options)
    assert json.loads(done.out)["seed_coverage"] == 1
    done = run("evaluate", "model", "train.txt", "--errors", "replace", *options)
    assert json.loads(done.out)["test_words"] == 300


def test_translate_arguments(run, model):
    scores, found = model.kneighbors(WORDS[:1], 2)
    done = run("translate", "model", "-k", "2", WORDS[0], "été")
    assert [row[1] for row in done.rows] == [*found[0], ""]
    assert float(done.rows[0][2]) == pytest.approx(scores[0, 0], abs=1e-5)
    assert "1 word(s) are not in the vocabulary, such as 'été'" in done.err
    assert run("translate", "model", found[0, 0], "--reverse").rows[0][1] == WORDS[0]
    assert run("translate", "model", "--", "-ing").rows == [["-ing", "", ""]]


def test_translate_standard_input(run, model):
    text = f"\ufeff{WORDS[0]}\r\n\r\n no such\r\n".encode()
    first, second = map(
        json.loads, run("translate", "model", "--json", stdin=text).out.splitlines()
    )
    assert first["translations"][0]["word"] == model.predict(WORDS[:1])[0]
    assert second == {"word": "no such", "translations": []}


def test_evaluate(run, model):
    write_dictionary("test.txt", [*WORDS, "unheard"], [*TRANSLATIONS, "inouï"])
    right = model.score(WORDS, TRANSLATIONS)
    lines = [line.split() for line in run("evaluate", "model", "test.txt").out.splitlines()]
    assert ["P@1", f"{right * 100 / 101:.2%}"] in lines
    report = json.loads(run("evaluate", "model", "test.txt", "--unknown", "ignore", "--json").out)
    assert (report["P@1"], report["coverage"]) == pytest.approx((right, 100 / 101))


def test_induce(run, model):
    table = model.induce_dictionary(0.7, max_words=350)
    command = "induce", "model", "--min-confidence", "0.7", "--max-words", "350"
    assert [tuple(row[:2]) for row in run(*command).rows] == table[["source", "target"]].tolist()
    assert json.loads(run(*command, "-o", "out.csv", "--json").out)["pairs"] == len(table)
    assert set(read_dictionary("out.csv")[0]) == set(table["source"])


def test_induce_without_a_reranker(run):
    run(*QUICK, "-o", "new")
    done = run("induce", "new", "--max-words", "2")
    assert done.rows == DATA.lexicon[:2, :2].tolist()
    assert "no confidences" in done.err
    assert "Leave out" in run("induce", "new", "--min-confidence", "0.9", status=1).err


def test_export(run, model):
    report = json.loads(run("export model a.vec b.npz --test test.txt --json").out)
    assert report["P@1"] > 0.8
    for file, side in ("a.vec", "source"), ("b.npz", "target"):
        exported = read_embeddings(file)
        expected = model.transform(exported.words, source=side)
        np.testing.assert_allclose(exported.vectors, expected, atol=1e-6)
        assert len(exported) == 400


def test_export_writes_both_files_or_neither(run):
    phrases = EmbeddingSpace(DATA.target.vectors, [f"le {word}" for word in DATA.target])
    inducer = BootstrapDictionaryInducer(DATA.source, phrases, max_iter=0)
    save_model(inducer.fit(WORDS, [f"le {word}" for word in TRANSLATIONS]), "new")
    before, command = snapshot(), ("export", "new", "en.vec", "b.vec", "--force")
    assert "--phrase-separator '_'" in run(*command, status=1).err
    assert snapshot() == before
    run(*command, "--phrase-separator", "_")
    assert f"le_{TRANSLATIONS[0]}" in read_embeddings("b.vec")


@pytest.mark.parametrize(
    ("command", "module", "writer"),
    [
        ("export model en.vec fr.vec --force", "_export", "write_embeddings"),
        (
            "associate test.txt --titles en.vec --model new -o fr.vec",
            "_associate",
            "write_dictionary",
        ),
    ],
)
def test_a_failure_in_the_last_file_leaves_the_others(run, monkeypatch, command, module, writer):
    def write(path, *_, **__):
        with atomic_write(path):
            if path.name == "fr.vec":
                raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(f"skprocrustes._cli.{module}.{writer}", write)
    before = snapshot()
    assert "fr.vec: No space left" in run(command, status=1).err
    assert snapshot() == before


def test_advice_on_a_table_of_vectors_names_flags_that_work(run):
    rows = zip(DATA.source, DATA.source.vectors.tolist(), strict=True)
    Path("a.csv").write_text("name,gloss,v\n" + "".join(f'{w},x,"{v}"\n' for w, v in rows))
    command = "align a.csv a.csv --max-iter 0 --seed identical -o new"
    assert "--word-column 'name'" in run(command, status=1).err
    run(command, "--word-column", "name")
    assert list(load_model("new").source) == list(DATA.source)


@pytest.mark.parametrize("is_terminal", [False, True])
def test_output_is_utf8_and_stays_text(monkeypatch, is_terminal):
    stdout = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\n")
    monkeypatch.setattr(stdout, "isatty", lambda: is_terminal)
    monkeypatch.setattr(sys, "stdout", stdout)
    assert main(["translate", "model", "слово\t\n\x1b[31m\u202e"]) == 0
    controls = r"\x1b[31m\u202e" if is_terminal else "\x1b[31m\u202e"
    assert stdout.buffer.getvalue().decode() == rf"слово\t\n{controls}" + "\t\t\n"


def test_messages_stay_text(run):
    assert r"\x1b[2J: No such file" in run("translate", "\x1b[2J", "dog", status=1).err


def test_associate(run):
    french = ["ouvrir le journal", "fermer le journal", "ouvrir le fichier", "un fichier"]
    english = ["open the log", "close the log", "open the file", "a file"]
    Path("fr.txt").write_text("\n".join(french))
    Path("en.txt").write_text("\n".join(english))
    Path("both.tsv").write_text("\n".join(map("\t".join, zip(english, french, strict=True))))
    rows = run("associate", "fr.txt", "en.txt", "--model", "new", "--titles", "titles.tsv").rows
    assert ["journal", "log"] in [row[:2] for row in rows]
    assert Path("titles.tsv").exists()
    assert run("translate", "new", "fichier").rows == [["fichier", "file", ""]]
    run("associate", "both.tsv", "--columns", "1,0", "-o", "out.tsv")
    assert set(read_dictionary("out.tsv")[0]) == {row[0] for row in rows}


def test_demo(run, monkeypatch):
    monkeypatch.setattr(demo, "main", lambda: print("the demo"))
    assert run("demo").out == "the demo\n"


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("", 2, "required: COMMAND"),
        ("align en.vec fr.vec", 2, "--output"),
        ("align en.vec fr.vec -o new --encoding klingon", 2, "not a known text encoding"),
        ("align en.vec fr.vec -o new --errors never", 2, "strict, replace"),
        ("align en.vec fr.vec -o new --header perhaps", 2, "auto, yes or no"),
        ("translate model -k 0 dog", 2, "from 1"),
        ("align en.vec no.vec -o new", 1, "no.vec: No such file"),
        ("align en.vec fr.vec -o no/new", 1, "no/new: No such file"),
        ("align en.vec fr.vec -o .", 1, "Is a directory"),
        ("align en.vec fr.vec -o ./fr.vec", 1, "is an input"),
        ("align en.vec fr.vec --test test.txt -o link", 1, "is an input"),
        ("induce model -o model", 1, "is an input"),
        ("induce model -q --min-confidence 7", 1, "min_confidence"),
        ("align fr.vec en.vec -d train.txt -o new -q", 1, "swapped"),
        ("align train.txt fr.vec -o new -q", 1, "train.txt"),
        ("evaluate model test.txt --columns 1,0 -q", 1, "swapped"),
        ("export model en.vec new.vec", 1, "--force"),
        ("export model a.vec a.vec", 1, "two outputs"),
        ("translate en.vec dog", 1, "not a model"),
        ("translate aligner dog", 1, "holds a ProcrustesAligner"),
        ("translate bare dog", 1, "without its vocabularies"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(run, model, command, status, message):
    os.link("test.txt", "link")
    save_model(ProcrustesAligner(), "aligner")
    save_model(model, "bare", vocabularies=False)
    before = snapshot()
    done = run(command, status=status)
    [line] = done.err.splitlines()  # so there was no progress either
    assert message in line
    assert (done.out, snapshot()) == ("", before)


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_stops_a_fit_at_once():
    for name in "a", "b":
        np.save(name, np.random.default_rng(ord(name)).normal(size=(20_000, 100)))
    before = snapshot()
    with subprocess.Popen(
        [*COMMAND, "align", "a.npy", "b.npy", "-o", "model"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a runner may ignore it
    ) as process:
        try:
            assert any(line.startswith("Aligning") for line in process.stderr)
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert process.wait(5) in (130, -signal.SIGINT)
        finally:
            process.kill()
        assert "Traceback" not in process.stderr.read()
    assert snapshot() == before


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes")
def test_a_closed_pipe_is_no_error_message():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "translate", "model", *WORDS], **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_any_two_languages_by_name(run):
    write_dictionary("es.txt", DATA.lexicon[:300, ::2])
    write_dictionary("es-fr.txt", DATA.lexicon[300:, :0:-1])
    support = "--support es.vec --support-dictionary es.txt --names en,fr,es --max-iter 1 -o new"
    run(*ALIGN, *support.split())
    direction, (_, french, spanish) = "--from es --to fr", DATA.lexicon[0]
    assert run(f"translate new {spanish} {direction}").rows[0][1] == french
    assert run(f"induce new {direction}").rows[0][0] in DATA.spaces[2]
    assert json.loads(run(f"evaluate new es-fr.txt --json {direction}").out)["P@1"] > 0.8
    done = run(f"export new a.vec b.vec --joint --test es-fr.txt --json {direction}")
    assert json.loads(done.out)["P@1"] > 0.8
    assert set(read_embeddings("a.vec")) == set(DATA.spaces[2])
    assert "'en', 'fr', 'es'" in run("translate new a --to de", status=1).err
    assert "same language" in run("translate new a --from 1 --to fr", status=1).err


def test_guess(run):
    assert run(f"translate model {WORDS[0]}s --guess").rows[0][1] == TRANSLATIONS[0]


@pytest.mark.filterwarnings("default")
def test_a_reviewed_sheet_goes_back_into_align(run):
    run("induce model --suggest 5 -o review.xlsx")
    assert "no row has a yes" in run(*QUICK, "-d", "review.xlsx", "-o", "new", status=1).err
    book = openpyxl.load_workbook("review.xlsx")
    header, *rows = book.active.rows
    assert [cell.value for cell in header] == ["source", "target", "confidence", "verdict"]
    assert len(rows) == 15
    rows[0][3].value, rows[5][3].value = "no", "yes"
    book.save("review.xlsx")
    assert "left out 13" in run(*QUICK, "-d", "review.xlsx", "-o", "new").err
    found = load_model("new").kneighbors([rows[0][0].value, rows[5][0].value])[1]
    assert rows[0][1].value not in found[0] and found[1, 0] == rows[5][1].value
    assert "needs a sheet" in run("induce model --review", status=1).err


@pytest.mark.parametrize("command", [[], ["align"]])
def test_help_loads_no_numerical_library(command):
    line = [sys.executable, "-X", "importtime", "-m", "skprocrustes", *command, "--help"]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    assert "align" in done.stdout and "argparse" in done.stderr and "numpy" not in done.stderr


def test_the_choices_are_those_of_the_library():
    assert (SEEDS, tuple(METRICS)) == (_arguments.SEEDS, _arguments.METRICS)
