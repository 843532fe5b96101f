"""
Train in English, predict in French
===================================

A classifier learns three topics from English sentences, and then labels French ones.
"""

# %%
# Align the two vocabularies once. The vectorizer only reads the result, so the grid search
# below never fits it again.
import matplotlib.pyplot as plt
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import ConfusionMatrixDisplay
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from skprocrustes import BootstrapDictionaryInducer, ProcrustesAligner
from skprocrustes.datasets import load_demo
from skprocrustes.text import EmbeddingVectorizer

demo = load_demo()
inducer = BootstrapDictionaryInducer(demo.source, demo.target, max_iter=0)
inducer.fit(demo.train_words, demo.train_translations)

english = {
    "She poured the wine and cut the bread.": "food",
    "We had soup and meat for dinner.": "food",
    "He drank his coffee with milk and sugar.": "food",
    "The cook put fruit and cheese on the table.": "food",
    "A cold wind drove the clouds over the hills.": "weather",
    "Rain fell all night, and the storm grew.": "weather",
    "The sun shone in a clear blue sky.": "weather",
    "Snow and fog covered the valley in winter.": "weather",
    "Click the button to save the file.": "software",
    "Select a command from the menu.": "software",
    "The server needs a user name and a password.": "software",
    "Install the package and edit its configuration.": "software",
}
french = {
    "Elle mange du pain avec du beurre.": "food",
    "Apportez une bouteille pour le déjeuner.": "food",
    "Il boit une tasse de thé.": "food",
    "Le tonnerre gronde et la pluie tombe.": "weather",
    "Un brouillard épais cache le soleil.": "weather",
    "Le vent souffle sous un ciel gris.": "weather",
    "Cliquez sur l'icône pour ouvrir le document.": "software",
    "Le programme affiche une boîte de dialogue.": "software",
    "Supprimez ce répertoire du disque.": "software",
}

# %%
# With ``pivot="target"``, each English word stands for its likely French translations.
pipeline = make_pipeline(EmbeddingVectorizer(inducer, pivot="target"), LogisticRegression())
search = GridSearchCV(pipeline, {"logisticregression__C": [1, 10]}, cv=2)
model = search.fit(list(english), list(english.values())).best_estimator_

model.set_params(embeddingvectorizer__language="target")
print(f"Accuracy in French: {model.score(list(french), list(french.values())):.0%}")
ConfusionMatrixDisplay.from_estimator(model, list(french), list(french.values()), colorbar=False)
plt.tight_layout()

# %%
# A frozen aligner
# ----------------
#
# An aligner learns from paired vectors and not from labels, so freeze it before it joins a
# pipeline. This one takes French vectors into the English space, where a classifier knows them.
translations = [options[0] for options in demo.train_translations]
aligner = ProcrustesAligner(scale=True).fit(
    [demo.target[word] for word in translations], [demo.source[word] for word in demo.train_words]
)
monolingual = make_pipeline(EmbeddingVectorizer(demo.source, normalize=False), LogisticRegression())
monolingual.fit(list(english), list(english.values()))

bridged = make_pipeline(
    EmbeddingVectorizer(demo.target, normalize=False).fit(),
    FrozenEstimator(aligner),
    monolingual[-1],
)
print(f"Accuracy in French: {bridged.score(list(french), list(french.values())):.0%}")
