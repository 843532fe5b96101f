"""
Drafts for a catalogue, and Logical Forms
=========================================

The translator fills a catalogue's empty entries from a translation memory. With parses, it also
inflects words into forms that the memory never had.
"""

import tempfile
from itertools import product
from pathlib import Path

from skprocrustes.parallel import TransferTranslator, merge_dictionaries, pretranslate

verbs = {"Open": "Ouvrir", "Close": "Fermer", "Copy": "Copier"}
nouns = {"file": "fichier", "layer": "calque", "folder": "dossier", "mask": "masque"}
memory = [
    (f"{verb} the {noun}{s}", f"{verbs[verb]} le{s} {nouns[noun]}{s}")
    for verb, noun, s in product(verbs, nouns, ["", "s"])
]
glossary = merge_dictionaries(approved={"folder": "répertoire"})
translator = TransferTranslator(glossary).fit(*zip(*memory, strict=True))

# %%
# Markup, paths, placeholders and accelerators come through, and the approved term is inflected.
# Each draft is marked as fuzzy, and the entry that was translated stays as it is.
catalogue = r"""
msgid "Copy"
msgstr "Dupliquer"

msgid "_Open the folders"
msgstr ""

#, c-format
msgid "<b>Close the file</b> /etc/%s\n"
msgstr ""
"""
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "fr.po")
    path.write_text(catalogue, "utf-8")
    print(pretranslate(translator, path, path), path.read_text("utf-8"))


# %%
# ``parser=("en_core_web_md", "fr_core_news_md")`` would parse raw text. Here the sentences are in
# CoNLL-U, which needs no model.
def parsed(verb, article, noun, plural):
    s, number = ("s", "Number=Plur") if plural else ("", "Number=Sing")
    words = [
        (1, verb, verb.lower(), "VERB", "_", "_", 0, "root", "_", "_"),
        (2, article + s * (article == "le"), article, "DET", "_", "_", 3, "det", "_", "_"),
        (3, noun + s, noun, "NOUN", "_", number, 1, "obj", "_", "_"),
    ]
    return "\n".join("\t".join(map(str, word)) for word in words)


choices = [
    choice for choice in product(verbs, nouns, [False, True]) if choice[1:] != ("mask", True)
]
english = [parsed(verb, "the", noun, plural) for verb, noun, plural in choices]
french = [parsed(verbs[verb], "le", nouns[noun], plural) for verb, noun, plural in choices]
translator = TransferTranslator(patterns="logical_forms").fit(english, french)

# %%
# Neither side of the text has the plural of *mask*. A pattern between the two lemmas finds the
# word, and generation inflects it.
patterns = translator.patterns_[["source", "target", "count"]].tolist()
print([pattern for pattern in patterns if pattern[0] == "<mask>"])
print(translator.predict([parsed("Copy", "the", "mask", plural=True)]))
