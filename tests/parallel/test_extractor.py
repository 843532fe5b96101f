import os
from itertools import product

import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from skprocrustes import load_model, save_model
from skprocrustes.parallel import TermExtractor

pytestmark = pytest.mark.filterwarnings("error")

VERBS = {"Ouvrez": "Open", "Fermez": "Close", "Supprimez": "Delete", "Copiez": "Copy"}
PHRASES = [
    ("le calque", "the layer"),
    ("les calques", "the layers"),
    ("le masque", "the mask"),
    ("le masque de calque", "the layer mask"),
    ("les masques de calque", "the layer masks"),
    ("les mots de passe", "the passwords"),  # never in the singular
    ("les clés primaires", "the primary keys"),
    ("les clés primaires", "the primary keys"),
    ("la clé primaire", "the primary key"),
    ("l'adresse IP", "the IP address"),
    ("le greffon", "the plugin"),
    ("un greffon", "a plugin"),
    ("les greffons", "the plug-ins"),
    ("le dossier", "the folder"),
    ("un dossier", "a folder"),
    ("les dossiers", "the directories"),
    ("la couleur", "the color"),
    ("une couleur", "a color"),
    ("la couleur", "the colour"),
    ("les données", "the data"),
    ("la maison", "the house"),
]


def sentences(verbs, phrases):
    pairs = [(f"{v} {p}.", f"{verbs[v]} {q}.") for v, (p, q) in product(verbs, phrases)]
    return [source for source, _ in pairs], [target for _, target in pairs]


def rows(extractor):
    return {row["source"]: row for row in extractor.terms_}


@pytest.fixture(scope="module")
def text():
    french, english = sentences(VERBS, PHRASES)
    return french + ["Masque de calque"] * 9, english + ["Layer Mask"] * 9


@pytest.fixture(scope="module")
def extractor(text):
    return TermExtractor(("fr", "en")).fit(*text)


def test_terms_are_whole_and_in_dictionary_form_and_their_usual_case(extractor):
    found = dict(extractor.terms_[["source", "target"]].tolist())
    expected = {
        "calque": "layer",
        "masque de calque": "layer mask",
        "mot de passe": "password",
        "clé primaire": "primary key",
        "adresse IP": "IP address",
        "données": "data",
    }
    assert {source: found.get(source) for source in expected} == expected
    assert not {"le", "de", "calques", "mot", "passe", "clé", "primaire", "."} & set(found)


def test_terms_rank_above_verbs(extractor):
    order = extractor.terms_["source"].tolist()
    assert order.index("mot de passe") < order.index("fermer")
    assert order.index("greffon") < order.index("maison")
    assert extractor.terms_["score"].tolist() == sorted(extractor.terms_["score"], reverse=True)


def test_variants_are_grouped_and_competitors_counted(extractor, text):
    found = rows(extractor)
    plugin, folder = found["greffon"], found["dossier"]
    assert plugin[["target", "count", "share", "alternatives"]].tolist() == ("plugin", 12, 1, {})
    assert (plugin["source_variants"], plugin["target_variants"]) == (["greffons"], ["plug-ins"])
    assert found["couleur"][["target", "target_variants"]].tolist() == ("color", ["colour"])
    assert folder[["target", "count", "alternatives"]].tolist() == ("folder", 8, {"directory": 4})
    assert folder["share"] == pytest.approx(2 / 3)
    assert (folder["source_example"], folder["target_example"]) in zip(*text, strict=True)
    assert "folder" in folder["target_example"]


def test_predict_takes_any_form(extractor):
    terms = ["Masques de calque", "adresse ip", "chien"]
    assert extractor.predict(terms).tolist() == ["layer mask", "IP address", None]
    with pytest.raises(NotFittedError):
        clone(extractor).predict(terms)


def test_limits(extractor, text):
    def fit(**parameters):
        return clone(extractor).set_params(**parameters).fit(*text).terms_

    assert fit(max_terms=3)["source"].tolist() == extractor.terms_["source"][:3].tolist()
    assert fit(min_count=10)["count"].min() >= 10
    assert not any(" " in term for term in fit(max_words=1)["source"])


def test_compounds_pair_with_phrases():
    verbs = {"Öffne": "Open", "Schließe": "Close", "Lösche": "Delete"}
    phrases = [("die Ebene", "the layer"), ("die Maske", "the mask"), ("die Daten", "the data")]
    phrases += [("die Ebenenmasken", "the layer masks"), ("die Ebenenmaske", "the layer mask")]
    found = rows(TermExtractor(("de-AT", "en")).fit(*sentences(verbs, phrases)))
    assert found["Ebenenmaske"][["target", "count"]].tolist() == ("layer mask", 6)
    assert found["Daten"]["target"] == "data"


def test_a_language_without_spaces():
    pytest.importorskip("icu4py")
    verbs = {"を開く": "Open", "を削除する": "Delete", "を保存する": "Save"}
    nouns = {"設定": "setting", "ファイル": "file", "設定ファイル": "setting file", "画像": "image"}
    japanese = [noun + verb for verb in verbs for noun in nouns]
    english = [f"{verb} the {noun}" for verb in verbs.values() for noun in nouns.values()]
    extractor = TermExtractor(("en", "ja")).fit(english, japanese)
    assert extractor.predict(list(nouns.values())).tolist() == list(nouns)


def test_a_dictionary_settles_what_the_text_cannot():
    text = ["le calque, le greffon"] * 2, ["the wug, the dax"] * 2
    for first, second in ("wug", "dax"), ("dax", "wug"):
        extractor = TermExtractor(
            ("fr", "en"), dictionary={"calques {m}": first, "greffon": second}
        )
        assert extractor.fit(*text).predict(["calque", "greffon"]).tolist() == [first, second]


@pytest.mark.parametrize("pair", [("1 + 1", "2"), ("le", "the"), ("un calque", "a layer")])
def test_text_without_terms_gives_an_empty_table(pair):
    terms = TermExtractor(("fr", "en")).fit(*zip(pair, strict=True)).terms_
    assert len(terms) == 0 and "source" in terms.dtype.names


def test_it_is_saved_whole(extractor, tmp_path):
    save_model(extractor, tmp_path / "model")
    assert load_model(tmp_path / "model").terms_.tolist() == extractor.terms_.tolist()


@pytest.mark.parametrize(
    "parameters, message",
    [
        ({"languages": None}, r"as in languages=\('fr', 'en'\)"),
        ({"languages": "fr"}, "languages must be the codes"),
        ({"languages": ("French", "English")}, "languages must be the codes"),
        ({"languages": ("en", "fr")}, r"sources seem to be in 'fr'.*languages=\('fr', 'en'\)"),
        ({"max_words": 9}, "at most 8"),
        ({"min_count": 0}, "min_count"),
        ({"parser": "fr_core_news_md"}, "a spaCy model for each language"),
        ({"parser": (3, None)}, "its name or folder"),
    ],
)
def test_bad_parameters_name_the_cause(extractor, text, parameters, message):
    with pytest.raises(ValueError, match=message):
        clone(extractor).set_params(**parameters).fit(*text)


def test_a_language_without_a_lemmatiser_is_taken_as_written(text):
    with pytest.warns(UserWarning, match="no lemmatiser for 'xx'"):
        extractor = TermExtractor(("xx", "en")).fit(*text)
    assert extractor.predict(["masque de calque"])[0] == "layer mask"


@pytest.fixture(scope="module")
def spacy():
    return pytest.importorskip("spacy")


@pytest.mark.filterwarnings("default")
def test_a_parser_lowers_what_is_no_noun_phrase(spacy, extractor, text, tmp_path):
    pipeline = spacy.blank("en")
    ruler = pipeline.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"POS": "NOUN"})
    ruler.add([[{"LOWER": {"IN": ["folder", "directories"]}}]], {"POS": "VERB"})
    pipeline.to_disk(tmp_path)
    parsed = rows(clone(extractor).set_params(parser=(None, tmp_path)).fit(*text))
    assert parsed["calque"]["score"] == rows(extractor)["calque"]["score"]
    assert parsed["dossier"]["score"] < rows(extractor)["dossier"]["score"] / 5
    for parser, message in [
        ((pipeline, None), "parser for 'fr' is a model of 'en'"),
        ((None, spacy.blank("en")), "no parts of speech"),
        ((None, "no_such_model"), "spacy download"),
    ]:
        with pytest.raises(ValueError, match=message):
            TermExtractor(("fr", "en"), parser=parser).fit(*text)


@pytest.mark.filterwarnings("default")
def test_a_trained_parser_tells_free_combinations_from_terms(spacy):
    model = os.environ.get("SPACY_ENGLISH_MODEL", "en_core_web_md")
    if not (os.path.isdir(model) or spacy.util.is_package(model)):
        pytest.skip("needs spaCy's English model")
    nouns = {"calque": "layer", "dossier": "folder", "greffon": "plugin", "masque": "mask"}
    phrases = [(f"le {fr} actuel", f"the current {en}") for fr, en in nouns.items()]
    phrases += [(f"le {fr}", f"the {en}") for fr, en in nouns.items()]
    phrases += [("l'actuel", "the current"), ("le masque de calque", "the layer mask")]
    plain, parsed = (
        rows(TermExtractor(("fr", "en"), parser=parser).fit(*sentences(VERBS, phrases)))
        for parser in (None, (None, model))
    )
    assert parsed["masque de calque"]["score"] == plain["masque de calque"]["score"]
    assert parsed["calque actuel"]["score"] < 0.9 * plain["calque actuel"]["score"]
    assert parsed["fermer"]["score"] < plain["fermer"]["score"] / 2
