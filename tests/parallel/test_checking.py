import time

import pytest

from skprocrustes.parallel import check_terms

pytestmark = pytest.mark.filterwarnings("error")


def check(languages, entry, source, target):
    glossary = [entry.split(" = ")]
    return check_terms([source], [target], glossary, languages=languages.split()).tolist()


@pytest.mark.parametrize(
    "case",
    [
        "fr en|répertoire = directory|les répertoires|the Directories",
        "fr en|axe = axis|les axes|the axes",
        "fr en|dossier = folder|le sous-dossier|the subfolder",
        "fr en|greffon = plugin|les greffons|the plug-ins",
        "fr en|nom de fichier = file name|le nom du fichier|the filename",
        "fr en|nom de fichier = filename|les noms de fichiers|the file names",
        "fr en|fichier source = input file|un fichier source|an input or output file",
        "fr en|dossier = folder {n}, directory|le dossier|the directory",
        "en fr|log = journal|the logs|les journaux",
        "en fr|primary key = clé primaire|primary keys|les clés primaires",
        "en fr|toolbar = barre d'outils|the toolbars|les barres d’outils",
        "en de|color = Farbe|the color gradient|der Farbverlauf",
        "en de|sheet = Blatt|all sheets|allen Tabellenblättern",
        "en de|layer mask = Ebenenmaske|layer masks|die Ebenen-Masken",
        "en de|file = Datei|configuration files|Konfigurationsdateien",
        "en de|option = Option|a command line option|eine Kommandozeilenoption",
        "en ru|command line = командная строка|in the command line|в командной строке",
        "en ko|file = 파일|open the file|파일을 엽니다",
        # No term is in these sources.
        "en fr|file = fichier|the profile|le profil",
        "en fr|IT = informatique|open it|ouvrez-le",
        "en fr|rendering = rendu|render the page|affichez la page",
        "en fr|file name = nom de fichier|file the name|classez le nom",
        "en fr|file = fichier|use --file or file.txt|utilisez --file ou file.txt",
        "en fr|file = fichier|an untranslated file|",
    ],
)
def test_what_is_no_departure(case):
    assert check(*case.split("|")) == []


@pytest.mark.parametrize(
    "case, found",
    [
        ("fr en|dossier = folder|les Dossiers|the directories", "directories"),
        ("fr en|dossier {m}; classeur = folder|le classeur|the binder", "binder"),
        ("fr en|nom de fichier = file name|les noms des fichiers|the file labels", "file labels"),
        ("en fr|directories = répertoires|the directory|le dossier", "dossier"),
        ("fr en|onglet = tab|l'onglet|the table", "table"),
        ("fr en|imprimer = print|imprimer|printer", "printer"),
        ("en fr|filename = nom de fichier|the file-names|les intitulés", "intitulés"),
        ("en fr|folder = dossier|the folder|le folder", "folder"),
        ("en de|image = Bild|the image|die Abbildung", "Abbildung"),
        ("en fr|file = fichier|open the file|ouvrez-le", None),
    ],
)
def test_what_is_one(case, found):
    ((segment, source, expected, words),) = check(*case.split("|"))
    assert segment == 0 and source in case and f"= {expected}|" in case
    assert found in (words, None)


def test_a_language_without_spaces():
    pytest.importorskip("icu4py")
    assert not check("en ja", "server = サーバー", "the proxy server", "プロキシサーバの設定")
    assert not check("en zh", "file = 文件", "open the file", "打开文件")
    assert check("zh en", "文件夹 = folder", "打开文件夹", "open directory")[0][3] == "directory"


def test_one_compound_may_translate_two_terms():
    english, german = ["brush color", "brush", "color"] * 2, ["Pinselfarbe", "Pinsel", "Farbe"] * 2
    glossary = {"brush": "Pinsel", "color": "Farbe"}
    assert len(check_terms(english, german, glossary, languages=("en", "de"))) == 0


def test_compounds_in_the_source_are_checked_where_they_follow_the_glossary():
    german = ["der Unterordner", "ein Unterordner", "die Unterordner", "der Zeitpunkt"]
    english = ["the subfolder", "a subfolder", "the subdirectories", "the time"]
    glossary = {"Ordner": "folder", "Punkt": "point"}
    found = check_terms(german, english, glossary, languages=("de", "en"))
    assert found.tolist() == [(2, "Ordner", "folder", "subdirectories")]


@pytest.fixture(scope="module")
def text():
    verbs = {"Ouvrez": "Open", "Fermez": "Close", "Copiez": "Copy"}
    nouns = {"dossier": "folder", "calque": "layer", "masque": "mask", "greffon": "plugin"}
    pairs = [(f"{v} le {n}.", f"{verbs[v]} the {nouns[n]}.") for v in verbs for n in nouns]
    pairs += [(f"{v} la ligne.", f"{verbs[v]} the {w}.") for v in verbs for w in ("line", "row")]
    pairs += [
        ("Copiez le dossier dans le dossier.", "Copy the folder to the directory."),
        ("Ouvrez le masque de calque.", "Open the stencil."),
        ("Fermez les calques.", "Close the sheets."),
        ("Ouvrez le dossier et fermez le dossier.", "Open the folder and close it."),
        ("Copiez les calques.", "Copy the layers."),
    ]
    return [source for source, _ in pairs], [target for _, target in pairs]


def test_each_occurrence_counts_and_the_longest_term_wins(text):
    glossary = {"dossier": "folder", "calque": ["layer", "sheet"], "masque de calque": "stencil"}
    found = check_terms(*text, glossary, languages=("fr", "en"))
    assert found.tolist() == [(18, "dossier", "folder", "directory")]


def test_without_a_glossary_the_majority_decides(text):
    found = check_terms(*text, languages=("fr", "en")).tolist()
    assert (18, "dossier", "folder", "directory") in found
    assert (20, "calque", "layer", "sheets") in found
    assert {row[0] for row in found} <= {18, 19, 20}  # and "ligne" has no usual translation
    assert len(check_terms(*text, languages=("fr", "en"), min_share=1)) == 0


def test_long_segments_are_checked_in_linear_time():
    sources = ["un dossier, " * 10_000 + "un calque", "dossier-" * 5000, "a" * 50_000 + " calque"]
    targets = ["a folder, " * 10_000 + "a sheet", "folder " + "of " * 20_000, "b" * 50_000]
    glossary = {"dossier": "folder of files, folder", "calque": "layer", "x " * 5000: "y"}
    start = time.process_time()
    found = check_terms(sources, targets, glossary, languages=("fr", "en"))
    assert time.process_time() - start < 3
    assert found[["segment", "source"]].tolist() == [(0, "calque"), (2, "calque")]


def test_no_segments_have_no_departures():
    assert len(check_terms([], [], languages=("fr", "en"))) == 0


@pytest.mark.parametrize(
    "glossary, options, message",
    [
        ({"folder": "dossier"}, {}, "wrong way round: 'folder' is in the targets"),
        ({}, {}, "glossary is empty"),
        ("terms.tbx", {}, "read_dictionary"),
        (None, {"min_share": 0.2}, "min_share"),
        (None, {"languages": ("en", "fr")}, "sources seem to be in 'fr'"),
    ],
)
def test_bad_input_names_the_cause(text, glossary, options, message):
    with pytest.raises(ValueError, match=message):
        check_terms(*text, glossary, **{"languages": ("fr", "en")} | options)
