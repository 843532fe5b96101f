import pickle
import time

import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, KFold

from skprocrustes.parallel import TransferTranslator, merge_dictionaries


@pytest.fixture(scope="module")
def translator(corpus, glossary, titles):
    dictionary = merge_dictionaries({"disque": "disk"}, glossary, titles=titles)
    return TransferTranslator(dictionary).fit(*corpus)


def patterns(translator):
    return set(translator.patterns_[["source", "target"]].tolist())


def test_finds_reordering_multi_word_and_slot_patterns(translator):
    assert patterns(translator) >= {
        ("fichier vide", "empty file"),
        ("base de données", "database"),
        ("Journal des transactions", "Transaction Log"),
        ("[X] vide", "empty [X]"),
    }


@pytest.mark.parametrize(
    "source, target",
    [
        ("Lire le calque caché.", "Read the hidden layer."),
        ("Fermer le disque vide.", "Close the empty disk."),  # a slot takes a word never seen
        ("fermer Voir aussi", "close Related Topics"),
        ("Zorglub", "Zorglub"),
        ("ouvrir (fichier/dossier), lire", "open (file/folder), read"),
        ("lire %1$s, %S et {name}", "read %1$s, %S et {name}"),
        ("", ""),
    ],
)
def test_translates_new_text(translator, source, target):
    assert translator.predict([source]).tolist() == [target]


def test_patterns_seen_once_are_dropped():
    text = ["chat noir", "chat noir", "chien noir"], ["black cat", "black cat", "black dog"]
    translator = TransferTranslator({"chat": "cat", "chien": "dog", "noir": "black"})
    kept = patterns(translator.fit(*text))
    assert ("chat noir", "black cat") in kept and ("chien noir", "black dog") not in kept
    assert ("chat [X]", "[X] cat") not in kept  # only ever filled by one word
    assert translator.patterns_["count"].min() == 2
    assert ("chien noir", "black dog") in patterns(translator.set_params(min_count=1).fit(*text))


def test_a_domain_sense_is_what_makes_the_pattern():
    text = ["journal des transactions"] * 2, ["transaction log"] * 2
    general = {"journal": "newspaper", "transactions": "transaction"}
    wanted = ("journal des transactions", "transaction log")
    assert wanted not in patterns(TransferTranslator(general).fit(*text))
    merged = merge_dictionaries(general, {"journal": "log"})
    assert wanted in patterns(TransferTranslator(merged).fit(*text))


def test_approved_terms_override_the_training_text(corpus, glossary):
    dictionary = merge_dictionaries(learned=glossary, approved={"dossier": "directory"})
    translator = TransferTranslator(dictionary).fit(*corpus)
    assert translator.predict(["Ouvrir le dossier vide."])[0] == "Open the empty directory."


def test_a_title_is_one_unit_only_with_its_capital(corpus, glossary):
    translator = TransferTranslator(glossary, titles={"Fichier vide": "Blank Document"})
    translated = translator.fit(*corpus).predict(["lire Fichier vide", "lire fichier vide"])
    assert translated.tolist() == ["read Blank Document", "read empty file"]


def test_placeholders_are_neither_lost_nor_reordered():
    french = ["%s de %d"] * 3 + ["nom %s"] * 3 + ["nom de %d", "chat de %d"]
    english = ["%d 's %s"] * 3 + ["name"] * 3 + ["%d name", "%d cat"]
    translator = TransferTranslator({"nom": "name", "chat": "cat"}).fit(french, english)
    first, second = translator.predict(["%s de %d", "nom %s"])
    assert first.index("%s") < first.index("%d") and second == "name %s"


def test_without_a_dictionary_it_learns_one(corpus):
    translator = TransferTranslator().fit(*corpus)
    assert translator.predict(["Fermer la base de données vide."])[0].endswith("empty database.")


def test_nothing_anchored_leaves_the_text_as_it_is():
    translator = TransferTranslator({}).fit(["un deux", ""], ["one two three", "x"])
    assert (len(translator.patterns_), translator.n_skipped_) == (0, 1)
    assert translator.predict(["un deux"])[0] == "un deux"


def test_analyzer_gives_the_tokens(corpus, glossary):
    translator = TransferTranslator(glossary, analyzer=str.split).fit(*corpus)
    assert translator.predict(["lire un calque vide"])[0] == "read a empty layer"


def test_pickle_and_grid_search(translator, corpus):
    copy = pickle.loads(pickle.dumps(translator))
    assert copy.predict(corpus[0]).tolist() == translator.predict(corpus[0]).tolist()
    folds = KFold(2, shuffle=True, random_state=0)
    search = GridSearchCV(clone(translator), {"max_pattern_length": [1, 4]}, cv=folds).fit(*corpus)
    assert search.best_params_ == {"max_pattern_length": 4} and search.best_score_ > 0.9


@pytest.mark.parametrize("name, value", [("min_count", 0), ("max_pattern_length", 11)])
def test_bad_parameters(name, value):
    with pytest.raises(ValueError, match=name):
        TransferTranslator(**{name: value}).fit(["a"], ["b"])


def test_entries_with_marks_and_lists_unless_the_text_has_them_whole():
    approved = {
        "dog [zool.]": "chien {m}, cabot",
        "toggle": "activer/désactiver",
        "cat": "chat/minet",
    }
    translator = TransferTranslator(merge_dictionaries(approved=approved))
    translator.fit(["toggle it", "cat"], ["activer/désactiver ceci", "chat"])
    found = translator.predict(["dog", "toggle", "cat"])
    assert found.tolist() == ["chien", "activer/désactiver", "chat"]


def test_long_input_takes_linear_time():
    entry, accents = " ".join(map(str, range(1500))), "a" + "\u0301\u0316" * 30_000
    translator = TransferTranslator({entry: "numbers", accents: "x"}).fit(["un"], ["one"])
    start = time.process_time()
    found = translator.predict([f"{entry} un", accents])
    assert time.process_time() - start < 1
    assert found[0].startswith("numbers ") and found[1] == "x"
