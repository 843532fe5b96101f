"""Check the readers and writers of XLIFF, TBX and MO against translate-toolkit and OmegaT.

    python benchmarks/term_formats.py PYTHON TOOLKIT OMEGAT [--catalogues FOLDER]

PYTHON is an interpreter that has translate-toolkit. TOOLKIT and OMEGAT are checkouts of the two
projects. Their test files, and the documents that translate-toolkit's tests hold as strings, are
read here and by translate-toolkit, and the pairs are compared. Compiling the tests' catalogues
needs msgfmt.
"""

import argparse
import ast
import json
import re
import subprocess
import tempfile
import warnings
from collections import Counter
from pathlib import Path
from unicodedata import normalize

from skprocrustes.io import read_dictionary, write_dictionary
from skprocrustes.parallel import read_parallel

ROOTS = {"xliff": ".xlf", "martif": ".tbx", "tbx": ".tbx"}
MO_SIGNATURES = b"\xde\x12\x04\x95", b"\x95\x04\x12\xde"
PEER = """
import json, sys
from translate.storage import mo, tbx, xliff, xliff2
found = {}
for path in json.load(sys.stdin):
    data = open(path, "rb").read()
    kind = xliff2.Xliff2File if b"xliff:document:2" in data else xliff.xlifffile
    kind = {"tbx": tbx.tbxfile, ".mo": mo.mofile}.get(path[-3:], kind)
    try:
        units = [unit for unit in kind.parsestring(data).units if not unit.isheader()]
        found[path] = [(str(u.source), str(u.target)) for u in units if u.source and u.target]
    except Exception:
        found[path] = None
json.dump(found, sys.stdout)
"""
VALIDATOR = """
import sys
from lxml import etree
print(etree.XMLSchema(etree.parse(sys.argv[1])).validate(etree.parse(sys.argv[2])))
"""


def samples(toolkit, omegat, folder):
    """Yield the test files, and those made of the strings in the toolkit's tests."""
    for root in toolkit / "tests", omegat / "src" / "test":
        yield from (p for p in sorted(root.rglob("*")) if p.suffix in (".xlf", ".xliff", ".tbx"))
    seen = set()
    for module in sorted((toolkit / "tests").rglob("test_*.py")):
        for node in ast.walk(ast.parse(module.read_bytes())):
            text = getattr(node, "value", None)
            if isinstance(text, bytes) and text.startswith(MO_SIGNATURES):
                (path := folder / f"{module.stem}-{node.lineno}.mo").write_bytes(text)
                yield path
            text = text.decode(errors="replace") if isinstance(text, bytes) else text
            if not isinstance(text, str) or text in seen:
                continue
            seen.add(text)
            path = folder / f"{module.stem}-{node.lineno}"
            root = re.search(r"</(\w+)>\s*$", text)
            if root and root[1] in ROOTS and re.search(rf"<{root[1]}\b", text):
                path.with_suffix(ROOTS[root[1]]).write_text(text.lstrip(), encoding="utf-8")
                yield path.with_suffix(ROOTS[root[1]])
            elif module.stem == "test_mo" and "msgstr" in text:
                for order in "little", "big":
                    output = folder / f"{path.name}-{order}.mo"
                    command = ["msgfmt", f"--endianness={order}", "-o", output, "-"]
                    if not subprocess.run(command, input=text.encode()).returncode:
                        yield from [output] * output.exists()


def our_pairs(path):
    """Return the pairs, or the reason why there are none."""
    try:
        if path.suffix == ".tbx":
            tags = list(dict.fromkeys(re.findall(r'langSet xml:lang="(.*?)"', path.read_text())))
            languages = tags[:2] if len(tags) > 2 else None  # the peer takes the first two
            entries = zip(*read_dictionary(path, languages=languages, split=False), strict=True)
            return [(word, target) for word, targets in entries for target in targets]
        options = {"accelerators": "", "keep_tags": True, "max_length": 10_000}
        return list(zip(*read_parallel(path, **options), strict=True))
    except ValueError as error:
        return str(error).removeprefix(f"{path}: ")


def peer_pairs(python, paths):
    names = json.dumps(list(map(str, paths)))
    done = subprocess.run([python, "-c", PEER], input=names, stdout=subprocess.PIPE, text=True)
    return list(json.loads(done.stdout).values())


def without_spaces(pairs):
    return {
        tuple(re.sub(r"[\s\0-\x1f]", "", normalize("NFC", text)) for text in pair) for pair in pairs
    }


def compare(python, paths):
    verdicts = Counter()
    for path, theirs in zip(paths, peer_pairs(python, paths), strict=True):
        ours = our_pairs(path)
        if isinstance(ours, str):
            verdict = "refused" if theirs else "no pairs for either"
        else:
            extra = without_spaces(ours) - without_spaces(theirs or [])
            lost = {pair for pair in without_spaces(theirs or []) if all(pair)} - without_spaces(
                ours
            )
            is_same = not lost and (not extra or path.suffix == ".mo")  # we read plurals too
            verdict, ours, theirs = "same pairs" if is_same else "other pairs", extra, lost
        verdicts[path.suffix.replace(".xliff", ".xlf"), verdict] += 1
        if verdict in ("refused", "other pairs"):
            print(f"{path.name}\n  here: {ours!s:.200}\n  peer: {theirs!s:.200}")
    for (suffix, verdict), count in sorted(verdicts.items()):
        print(f"{suffix:6}{verdict:22}{count:4}")


def read_back(python, omegat, folder):
    pairs = [("mot de passe", "password"), ("R&D <b>", "=1+1"), ("l’œil", 'the "eye"'), ("表", "é")]
    path = folder / "written.tbx"
    write_dictionary(path, pairs, confidence=[0.5] * len(pairs), languages=("fr", "en"))
    print(
        "translate-toolkit reads our TBX:", list(map(tuple, peer_pairs(python, [path])[0])) == pairs
    )
    schema = next(omegat.rglob("tbx.xsd"))
    print("It is valid by OmegaT's schema:", end=" ", flush=True)
    subprocess.run([python, "-c", VALIDATOR, schema, path], check=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name in "python", "toolkit", "omegat":
        parser.add_argument(name, type=Path)
    parser.add_argument("--catalogues", type=Path, help="a folder with more MO files")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        paths = list(dict.fromkeys(samples(options.toolkit, options.omegat, Path(folder))))
        compare(options.python, paths)
        if options.catalogues:
            compare(options.python, sorted(options.catalogues.rglob("*.mo")))
        read_back(options.python, options.omegat, Path(folder))


if __name__ == "__main__":
    main()
