"""Plant departures from a glossary in parallel text, by plain string replacement."""

import random
import re
from collections import defaultdict

PLANTED_SHARE = 1 / 20
LETTER = r"[^\W\u3040-\u30ff\u3400-\u9fff]"  # of a script with spaces


def pattern(texts):
    """Match any of the texts as whole words, the longest first."""
    choices = "|".join(map(re.escape, sorted(texts, key=len, reverse=True)))
    return re.compile(rf"(?<!{LETTER})(?:{choices})(?!{LETTER})", re.IGNORECASE)


def departs(text, approved):
    return not all(word[:4] in text.lower() for word in re.findall(r"\w+", approved.lower()))


def plant(sources, targets, terms, seed=0):
    """Return the changed targets, the term that departs in each changed segment, and how many
    segments hold a term.

    One occurrence of the approved translation gives way to a competing translation that the text
    has for the term, or else to another term's. A replacement that holds the first four letters of
    each approved word may be an inflection or a compound, and so no departure. It is not used.
    """
    generator = random.Random(seed)
    by_form = {
        form: row
        for row in terms[::-1]
        for form in [row["source"].lower(), *row["source_variants"]]
    }
    finder, held = pattern(by_form), defaultdict(list)
    for at, source in enumerate(sources):
        for form in finder.findall(source.replace("’", "'")):
            held[at] += [by_form[form.lower()]] if form.lower() in by_form else []
    approved = {row["source"]: pattern([row["target"], *row["target_variants"]]) for row in terms}
    targets, planted = list(targets), {}
    for at in generator.sample(list(held), len(held)):
        rows = [row for row in held[at] if approved[row["source"]].search(targets[at])]
        if not rows:
            continue
        row = generator.choice(rows)
        wanted = approved[row["source"]]
        others = [text for text in row["alternatives"] if departs(text, row["target"])]
        others = others or [text for text in terms["target"] if departs(text, row["target"])]
        start, stop = generator.choice(list(wanted.finditer(targets[at]))).span()
        targets[at] = targets[at][:start] + generator.choice(others) + targets[at][stop:]
        planted[at] = row["source"]
        if len(planted) >= PLANTED_SHARE * len(held):
            break
    return targets, planted, len(held)
