import json
import shutil
import subprocess

import pytest

from skprocrustes._cli import main
from skprocrustes.parallel import TransferTranslator, pretranslate, read_parallel

WORDS = {"open": "ouvrir", "close": "fermer", "file": "fichier", "files": "fichiers"}
WORDS |= {"one": "un", "layer": "calque", "created": "créé", "sun": "☀"}
HEADER = r"""msgid ""
msgstr "Language: fr\nContent-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=n != 1;\n"
"""
# Lines that begin with - are only in the input, and those with + only in the output.
CATALOGUE = r"""
#   odd   spacing stays
msgid "Close"   msgstr "Clore"

#: main.c:1
+#, fuzzy
#| msgid "Opn"
msgctxt "menu"
msgid "_Open"
-msgstr ""
+msgstr "_Ouvrir"

-#, c-format
+#, fuzzy, c-format
msgid "one file"
msgid_plural "%d files"
-msgstr[0] ""
-msgstr[1] ""
+msgstr[0] "un fichier"
+msgstr[1] "%d fichiers"

#, fuzzy
#~ msgid "old"
#~ msgstr ""

+#, fuzzy
msgid ""
"created\n"
"\t\"%s\"\n"
-msgstr "" ""
+msgstr ""
+"créé\n"
+"\t\"%s\"\n"

#, fuzzy
msgid "layer"
msgstr "couche"

#, fuzzy, c-format
msgid "open %s"
-msgstr ""
+msgstr "ouvrir %s"
"""


def versions(text):
    lines = text.splitlines(keepends=True)
    return [
        "".join(line.removeprefix(own) for line in lines if not line.startswith(other))
        for own, other in ("-+", "+-")
    ]


@pytest.fixture(scope="module")
def translator():
    return TransferTranslator(WORDS).fit(["open %s", "close"], ["ouvrir %s %x\n", "fermer"])


@pytest.fixture
def fill(translator, write):
    def fill(name, text, encoding="utf-8", **options):
        path = write(name, text, encoding)
        pretranslate(translator, path, path, **options)
        return path.read_bytes().decode(encoding)

    return fill


@pytest.mark.parametrize(
    "start, newline, charset",
    [("", "\n", "UTF-8"), ("\ufeff", "\r\n", "UTF-8"), ("", "\r", "ISO-8859-1")],
)
def test_a_catalogue_changes_only_in_its_empty_entries(fill, start, newline, charset):
    before, after = (
        start + text.replace("\n", newline).replace("UTF-8", charset)
        for text in versions(HEADER + CATALOGUE)
    )
    assert fill("fr.po", before, charset) == after
    assert fill("fr.po", after, charset) == after


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
def test_msgfmt_accepts_the_drafts(fill, tmp_path):
    fill("fr.po", versions(HEADER + CATALOGUE)[0])
    subprocess.run(["msgfmt", "-c", "-f", "fr.po"], cwd=tmp_path, check=True, capture_output=True)


@pytest.mark.parametrize(
    "rule, forms",
    [
        ("nplurals=1; plural=0", ["%d fichiers"]),
        (
            "nplurals=3; plural=n==0 ? 0 : n==1 ? 1 : 2",
            ["%d fichiers", "un fichier", "%d fichiers"],
        ),
        ("nplurals=2; plural=n%10 != 1", ["%d fichiers"] * 2),  # 21 is not "one"
    ],
)
def test_plural_forms_follow_the_header(fill, rule, forms):
    entry = '\nmsgid "one file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    found = fill("fr.po", HEADER.replace("nplurals=2; plural=n != 1", rule) + entry)
    assert found.endswith("".join(f'msgstr[{at}] "{text}"\n' for at, text in enumerate(forms)))


def test_an_entry_stays_empty_if_the_charset_lacks_its_letters(fill):
    text = HEADER.replace("UTF-8", "ISO-8859-1") + '\nmsgid "sun"\nmsgstr ""\n'
    with pytest.warns(UserWarning, match="1 entries stay empty, such as 'sun'"):
        assert fill("fr.po", text, "latin-1") == text


DRAFT = 'state="needs-review-translation" state-qualifier="mt-suggestion"'
VERSION_1 = f"""<?xml version="1.0" encoding="ENCODING"?>
<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:1.2" version='1.2'><!-- é <target/> -->
<x:file source-language="en" target-language="fr"><x:body>
<x:trans-unit id="1">
  <x:source>open <x:g id="1">file</x:g> &amp; <x:x id="2"/> <![CDATA[<b>sun</b>]]></x:source>
+  <x:target {DRAFT}>ouvrir <x:g id="1">fichier</x:g> &amp; <x:x id="2"/> &lt;b&gt;☀&lt;/b&gt;</x:target>
  <x:alt-trans><x:target/></x:alt-trans>
</x:trans-unit>
<x:trans-unit id="2"><x:source><x:bpt id="1">&lt;file></x:bpt>close</x:source>
-<x:target xml:lang='fr' state="new"/></x:trans-unit>
+<x:target xml:lang='fr' {DRAFT}><x:bpt id="1">&lt;file></x:bpt>fermer</x:target></x:trans-unit>
<x:trans-unit id="3"><x:source>open. close</x:source>
<x:seg-source><x:mrk mtype="seg" mid="1">open.</x:mrk> <x:mrk mtype="seg" mid="2">close</x:mrk></x:seg-source>
-<x:target><x:mrk mtype="seg" mid="1">Fait.</x:mrk> <x:mrk mtype="seg" mid="2"/></x:target>
+<x:target {DRAFT}><x:mrk mtype="seg" mid="1">Fait.</x:mrk> <x:mrk mtype="seg" mid="2">fermer</x:mrk></x:target>
</x:trans-unit>
<x:trans-unit id="4" translate="no"><x:source>open</x:source></x:trans-unit>
<x:trans-unit id="5"><x:source>layer</x:source><x:target>couche</x:target></x:trans-unit>
</x:body></x:file></x:xliff>"""  # noqa: E501
VERSION_2 = """-<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en">
+<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="fr">
<file id="f"><unit id="1">
-<segment id="a">
+<segment id="a" state="initial" subState="skprocrustes:draft">
<source><pc id="1">open</pc> <ph id="2"/> <mrk id="3" translate="no">file</mrk></source>
+<target><pc id="1">ouvrir</pc> <ph id="2"/> <mrk id="3" translate="no">file</mrk></target>
</segment><ignorable><source> </source></ignorable>
<segment state="final"><source>layer</source><target>couche</target></segment>
</unit></file></xliff>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_xliff_1_changes_only_in_its_empty_targets(fill, encoding, tmp_path):
    before, after = versions(VERSION_1.replace("ENCODING", encoding).replace("\n", "\r\n"))
    after = after.encode(encoding, "xmlcharrefreplace").decode(encoding)
    assert fill("job.xlf", before, encoding) == after
    assert read_parallel(tmp_path / "job.xlf", return_counts=True)[1] == ["couche"]


def test_xliff_2_gets_its_target_language(fill, tmp_path):
    before, after = versions(VERSION_2)
    with pytest.raises(ValueError, match="no trgLang"):
        fill("job.xlf", before)
    assert fill("job.xlf", before, languages=("en", "fr")) == after
    assert read_parallel(tmp_path / "job.xlf", return_counts=True)[1] == ["couche"]


@pytest.mark.parametrize(
    "name, text, languages, message",
    [
        ("fr.po", HEADER + 'msgid "open', None, "not closed"),
        ("fr.po", HEADER + 'msgid "a"\nmsgstr ""', ("en", "de"), "is in 'fr', not 'de'"),
        ("job.xlf", versions(VERSION_2)[1][:-9], None, "cut short"),
        ("job.xlf", versions(VERSION_2)[1], ("fr", "en"), "from 'en'"),
        ("fr.po", "", None, "no entry"),
        ("job.tmx", "", None, "only a .po"),
    ],
)
def test_bad_files_are_refused_and_stay(fill, tmp_path, name, text, languages, message):
    with pytest.raises(ValueError, match=message):
        fill(name, text, languages=languages)
    assert (tmp_path / name).read_text() == text


def test_the_command_learns_saves_and_reuses(write, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    entries = {"Close": "Clore", "Open the file": "", "layers": "", "close": ""}
    write("fr.po", HEADER + "".join(f'\nmsgid "{a}"\nmsgstr "{b}"\n' for a, b in entries.items()))
    write("memory.tsv", "fr\ten\nOuvrir le fichier\tOpen the file\nfermer\tclose\n")
    write("terms.tsv", "en\tfr\nlayer\tcouche\n")

    def run(arguments):
        return main(
            ["pretranslate", "fr.po", *arguments.split(), "--json", "-q"]
        ), *capsys.readouterr()

    status, report, _ = run("memory.tsv -g terms.tsv -o out.po --save model")
    assert (status, json.loads(report)) == (0, {"file": "out.po", "filled": 3, "left_empty": 0})
    found = (tmp_path / "out.po").read_text()
    assert all(f'msgstr "{text}"' in found for text in ("Ouvrir le fichier", "couches", "fermer"))
    assert run("--model model -o again.po")[0] == 0
    assert (tmp_path / "again.po").read_text() == found
    assert "is an input" in run("-o fr.po")[2]
    assert "learned already" in run("memory.tsv --model model -o out.po")[2]
