import time

import pytest

from skprocrustes.parallel import read_parallel, tokenize

pytestmark = pytest.mark.filterwarnings("error")

FRENCH, ENGLISH = ["Ouvrir %s", 'Le "café"'], ["Open %s", 'The "coffee"']
TMX = """<?xml version="1.0" encoding="{encoding}"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="en-US"/><body>
<tu><tuv xml:lang="EN-us"><seg>Open <ph x="1">%s</ph></seg></tuv>{more}
    <tuv xml:lang="fr-FR"><note>no text</note><seg>Ouvrir <ph x="1">%s</ph></seg></tuv></tu>
<tu><tuv lang="fr_CA"><seg>Le<ph>&lt;br/></ph>"<hi>café</hi>"</seg></tuv>
    <tuv xml:lang="en"><seg>The "<bpt i="1">&lt;a title="<sub>tip</sub>"></bpt>coffee<ept
    i="1">&lt;/a></ept>"</seg></tuv></tu>
</body></tmx>"""
PO = r"""msgid ""
msgstr "Content-Type: text/plain; charset=ISO-8859-1\nLanguage: fr_FR\n"

msgctxt "menu"
msgid "_Open %s"
msgstr "Ou_vrir %s"

msgid "one coffee"
msgid_plural "%d coffees"
msgstr[0] "un café"
msgstr[1] "%d "
"cafés\n"

#, fuzzy
msgid "Close"
msgstr "Ouvrir"

msgid "Save"
msgstr ""

#~ msgid "Old"
#~ msgstr "Vieux"
"""


@pytest.mark.parametrize(
    "text, options",
    [
        ('Ouvrir %s\tOpen %s\nLe "café"\tThe "coffee"', {}),
        ('\ufeffOuvrir  %s \tOpen %s\t\r\n\r\nLe\u00a0"cafe\u0301"\tThe "coffee"\r\n', {}),
        ('French\tEnglish\nOuvrir %s\tOpen %s\n"Le ""café"""\t"The ""coffee"""\n', {}),
        (
            'id\ten\tFrench\n1\tOpen %s\tOuvrir %s\n2\tThe "coffee"\tLe "café"',
            {"columns": (2, 1), "header": True},
        ),
        (
            'English\tFrench\nOpen %s\tOuvrir %s\nThe "coffee"\tLe "café"',
            {"languages": ("fr", "en")},
        ),
        ('1\tOuvrir\r %s\r\tOpen\x02%s\t0.9\r\r\n2\tLe "café"\0\t\x1b[1mThe "coffee"\t1\n', {}),
        ('Ouvrir %s\tOpen %s\rLe "café"\tThe "coffee"\r', {}),
        (
            'en-US\tfr-CA\tfr-FR\nOpen %s\tx\tOuvrir %s\nThe "coffee"\tx\tLe "café"',
            {"languages": ("fr-FR", "en"), "header": True},
        ),
        (
            'A\tB\nOpen %s\tOuvrir %s\nThe "coffee"\tLe "café"',
            {"columns": ("b", "a"), "header": True},
        ),
    ],
)
@pytest.mark.parametrize("name", ["memory.tsv", "memory.txt.gz"])
def test_tsv(write, name, text, options):
    assert read_parallel(write(name, text), **options) == (FRENCH, ENGLISH)


def test_quoted_cells_may_hold_tabs_and_lines_but_lone_quotes_are_text(write):
    text = '"un\tdeux"\tone two\ntrois\t"three\n\nfour"\ncinq\t"five\nsix\tsix"\n"sept\t"seven\n'
    assert read_parallel(write("a.tsv", text)) == (
        ["un deux", "trois", "cinq", "six", '"sept'],
        ["one two", "three four", '"five', 'six"', '"seven'],
    )


def test_aligned_files_break_only_at_line_ends(write):
    french = write("fr.txt", 'Ouvrir\u2028%s\nLe\x85"café"\n\n', "utf-16")
    english = write("en.txt", 'Open\t%s\r\nThe "coffee"', "utf-16")
    assert read_parallel(french, english, encoding="utf-16") == (FRENCH, ENGLISH)


def test_a_carriage_return_ends_a_line_only_where_no_line_feed_does(write):
    french = write("fr.txt", 'Ouvrir\r%s\nLe "café"\r\r\n')
    for english in 'Open %s\nThe\r "coffee"\n', 'Open %s\rThe "coffee"\r':
        assert read_parallel(french, write("en.txt", english)) == (FRENCH, ENGLISH)


def test_a_language_must_name_one_column(write):
    path = write("a.tsv", "English\tzh-CN\tzh-TW\nFile\t文件\t檔案\n")
    assert read_parallel(path, languages=("en", "zh-Hant"), header=True) == (["File"], ["檔案"])
    with pytest.raises(ValueError, match="one column each"):
        read_parallel(path, languages=("en", "zh"), header=True)


def test_csv(write):
    text = 'source,target\nOuvrir %s,Open %s\n"Le ""café""","The\n""coffee"""\n'
    assert read_parallel(write("a.csv", text)) == (FRENCH, ENGLISH)


def test_unequal_files_give_both_counts(write):
    with pytest.raises(ValueError, match=r"fr.txt has 3 lines and .*en.txt has 2"):
        read_parallel(write("fr.txt", "a\nb\nc\n"), write("en.txt", "a\nb\n"))


def test_skipped_pairs_are_counted(write):
    path = write("a.tsv", f"un\tone\nun\tone\nun\ta\nun\ta\n\tnone\n{'a ' * 101}\tlong\n")
    counts = {"empty": 1, "too_long": 1, "repeated": 2}
    assert read_parallel(path, return_counts=True) == (["un", "un"], ["one", "a"], counts)
    with pytest.warns(
        UserWarning, match="1 empty or untranslated and 1 longer than max_length=100"
    ):
        read_parallel(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_tmx_is_read_by_language(write, encoding):
    text = TMX.format(encoding=encoding, more="")
    path = write("a.tmx", text.replace("fr_CA", "fr"), encoding)
    assert read_parallel(path, languages=("fr", "en")) == (FRENCH, ENGLISH)
    assert read_parallel(path) == (ENGLISH, FRENCH)
    path = write("a.tmx", text, encoding)
    sources, _, counts = read_parallel(path, languages=("fr-CA", "en-GB"), return_counts=True)
    assert (sources, counts["empty"]) == (FRENCH[1:], 1)
    with pytest.warns(UserWarning, match=r"read \['fr_CA', 'fr-FR'\] as 'fr'"):
        assert read_parallel(path, languages=("fr", "en")) == (FRENCH, ENGLISH)


def test_tmx_lists_its_languages(write):
    german = '<tuv xml:lang="de"><seg>%s öffnen</seg></tuv>'
    path = write("a.tmx", TMX.format(encoding="utf-8", more=german))
    for languages in (None, ("fr", "es")):
        with pytest.raises(ValueError, match=r"\['de', 'en', 'EN-us', 'fr_CA', 'fr-FR'\]"):
            read_parallel(path, languages=languages)


def test_catalogue(write):
    path = write("fr.po", PO, "latin-1")
    english, french, counts = read_parallel(path, return_counts=True)
    assert english == ["Open %s", "one coffee", "%d coffees"]
    assert french == ["Ouvrir %s", "un café", "%d cafés"]
    assert counts["empty"] == 2
    assert read_parallel(path, languages=("fr", "en"), return_counts=True)[:2] == (french, english)
    with pytest.raises(ValueError, match="gives the language 'fr_FR'"):
        read_parallel(path, languages=("de", "en"))


@pytest.mark.parametrize(
    "marked, plain",
    [
        ("&Fichier\tE&xit", "Fichier\tExit"),
        ("Enregistrer so_us...\tSave _As...", "Enregistrer sous...\tSave As..."),
        ("~Options\t~Options", "Options\tOptions"),
        ("開く(&O)\t&Open", "開く\tOpen"),
        ("Couper && _coller\tCut && _Paste", "Couper && coller\tCut && Paste"),
        ("nom_fichier\tfile_name", None),
        ("appeler _exit\tcall _exit", None),
        ("R&D chez AT&T\tR&D & more", None),
        ("un &amp; deux\tone &amp; two", None),
        ("voir ~/notes_a.txt\tsee ~/notes_a.txt", None),
        ("MAX_SIZE de %(the_n)s\t%(the_n)s MAX_SIZE", None),
    ],
)
def test_accelerators(write, marked, plain):
    path = write("a.tsv", marked)
    assert read_parallel(path) == tuple([side] for side in (plain or marked).split("\t"))
    assert read_parallel(path, accelerators="") == tuple([side] for side in marked.split("\t"))


@pytest.mark.parametrize(
    "name, text, encoding, message",
    [
        ("a.tsv", "", "utf-8", "no usable sentence pair"),
        ("a.tsv", "un,one\ndeux,two\n", "utf-8", "most lines have no tab"),
        ("a.tsv", "un\tone\ndeux\ttwo\tthree\n", "utf-8", "line 2.* more than two cells"),
        ("a.tsv", "un\tone\ncafé\tcoffee\n", "cp1252", "line 2 is not utf-8"),
        ("a.tsv", "un\tone\n", "utf-16-le", "utf-16"),
        ("a.tmx", "<tmx><body><tu>", "utf-8", "cut short"),
        ("a.tmx", "<tmx><body></tu></tmx>", "utf-8", "not well-formed"),
        ("a.tmx", "<tmx>café</tmx>", "cp1252", "not utf-8.* errors='replace'"),
        ("a.tmx", "<html/>", "utf-8", "no translation units"),
        ("a.tmx", '<!DOCTYPE tmx [<!ENTITY a "b">]><tmx>&a;</tmx>', "utf-8", "XML entities"),
        ("a.po", "un\tone\n", "utf-8", "not a gettext catalogue"),
        ("a.po", 'msgid "coffee"\nmsgstr "café"\n', "cp1252", "charset"),
    ],
)
def test_bad_files_name_the_cause(write, name, text, encoding, message):
    with pytest.raises(ValueError, match=f"{name}.*{message}"):
        read_parallel(write(name, text, encoding))


def test_missing_catalogue(tmp_path):
    with pytest.raises(FileNotFoundError):
        read_parallel(tmp_path / "fr.po")


@pytest.mark.parametrize(
    "text", ["%" + "0" * 20_000, "{a" * 10_000, "<a " * 7_000, "a_" * 10_000], ids=len
)
def test_no_text_takes_quadratic_time(write, text):
    path = write("a.po", f'msgid "{text}"\nmsgstr "x"')
    start = time.process_time()
    tokenize(read_parallel(path, max_length=10_000)[0][0])
    assert time.process_time() - start < 1
