import tracemalloc

import pytest

from skprocrustes.parallel import read_parallel

pytestmark = pytest.mark.filterwarnings("error")


def memory(*units, header='srclang="en"'):
    variant = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    body = "".join(f"<tu>{''.join(map(variant, unit, unit.values()))}</tu>\n" for unit in units)
    return f'<tmx version="1.4"><header {header}/><body>{body}</body></tmx>'


def read(write, *units, languages=None, **options):
    """Each variant's text is its own tag."""
    path = write(
        "a.tmx", memory(*({tag: tag for tag in unit.split()} for unit in units), **options)
    )
    return list(zip(*read_parallel(path, languages=languages, return_counts=True)[:2], strict=True))


@pytest.mark.parametrize(
    ("units", "srclang", "languages", "pairs"),
    [
        (["en-GB en-US fr"], "en-US", None, [("en-US", "fr")]),
        (["en-GB en-US fr"], "fr", ("en-US", "fr"), [("en-US", "fr")]),
        (["en-GB en-US"], "en-US", None, [("en-US", "en-GB")]),
        (["pt pt-BR"], "*all*", ("pt-BR", "pt"), [("pt-BR", "pt")]),
        (["en zh-CN", "en zh-TW", "en zh"], "en", ("en", "zh-Hant"), [("en", "zh-TW")]),
        (["en zh-Hans-CN", "en zh-TW"], "en", ("en", "zh_CN"), [("en", "zh-Hans-CN")]),
        (["en sr", "en sr@latin"], "en", ("en", "sr-Latn"), [("en", "sr@latin")]),
    ],
)
def test_regions_and_scripts_are_told_apart(write, units, srclang, languages, pairs):
    assert read(write, *units, languages=languages, header=f'srclang="{srclang}"') == pairs


@pytest.mark.parametrize(
    ("units", "languages", "message"),
    [
        (["en zh-CN", "en zh-TW"], None, "'zh-CN', 'zh-TW'.* Choose"),
        (["en pt-BR pt-PT"], None, "'pt-BR', 'pt-PT'.* Choose"),
        (["en-GB fr", "en-US fr"], None, "'en-GB', 'en-US'.* Choose"),
        (["en zh-CN", "en zh-TW"], ("en", "zh"), "differ in script"),
        (["en sr-Cyrl sr-Latn"], ("en", "sr"), "differ in script"),
        (["en pt-PT"], ("en", "pt-BR"), "no text in 'pt-BR'"),
    ],
)
def test_they_are_not_mixed(write, units, languages, message):
    with pytest.raises(ValueError, match=message):
        read(write, *units, languages=languages)


@pytest.mark.parametrize(
    ("segment", "text"),
    [
        ("one<ut>&lt;br&gt;</ut>two<ut>\\par </ut>three<ut/>four", "one two three four"),
        ('one<ept i="1">&lt;/li></ept><bpt i="2">&lt;li></bpt>two', "one two"),
        ('one<it pos="end" type="lb"/>two', "one two"),
        ('<bpt i="1">&lt;b></bpt>F<ept i="1">&lt;/b></ept>i<ut>{\\b </ut>le', "File"),
        ("<hi>a <hi>b</hi> c</hi> <ut>%s</ut>", "a b c %s"),
        ('the &lt;a href="x">log&lt;/a>&lt;br>of &lt;b>F&lt;/B>ile&lt;x1/>s', "the log of File s"),
        ("cp &lt;file1> a &lt; b > c", "cp <file1> a < b > c"),
        ("raw\x02and&#x2;&#11;escaped&#xD83D;\uffff&#233;&#38;amp;", "raw and escaped é&amp;"),
    ],
)
def test_markup_and_control_characters(write, segment, text):
    assert read_parallel(write("a.tmx", memory({"en": segment, "fr": "x"})))[0] == [text]


def test_omegat_tags_need_no_partner(write):
    text = memory({"en": "the &lt;a0>file", "fr": "x"}, header='srclang="en" creationtool="OmegaT"')
    assert read_parallel(write("a.tmx", text))[0] == ["the file"]
    assert read_parallel(write("a.tmx", text), keep_tags=True)[0] == ["the <a0>file"]


@pytest.mark.parametrize("encoding", ["shift_jis", "utf-16", "utf-16-be", "utf-8-sig"])
def test_encodings_and_references_across_blocks(write, encoding):
    declaration = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>'
    text = declaration + memory({"en": "a" + "&#x02;&#2;\x02" * 9000 + "b", "ja": "表"})
    assert read_parallel(write("a.tmx", text, encoding)) == (["a b"], ["表"])


def test_memory_follows_what_is_kept(write):
    long = write("long.tmx.gz", memory({"en": "a" * 20_000_000, "fr": "x"}))
    many = write("many.tmx.gz", memory(*[{"en": "a " * 50, "fr": "x", "de": "y" * 5000}] * 2000))
    tracemalloc.start()
    with pytest.raises(ValueError, match="past the limit of 2,000,000"):
        read_parallel(long)
    assert len(read_parallel(many, languages=("en", "fr"))[0]) == 1
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6
