"""Load spaCy pipelines, and ask one which phrases are noun phrases."""

import os
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import numpy as np

from ..._utils.imports import import_extra
from ..._utils.languages import parse_tag
from ..._utils.validation import brief
from .._alignment.corpus import Corpus, Side
from .phrases import Spans

_UNUSED = ["ner"]
_SWAPPED, _MIN_SIGNS = 2, 5  # the wrong parser must know so many times the tokens, and these more
_IN_A_TERM = {"NOUN", "PROPN", "ADP", "DET", "PART", "PUNCT", "SYM", "X", "NUM"}


def load_parsers(parser: Any, languages: tuple[str, str] | None = None) -> list[Any]:
    """Turn the ``parser`` parameter into a spaCy pipeline, or None, for each language."""
    if parser is None:
        return [None, None]
    if not isinstance(parser, list | tuple) or len(parser) != 2:
        raise ValueError(
            "parser must be None, or name a spaCy model for each language, as in "
            f"parser=('fr_core_news_md', 'en_core_web_md'); got {brief(parser)}."
        )
    pipelines = [None if one is None else _load(one) for one in parser]
    for pipeline, language in zip(pipelines, languages or (), strict=False):
        if pipeline and pipeline.lang not in (parse_tag(language).language, "xx"):
            raise ValueError(
                f"The parser for {language!r} is a model of {pipeline.lang!r}. Give the parsers in "
                "the order of the languages."
            )
    return pipelines


def _load(model: Any) -> Any:
    if hasattr(model, "pipe"):
        return model
    if not isinstance(model, str | os.PathLike):
        raise ValueError(f"A parser must be a spaCy model, its name or folder; got {brief(model)}.")
    spacy = import_extra("spacy", "parse", "A parser")
    try:
        return spacy.load(os.path.expanduser(model), exclude=_UNUSED)
    except OSError:
        raise ValueError(
            f"{str(model)!r} is neither an installed spaCy model nor the folder of one. Install a "
            "model with `python -m spacy download NAME`."
        ) from None


def judge_phrases(pipeline: Any, side: Side, spans: Spans) -> np.ndarray:
    """Return two rows: whether each span is a noun phrase, and whether it has an adjective."""
    verdicts = np.zeros((2, len(spans.starts)), bool)
    for row, span in _parsed_spans(pipeline, side, spans):
        if span is not None:
            verdicts[:, row] = (
                _is_noun_phrase(span),
                len(span) > 1 and any(map(_is_adjective, span)),
            )
    return verdicts


def _parsed_spans(pipeline: Any, side: Side, spans: Spans) -> Iterator[tuple[int, Any]]:
    """Parse the sentences of some spans, each once, and yield each span's row and tokens."""
    rows_by_sentence: dict[int, list[int]] = {}
    for row, sentence in enumerate(side.sentence_of(spans.starts).tolist()):
        rows_by_sentence.setdefault(sentence, []).append(row)

    def forms_of(sentence: int) -> list[str]:
        ids = side.form_ids(slice(*side.starts[sentence : sentence + 2])).tolist()
        return [side.forms[ids[0]].lstrip(), *(side.forms[at] for at in ids[1:])]

    documents = pipeline.pipe("".join(forms_of(sentence)) for sentence in rows_by_sentence)
    for (sentence, rows), document in zip(rows_by_sentence.items(), documents, strict=True):
        if not document.has_annotation("POS"):
            raise ValueError(f"The parser for {pipeline.lang!r} gives no parts of speech.")
        ends = list(accumulate(map(len, forms := forms_of(sentence))))
        for row in rows:
            first = int(spans.starts[row] - side.starts[sentence])
            bounds = ends[first] - len(forms[first].lstrip()), ends[first + spans.lengths[row] - 1]
            yield row, document.char_span(*bounds, alignment_mode="expand")


def _is_noun_phrase(span: Any) -> bool:
    """A noun with words that depend on it, of which none is a verb but for participles."""
    if span.doc.has_annotation("DEP"):
        roots = [token for token in span if token.head == token or token.head not in span]
    else:
        roots = [token for token in span if token.pos_ in ("NOUN", "PROPN")][:1]
    if len(roots) != 1 or roots[0].pos_ not in ("NOUN", "PROPN"):
        return False
    return all(token.pos_ in _IN_A_TERM or _is_adjective(token) for token in span)


def _is_adjective(token: Any) -> bool:
    return token.pos_ == "ADJ" or "VerbForm=Part" in token.morph


def check_parser_order(corpus: Corpus, pipelines: list) -> None:
    """Refuse two parsers if each knows the function words of the other's text far better."""
    stop_words = [getattr(getattr(one, "Defaults", None), "stop_words", ()) for one in pipelines]
    (own, other), (target_other, target_own) = (
        [side.token_counts()[[word in known for word in side.words]].sum() for known in stop_words]
        for side in corpus
    )
    if min(other - _SWAPPED * own, target_other - _SWAPPED * target_own) >= _MIN_SIGNS:
        raise ValueError(
            f"The sources seem to be in {pipelines[1].lang!r} and the targets in "
            f"{pipelines[0].lang!r}. Give the source's parser first."
        )
