"""
A domain dictionary from a translation memory
=============================================

A general dictionary says that *journal* is a newspaper. In software it is a log. This example
learns such senses from a few sentence pairs, merges them with the general dictionary, and shows
what they do for a translation.
"""

# %%
# A small translation memory. A real one comes from :func:`~skprocrustes.parallel.read_parallel`.
import matplotlib.pyplot as plt

from skprocrustes.parallel import (
    TransferTranslator,
    WordAssociationLearner,
    merge_dictionaries,
    tokenize,
)

memory = [
    ("Ouvrez le journal.", "Open the log."),
    ("Fermez le journal.", "Close the log."),
    ("Le journal est vide.", "The log is empty."),
    ("Ouvrez le fichier.", "Open the file."),
    ("Le fichier est plein.", "The file is full."),
    ("Fermez la fenêtre.", "Close the window."),
    ("La fenêtre est vide.", "The window is empty."),
    ("Ouvrez la base de données.", "Open the database."),
    ("Fermez la base de données.", "Close the database."),
    ("La base de données est vide.", "The database is empty."),
    ("Ouvrez le journal des erreurs.", "Open the error log."),
    ("Le journal des erreurs est plein.", "The error log is full."),
    ("Fermez le journal des accès.", "Close the access log."),
    ("Le journal des accès est vide.", "The access log is empty."),
    ("Consultez le fichier.", "See the file."),
    ("Consultez Voir aussi.", "See Related Topics."),
    ("Ouvrez Voir aussi.", "Open Related Topics."),
    ("Fermez Voir aussi.", "Close Related Topics."),
]
french, english = zip(*memory, strict=True)

# %%
# Each association comes with its count and an example. Titles keep their case.
learner = WordAssociationLearner().fit(french, english)
for row in learner.associations_[:10]:
    print(f"{row['source']:16} {row['target']:10} {row['count']:2}  {row['source_example']}")
print(learner.titles_[["source", "target", "count"]])

# %%
# The word links of one sentence pair.
source, target = "Le journal des erreurs est vide.", "The error log is empty."
rows, columns = zip(*learner.align(source, target), strict=True)
_, axes = plt.subplots(figsize=(4, 4), layout="constrained")
axes.scatter(columns, rows, marker="s", s=300)
axes.set_xticks(range(len(tokenize(target))), tokenize(target))
axes.set_yticks(range(len(tokenize(source))), tokenize(source))
axes.invert_yaxis()
plt.show()

# %%
# Domain senses go before general ones. They anchor more of the training text, so the translator
# keeps more patterns. One has a slot, which also fits *appels*, a word that the memory lacks.
general = {
    "journal": ["newspaper", "diary"],
    "erreurs": "error",
    "accès": "access",
    "appels": "call",
    "le": "the",
    "et": "and",
}
merged = merge_dictionaries(general, learner.associations_, titles=learner.titles_)
print(merged[merged["source"] == "journal"][["target", "origin"]])

sentences = ["Consultez le journal des appels.", "Ouvrez le journal et Voir aussi."]
for name, dictionary in {"general": general, "merged": merged}.items():
    translator = TransferTranslator(dictionary).fit(french, english)
    print(f"{name:8} {len(translator.patterns_):3} patterns", translator.predict(sentences))
