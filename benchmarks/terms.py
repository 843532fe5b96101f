"""Measure TermExtractor and check_terms, beside poterminology and eflomal.

    python benchmarks/terms.py DATA [PART ...] [--catalogues DIR] [--peer PYTHON] [--models DIR]

DATA is as for parallel.py. --catalogues holds German and Japanese MO files at any depth, --peer is
an interpreter that has translate-toolkit and eflomal, and --models has spaCy's French, German and
English models at any depth. The parts are:

  extract  the share of terms among the top 200, by the labels in terms_labels.tsv
  check    planted departures that are found, and the labels of a sample of the other alarms
  speed    CPU time beside the learner's fit and eflomal's alignment, also from the command line
  scaling  time and memory on ten times the text
  shifts   how often text that is out of step draws a warning, and sound text none
  links    how often links of each probability are right, on the Hansards

A row that has no label counts as wrong; --unlabelled prints such rows.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import warnings
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import polib
from parallel import CORPUS, LAUNCHER, TOKEN, digest, read_columns, write_copies
from terms_planting import plant

from skprocrustes.io import write_dictionary
from skprocrustes.parallel import TermExtractor, WordAssociationLearner, check_terms, read_parallel

TOP, GLOSSARY_SIZE, N_ALARMS = 200, 500, 200
LABELS = Path(__file__).with_name("terms_labels.tsv")
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
EFLOMAL = """
import eflomal, json, os, resource, sys, time
sides = json.load(sys.stdin)
start = time.process_time()
eflomal.Aligner().align(*sides, os.devnull, os.devnull)
child = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.process_time() - start + child.ru_utime + child.ru_stime)
"""


@cache
def text_of(language, data, catalogues):
    """The other language's sentences, and the English ones."""
    if language == "fr":
        return tuple(read_columns(data / CORPUS))
    return read_parallel(catalogues, languages=(language, "en"), return_counts=True)[:2]


def corpora(options):
    for language in ["fr", "de", "ja"] if options.catalogues else ["fr"]:
        yield language, text_of(language, options.data, options.catalogues)


def labels_of(keys, options):
    lines = LABELS.read_text().splitlines()
    labels = dict(line.split("\t") for line in lines if not line.startswith("#"))
    for key in keys if options.unlabelled else ():
        if digest(*key) not in labels:
            print(digest(*key), *key, sep="\t", file=sys.stderr)
    return Counter(labels.get(digest(*key), "unlabelled") for key in keys)


def poterminology(python, others, english, folder):
    """Its list, commonest first. It gets each pair as a message with a location of its own."""
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    for at, (msgstr, msgid) in enumerate(zip(others, english, strict=True)):
        entry = polib.POEntry(msgctxt=str(at), msgid=msgid, msgstr=msgstr)
        entry.occurrences = [(f"{at}.c", "1")]
        catalogue.append(entry)
    catalogue.save(folder / "memory.po")
    command = [python.with_name("poterminology"), "--progress=none", "memory.po", "-o", "terms.po"]
    # Which of a term's translations it keeps depends on Python's hashes.
    subprocess.run(command, cwd=folder, env=os.environ | {"PYTHONHASHSEED": "0"}, check=True)
    return [(commonest(entry.msgstr), entry.msgid) for entry in polib.pofile(folder / "terms.po")]


def commonest(translations):
    """poterminology lists several as "a {file, file}; b {file}"."""
    listed = re.findall(r"(.+?) \{(memory\.po[^}]*)\}(?:; )?", translations)
    return max(listed, key=lambda item: len(item[1]))[0] if listed else translations


def term_lists(language, text, options, folder):
    def extracted(parser=None):
        terms = TermExtractor((language, "en"), parser=parser).fit(*text).terms_
        return terms[["source", "target"]].tolist()

    yield "no parser", extracted
    if options.models and language != "ja":
        found = (
            next(options.models.rglob(f"{code}_core_*/config.cfg")) for code in (language, "en")
        )
        parser = [path.parent for path in found]
        yield "spaCy", lambda: extracted(parser)
    if options.peer:
        theirs = poterminology(options.peer, *text, folder)
        yield "poterminology", lambda: theirs  # not timed
        yield "  those translated", lambda: [pair for pair in theirs if pair[0]]


def extract(options, folder):
    print(
        f"{'':28}{'terms':>7}{'both':>6}{'one':>6}{'CPU s':>7}  (of several words: both sides, one)"
    )
    for language, text in corpora(options):
        print(f"{language}, {len(text[0]):,} pairs")
        for name, make in term_lists(language, text, options, folder):
            start = time.process_time()
            whole = make()
            pairs, seconds = whole[:TOP], time.process_time() - start
            labels = labels_of([(a.lower(), b.lower()) for a, b in pairs if a], options)
            labels["untranslated"] = sum(not other for other, _ in pairs)
            several = [sum(of(" " in term for term in pair) for pair in pairs) for of in (all, any)]
            shares = "".join(f"{100 * n / len(pairs):6.1f}" for n in [labels["term"], *several])
            print(f"  {name:27}{shares}{seconds:7.1f}  {dict(+labels)}", flush=True)
            if language == "fr" and name in ("no parser", "spaCy"):
                keys = sorted(((a.lower(), b.lower()) for a, b in whole), key=lambda k: digest(*k))
                print(f"    a sample of all {len(whole):,}: {dict(labels_of(keys[:TOP], options))}")


def check(options, folder):
    for language, (others, english) in corpora(options):
        # The catalogues were translated from English, and their targets are the harder side.
        languages = ("fr", "en") if language == "fr" else ("en", language)
        sources, targets = (others, english) if language == "fr" else (english, others)
        terms = TermExtractor(languages, max_terms=GLOSSARY_SIZE).fit(sources, targets).terms_
        changed, planted, n_holding = plant(sources, targets, terms)
        glossary = terms[["source", "target"]].tolist()
        before, after = (
            check_terms(sources, texts, glossary, languages=languages).tolist()
            for texts in (targets, changed)
        )
        # An alarm counts if it names the planted term, or if it is new: a longer term may hold it.
        named, new = {row[:2] for row in after}, {row[0] for row in set(after) - set(before)}
        n_named = sum(item in named for item in planted.items())
        n_found = sum(item in named or item[0] in new for item in planted.items())
        rest = [row for row in after if row[0] not in planted]
        keys = {
            (f"{term} = {wanted}", f"{sources[at]} = {targets[at]}") for at, term, wanted, _ in rest
        }
        # The German alarms with the lowest digests showed faults that were then mended.
        sample = sorted(keys, key=lambda key: digest(*key), reverse=language == "de")[:N_ALARMS]
        labels = labels_of(sample, options)
        print(
            f"{'-'.join(languages)}: {n_holding:,} segments hold a term, {len(planted):,} planted, "
            f"{n_found / len(planted):.1%} found ({n_named / len(planted):.1%} under that term); "
            f"{len(rest):,} other alarms, of a sample {dict(labels)}",
            flush=True,
        )


def command_cost(*arguments):
    """CPU seconds and peak megabytes of a whole command."""
    command = [sys.executable, "-S", "-c", LAUNCHER.replace("check=True", "check=False")]
    command += [sys.executable, "-m", "skprocrustes", *arguments, "--languages", "fr,en", "-q"]
    report = subprocess.run(
        command, env=os.environ | ONE_THREAD, stdout=subprocess.PIPE, check=True
    )
    seconds, kilobytes = map(float, report.stdout.split()[-2:])
    return seconds, kilobytes * 1024 / 1e6


def command_costs(corpus, glossary, folder):
    output = "-o", folder / "output.tsv"
    for name, arguments in {
        "associate": ["associate", corpus],
        "terms": ["terms", corpus],
        "check": ["check", corpus],
        "check --glossary": ["check", corpus, "--glossary", glossary],
    }.items():
        print(
            "{:32}{:8.1f} s{:7.0f} MB".format(name, *command_cost(*arguments, *output)), flush=True
        )


def speed(options, folder):
    text, languages = text_of("fr", options.data, options.catalogues), ("fr", "en")
    glossary = write_glossary(text, folder)
    calls = {
        "WordAssociationLearner.fit": WordAssociationLearner().fit,
        "TermExtractor.fit": TermExtractor(languages).fit,
        "check_terms": lambda *sides: check_terms(*sides, glossary, languages=languages),
    }
    times = {name: [] for name in calls}
    for _ in range(3):  # in turn, so that all meet the same load
        for name, call in calls.items():
            start = time.process_time()
            call(*text)
            times[name].append(time.process_time() - start)
    seconds = {name: np.median(runs) for name, runs in times.items()}
    if options.peer:
        sides = [[" ".join(TOKEN.findall(line.lower())) for line in side] for side in text]
        run = {"input": json.dumps(sides), "env": os.environ | ONE_THREAD, "text": True}
        seconds["eflomal"] = float(subprocess.check_output([options.peer, "-c", EFLOMAL], **run))
    for name, own in seconds.items():
        print(f"{name:32}{own:8.1f} s{own / seconds['WordAssociationLearner.fit']:7.2f} x the fit")
    command_costs(options.data / CORPUS, folder / "glossary.tsv", folder)


def write_glossary(text, folder):
    terms = TermExtractor(("fr", "en"), max_terms=GLOSSARY_SIZE).fit(*text).terms_
    write_dictionary(folder / "glossary.tsv", terms)
    return terms[["source", "target"]].tolist()


def scaling(options, folder):
    write_glossary(read_columns(options.data / CORPUS), folder)
    for copies in write_copies(options.data, folder / "copies.tsv"):
        print(f"{copies * 200_000:,} pairs")
        command_costs(folder / "copies.tsv", folder / "glossary.tsv", folder)


def first_warned_line(sources, targets):
    with warnings.catch_warnings(record=True) as given:
        warnings.simplefilter("always")
        WordAssociationLearner(max_titles=0, compounds=False).fit(sources, targets)
    found = (re.search(r"misaligned from about line ([\d,]+)", str(one.message)) for one in given)
    return next((int(match[1].replace(",", "")) for match in found if match), None)


def shifts(options, folder):
    """Each cell counts, of 20 random slices, the warnings and those within 3 lines of the fault."""
    generator = random.Random(0)
    hansards = read_columns(options.data / "hansards.train.tsv.gz")
    for name, (sources, targets) in [*corpora(options), ("Hansards", hansards)]:
        print(f"{name}: the whole text warns: {first_warned_line(sources, targets) is not None}")
        for size in 50, 200, 5000:
            counts, half = {}, size // 2
            for start in generator.sample(range(len(sources) - size - 3), 20):
                own = targets[start : start + size + 3]
                for fault, (line, changed) in {
                    "sound": (0, own),
                    "start": (1, own[1:]),
                    "middle": (half + 1, own[:half] + own[half + 1 :]),
                    "3 added": (half + 1, own[:half] + targets[:3] + own[half:]),
                    "recovers": (
                        half + 1,
                        own[:half] + own[half + 1 : half + 21] + own[half + 20 :],
                    ),
                    "unrelated": (1, generator.sample(targets, size)),
                }.items():
                    found = first_warned_line(sources[start : start + size], changed[:size])
                    counts.setdefault(fault, []).append(
                        [bool(found), abs((found or -9) - line) <= 3]
                    )
            print(f"{size:6}", {fault: np.sum(rows, 0).tolist() for fault, rows in counts.items()})


def links(options, folder):
    *test, gold = read_columns(options.data / "hansards.test.tsv")
    train = read_columns(options.data / "hansards.train.tsv.gz")
    learner = WordAssociationLearner(analyzer=str.split).fit(test[0] + train[0], test[1] + train[1])
    scored = learner.align(*test, return_scores=True)
    chances, right = np.array(
        [
            (chance, f"{i}-{j}" in listed.replace("?", "-").split())
            for found, listed in zip(scored, gold, strict=True)
            for i, j, chance in found
        ]
    ).T
    for low, high in (0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1):
        inside = (chances > low) & (chances <= high)
        print(f"{low} to {high}: {inside.sum():5} links, {right[inside].mean():.1%} right")
    sides = [side[:2000] for side in train]
    start = time.process_time()
    learner.align(*sides)
    middle = time.process_time()
    list(map(learner.align, *sides))
    print(f"2,000 pairs in lists: {(time.process_time() - middle) / (middle - start):.0f} x a loop")


def main():
    parts = {part.__name__: part for part in (extract, check, speed, scaling, shifts, links)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help="by default, all")
    for name in "--catalogues", "--peer", "--models":
        parser.add_argument(name, type=lambda text: Path(text).absolute())
    parser.add_argument("--unlabelled", action="store_true")
    options = parser.parse_intermixed_args()
    if set(options.parts) - set(parts):
        parser.error(f"the parts are {', '.join(parts)}")
    for name in options.parts or parts:
        print(f"\n== {name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            parts[name](options, Path(folder))


if __name__ == "__main__":
    main()
