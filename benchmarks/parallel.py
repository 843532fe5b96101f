"""Measure skprocrustes.parallel, beside eflomal.

    python benchmarks/parallel.py DATA [PART ...]

DATA holds fr-en.{corpus.tsv.gz,glossary.tsv,freedict.tsv,titles.tsv} and
hansards.{train.tsv.gz,test.tsv}. The parts are:

  lexicon   P@1, CPU time and peak memory from raw text to lexicon, on 10,000 and 200,000 pairs
  speed     the same on 200,000 pairs, for the default method and eflomal only
  scaling   time and memory on ten times the text
  hansards  alignment error rate
  titles    P@1 of the title list, and its precision on a model-labelled sample

Every timed run is a process of its own on one thread, timed from its start to its end.
"""

import argparse
import gzip
import hashlib
import os
import re
import subprocess
import sys
import tempfile
import unicodedata
import zlib
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

CORPUS = "fr-en.corpus.tsv.gz"
TOKEN = re.compile(r"\w+|[^\w\s]")
SAMPLERS = {"eflomal": 3, "eflomal, one sampler": 1}
LABELS = Path(__file__).with_name("parallel_title_labels.tsv")
# A process inherits its parent's peak memory, so a small one starts each worker and reports on it.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


def read_columns(path, limit=None):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t") for line in islice(file, limit)]
    return [list(column) for column in zip(*rows, strict=True)]


def write_rows(path, rows):
    with open(path, "w", encoding="utf-8") as file:
        file.writelines("\t".join(row) + "\n" for row in rows)


def fold(text):
    """Ignore case, the shape of apostrophes and the spacing around punctuation."""
    return " ".join(TOKEN.findall(unicodedata.normalize("NFC", text).casefold().replace("’", "'")))


def precision_at_1(pairs, *gold_paths):
    """Per cent of the gold sources whose first target is right; a missing one is wrong."""
    gold, best = defaultdict(set), {}
    for path in gold_paths:
        for source, target in zip(*read_columns(path), strict=True):
            gold[fold(source)].add(fold(target))
    for source, target in pairs:
        best.setdefault(fold(source), fold(target))
    return 100 * sum(best.get(source) in right for source, right in gold.items()) / len(gold)


def eflomal_links(sources, targets, n_samplers):
    """The links of the two directions, intersected, which gives eflomal its best figures."""
    import eflomal

    with tempfile.TemporaryDirectory() as folder:
        paths = [os.path.join(folder, name) for name in ("forward", "reverse")]
        eflomal.Aligner(n_samplers=n_samplers).align(sources, targets, *paths)
        with open(paths[0]) as forward, open(paths[1]) as reverse:
            for one, other in zip(forward, reverse, strict=True):
                yield [link.split("-") for link in set(one.split()).intersection(other.split())]


def write_lexicon(system, corpus, output):
    """From raw text to a lexicon, best pairs first: what is timed."""
    if system in SAMPLERS:
        sides = [
            [" ".join(TOKEN.findall(s.lower())) for s in side] for side in read_columns(corpus)
        ]
        counts = Counter()
        for *pair, links in zip(*sides, eflomal_links(*sides, SAMPLERS[system]), strict=True):
            source, target = map(str.split, pair)
            counts.update([(source[int(i)], target[int(j)]) for i, j in links])
        write_rows(output, sorted(counts, key=lambda pair: (-counts[pair], pair)))
    else:
        from skprocrustes.parallel import WordAssociationLearner, read_parallel

        table = WordAssociationLearner(system).fit(*read_parallel(corpus)).associations_
        write_rows(output, zip(table["source"], table["target"], strict=True))


def timed_lexicon(system, corpus, folder):
    """Return the lexicon's file, CPU seconds and peak megabytes, subprocesses included."""
    output = folder / "lexicon.tsv"
    threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    worker = [sys.executable, __file__, "--worker", system, corpus, output]
    command = [sys.executable, "-S", "-c", LAUNCHER, *worker]
    report = subprocess.run(command, env=os.environ | threads, stdout=subprocess.PIPE, check=True)
    seconds, kilobytes = map(float, report.stdout.split()[-2:])
    return output, seconds, kilobytes * 1024 / 1e6


def first_pairs(data, size, folder):
    path = folder / f"first-{size}.tsv"
    write_rows(path, zip(*read_columns(data / CORPUS, size), strict=True))
    return path


def compare_lexicons(data, folder, corpora, systems):
    for method in set(systems) - set(SAMPLERS):  # fill numba's cache, which a user does once
        timed_lexicon(method, first_pairs(data, 500, folder), folder)
    gold = data / "fr-en.glossary.tsv", data / "fr-en.freedict.tsv"
    print(f"{'pairs':>8}  {'system':22}{'P@1':>6}{'CPU s':>8}{'x em':>7}{'MB':>6}")
    for size, corpus in corpora.items():
        times = {}
        for system in systems:
            output, times[system], megabytes = timed_lexicon(system, corpus, folder)
            score = precision_at_1(zip(*read_columns(output), strict=True), *gold)
            costs = f"{times[system]:8.1f}{times[system] / times['em']:7.1f}{megabytes:6.0f}"
            print(f"{size:8}  {system:22}{score:6.1f}{costs}", flush=True)


def lexicon(data, folder, options):
    corpora = {10_000: first_pairs(data, 10_000, folder), 200_000: data / CORPUS}
    compare_lexicons(data, folder, corpora, ["em", "moore", *SAMPLERS])


def speed(data, folder, options):
    compare_lexicons(data, folder, {200_000: data / CORPUS}, ["em", *SAMPLERS])


def write_copies(data, path):
    """Write one copy of the corpus and then ten, and yield their number each time.

    Repeats would flatter, so each copy has its own rare words.
    """
    with gzip.open(data / CORPUS, "rt", encoding="utf-8") as file:
        counts = Counter(word for line in file for word in TOKEN.findall(line))
    rare = {word for word, count in counts.items() if count <= 20 and word.isalpha()}
    del counts
    for copies, suffixes in ((1, "a"), (10, "bcdefghij")):
        with open(path, "a", encoding="utf-8") as output:
            for suffix in suffixes:
                renamed = {word: word + suffix for word in rare}
                with gzip.open(data / CORPUS, "rt", encoding="utf-8") as file:
                    for line in file:  # the mark keeps the reader from dropping a repeated pair
                        parts = re.split(r"(\w+)", line.rstrip("\n"))
                        line = "".join(map(renamed.get, parts, parts))
                        output.write(line.replace("\t", f" #{suffix}\t") + f" #{suffix}\n")
        yield copies


def scaling(data, folder, options):
    timed_lexicon("em", first_pairs(data, 500, folder), folder)
    print(f"{'pairs':>8}{'CPU s':>8}{'MB':>6}")
    for copies in write_copies(data, folder / "copies.tsv"):
        _, seconds, megabytes = timed_lexicon("em", folder / "copies.tsv", folder)
        print(f"{copies * 200_000:8}{seconds:8.1f}{megabytes:6.0f}", flush=True)


def alignment_error(links, gold):
    proposed = n_sure = hits = 0
    for found, text in zip(links, gold, strict=True):
        found = {f"{i}-{j}" for i, j in found}
        sure = {link for link in text.split() if "-" in link}
        proposed, n_sure = proposed + len(found), n_sure + len(sure)
        hits += len(found & sure) + len(found & set(text.replace("?", "-").split()))
    return 1 - hits / (proposed + n_sure)


def hansards(data, folder, options):
    from skprocrustes.parallel import WordAssociationLearner

    *test, gold = read_columns(data / "hansards.test.tsv")
    train = read_columns(data / "hansards.train.tsv.gz")
    sides = [one + other for one, other in zip(test, train, strict=True)]
    links = {
        method: WordAssociationLearner(method, analyzer=str.split).fit(*sides).align(*test)
        for method in ("em", "moore")
    }
    lower = [[sentence.lower() for sentence in side] for side in sides]
    links["eflomal"] = list(eflomal_links(*lower, SAMPLERS["eflomal"]))[: len(gold)]
    unseen = [at for at in range(len(gold)) if at % 3]  # every third was used to choose defaults
    print(f"{'system':10}{'AER':>8}{'outside the development third':>32}")
    for system, found in links.items():
        rest = alignment_error([found[at] for at in unseen], [gold[at] for at in unseen])
        print(f"{system:10}{alignment_error(found, gold):8.4f}{rest:32.4f}")


def digest(source, target):
    """Identify a pair without giving its text."""
    return hashlib.sha256(f"{source}\t{target}".encode()).hexdigest()[:12]


def title_sample(titles):
    """The 200 pairs with the lowest digests: random, and mostly stable if the list changes."""
    return sorted(titles[["source", "target"]].tolist(), key=lambda pair: digest(*pair))[:200]


def titles(data, folder, options):
    from skprocrustes.parallel import WordAssociationLearner, read_parallel

    table = WordAssociationLearner().fit(*read_parallel(data / CORPUS)).titles_
    pairs, gold = table[["source", "target"]].tolist(), data / "fr-en.titles.tsv"
    print(f"{len(table)} titles, P@1 {precision_at_1(pairs, gold):.1f}")
    unseen = folder / "unseen.tsv"  # the other half was used to choose defaults
    rows = zip(*read_columns(gold), strict=True)
    write_rows(unseen, (row for row in rows if zlib.crc32(fold(row[0]).encode()) % 2 == 0))
    print(f"P@1 outside the development half {precision_at_1(pairs, unseen):.1f}")
    lines = LABELS.read_text().splitlines()
    labels = dict(line.split("\t") for line in lines if not line.startswith("#"))
    found = Counter(labels.get(digest(*pair), "unlabelled") for pair in title_sample(table))
    print("model-labelled sample of 200:", dict(found.most_common()))


def main():
    parts = {part.__name__: part for part in (lexicon, speed, scaling, hansards, titles)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help="by default, all but speed, which lexicon covers")
    options = parser.parse_intermixed_args()
    chosen = options.parts or [name for name in parts if name != "speed"]
    if set(chosen) - set(parts):
        parser.error(f"the parts are {', '.join(parts)}")
    for name in chosen:
        print(f"\n== {name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            parts[name](options.data, Path(folder), options)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--worker"]:
        write_lexicon(sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]))
    else:
        main()
