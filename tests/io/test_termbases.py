"""Dictionaries as TBX and as workbooks."""

import csv
import zipfile
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest

from skprocrustes.io import read_dictionary, write_dictionary

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

STATUS = '<termNote type="administrativeStatus">{}Term-admn-sts</termNote>'.format
VERSION_2 = f"""<?xml version="1.0"?><!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX" xml:lang="en"><text><body><termEntry>
<langSet xml:lang="fr-FR"><tig><term>répertoire</term>{STATUS("admitted")}</tig>
  <tig><term>folder</term>{STATUS("deprecated")}</tig>
  <ntig><termGrp><term>dossier</term>{STATUS("preferred")}</termGrp></ntig></langSet>
<langSet xml:lang="en-US"><descrip type="definition">Holds files.</descrip>
  <tig><term>file
    <hi>folder</hi></term></tig><tig><term>directory</term></tig></langSet>{{}}
</termEntry></body></text></martif>"""
VERSION_3 = """<tbx type="TBX-Basic" style="dct" xml:lang="de" xmlns="urn:iso:std:iso:30042:ed-2"
xmlns:min="http://www.tbxinfo.net/ns/min"><text><body><conceptEntry id="1">
<langSec xml:lang="en"><termSec><term>layer</term></termSec></langSec>
<langSec xml:lang="fr"><termSec><term>calque</term></termSec><termSec><term>couche</term>
<min:administrativeStatus>supersededTerm-admn-sts</min:administrativeStatus></termSec></langSec>
</conceptEntry>{}</body></text></tbx>"""
TABLE = np.array(
    [("calque", "layer", 12.5, 3, {"sheet": 2}, ["calques"], "=Le\ncalque", "A <layer>", "x")],
    [
        *[("source", object), ("target", object), ("score", float), ("count", int)],
        *[(name, object) for name in ("alternatives", "source_variants")],
        *[(name, object) for name in ("source_example", "target_example", "lemma")],
    ],
)


def test_a_termbase_is_read_by_language_with_preferred_terms_first(saved):
    path, french = saved(VERSION_2.format(""), "a.tbx"), ["dossier", "répertoire"]
    assert read_dictionary(path) == (["file folder", "directory"], [french, french])
    assert read_dictionary(path, languages=("fr", "en"))[0] == french


def test_version_3(saved):
    assert read_dictionary(saved(VERSION_3.format(""), "a.tbx")) == (["layer"], [["calque"]])
    lone = '<conceptEntry><langSec xml:lang="en"><termSec><term>a</term></termSec></langSec>'
    with pytest.warns(UserWarning, match="skipped 1 concept"):
        read_dictionary(saved(VERSION_3.format(lone + "</conceptEntry>"), "a.tbx"))


def test_a_termbase_of_three_languages_needs_two_named(saved):
    german = '<langSet xml:lang="de"><tig><term>Ordner</term></tig></langSet>'
    path = saved(VERSION_2.format(german), "a.tbx")
    assert read_dictionary(path, languages=("de", "fr")) == (
        ["Ordner"],
        [["dossier", "répertoire"]],
    )
    for languages, message in (None, "Choose with languages"), (("de", "es"), "no text in 'es'"):
        with pytest.raises(ValueError, match=f"a.tbx: .*{message}"):
            read_dictionary(path, languages=languages)


def test_languages_choose_a_tables_columns(saved):
    path = saved("English\tGerman\tFrench\nlayer\tEbene\tcalque\n")
    assert read_dictionary(path, languages=("fr", "de")) == (["calque"], [["Ebene"]])
    with pytest.raises(ValueError, match="one column each"):
        read_dictionary(path, languages=("fr", "es"))


@pytest.mark.parametrize("name", ["d.tbx", "d.tbx.gz", "d.xlsx", "d.XLSX.gz"])
def test_round_trip(tmp_path, name):
    words = ["source", "=cmd", "'=x", "007", "TRUE", "#N/A", "R&D <b>", "_x000D_", "表", "1/2"]
    translations = [["target"], *([word, "x"] for word in words[1:])]
    write_dictionary(
        tmp_path / name, words, translations, [0.5] * 10, languages=("sr@latin", "pt_BR")
    )
    assert read_dictionary(tmp_path / name) == (words, translations)


def test_a_termbase_has_tags_contexts_and_a_note(tmp_path):
    write_dictionary(tmp_path / "d.tbx", TABLE, languages=("sr_RS@latin", "pt_BR"))
    note, *languages = ElementTree.parse(tmp_path / "d.tbx").find("text/body/termEntry")
    assert note.text.splitlines()[:3] == ["score: 12.5", "count: 3", "alternatives: sheet (2)"]
    assert [[*one.attrib.values(), *one.find("tig").itertext()][::2] for one in languages] == [
        ["sr-Latn-RS", "calque", "=Le calque"],
        ["pt-BR", "layer", "A <layer>"],
    ]


def test_details_have_their_own_names_and_stay_text(tmp_path):
    cells = ["calque", "layer", 12.5, 3, "sheet (2)", "calques", "=Le calque", "A <layer>", "x"]
    for name in "d.xlsx", "d.csv", "d.tsv":
        write_dictionary(tmp_path / name, TABLE, details=name == "d.tsv" or None)
        assert read_dictionary(tmp_path / name) == (["calque"], [["layer"]])
    header, row = openpyxl.load_workbook(tmp_path / "d.xlsx").active.rows
    assert [cell.value for cell in header + row] == [*TABLE.dtype.names, *cells]
    assert "".join(cell.data_type for cell in row) == "ssnnsssss"
    with open(tmp_path / "d.csv", encoding="utf-8-sig", newline="") as file:
        assert list(csv.DictReader(file))[0]["source_example"] == "'=Le calque"
    write_dictionary(tmp_path / "d.tsv", TABLE)
    assert (tmp_path / "d.tsv").read_text() == "calque\tlayer\n"


@pytest.mark.parametrize(
    ("name", "word", "message"),
    [
        ("d.tbx", "a", "needs its languages"),
        ("d.json", "a", "cannot be written as .json"),
        ("d.xls.gz", "a", "cannot be written as .xls"),
        ("d.xlsx", "a\x02", "control character"),
        ("d.xlsx", "a" * 40_000, "32,767 characters"),
    ],
    ids=lambda value: value[:9],
)
def test_a_name_gets_its_format_or_an_error(tmp_path, name, word, message):
    with pytest.raises(ValueError, match=message):
        write_dictionary(tmp_path / name, [word], ["b"])
    assert not list(tmp_path.iterdir())


def test_damaged_workbooks_name_the_cause(tmp_path, saved):
    write_dictionary(path := tmp_path / "d.xlsx", TABLE)
    whole = path.read_bytes()
    with zipfile.ZipFile(other := tmp_path / "other.xlsx", "w") as archive:
        archive.writestr("content.xml", "<a/>")
    for content, message in [
        (whole[:-200], "cut short"),
        (other.read_bytes(), "not an Excel workbook"),
        (b"a,b\n", "name it .csv"),
        (b"\xd0\xcf\x11\xe0\0", "Excel workbook or another office document"),
    ]:
        with pytest.raises(ValueError, match=f"d.xlsx: .*{message}"):
            read_dictionary(saved(content, "d.xlsx"))
