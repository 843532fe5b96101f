import tracemalloc

import pytest

from skprocrustes.parallel import read_parallel

pytestmark = pytest.mark.filterwarnings("error")

VERSION_1 = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="a.html" source-language="en-US" target-language="fr-FR">{header}
<body>{units}</body></file>
{more}</xliff>"""
VERSION_2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.1" srcLang="en"
xmlns:mtc="urn:oasis:names:tc:xliff:matches:2.0" trgLang="fr"><file id="f1">{}</file></xliff>"""


def unit(source, target, name="u", own="", state=""):
    sides = f"<source>{source}</source><target {state}>{target}</target>"
    return f'<trans-unit id="{name}" {own}>{sides}</trans-unit>'


def job(*units, header="", more=""):
    return VERSION_1.format(units="".join(units), header=header, more=more)


def read(path, **options):
    *sides, ids, _ = read_parallel(path, return_ids=True, return_counts=True, **options)
    return list(zip(ids["id"], *sides, strict=True))


def test_it_is_read_by_language(write):
    path = write("a.xlf", job(unit("Open", "Ouvrir")))
    assert read(path) == read(path, languages=("en", "fr")) == [("u", "Open", "Ouvrir")]
    assert read(path, languages=("fr-CA", "en")) == [("u", "Ouvrir", "Open")]
    with pytest.raises(ValueError, match="a.xlf: .*language 'en-US' and 'fr-FR'"):
        read(path, languages=("en", "de"))


def test_each_file_element_has_its_own_languages_and_ids(write):
    other = '<file original="b" source-language="en" target-language="{}"><body>{}</body></file>'
    more = other.format("de", unit("Close", "Schließen")) + other.format(
        "fr", unit("Save", "Sauver")
    )
    path = write("a.xliff", job(unit("Open", "Ouvrir"), more=more))
    assert read(path, languages=("en", "fr")) == [
        ("u", "Open", "Ouvrir"),
        ("b/u", "Save", "Sauver"),
    ]
    with pytest.raises(ValueError, match="'de', 'fr', 'fr-FR'.* Choose with languages"):
        read(path)


def test_what_is_no_translation_is_left_out(write):
    suggestion = "<source>a</source><alt-trans><source>a</source><target>b</target></alt-trans>"
    units = [
        f'<trans-unit id="suggested">{suggestion}</trans-unit>',
        unit("a", "b", own='translate="no"'),
        unit("a", "b", own='restype="x-gettext-domain-header"'),
        unit("a", "a", state='state="new"'),
        unit("a", "stale", state='state="needs-translation"'),
        unit("a", "b", state='state="needs-review-translation" state-qualifier="fuzzy-match"'),
        '<group translate="no">' + unit("a", "b") + unit("c", "d", "1", 'translate="yes"'),
        "</group>" + unit("e", "f", "2", state='state="new"'),
        unit("g", "h", "3", state='state="needs-review-translation"'),
    ]
    assert read(write("a.xlf", job(*units))) == [("1", "c", "d"), ("2", "e", "f"), ("3", "g", "h")]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ('<g id="1">F</g>ile<x id="2"/>name<bx id="3"/>s<ex id="3"/>', "File names"),
        ('<bpt id="1">&lt;b></bpt>a<ept id="1">&lt;/b></ept> <ph id="2">%s</ph>', "a %s"),
        ('Hi <x id="1" equiv-text="{{ name }}"/>!', "Hi {{ name }}!"),
        ('a <mrk mtype="x-sdl-deleted">old </mrk><mrk mtype="term">word</mrk>', "a word"),
        ("<![CDATA[<b>a</b> < b]]>", "a < b"),
    ],
)
def test_inline_codes(write, source, text):
    assert read_parallel(write("a.sdlxliff", job(unit(source, "x"))))[0] == [text]


def test_a_segmented_unit_gives_a_pair_for_each_segment(write):
    mark = '<mrk mtype="seg" mid="{}">{}</mrk> '.format
    sources, targets = mark(1, "One.") + mark(2, "Two."), mark(2, "Deux.") + mark(1, "Un.")
    sides = f'<seg-source><g id="1">{sources}</g></seg-source><target>{targets}</target>'
    path = write("a.xlf", job(f'<trans-unit id="u"><source>One. Two.</source>{sides}</trans-unit>'))
    assert read(path) == [("u/1", "One.", "Un."), ("u/2", "Two.", "Deux.")]


def test_version_2(write):
    units = """<group id="g"><unit id="a">
    <mtc:matches><mtc:match ref="#s"><source>no</source><target>non</target></mtc:match>
    </mtc:matches>
    <originalData><data id="d">%s</data></originalData>
    <segment id="s"><source><pc id="1">Open</pc> <ph id="2" dataRef="d"/></source>
    <target><sc id="1"/>Ouvrir<ec startRef="1"/><cp hex="0001"/><ph id="2" dataRef="d"/></target>
    </segment><ignorable><source> </source></ignorable>
    <segment><source>Close</source><target>Fermer</target></segment></unit></group>
    <unit id="b"><segment state="initial"><source>Save</source><target>Save</target></segment>
    </unit>
    <unit id="c"><segment id="s"><source>Quit</source><target>Quitter</target></segment></unit>"""
    assert read(write("a.xlf", VERSION_2.format(units), "utf-16")) == [
        ("a/s", "Open %s", "Ouvrir %s"),
        ("a/2", "Close", "Fermer"),
        ("c", "Quit", "Quitter"),
    ]


def test_an_embedded_file_is_passed_over(write):
    header = f"<header><skl><internal-file>{'QUJD' * 2_000_000}</internal-file></skl></header>"
    path = write("a.sdlxliff.gz", job(unit("Open", "Ouvrir"), header=header))
    tracemalloc.start()
    found = read_parallel(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == (["Open"], ["Ouvrir"]) and peak < 2e6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (job(unit("a", "b"))[:-20], "cut short"),
        ("<tmx/>", "no translation units"),
        (job(unit("a", "")), "no usable sentence pair"),
        ('<!DOCTYPE xliff [<!ENTITY a "b">]><xliff>&a;</xliff>', "XML entities"),
    ],
)
def test_bad_files_name_the_cause(write, text, message):
    with pytest.raises(ValueError, match=f"a.xlf: .*{message}"):
        read_parallel(write("a.xlf", text))
