"""What is not language comes through a translation."""

import time

import pytest

from skprocrustes.parallel import TransferTranslator


@pytest.fixture(scope="module")
def translate(corpus, glossary):
    translator = TransferTranslator(glossary | {"le": "the", "un": "a"}).fit(*corpus)
    return lambda text: translator.predict([text])[0]


@pytest.mark.parametrize(
    "literal",
    [
        *["%s", "%'d", "%2$-8.3lf", "%*d", "% d", "%sMB", "%dx%d", "%<PRIu64>", "%%", "%Y-%m"],
        *["%(fichier)s", "{}", "{fichier}", "{0.fichier[1]!r:>{calque}}", "{{ fichier }}"],
        *["$fichier", "${fichier:-calque}", "$1", "$@", "$(lire fichier)", "`lire fichier`"],
        *["%{fichier}", "%<fichier>s", "#{fichier.calque}", "%1", "%L2", "%n"],
        *["{0}", "{1,number,#.##}", "{fichier, date, short}", "%1!s!", "%FICHIER%", "%fichier%"],
        *["/etc/fichier", "~/dossier/fichier", "../dossier", "dossier/calque/fichier", "dossier/"],
        *["C:\\dossier\\fichier", "\\\\dossier\\fichier", "fichier.txt", "*.calque", ".fichier"],
        *["--fichier", "--lire=fichier", "-f", "fichier_vide", "lire()", "&amp;", "1.2.3"],
        *["https://fichier.example/lire?a=b", "fichier@dossier.example"],
        *["<code>lire <b>le</b> fichier</code>", "<!-- fichier -->"],
    ],
)
def test_literals_pass_through(translate, literal):
    assert translate(f"Ouvrir {literal}, fermer le calque") == f"Open {literal}, close the layer"


@pytest.mark.parametrize(
    "template",
    [
        '<a href="fichier.html" title="le > calque">{}</a>',
        "<p>{}</p><p>{}<br/>{}</p>",
        "{}, <b>{}</b>, {}",
        "\n  {}\r\n\t{}   {} \n",
        "\x1b[1m{}\x1b[0m",
        "\ufffc, {} \ufff9",
        "{{n, plural, offset:1 =0 {{{}}} one {{#, {}}} other {{{{fichier}}, {}}}}}",
        "{{genre, select, fichier {{{}}} other {{{{n, plural, other {{{}}}}}}}}}",
        "{{0,choice,0#{}|1<{}}}",
        "{} ({}) [{}]",
    ],
)
def test_markup_and_white_space_stay(translate, template):
    found = translate(template.format(*["voir le dossier suivant"] * 3))
    assert found == template.format(*["see the next folder"] * 3)


@pytest.mark.parametrize(
    "source, target",
    [
        ("_Ouvrir le calque", "_Open the layer"),
        ("Ouvrir le ca&lque", "Open the &layer"),
        ("F~ermer le dossier", "Clos~e the folder"),
        ("Ouvrir le calque (&C)", "&Open the layer"),
        ("ouvrir fichier_vide", "open fichier_vide"),
        ("le <b>calque</b> vide", "the <b>layer</b> empty"),  # no word crosses a tag
        ("OUVRIR", "OPEN"),
    ],
)
def test_accelerators_tags_and_capitals(translate, source, target):
    assert translate(source) == target


def test_a_language_without_spaces_gets_its_accelerator_at_the_end():
    pytest.importorskip("icu4py")
    english, japanese = ["Open file", "Open layer"], ["ファイルを開く", "レイヤーを開く"]
    dictionary = {"file": "ファイル", "layer": "レイヤー", "open": "開く", "brush": "ブラシ"}
    translator = TransferTranslator(dictionary, analyzer=("en", "ja")).fit(english, japanese)
    assert translator.predict(["_Open layer", "_brush..."]).tolist() == [
        "レイヤーを開く(_O)",
        "ブラシ(_B)...",
    ]


def test_apostrophes_quotes_and_elision():
    dictionary = {"the": "l'", "image": "image", "see": "voir"}
    english = ["the image", "see the image", 'see "x" now', 'see "y" then']
    french = ["l'image", "voir l'image", "voir « x » ici", "voir « y » là"]
    translator = TransferTranslator(dictionary).fit(english, french)
    found = translator.predict(["{0}, the image", "the <b>image</b>", 'see "a b c d"'])
    # Java's MessageFormat would take a plain apostrophe for a quote.
    assert found.tolist() == ["{0}, l’image", "l'<b>image</b>", "voir « a b c d »"]


def test_hostile_text_takes_linear_time(translate):
    start = time.process_time()
    for part in "%", "{", "<a ", "a.", "a/", "\\", "-", " ", "%1!", "{0,", "<code>", "a_", "$(":
        text = part * 1500
        assert translate(text).replace(" ", "") == text.replace(" ", "")
    assert time.process_time() - start < 5


def test_a_stored_part_brings_no_syntax_into_its_message():
    translator = TransferTranslator({"a": "un"}).fit(["a", "an image"], ["un}\n", "l'image"])
    found = translator.predict(["{n, select, x {a} other {an image}}"])
    assert found[0] == "{n, select, x {un} other {l’image}}"
