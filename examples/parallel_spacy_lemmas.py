"""
Associations between lemmas, with spaCy
=======================================

An ``analyzer`` for each language makes the learner count lemmas, so that the forms of a word pool
their evidence. This needs the packages ``spacy`` and ``spacy-lookups-data``. A trained pipeline
from ``spacy.load`` plugs in the same way.
"""

from functools import partial

import spacy

from skprocrustes.parallel import WordAssociationLearner


def lemmatizer(language):
    pipeline = spacy.blank(language)
    pipeline.add_pipe("lemmatizer", config={"mode": "lookup"}).initialize()
    return pipeline


def lemmas(pipeline, text):
    """Titles are found by their capitals, so a lemma keeps its token's."""
    return [token.lemma_.title() if token.is_title else token.lemma_ for token in pipeline(text)]


analyzers = [partial(lemmas, lemmatizer(language)) for language in ("fr", "en")]

memory = [
    ("Nous ouvrons les journaux.", "We open the logs."),
    ("Il a ouvert un fichier.", "He opened a file."),
    ("Les fichiers sont vides.", "The files are empty."),
    ("Le journal est vide.", "The log is empty."),
    ("Nous avons fermé le fichier.", "We closed the file."),
    ("Il fermait un journal.", "He closed a log."),
]
learner = WordAssociationLearner(analyzer=analyzers).fit(*zip(*memory, strict=True))
print(learner.predict(["journal", "fichier", "vide"]))
