"""Compiled catalogues, workbooks, fast_align's lines, several files and folders."""

import datetime

import openpyxl
import polib
import pytest

from skprocrustes.parallel import read_parallel

pytestmark = pytest.mark.filterwarnings("error")

TMX = """<tmx><header srclang="de"/><body><tu tuid="t1"><tuv xml:lang="de"><seg>Datei</seg></tuv>
<tuv xml:lang="en"><seg>File</seg></tuv></tu></body></tmx>"""


def compile_catalogue(path, messages, charset="UTF-8", **header):
    catalogue = polib.POFile(encoding=charset)
    catalogue.metadata = {"Content-Type": f"text/plain; charset={charset}", **header}
    catalogue.extend(polib.POEntry(**message) for message in messages)
    path.parent.mkdir(parents=True, exist_ok=True)
    catalogue.save_as_mofile(path)
    return path


@pytest.fixture
def catalogue(tmp_path):
    messages = [
        {"msgctxt": "menu", "msgid": "_Open", "msgstr": "_Открыть"},
        {"msgid": "file", "msgid_plural": "files", "msgstr_plural": dict(enumerate("абв"))},
    ]
    header = {"Language": "ru", "Plural-Forms": "nplurals=3; plural=n==1 ? 0 : n<5 ? 1 : 2;"}
    return compile_catalogue(tmp_path / "app.mo", messages, "KOI8-R", **header)


def test_a_compiled_catalogue_reads_as_its_source(catalogue):
    english, russian = ["file", "files", "Open"], ["а", "б", "Открыть"]
    assert read_parallel(catalogue) == (english, russian)
    assert read_parallel(catalogue, languages=("ru", "en")) == (russian, english)


def test_a_cut_catalogue_is_refused_wherever_it_is_cut(catalogue):
    content = catalogue.read_bytes()
    for size in range(0, len(content), 3):
        catalogue.write_bytes(content[:size])
        with pytest.raises(ValueError, match="app.mo: .*(cut short|not a compiled)"):
            read_parallel(catalogue)


@pytest.fixture
def folder(tmp_path, write):
    for tag, word in {"de": "Öffnen", "fr": "Ouvrir", "en_GB": "Open it", "zh_TW": "開"}.items():
        path = tmp_path / tag / "LC_MESSAGES" / "app.mo"
        compile_catalogue(path, [{"msgid": "Open", "msgstr": word}], Language="stale")
    write("de.po", 'msgid "Close"\nmsgstr "Schließen"\n\nmsgid "Open"\nmsgstr "Öffnen"\n')
    write("memory.tmx", TMX)
    for name in "README.txt", "app.pot", ".hidden.tsv", "~$book.xlsx":
        write(name, "not\tread")
    return tmp_path


def test_a_folder_gives_the_files_in_the_languages_that_are_asked_for(folder):
    found = read_parallel(folder, languages=("de", "en"))
    assert found == (["Öffnen", "Schließen", "Datei"], ["Open", "Close", "File"])
    assert read_parallel(folder, languages=("en", "fr")) == (["Open"], ["Ouvrir"])


def test_ids_say_where_each_pair_is_and_keep_repeats(folder):
    sources, _, ids = read_parallel(folder, languages=("de", "en"), return_ids=True)
    assert sources == ["Öffnen", "Schließen", "Öffnen", "Datei"]
    files = ["de/LC_MESSAGES/app.mo", "de.po", "de.po", "memory.tmx"]
    assert ids["file"].tolist() == [str(folder / file) for file in files]
    assert ids["id"].tolist() == ["1", "1", "4", "t1"]


@pytest.mark.parametrize(
    ("names", "languages", "message"),
    [
        (["."], None, "Choose with languages"),
        (["de", "memory.tmx"], None, "Choose with languages"),  # they run in opposite directions
        (["."], ("de", "fr"), "catalogues in both"),
        (["."], ("en", "zh-Hans"), "app.mo|no text in"),
        (["de.po", "memory.tmx"], ("fr", "en"), "de.po: .*language 'de'"),
        ([], None, "at least one file"),
    ],
)
def test_languages_are_never_mixed(folder, names, languages, message):
    with pytest.raises(ValueError, match=message):
        read_parallel([folder / name for name in names], languages=languages)


def test_an_empty_folder(tmp_path):
    with pytest.raises(ValueError, match="the folder has no TMX"):
        read_parallel(tmp_path)


def test_lines_with_bars(write):
    path = write("corpus.fr-en", 'a || b|||c ||| one, two\n\n"d" |||\tthree\r\n')
    assert read_parallel(path, languages=("fr", "en")) == (
        ["a || b|||c", '"d"'],
        ["one, two", "three"],
    )
    assert read_parallel(write("a.txt", "un|||one\ndeux ||| two")) == (
        ["un", "deux"],
        ["one", "two"],
    )
    with pytest.raises(ValueError, match="line 2.* more than two cells"):
        read_parallel(write("a.txt", "a ||| b\nc ||| d ||| e\n"))
    with pytest.raises(ValueError, match="holds both languages"):
        read_parallel(path, path)


def test_a_header_may_name_any_language(write):
    path = write("a.csv", "key,gl,eu\nopen.label,Abrir,Ireki\n")
    *sides, ids = read_parallel(path, languages=("eu", "gl"), return_ids=True)
    assert (sides, ids["id"][0]) == ([["Ireki"], ["Abrir"]], "open.label")


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    rows = [["English", "French", "Notes"], ["Open\nit", "Ouvrez_x000D_le", "verb"], []]
    for row in [*rows, [2024, datetime.datetime(2024, 5, 1)], ["Close", "#N/A"], ["Save"]]:
        book.active.append(row)
    book.create_sheet("Read me", 0).append(["One column is no table."])
    book.active = 1
    book.save(path := tmp_path / "a.xlsx")
    *sides, ids, counts = read_parallel(
        path, languages=("fr", "en"), return_ids=True, return_counts=True
    )
    assert sides == [["Ouvrez le", "2024-05-01"], ["Open it", "2024"]]
    assert (ids["id"].tolist(), counts["empty"]) == (["2", "4"], 2)

    book.create_sheet("More").append(["Yes", "Oui"])
    book.save(path)
    with pytest.raises(ValueError, match=r"sheets \['Sheet', 'More'\].* sheet='Sheet'"):
        read_parallel(path)
    assert read_parallel(path, sheet="more") == (["Yes"], ["Oui"])
