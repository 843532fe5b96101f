import gzip
from itertools import product

import pytest

VERBS = {"ouvrir": "open", "fermer": "close", "effacer": "delete", "lire": "read", "voir": "see"}
NOUNS = {
    "journal": "log",
    "fichier": "file",
    "dossier": "folder",
    "calque": "layer",
    "tableau": "table",
    "base de données": "database",
}
ADJECTIVES = {"vide": "empty", "caché": "hidden", "actuel": "current", "suivant": "next"}
TITLES = {"Voir aussi": "Related Topics", "Journal des transactions": "Transaction Log"}


@pytest.fixture(scope="session")
def glossary():
    return VERBS | NOUNS | ADJECTIVES


@pytest.fixture(scope="session")
def titles():
    return TITLES


@pytest.fixture(scope="session")
def corpus():
    """French and English, with adjectives on opposite sides of the noun."""
    pairs = []
    for (verb, v), (noun, n), (adjective, a) in product(
        VERBS.items(), NOUNS.items(), ADJECTIVES.items()
    ):
        if len(pairs) % 2:
            pairs.append((f"{verb} un {noun} {adjective}", f"{v} a {a} {n}"))
        else:
            pairs.append((f"{verb.title()} le {noun} {adjective}.", f"{v.title()} the {a} {n}."))
    for verb, v in VERBS.items():
        pairs += [(f"{verb} le {noun}", f"{v} the {n}") for noun, n in NOUNS.items()]
        pairs += [(f"{verb} données", f"{v} data"), (f"{verb} le nom de %s", f"{v} %s name")]
        pairs += [(f"{verb} un {adj}", f"{v} a {a}") for adj, a in ADJECTIVES.items()]
        pairs += [(f"{verb.title()} {fr}.", f"{v.title()} {en}.") for fr, en in TITLES.items()]
    return [source for source, _ in pairs], [target for _, target in pairs]


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        data = text.encode(encoding, "surrogateescape")
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def conllu():
    """Write CoNLL-U from words such as ``files/file/NOUN/Number=Plur/1/obj``."""

    def conllu(*words):
        lines = []
        for at, word in enumerate(" ".join(words).split(), 1):
            form, lemma, tag, features, head, relation = word.split("/")
            cells = at, form, lemma or form, tag, "_", features or "_", head, relation, "_", "_"
            lines.append("\t".join(map(str, cells)) + "\n")
        return "".join(lines)

    return conllu
