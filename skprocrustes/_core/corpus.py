"""Count the words of running text, and give them vectors."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .._utils.imports import import_extra
from .._utils.validation import brief
from .subwords import LONGEST_WORD
from .tokens import compose, split_forms, splitter_for, warn_if_unsegmented
from .words import lower, normalize

N_SAMPLED = 1000  # texts, which are enough to tell a script
LONGEST_LINE = 5000  # words; gensim cuts a line at twice that
BUCKETS_PER_WORD, MOST_BUCKETS = 20, 2_000_000  # few collisions, up to fastText's own number
TRAINING = {"sg": 1, "negative": 5, "window": 5, "sample": 1e-4, "alpha": 0.05}  # as fastText's


def split_texts(texts: Iterable[str], language: str | None, lowercase: bool) -> Iterator[list[str]]:
    """Yield each text's words, without punctuation."""
    if isinstance(texts, str | bytes | Path) or not isinstance(texts, Iterable):
        raise ValueError(
            f"texts must be an iterable of strings, such as an open file, got {brief(texts)}."
        )
    split, sample = split_forms if language is None else splitter_for(language), []
    for at, text in enumerate(texts):
        if not isinstance(text, str):
            raise ValueError(f"Text {at} is not a string, but {brief(text)}.")
        if at < N_SAMPLED and language is None:
            sample.append(text)
        forms = (form.strip() for form in split(text))
        words = [compose(form) for form in forms if form[0].isalnum() and len(form) <= LONGEST_WORD]
        yield list(map(lower if lowercase else str, map(normalize, words)))
    warn_if_unsegmented(sample, "corpus's", "language='ja'")


def frequent_words(lines: Iterable[list[str]], min_count: int, max_words: int) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for words in lines:
        counts.update(words)
    kept = {word: count for word, count in counts.most_common(max_words) if count >= min_count}
    if not kept:
        raise ValueError(
            f"None of the texts' {counts.total()} words occurs min_count={min_count} times."
        )
    return kept


def train_fasttext(
    lines: Iterable[list[str]], min_count: int, max_words: int, **options: Any
) -> Any:
    """Return gensim's vectors and the words' counts. The text is read once, into a scratch file."""
    gensim = import_extra("gensim.models", "fasttext", "Training word vectors")
    with TemporaryDirectory() as folder:
        with open(path := Path(folder, "corpus"), "w", encoding="utf-8", newline="\n") as file:

            def copied() -> Iterator[list[str]]:
                for words in lines:
                    for start in range(0, len(words), LONGEST_LINE):
                        print(*words[start : start + LONGEST_LINE], file=file)
                    yield words

            counts = frequent_words(copied(), min_count, max_words)
        buckets = min(MOST_BUCKETS, BUCKETS_PER_WORD * len(counts))
        model = gensim.FastText(min_count=1, bucket=buckets, **TRAINING, **options)
        model.build_vocab_from_freq(counts)
        model.train(corpus_file=str(path), total_words=sum(counts.values()), epochs=model.epochs)
    return model.wv, counts
