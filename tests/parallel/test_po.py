import pytest

from skprocrustes.parallel import read_parallel

pytestmark = pytest.mark.filterwarnings("error")


def catalogue(body, charset="UTF-8", rule=""):
    fields = rf"Content-Type: text/plain; charset={charset}\n" + (
        rule and rf"Plural-Forms: {rule}\n"
    )
    return f'# A title\n#, fuzzy\nmsgid ""\nmsgstr "{fields}"\n\n{body}'


def plural_entry(n_forms):
    forms = "".join(f'msgstr[{form}] "form {form}"\n' for form in range(n_forms))
    return f'msgid "file"\nmsgid_plural "files"\n{forms}'


@pytest.mark.parametrize(
    ("n_forms", "rule", "forms"),
    [
        (
            6,
            "n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5",
            (1, 3),
        ),
        (4, "(n%100==1 ? 1 : n%100==2 ? 2 : n%100==3 || n%100==4 ? 3 : 0)", (1, 3)),
        (3, "n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2", (0, 1)),
        (2, "n == 1", (1, 0)),
        (1, "0", (0, 0)),
        (2, "EXPRESSION", (0, 1)),
    ],
    ids=["Arabic", "Slovene", "Russian", "reversed", "Japanese", "template"],
)
def test_plural_forms_follow_the_catalogues_rule(write, n_forms, rule, forms):
    text = catalogue(plural_entry(n_forms), rule=f"nplurals={n_forms}; plural={rule};")
    assert read_parallel(write("a.po", text)) == (["file", "files"], [f"form {n}" for n in forms])


@pytest.mark.parametrize(
    "body",
    [
        '#comment\nmsgid"the coffee"msgstr"le café"',
        'msgid "the " "coffee" # a note\nmsgstr\n"le café"\n# the end',
        'msgid "the\\x20\\acoffee"\nmsgstr "le caf\\303"\n"\\251"',
        '# caf\udce9\ndomain "x"\nmsgid "the cof\\\nfee"\nmsgstr "le\r\u2028café"\r\n',
        '#, fuzzy\n#~ msgid "a"\n#~ msgstr "b"\n\nmsgid "the coffee"\nmsgstr "le café"',
        'msgid "the <b>coffee</b>"\nmsgstr "le <span size=\\"x\\">café</span>"',
    ],
)
@pytest.mark.parametrize("name", ["a.po", "a.po.gz"])
def test_whatever_msgfmt_accepts_is_read(write, name, body):
    assert read_parallel(write(name, catalogue(body))) == (["the coffee"], ["le café"])


@pytest.mark.parametrize(
    ("charset", "encoding", "options"),
    [
        ("SHIFT_JIS", "shift_jis", {}),  # the second byte of 表 is a backslash
        ("ISO-8859-1", "utf-8-sig", {}),
        ("CHARSET", "utf-8", {}),
        ("UTF-8", "utf-16", {"encoding": "utf-16"}),
    ],
)
def test_charsets(write, charset, encoding, options):
    path = write("a.po", catalogue('msgid "table"\nmsgstr "表"', charset), encoding)
    assert read_parallel(path, **options) == (["table"], ["表"])


def test_a_flag_needs_no_space(write):
    text = '#,c-format,fuzzy\nmsgid "a"\nmsgstr "b"\nmsgid "c"\nmsgstr "d"'
    assert read_parallel(write("a.po", text), return_counts=True)[:2] == (["c"], ["d"])


def test_a_catalogue_cut_anywhere_in_an_entry_is_refused(write):
    entry = r'msgid "Close it"' + "\n" + r'msgstr "Fermez \"la\" porte"'
    for end in range(1, len(entry)):
        with pytest.raises(ValueError, match="cut short"):
            read_parallel(write("a.po", 'msgid "a"\nmsgstr "b"\n' + entry[:end]))


def test_many_forms_need_a_valid_rule(write):
    with pytest.raises(ValueError, match="no valid rule"):
        read_parallel(write("a.po", catalogue(plural_entry(3), rule="nplurals=3; plural=n/0;")))
