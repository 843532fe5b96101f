"""Measure TransferTranslator and `skprocrustes pretranslate`.

    python benchmarks/translation.py DATA [PART ...] [--parser FR,EN] [--locale FOLDER]

DATA holds fr-en.corpus.tsv.gz and fr-en.heldout.tsv. The parts are:

  speed     time and memory with no parser, in a process of its own on one thread
  parsing   the same with a parser, from an empty cache and then from the full one
  quality   chrF with patterns over tokens, over Logical Forms, and both
  ablation  Logical Forms with and without word and title associations, and the paper's examples
  gimp      half of GIMP's catalogue drafted in three languages, and checked by msgfmt

The first part that parses the corpus takes ten minutes longer.
"""

import argparse
import gzip
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from parallel import CORPUS, LAUNCHER, read_columns

HELD_OUT = "fr-en.heldout.tsv"
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
# Examples 1 to 4 of the paper.
EXAMPLES = [
    "Pour plus d'informations sur l'utilisation du Gestionnaire de périphériques, consultez Voir "
    "aussi.",
    "Le tableau ci-dessous explique la fonction des différentes options disponibles dans l'onglet "
    "Journal des transactions de la boîte de dialogue Propriétés de la base de données.",
    "Pour configurer un serveur WINS afin d'utiliser une réplication par émission, vous pouvez "
    "faire votre choix parmi plusieurs options configurables de la console WINS.",
    "Assurez-vous qu'il y a du papier dans l'imprimante.",
]
C_FORMAT = re.compile(r"(?:[^%]|%%)*(?:%[-+#0]*\d*(?:\.\d+)?[lh]*[sdiuxXcfg](?:[^%]|%%)*)+")


class TimedParser:
    """A spaCy pipeline that counts the CPU time of its own work."""

    seconds = 0.0

    def __init__(self, name):
        import spacy

        self.pipeline = spacy.load(name, exclude=["ner"])
        self.lang, self.to_bytes = self.pipeline.lang, self.pipeline.to_bytes

    def pipe(self, texts, **options):
        start = time.process_time()
        documents = list(self.pipeline.pipe(texts, **options))
        TimedParser.seconds += time.process_time() - start
        return documents


def timed_job(data, size, *parser):
    """Print the CPU seconds of fitting and of translating, each with the parser's part."""
    from skprocrustes.parallel import TransferTranslator

    corpus, sources = read_columns(data / CORPUS, size), read_columns(data / HELD_OUT, size)[0]
    translator = TransferTranslator(parser=tuple(map(TimedParser, parser)) or None)
    report = {"sentences": len(sources)}
    steps = {"fit": lambda: translator.fit(*corpus), "predict": lambda: translator.predict(sources)}
    for name, step in steps.items():
        start, TimedParser.seconds = time.process_time(), 0.0
        step()
        report[name] = time.process_time() - start, TimedParser.seconds
    print(json.dumps(report | {"MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024e-6}))


def run_job(options, size, parser=(), **environment):
    worker = [sys.executable, __file__, "--worker", options.data, str(size), *parser]
    command, environment = [sys.executable, "-S", "-c", LAUNCHER, *worker], ONE_THREAD | environment
    output = subprocess.check_output(command, env=os.environ | environment)
    return json.loads(output.splitlines()[0])


def speed(options, folder):
    run_job(options, 500)  # fill numba's cache, which a user does once
    print(f"{'pairs':>8}{'fit CPU s':>11}{'MB':>7}{'sentences/s':>13}")
    for size in 20_000, 200_000:
        job = run_job(options, size)
        rate = job["sentences"] / job["predict"][0]
        print(f"{size:8}{job['fit'][0]:11.1f}{job['MB']:7.0f}{rate:13.0f}", flush=True)


def parsing(options, folder):
    run_job(options, 500, options.parser, SCIKIT_LEARN_DATA=str(folder / "warm-up"))
    print(f"{'cache':8}{'fit: parser':>13}{'rest':>7}{'predict: parser':>17}{'rest':>7}{'MB':>7}")
    for state in "empty", "full":
        job = run_job(options, options.n_parsed, options.parser, SCIKIT_LEARN_DATA=str(folder))
        (fit, in_fit), (predict, in_predict) = job["fit"], job["predict"]
        times = f"{in_fit:13.0f}{fit - in_fit:7.0f}{in_predict:17.1f}{predict - in_predict:7.1f}"
        print(f"{state:8}{times}{job['MB']:7.0f}", flush=True)


def compare(options, translators):
    """Fit each, and test the first against the others. Return what they make of the examples."""
    from sacrebleu.metrics import CHRF
    from sacrebleu.significance import PairedTest

    corpus = read_columns(options.data / CORPUS)
    sources, references = read_columns(options.data / HELD_OUT)
    outputs, examples, sizes = {}, {}, {}
    for name in list(translators):
        translator = translators.pop(name).fit(*corpus)
        outputs[name], examples[name] = translator.predict(sources), translator.predict(EXAMPLES)
        sizes[name] = len(translator.patterns_)
    systems = [(name, output.tolist()) for name, output in outputs.items()]
    signatures, scores = PairedTest(systems, {"chrF": CHRF()}, [references], "ar", 10_000)()
    first = next(iter(outputs))
    print(f"{'':24}{'patterns':>10}{'differ':>8}{'chrF':>7}  p against {first}")
    for (name, output), result in zip(outputs.items(), scores["chrF2"], strict=True):
        p_value = "" if result.p_value is None else f"{result.p_value:.4f}"
        counts = f"{sizes[name]:10}{(output != outputs[first]).sum():8}"
        print(f"{name:24}{counts}{result.score:7.2f}  {p_value}")
    print(signatures["chrF2"])
    return examples


def quality(options, folder):
    from skprocrustes.parallel import TransferTranslator

    translators = {
        "both": TransferTranslator(parser=options.parser),
        "tokens": TransferTranslator(),
        "Logical Forms": TransferTranslator(parser=options.parser, patterns="logical_forms"),
    }
    compare(options, translators)


def read_freedict(path):
    """Pairs from a dictd file: a headword and its pronunciation, then lines of senses."""
    pairs, headword = [], None
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for line in file:
            if match := re.fullmatch(r"(\S.*?) /[^/]+/(?: <[^>]*>)?\n", line):
                headword = match[1]
            elif headword and line.strip() and not line[0].isspace():
                senses = re.sub(r"^\d+\.|\([^)]*\)", "", line).split(",")
                pairs += [(headword, sense.strip()) for sense in senses if sense.strip()]
    return pairs


def ablation(options, folder):
    from skprocrustes.parallel import TransferTranslator, WordAssociationLearner, merge_dictionaries

    general = read_freedict(options.freedict)
    learner = WordAssociationLearner(parser=options.parser)
    learner.fit(*read_columns(options.data / CORPUS))
    words, names = {"learned": learner.associations_}, {"titles": learner.titles_}
    print(f"{len(general)} general pairs, {len(words['learned'])} WA, {len(names['titles'])} TA")
    conditions = {"ALL": words | names, "NoWA": names, "NoTA": words, "NONE": {}}
    translators = {
        name: TransferTranslator(
            merge_dictionaries(general, **lists), parser=options.parser, patterns="logical_forms"
        )
        for name, lists in conditions.items()
    }
    examples = compare(options, translators)
    for at, source in enumerate(EXAMPLES):
        print(f"\n({at + 1})   {source}")
        print(*(f"{name:6}{found[at]}" for name, found in examples.items()), sep="\n")


def emptied_catalogue(compiled, path):
    """Write a catalogue with every other entry emptied, and return those entries' translations.

    A compiled catalogue has lost its flags, so c-format is put back wherever it is plain.
    """
    import polib

    subprocess.run(["msgunfmt", compiled, "-o", path], check=True)
    catalogue, references = polib.pofile(path), {}
    for at, entry in enumerate(catalogue):
        if C_FORMAT.fullmatch(entry.msgid_plural or entry.msgid) and not entry.flags:
            entry.flags.append("c-format")
        if at % 2:
            references[at] = entry.msgstr or entry.msgstr_plural[0]
            entry.msgstr, entry.msgstr_plural = "", dict.fromkeys(entry.msgstr_plural, "")
    catalogue.save()
    return references


def gimp(options, folder):
    import polib
    from sacrebleu.metrics import CHRF

    print(f"{'':4}{'empty':>7}{'filled':>8}{'c-format':>10}{'chrF':>7}{'copy':>7}  msgfmt -c")
    for language in "fr", "de", "ja":
        own, *others = sorted((options.locale / language).glob("*/gimp*.mo"), reverse=True)
        job, output = folder / f"{language}.po", folder / f"{language}.drafts.po"
        references = emptied_catalogue(own, job)
        command = [sys.executable, "-m", "skprocrustes", "pretranslate", job, *others, "-o", output]
        filled = json.loads(subprocess.check_output([*command, "--json", "--quiet"]))["filled"]
        # Without --use-fuzzy, msgfmt would pass over the drafts.
        check = subprocess.run(["msgfmt", "-c", "--use-fuzzy", "-o", folder / "mo", output])
        catalogue = polib.pofile(output)
        entries = [catalogue[at] for at in references]
        drafts = [entry.msgstr or entry.msgstr_plural.get(0, "") for entry in entries]
        scores = "".join(
            f"{CHRF().corpus_score(texts, [list(references.values())]).score:7.1f}"
            for texts in (drafts, [entry.msgid for entry in entries])
        )
        n_formats = sum("c-format" in entry.flags for entry in entries)
        verdict = "fails" if check.returncode else "passes"
        print(
            f"{language:4}{len(entries):7}{filled:8}{n_formats:10}{scores}  {verdict}", flush=True
        )


def main():
    parts = {part.__name__: part for part in (speed, parsing, quality, ablation, gimp)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("data", type=Path)
    add("parts", nargs="*", help="by default, all")
    add(
        "--parser",
        type=lambda text: tuple(text.split(",")),
        default="fr_core_news_md,en_core_web_md",
        help="spaCy's models, as names or folders",
    )
    add(
        "--freedict",
        type=Path,
        default="/usr/share/dictd/freedict-fra-eng.dict.dz",
        help="from Debian's dict-freedict-fra-eng",
    )
    add("--n-parsed", type=int, default=20_000, help="the pairs that the part parsing fits on")
    add("--locale", type=Path, default="/usr/share/locale", help="with Debian's gimp-data")
    options = parser.parse_intermixed_args()
    chosen = options.parts or list(parts)
    if set(chosen) - set(parts):
        parser.error(f"the parts are {', '.join(parts)}")
    if "ablation" in chosen and not options.freedict.exists():
        parser.error(f"{options.freedict} is missing: install dict-freedict-fra-eng")
    if "gimp" in chosen and not any(options.locale.glob("ja/*/gimp*.mo")):
        parser.error(f"{options.locale} has no catalogue of GIMP: install gimp-data")
    for name in chosen:
        print(f"\n== {name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            parts[name](options, Path(folder))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--worker"]:
        timed_job(Path(sys.argv[2]), int(sys.argv[3]), *sys.argv[4:])
    else:
        main()
