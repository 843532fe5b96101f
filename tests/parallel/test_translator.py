import pickle
import time
from itertools import product

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, KFold

from skprocrustes.parallel import TransferTranslator, merge_dictionaries
from skprocrustes.parallel._terms.phrases import Spans
from skprocrustes.parallel._transfer import ngrams, training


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
    translated = translator.fit(*corpus).predict(["lire Fichier vide", "lire le fichier vide"])
    assert translated.tolist() == ["read Blank Document", "read the empty file"]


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
    assert translator.predict(["deux un", "un deux"]).tolist() == ["deux un", "one two three"]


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


def test_a_stored_sentence_comes_back_as_stored():
    pairs = [("Ouvrir  le &fichier\n", "Open the  &file!\n"), ("Lire %s", "Read %s now")]
    pairs += [("oui", "yeah"), ("oui", "yes"), ("oui", "yes"), ("Un de %d", "One of them")]
    translator = TransferTranslator().fit(*zip(*pairs, strict=True))
    found = translator.predict([*dict(pairs), " <b>Lire {nom}</b>", "Ouvrir le fichier"]).tolist()
    assert found[:3] == ["Open the  &file!\n", "Read %s now", "yes"]
    assert "%d" in found[3]  # the stored one would lose an argument
    assert found[4:] == [" <b>Read {nom} now</b>", "Open the file!"]


def test_the_result_does_not_depend_on_the_batch(translator, corpus):
    texts = [f"{first}, {second}" for first, second in zip(corpus[0], corpus[0][7:], strict=False)]
    assert translator.predict(texts * 2)[-20:].tolist() == [
        translator.predict([text])[0] for text in texts[-20:]
    ]


def test_the_ngram_model_chooses_by_the_neighbours():
    nouns = {"arbre": "tree", "image": "image", "objet": "object", "calque": "layer"}
    pairs = [(f"un {fr}", f"{'an' if en[0] in 'io' else 'a'} {en}") for fr, en in nouns.items()]
    pairs += [("rien", "not an entry"), ("nul", "not a word"), ("voir un", "see a")]
    dictionary = nouns | {"un": ["a", "an"], "ligne": "entry", "mot": "word"}
    translator = TransferTranslator(dictionary).fit(*zip(*pairs, strict=True))
    assert translator.predict(["un ligne", "un mot"]).tolist() == ["an entry", "a word"]


def test_a_negation_or_a_content_word_is_never_dropped(glossary):
    careless = [(f"ne pas {verb}", glossary[verb]) for verb in ("ouvrir", "fermer")] * 2
    careless += [("ouvrir rapidement", "open")] * 2 + [("ne pas lire", "do not read")] * 2
    translator = TransferTranslator(glossary | {"pas": "not"}).fit(*zip(*careless, strict=True))
    first, second = translator.predict(["ne pas ouvrir calque", "ouvrir rapidement calque"])
    assert "not open" in first and second == "open rapidement layer"


def test_approved_terms_are_inflected():
    nouns = {"file": "fichier", "tool": "outil", "layer": "calque", "mask": "masque"}
    pairs = [(f"{en}{s}", f"{fr}{s}") for en, fr in nouns.items() for s in ("", "s")]
    pairs += [(f"empty {en}{s}", f"{fr}{s} vide{s}") for en, fr in nouns.items() for s in ("", "s")]
    pairs += [("signal", "signal"), ("signals", "signaux"), ("new", "nouveau"), ("news", "infos")]
    approved = {"layer": "couche", "channel": "canal", "new": "neuf", "raw tool": "engin brut"}
    translator = TransferTranslator(merge_dictionaries(approved=approved))
    translator.fit(*zip(*pairs, strict=True))
    found = translator.predict(["empty layers", "layer", "channels", "raw tools", "news"])
    assert found.tolist() == ["couches vides", "couche", "canaux", "engins bruts", "infos"]


def test_weights_are_tuned_on_pairs_that_are_then_learned_too(corpus, glossary, monkeypatch):
    untuned = TransferTranslator(glossary).fit(*corpus)
    monkeypatch.setattr(training, "_FEWEST_HELD_OUT", 5)
    tuned = TransferTranslator(glossary).fit(*corpus)
    assert tuned.transfer_.weights != untuned.transfer_.weights
    assert tuned.patterns_.tolist() == untuned.patterns_.tolist()
    assert tuned.predict(["Fermer le calque vide, lire"])[0].startswith("Close the empty layer")


def test_ngram_scores_add_up_to_probabilities():
    text = [[3, 4, 5], [3, 4], [4, 5, 5, 3], [3, 4, 5, 4]]
    model = ngrams.learn_ngrams(np.concatenate(text), [*map(len, text)])
    scores = dict(zip(model["keys"].tolist(), model["scores"].tolist(), strict=True))

    def score(sentence):
        backwards = np.array([ngrams.END, *sentence[::-1], ngrams.BEGIN], np.int32)
        total = 0
        for start in range(len(backwards) - 1):
            sizes = np.arange(1, min(ngrams.ORDER, len(backwards) - start) + 1)
            keys = Spans(np.full(len(sizes), start), sizes).keys(backwards).tolist()
            total += [scores[key] for key in keys if key in scores][-1]
        return total

    sentences = (one for size in range(6) for one in product([3, 4, 5], repeat=size))
    chances = {sentence: np.exp(score(sentence)) for sentence in sentences}
    assert 0.6 < sum(chances.values()) <= 1
    assert chances[3, 4, 5] > 5 * chances[5, 4, 3]
