"""The commands that read parallel text."""

import json
from pathlib import Path

import openpyxl
import pytest

from skprocrustes._cli import main
from skprocrustes.io import read_dictionary, write_dictionary

VERBS = {"Open": "Ouvrez", "Close": "Fermez", "Copy": "Copiez"}
NOUNS = {"folder": "dossier", "layer": "calque", "password": "mot de passe"}
PAIRS = [(f"{v} the {n}.", f"{VERBS[v]} le {NOUNS[n]}.") for v in VERBS for n in NOUNS]
DEPARTURE = "=Open the folders.", "=Ouvrez les répertoires."


def write_job(name, pairs):
    unit = '<trans-unit id="u{}"><source>{}</source><target>{}</target></trans-unit>'.format
    units = "".join(unit(at, *pair) for at, pair in enumerate(pairs))
    languages = 'source-language="en-US" target-language="fr-FR"'
    Path(name).write_text(f"<xliff><file {languages}><body>{units}</body></file></xliff>", "utf-8")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("jobs").mkdir()
    write_job("jobs/good.xlf", PAIRS)
    write_job("jobs/bad.xlf", [PAIRS[0], DEPARTURE])
    for name, side in zip(("en.txt", "fr.txt"), zip(*PAIRS, strict=True), strict=True):
        Path(name).write_text("\n".join(side), "utf-8")
    write_dictionary("approved.tbx", list(NOUNS.values()), list(NOUNS), languages=("fr", "en-GB"))


@pytest.fixture
def run(capsys):
    def run(command, status=0):
        try:
            found = main([*command.split(), "--quiet"])
        except SystemExit as stop:
            found = stop.code
        out, err = capsys.readouterr()
        assert found == status, err
        return out if status in (0, 4) else err

    return run


def test_terms_are_printed_with_their_details(run):
    rows = {row["source"]: row for row in map(json.loads, run("terms jobs --json").splitlines())}
    assert rows["password"]["target"] == "mot de passe"
    assert (rows["folder"]["count"], rows["folder"]["alternatives"]) == (3, {"répertoire": 1})
    lines = [line.split("\t") for line in run("terms jobs/good.xlf jobs/bad.xlf").splitlines()]
    assert ["folder", "dossier", "répertoire (1)"] in [[*line[:2], line[5]] for line in lines]


@pytest.mark.parametrize("command", ["terms", "associate"])
@pytest.mark.parametrize("name", ["out.tbx", "out.xlsx", "out.csv", "out.tsv"])
def test_every_format_is_written(run, command, name):
    run(f"{command} en.txt fr.txt --languages en,fr -o {name}")
    assert dict(zip(*read_dictionary(name), strict=True))["layer"][0] == "calque"
    if name == "out.csv":
        header = Path(name).read_text("utf-8-sig").splitlines()[0]
        assert header.startswith("source,target,score,count,") and "source_example" in header


def test_associate_segments_by_language(run):
    pytest.importorskip("icu4py")
    Path("a.tsv").write_text(
        "open file\t打开文件\nclose file\t关闭文件\nopen it\t打开它\n", "utf-8"
    )
    assert "file\t文件\t" in run("associate a.tsv --languages en,zh --model model")
    assert run("translate model open").startswith("open\t打开")


@pytest.mark.parametrize("glossary", ["", "--glossary approved.tbx"])
def test_check_names_the_segment_and_fails(run, glossary):
    row = [str(Path("jobs/bad.xlf")), "u1", "folder", "dossier", "répertoires", *DEPARTURE]
    assert run(f"check jobs {glossary}", 4) == "\t".join(row) + "\n"
    assert list(json.loads(run(f"check jobs {glossary} --json", 4)).values()) == row
    assert run(f"check jobs/good.xlf {glossary}") == ""
    run(f"check jobs {glossary} -o report.xlsx", 4)
    _, cells = openpyxl.load_workbook("report.xlsx").active.rows
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in row]


def test_advice_on_the_glossary_names_its_own_flags(run):
    Path("a.csv").write_text("é;folder;dossier\n", "cp1252")
    assert "--glossary-encoding 'cp1252'" in run("check jobs -g a.csv", 1)
    command = "check jobs -g a.csv --glossary-encoding cp1252"
    assert "--glossary-columns 0,1" in run(command, 1)
    assert "répertoires" in run(f"{command} --glossary-columns 1,2", 4)
    assert "wrong way round" in run(f"{command} --glossary-columns 2,1", 1)


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("terms en.txt fr.txt", 1, "--languages fr,en"),
        ("terms en.txt fr.txt --languages fr,en", 1, "Swap them, or pass --languages 'en','fr'"),
        ("terms jobs -o out.json", 2, "cannot be written as .json"),
        ("terms jobs --parser en_core_web_md", 1, "a spaCy model for each language"),
        ("associate en.txt fr.txt -o out.tbx", 1, "needs its languages, as in --languages"),
        ("check jobs -o out.tbx", 2, ".tsv, .csv or .xlsx"),
        ("check jobs -g none.tbx", 1, "none.tbx: No such file"),
        ("check en.txt fr.txt -o fr.txt", 1, "is an input"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(run, command, status, message):
    (line,) = run(command, status).splitlines()
    assert message in line and not list(Path().glob("out*"))
