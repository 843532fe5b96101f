"""
From a translation memory to a checked glossary
===============================================

This example extracts the terms of a small memory, sees how consistently each is translated, saves
the approved ones as a termbase, and checks a new job against it.
"""

# %%
# A small translation memory. A real one comes from :func:`~skprocrustes.parallel.read_parallel`.
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt

from skprocrustes.io import read_dictionary, write_dictionary
from skprocrustes.parallel import TermExtractor, check_terms, read_parallel

memory = [
    ("Open the layer mask.", "Ouvrez le masque de calque."),
    ("Delete the layer masks.", "Supprimez les masques de calque."),
    ("The layer mask is empty.", "Le masque de calque est vide."),
    ("Delete the layer.", "Supprimez le calque."),
    ("The layers are hidden.", "Les calques sont cachés."),
    ("Open a layer.", "Ouvrez un calque."),
    ("Enter the password.", "Saisissez le mot de passe."),
    ("Delete the passwords.", "Supprimez les mots de passe."),
    ("The password is empty.", "Le mot de passe est vide."),
    ("Open the folder.", "Ouvrez le dossier."),
    ("Delete the folders.", "Supprimez les dossiers."),
    ("The folder is empty.", "Le dossier est vide."),
    ("Enter a folder.", "Saisissez un répertoire."),
    ("Open the plugin.", "Ouvrez le greffon."),
    ("Delete the plugins.", "Supprimez les greffons."),
    ("Open a plug-in.", "Ouvrez un greffon."),
    ("Enter a plugin.", "Saisissez un greffon."),
    ("Delete a plugin.", "Supprimez un module."),
    ("Open the plugins.", "Ouvrez les modules."),
]
english, french = zip(*memory, strict=True)

# %%
# The terms come in dictionary form, with their inflections and spellings grouped.
terms = TermExtractor(languages=("en", "fr")).fit(english, french).terms_[:5]
for row in terms:
    print(f"{row['source']:12}{row['target']:18}{row['count']}  {row['source_variants']}")

# %%
# Competing translations show where a decision is needed.
_, axes = plt.subplots(figsize=(7, 2.5), layout="constrained")
for row in terms:
    left = 0
    for target, count in {row["target"]: row["count"], **row["alternatives"]}.items():
        bar = axes.barh(row["source"], count, left=left, color="C1" if left else "C0")
        axes.bar_label(bar, [target], label_type="center", color="white")
        left += count
axes.set(xlabel="occurrences")
axes.invert_yaxis()
plt.show()

# %%
# The approved terms go into a termbase, which translation tools import. A new job is checked
# against it: inflections and compounds pass, and a departure is named with its segment's id.
JOB = """<xliff version="1.2"><file source-language="en" target-language="fr"><body>
<trans-unit id="open"><source>Open the folders.</source>
  <target>Ouvrez les sous-dossiers.</target></trans-unit>
<trans-unit id="delete"><source>Delete the plug-ins.</source>
  <target>Supprimez les extensions.</target></trans-unit>
</body></file></xliff>"""

with tempfile.TemporaryDirectory() as folder:
    termbase, job = Path(folder, "approved.tbx"), Path(folder, "job.xlf")
    write_dictionary(termbase, terms, languages=("en", "fr"))
    job.write_text(JOB, encoding="utf-8")
    glossary = read_dictionary(termbase)
    sources, targets, ids = read_parallel(job, return_ids=True)

for row in check_terms(sources, targets, glossary, languages=("en", "fr")):
    name = ids["id"][row["segment"]]
    print(f"{name}: {row['source']!r} should be {row['expected']!r}, not {row['found']!r}")
