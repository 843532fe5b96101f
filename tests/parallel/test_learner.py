import pickle
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from skprocrustes._utils.threads import own_threads
from skprocrustes.parallel import WordAssociationLearner, tokenize
from skprocrustes.parallel._alignment import corpus as _corpus
from skprocrustes.parallel._terms import phrases as _phrases

both_methods = pytest.mark.parametrize("method", ["em", "moore"])


@pytest.fixture(scope="module", params=["em", "moore"])
def learner(request, corpus):
    return WordAssociationLearner(request.param).fit(*corpus)


def test_learns_words_and_compounds(learner, glossary):
    assert learner.predict(list(glossary)).tolist() == list(glossary.values())
    assert learner.predict(["JOURNAL", "données", "chien"]).tolist() == ["log", "data", None]


@both_methods
def test_learns_the_other_direction(method, corpus, glossary, titles):
    learner = WordAssociationLearner(method).fit(*corpus[::-1])
    assert learner.predict(list(glossary.values())).tolist() == list(glossary)
    if method == "em":
        assert learner.predict(list(titles.values())).tolist() == list(titles)


def test_compounds_can_be_turned_off(corpus):
    learner = WordAssociationLearner(compounds=False).fit(*corpus)
    assert not any(" " in term for term in learner.associations_["source"])
    assert "database" in learner.associations_["target"]


def test_associations_are_ranked_with_counts_and_examples(learner, corpus):
    table = learner.associations_
    assert (np.diff(table["score"]) <= 0).all()
    assert not {".", "%s"} & set(table["source"])
    (row,) = table[(table["source"] == "calque") & (table["target"] == "layer")]
    assert row["count"] == sum("calque" in sentence for sentence in corpus[0])
    assert "calque" in row["source_example"]
    assert (row["source_example"], row["target_example"]) in zip(*corpus, strict=True)


def test_cut_off_keeps_the_head_of_the_list(learner, corpus):
    table = learner.associations_
    cut = np.median(table["score"])
    kept = clone(learner).set_params(min_score=cut).fit(*corpus).associations_
    assert kept.tolist() == table[table["score"] >= cut].tolist()


def test_titles_keep_their_case(corpus, titles):
    learner = WordAssociationLearner().fit(*corpus)
    assert dict(learner.titles_[["source", "target"]].tolist()) == titles
    assert learner.titles_["count"].tolist() == [5, 5]
    for size in (0, 1):
        assert len(WordAssociationLearner(max_titles=size).fit(*corpus).titles_) == size


def test_capitalised_nouns_do_not_hide_which_side_has_the_titles():
    verbs = {"öffne": "open", "schließe": "close", "zeige": "show"}
    things = {"die Datei": "the file", "die Ebene": "the layer", "Neue Ebene": "New Layer"}
    things |= {"die neue Datei": "the new file", "Ebene speichern": "Save Layer"}
    pairs = [(f"{v} {t}", f"{verbs[v]} {things[t]}") for v in verbs for t in things]
    learner = WordAssociationLearner().fit(*zip(*pairs, strict=True))
    found = dict(learner.titles_[["source", "target"]].tolist())
    assert found == {"Neue Ebene": "New Layer", "Ebene speichern": "Save Layer"}


def test_align_crosses_and_links_unseen_names(learner):
    assert learner.align("fermer calque vide", "close empty layer") == [(0, 0), (1, 2), (2, 1)]
    links = learner.align(["lire Zorglub", "", "lire " * 101], ["read Zorglub", "read", "read"])
    assert links == [[(0, 0), (1, 1)], [], []]
    assert learner.align([], []) == []
    assert learner.align("inconnu", "unheard") == []


def test_links_come_with_their_probabilities(corpus):
    learner = WordAssociationLearner().fit(*corpus)
    scored = learner.align(*corpus, return_scores=True)
    assert [[link[:2] for link in links] for links in scored] == learner.align(*corpus)
    assert all(0.34 < link[2] <= 1 for links in scored for link in links)
    sure, doubtful = (
        learner.align(source, "read log", return_scores=True)[-1][2]
        for source in ("lire journal", "lire journal journal")
    )
    assert sure > 0.9 > doubtful
    with pytest.raises(ValueError, match="needs method='em'"):
        WordAssociationLearner("moore").fit(*corpus).align("a", "b", return_scores=True)


def test_a_language_code_brings_a_segmenter():
    pytest.importorskip("icu4py")
    assert tokenize("GIMPのキャリブレーション設定 %sを開く", "ja_JP") == [
        *["GIMP", "の", "キャリブレーション", "設定", "%s", "を", "開く"]
    ]
    assert tokenize("l'onglet", "fr") == tokenize("l'onglet")
    english, chinese = (
        ["open file", "close file", "open window"],
        ["打开文件", "关闭文件", "打开窗口"],
    )
    learner = WordAssociationLearner(analyzer=("en", "zh")).fit(english, chinese)
    assert learner.predict(["file", "open"]).tolist() == ["文件", "打开"]


def test_a_missing_segmenter_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "icu4py.breakers", None)
    with pytest.raises(ImportError, match=r"'th' needs icu4py.*\[segment\]"):
        tokenize("ปุ่มลัด", "th")


def test_results_do_not_depend_on_block_sizes(learner, corpus, monkeypatch):
    monkeypatch.setattr(_corpus, "_BLOCK_CELLS", 300)
    monkeypatch.setattr(_corpus, "_SENTENCES_AT_ONCE", 7)
    monkeypatch.setattr(_phrases, "TOKENS_AT_ONCE", 50)
    again = clone(learner).fit(*corpus)
    for name in ("associations_", "titles_"):
        ours, theirs = (getattr(one, name) for one in (again, learner))
        common = (table[table["count"] > 4][["source", "target"]] for table in (ours, theirs))
        assert sorted(next(common).tolist()) == sorted(next(common).tolist())


@both_methods
@pytest.mark.parametrize("chien, chat", [("dog", "puss"), ("puss", "dog")])
def test_dictionary_settles_what_the_text_cannot(method, chien, chat):
    learner = WordAssociationLearner(method, dictionary={"Chien": chien, "chat": [chat]})
    learner.fit(["chien chat", "oui"], ["dog puss", "yes"])
    assert learner.predict(["chien", "chat"]).tolist() == [chien, chat]


@pytest.mark.parametrize("chien, chat", [("dog", "puss"), ("puss", "dog")])
def test_the_prior_may_have_marks_and_lists(chien, chat):
    dictionary = {"chien {m}": f"hound [lit.], {chien}", "minet; chat n.m.": chat}
    learner = WordAssociationLearner(dictionary=dictionary)
    learner.fit(["chien chat", "oui"], ["dog puss", "yes"])
    assert learner.predict(["chien", "chat"]).tolist() == [chien, chat]


def test_spelling_settles_what_the_text_cannot():
    learner = WordAssociationLearner().fit(["протокол système", "oui"], ["system protocol", "yes"])
    assert learner.predict(["протокол", "système"]).tolist() == ["protocol", "system"]


def test_one_analyzer_for_each_language(corpus):
    def stem(text):
        return (token[:4] for token in tokenize(text))

    learner = WordAssociationLearner(analyzer=(stem, None)).fit(*corpus)
    assert learner.predict(["fich", "fichier"]).tolist() == ["file", None]


@pytest.mark.filterwarnings("error")
def test_unsegmented_script_warns_unless_it_is_segmented():
    english = ["open the file", "close the file"]
    with pytest.warns(UserWarning, match="target text is in a script written without spaces"):
        WordAssociationLearner().fit(english, ["打开文件", "关闭文件"])
    WordAssociationLearner(analyzer=(None, list)).fit(english, ["打开文件", "关闭文件"])
    learner = WordAssociationLearner().fit(english, ["打开 文件", "关闭 文件"])
    assert learner.predict(["open"])[0] == "打开"


@both_methods
def test_skips_and_counts_empty_and_long_pairs(method):
    french = ["oui", "", " ", "mot " * 251, "x" * 10**6, "non", "la " * 250]
    english = ["yes", "nothing", "", "word", "x", "no", "the " * 250]
    learner = WordAssociationLearner(method, max_length=250).fit(french, english)
    assert learner.n_skipped_ == 4
    assert learner.predict(["oui", "non", "mot"]).tolist() == ["yes", "no", None]


@both_methods
def test_a_single_pair_is_enough(method):
    assert WordAssociationLearner(method).fit(["oui"], ["yes"]).predict(["oui"])[0] == "yes"


@pytest.mark.parametrize(
    "parameters, X, y, message",
    [
        ({}, ["a", "b"], ["a"], "source has 2 and target has 1"),
        ({}, "a sentence", "another", "must be a list"),
        ({}, ["a", None], ["a", "b"], "item 1 is None"),
        ({}, ["a"], None, "y is required"),
        ({}, [], [], "None of the 0 sentence pairs"),
        ({"method": "ibm"}, ["a"], ["b"], "method must be one of"),
        ({"min_score": -1}, ["a"], ["b"], "min_score"),
        ({"max_length": 251}, ["a"], ["b"], "at most 250"),
        ({"analyzer": "word"}, ["a"], ["b"], "analyzer must be None, a callable"),
        ({"analyzer": str.lower}, ["a"], ["b"], "must return a list of strings"),
        ({"dictionary": "fr-en.txt"}, ["a"], ["b"], "read_dictionary"),
    ],
)
def test_bad_input_names_the_cause(parameters, X, y, message):
    with pytest.raises(ValueError, match=message):
        WordAssociationLearner(**parameters).fit(X, y)


def test_predict_needs_a_fit_and_a_list(learner):
    with pytest.raises(NotFittedError):
        clone(learner).predict(["journal"])
    with pytest.raises(ValueError, match="must be a list"):
        learner.predict("journal")


def test_pickles(learner, corpus):
    copy = pickle.loads(pickle.dumps(learner))
    assert copy.associations_.tolist() == learner.associations_.tolist()
    assert copy.align(*corpus) == learner.align(*corpus)


def test_grid_search_over_a_pipeline(corpus):
    pipeline = make_pipeline(FunctionTransformer(np.char.lower), WordAssociationLearner())
    grid = {"wordassociationlearner__min_score": [1e6, 0.1]}
    search = GridSearchCV(pipeline, grid, cv=KFold(2, shuffle=True, random_state=0))
    none, most = search.fit(np.array(corpus[0]), corpus[1]).cv_results_["mean_test_score"]
    assert none == 0 and most > 0.8


@pytest.mark.parametrize(
    "text, tokens",
    [
        ("l’onglet n'est pas", "l’ onglet n' est pas"),
        ("don't use the user's 'file'", "don 't use the user 's ' file '"),
        ("%s, %1$s %.2f%% %(n)d %1 {0} ${x} %NAME", "%s , %1$s %.2f %% %(n)d %1 {0} ${x} %NAME"),
        ("50 % de plus", "50 % de plus"),
        ("voir https://example.org/a?b=1.", "voir https://example.org/a?b=1 ."),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("e\u0301te\u0301\u00a0!", "été !"),
    ],
)
def test_tokenize(text, tokens):
    assert tokenize(text) == tokens.split()


def test_the_lexicon_is_the_same_on_any_number_of_threads(corpus, monkeypatch):
    monkeypatch.setattr("skprocrustes.parallel._alignment.corpus._BLOCK_CELLS", 300)
    tables = []
    for n_threads in 1, 3:
        with own_threads(n_threads):
            tables.append(WordAssociationLearner().fit(*corpus).associations_.tolist())
    assert tables[0] == tables[1] and len(tables[0]) > 10
