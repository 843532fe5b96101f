"""
Parallel text and embeddings together
=====================================

Parallel text gives good translations, but only of the words that it has. Embeddings know many more
words, but need a seed. Here the associations seed the inducer, and what it induces goes back into
the merged dictionary.
"""

# %%
# Some sentence pairs, English first like the demo's vectors.
import numpy as np

from skprocrustes import BootstrapDictionaryInducer
from skprocrustes.datasets import load_demo
from skprocrustes.parallel import TransferTranslator, WordAssociationLearner, merge_dictionaries

subjects = {
    "the king": "le roi",
    "the doctor": "le docteur",
    "the captain": "le capitaine",
    "my brother": "mon frère",
    "my friend": "mon ami",
    "his mother": "sa mère",
    "his sister": "sa sœur",
    "a woman": "une femme",
    "a soldier": "un soldat",
}
verbs = {"opens": "ouvre", "contains": "contient", "uses": "utilise", "displays": "affiche"}
things = {
    "the door": "la porte",
    "the window": "la fenêtre",
    "the letter": "la lettre",
    "the book": "le livre",
    "the image": "l'image",
    "a list": "une liste",
    "a table": "un tableau",
    "a cell": "une cellule",
    "two colors": "deux couleurs",
    "three lines": "trois lignes",
}
endings = {
    "in the house": "dans la maison",
    "in the garden": "dans le jardin",
    "with joy": "avec joie",
    "without fear": "sans peur",
    "during the night": "pendant la nuit",
    "tomorrow": "demain",
    "slowly": "lentement",
}
random = np.random.default_rng(0)
english, french = [], []
for _ in range(300):
    parts = [random.choice(list(part.items())) for part in (subjects, verbs, things, endings)]
    english.append(" ".join(part[0] for part in parts))
    french.append(" ".join(part[1] for part in parts))

associations = WordAssociationLearner(min_score=5).fit(english, french).associations_
print(len(associations), "associations")

# %%
# They are the inducer's only dictionary. It is scored on words that the text never had.
demo = load_demo()
inducer = BootstrapDictionaryInducer(
    demo.source, demo.target, max_rank=4000, reranker=None, random_state=0
)
inducer.fit(associations["source"], associations["target"])

seen = set(" ".join(english).split())
test = zip(demo.test_words, demo.test_translations, strict=True)
words, translations = zip(*(pair for pair in test if pair[0] not in seen), strict=True)
print(f"P@1 on {len(words)} unseen words: {inducer.score(words, translations):.2f}")

# %%
# The induced pairs come last in the merged dictionary, so they only fill its gaps.
merged = merge_dictionaries(learned=associations, induced=inducer.dictionary_)
sentence = "my father opens a file in the morning"
for name, dictionary in {"text alone": associations, "with embeddings": merged}.items():
    translator = TransferTranslator(dictionary).fit(english, french)
    print(f"{name:16}", translator.predict([sentence])[0])
