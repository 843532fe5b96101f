"""Align real English and French vectors: ``python -m skprocrustes.demo``."""

import time

from .datasets import load_demo
from .induction import BootstrapDictionaryInducer
from .metrics import evaluate


def main() -> None:
    """Fit on the bundled data, and print the accuracy and some translations."""
    demo = load_demo()
    print(
        f"Aligning {len(demo.source):,} English and {len(demo.target):,} French words "
        f"from a dictionary of {len(demo.train_words)} words..."
    )
    start = time.perf_counter()
    inducer = BootstrapDictionaryInducer(demo.source, demo.target)
    inducer.fit(demo.train_words, demo.train_translations)
    seconds = time.perf_counter() - start
    print(f"Induced a dictionary of {len(inducer.dictionary_):,} pairs in {seconds:.1f} s.")
    report = evaluate(inducer, demo.test_words, demo.test_translations)
    print(f"\nOn {report.n_words} other words (a model-labelled list):")
    for k in 1, 10:
        print(f"  {f'P@{k}':5}{report.precision[k]:7.1%}")
    print("\nSample translations, with their probabilities:")
    words = demo.test_words[:: len(demo.test_words) // 10][:10]
    for word, chances, found in zip(words, *inducer.kneighbors(words, 3), strict=True):
        listed = ", ".join(f"{t} {p:.2f}" for t, p in zip(found, chances, strict=True))
        print(f"  {word:12} {listed}")


if __name__ == "__main__":
    main()
