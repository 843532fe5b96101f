import os
from itertools import product
from types import SimpleNamespace

import pytest

from skprocrustes import load_model, save_model
from skprocrustes.parallel import TransferTranslator, WordAssociationLearner, read_conllu

VERBS = {"ouvre": "open", "efface": "clear", "montre": "show"}
NOUNS = {"fichier": "file", "calque": "layer", "dossier": "folder", "masque": "mask"}
ADJECTIVES = {"vide": "empty", "neuf": "new"}


@pytest.fixture(scope="module")
def pair(conllu):
    """Return "il ne VERB pas le NOUN ADJECTIVE", "it does not VERB the ADJECTIVE NOUN"."""

    def pair(verb, noun, adjective=None, plural=False, negative=False):
        s, number = ("s", "Number=Plur") if plural else ("", "Number=Sing")
        at, english = 2 + negative, (VERBS | NOUNS | ADJECTIVES).get
        french = [f"il//PRON//{at}/nsubj", *[f"ne//ADV/Polarity=Neg/{at}/advmod"] * negative]
        french += f"{verb}//VERB/Person=3/0/root", *["pas//ADV/Polarity=Neg/3/advmod"] * negative
        head = len(french) + 2
        french += f"le{s}/le/DET//{head}/det", f"{noun}{s}/{noun}/NOUN/{number}/{at}/obj"
        french += [f"{adjective}{s}/{adjective}/ADJ/{number}/{head}/amod"] * bool(adjective)
        at, verb = 2 + 2 * negative, english(verb, verb)
        words = [f"it//PRON//{at}/nsubj", *["does/do/AUX//4/aux", "not//PART//4/neg"] * negative]
        words.append(
            f"{verb}//VERB//0/root" if negative else f"{verb}s/{verb}/VERB/Person=3/0/root"
        )
        head = len(words) + 2 + bool(adjective)
        words += (
            f"the//DET//{head}/det",
            *[f"{english(adjective)}//ADJ//{head}/amod"] * bool(adjective),
        )
        words.append(f"{english(noun)}{s}/{english(noun)}/NOUN/{number}/{at}/obj")
        return conllu(*french), conllu(*words)

    return pair


@pytest.fixture(scope="module")
def text(pair):
    """ "masque" is never plural, and "montre" is never negative."""
    choices = product(VERBS, NOUNS, [None, *ADJECTIVES], (False, True), (False, True))
    kept = [c for c in choices if not (c[1] == "masque" and c[3] or c[0] == "montre" and c[4])]
    return list(zip(*(pair(*choice) for choice in kept), strict=True))


@pytest.fixture(scope="module")
def translator(text):
    dictionary = VERBS | NOUNS | ADJECTIVES | {"il": "it", "pinceau": "marker", "rouge": "red"}
    return TransferTranslator(dictionary, patterns="logical_forms").fit(*text)


def patterns(translator):
    return set(translator.patterns_[["source", "target"]].tolist())


def test_patterns_are_connected_subtrees_with_slots_and_lemmas(translator):
    kept = patterns(translator)
    assert {("[X] vide", "empty [X]"), ("<calque> vide", "empty <layer>")} <= kept
    assert ("ne ouvre pas le [X] neuf", "does not open the new [X]") in kept
    assert set(translator.patterns_["kind"]) == {"logical_forms"}
    assert translator.patterns_["count"].min() >= 2


@pytest.mark.parametrize(
    "choice, target",
    [
        (("ouvre", "masque", "vide", True), "it opens the empty masks"),  # a form never seen
        (("montre", "calque", None, False, True), "it does not show the layer"),
        (("efface", "pinceau", "rouge", True), "it clears the red markers"),  # words never seen
    ],
)
def test_generation_orders_inflects_and_restores_function_words(translator, pair, choice, target):
    assert translator.predict([pair(*choice)[0]])[0] == target


def test_the_structure_links_what_the_dictionary_lacks(text):
    translator = TransferTranslator(NOUNS | {"il": "it"}, patterns="logical_forms").fit(*text)
    assert {("<ouvre>", "<open>"), ("<vide>", "<empty>")} <= patterns(translator)


def test_associations_are_between_lemmas(text):
    table = WordAssociationLearner().fit(*text).associations_
    assert ("calque", "layer") in table[["source", "target"]].tolist()
    assert {"calques", "le", "pas"}.isdisjoint(table["source"])


def test_both_kinds_are_used_saved_and_scored(text, pair, tmp_path):
    translator = TransferTranslator().fit(*text)
    assert set(translator.patterns_["kind"]) == {"tokens", "logical_forms"}
    save_model(translator, tmp_path / "model")
    source, target = pair("ouvre", "masque", "vide", True)
    assert load_model(tmp_path / "model").score([source], [target]) == 1
    with pytest.raises(ValueError, match="no parser for the source"):
        translator.predict(["il ouvre un calque"])


def test_logical_forms_need_parses():
    with pytest.raises(ValueError, match="needs a parser"):
        TransferTranslator(patterns="logical_forms").fit(["a"], ["b"])


def test_a_file_with_comments_contractions_and_empty_nodes(write):
    rows = [
        "# text = Fin du jeu.",
        "1 Fin fin NOUN _ _ 0 root _ _",
        "2-3 du _ _ _ _ _ _ _ _",
        "2 de de ADP _ _ 4 case _ _",
        "3 le le DET _ _ 4 det _ _",
        "3.1 est être AUX _ _ _ _ 1:cop _",
        "4 jeu jeu NOUN _ _ 1 nmod _ SpaceAfter=No",
        "5 . . PUNCT _ _ 1 punct _ _",
    ]
    block = "\r\n".join([rows[0], *(row.replace(" ", "\t") for row in rows[1:])])
    sentences = read_conllu(write("fr.conllu.gz", f"\ufeff{block}\r\n\r\n\r\n{block}"))
    assert len(sentences) == 2
    translator = TransferTranslator().fit(sentences, [block, block])
    assert translator.predict(["Fin du jeu."])[0] == "Fin du jeu."
    assert list(translator.transfer_.memory) == ["Fin du jeu."]


@pytest.mark.parametrize(
    "words, change, message",
    [
        ("a//X//2/dep b//X//1/dep", ("", ""), "circle"),
        ("a//X//0/root b//X//3/dep", ("", ""), "no word 3"),
        ("a//X//0/root b//X//_/dep", ("", ""), "not parsed"),
        ("a//X//0/root b//X//1/dep", ("2\tb", "1\tb"), "one sentence at a time"),
        ("a//X//0/root b//X//1/dep", ("2\tb", "2 b"), "not CoNLL-U"),
    ],
)
def test_bad_conllu_is_refused(write, conllu, words, change, message):
    with pytest.raises(ValueError, match=f"bad.conllu: the sentence on line 1 .*{message}"):
        read_conllu(write("bad.conllu", conllu(words).replace(*change)))


class Parser:
    """Hangs every word from the first, and notes what it is asked."""

    lang = "xx"

    def __init__(self, weights=b""):
        self.vocab, self.weights, self.asked = (
            pytest.importorskip("spacy").vocab.Vocab(),
            weights,
            [],
        )

    def to_bytes(self, exclude):
        return self.weights

    def pipe(self, texts, batch_size):
        from spacy.tokens import Doc

        for text in texts:
            self.asked.append(text)
            size = len(words := text.split())
            yield Doc(self.vocab, words, pos=["NOUN"] * size, heads=[0] * size, deps=["dep"] * size)


def test_a_title_is_one_word_to_the_parser_and_parses_are_cached():
    text = ["ouvrir Voir aussi", "lire %s"], ["open Related Topics", "read %s"]
    parsers = [(Parser(weights), Parser(weights)) for weights in (b"old", b"old", b"new")]
    for parser in parsers:
        TransferTranslator({}, titles={"Voir aussi": "Related Topics"}, parser=parser).fit(*text)
    assert parsers[0][0].asked == parsers[2][0].asked == ["ouvrir Voir_aussi", "lire XX"]
    assert parsers[0][1].asked[0] == "open Related_Topics"
    assert parsers[1][0].asked == parsers[1][1].asked == []


@pytest.mark.filterwarnings("default")
def test_a_trained_parser_is_saved_by_its_folder(text, tmp_path):
    spacy = pytest.importorskip("spacy")
    model = os.environ.get("SPACY_ENGLISH_MODEL", "en_core_web_md")
    if not (os.path.isdir(model) or spacy.util.is_package(model)):
        pytest.skip("needs spaCy's English model")
    parser = spacy.load(model, exclude=["ner"])
    translator = TransferTranslator(parser=(parser, None)).fit(text[1], text[0])
    save_model(translator, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    assert isinstance(loaded.parser[0], str)
    found = loaded.set_params(parser=(parser, None)).predict(["it does not show the layer"])
    assert found[0] == "il ne montre pas le calque"


def test_parsers_in_the_wrong_order_are_refused(corpus):
    parsers = Parser(), Parser()
    for parser, words in zip(parsers, ({"the", "a"}, {"le", "un"}), strict=True):
        parser.Defaults = SimpleNamespace(stop_words=words)
    with pytest.raises(ValueError, match="source's parser first"):
        TransferTranslator({}, parser=parsers).fit(*corpus)


def test_a_rare_function_word_is_not_left_out(text, conllu):
    def french(noun):
        return conllu(f"ouvre//VERB//0/root plusieurs//DET//3/det {noun}//NOUN//1/obj")

    careless = [conllu(f"open//VERB//0/root {noun}//NOUN//1/obj") for noun in ("file", "layer")]
    sources = [*text[0] * 5, french("fichier"), french("calque")]
    translator = TransferTranslator(
        VERBS | NOUNS | {"plusieurs": "several"}, patterns="logical_forms"
    )
    translator.fit(sources, [*text[1] * 5, *careless])
    assert "several" in translator.predict([french("dossier")])[0]
