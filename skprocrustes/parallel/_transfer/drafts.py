"""Translate whole messages: from the memory if they are in it, and else run by run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from ..._core.tokens import Splitter, fold
from ..._core.words import in_form
from .._reading.accelerators import put_accelerator, take_accelerator
from .._reading.conllu import Parse, is_conllu, parse_conllu
from .._reading.literals import MASK, mask, placeholders, unmask
from .._reading.markup import OBJECT, WALL
from .._terms.logical_forms import Given, locate
from .decoder import Decoder
from .layout import Run, cut_runs, cut_sentences, has_selection, hide_markup, show_markup
from .sentences import Sentence, read_sentence

_LETTER = re.compile(r"[^\W\d_]")
_SYNTAX = re.compile(f"[%{{}}<>#|\0-\x1f{WALL}{OBJECT}]")
# Java's MessageFormat takes an apostrophe for a quote, and ICU does before a brace.
_NUMBERED = re.compile(r"\{\d+[,}]")
_APOSTROPHE, _BEFORE_BRACE = re.compile(r"(?<=\w)'{1,2}(?=[\w{#])"), re.compile(r"(?<=\w)'(?=\{)")
_STEM_LETTERS = 2  # that a word of an approved term may have lost to an ending


class Pending(NamedTuple):
    """A run that is translated in its masked form."""

    source: str
    literals: list[str]
    accelerator: str
    draft: str | Sentence  # a template's, or what the decoder will read


@dataclass
class Drafter:
    decoder: Decoder
    split: Splitter
    pipeline: Any

    def translate(self, texts: list[str], use_memory: bool = True) -> list[str]:
        plans = [self._plan(text, row, use_memory) for row, text in enumerate(texts)]
        runs = (part for parts, *_ in plans for part in parts if isinstance(part, Pending))
        sentences = [run.draft for run in runs if isinstance(run.draft, Sentence)]
        decoded = self.decoder.translate(sentences, self.pipeline)
        return [
            show_markup("".join(_finish(part, decoded, quotes) for part in parts), hidden)
            for parts, hidden, quotes in plans
        ]

    def _plan(self, text: str, row: int, use_memory: bool) -> tuple[list, list[str], bool]:
        parse = None
        if is_conllu(text):
            text, parse = parse_conllu(text, f"sentence {row}")
        if use_memory and (stored := self._stored(text, self.decoder.model.memory)):
            return [stored], [], False
        plain, hidden = hide_markup(text)
        parts: list[str | Pending] = []
        for run in cut_runs(plain):
            parts += self._plan_run(run, use_memory, parse is None)
        if parse:
            parts = list(_with_parse(parts, parse, text))
        return parts, hidden, has_selection(text) or bool(_NUMBERED.search(text))

    def _plan_run(self, run: str | Run, use_memory: bool, may_cut: bool) -> Iterator[str | Pending]:
        if isinstance(run, str):
            yield run
            return
        text, accelerator = take_accelerator(in_form(run.text), self.decoder.source_numbers)
        text, literals = mask(text.replace("''", "'") if "{" in text else text, run.is_plural)
        pending = partial(Pending, run.text, literals)
        if use_memory and (stored := self._stored_run(run, text, literals)):
            yield pending(accelerator * (run.text not in self.decoder.model.memory), stored)
        elif not _LETTER.search(MASK.sub("", text)):
            yield run.text
        elif may_cut and len(sentences := list(cut_sentences(run))) > 3:
            for part in sentences:
                yield from self._plan_run(part, use_memory, False)
        else:
            sentence = read_sentence(text, literals, self.split)
            yield pending(accelerator, sentence) if sentence.forms else run.text

    def _stored_run(self, run: Run, text: str, literals: list[str]) -> str | None:
        """Return it masked. Inside a message, it must bring no syntax of its own."""
        model = self.decoder.model
        if run.text in model.memory or not (literals or text in model.templates):
            key = run.text if run.text in model.memory else text
            stored, own = mask(self._stored(key, model.memory) or "", run.is_plural)
        else:
            stored, own = self._stored(text, model.templates, literals) or "", literals
        return (
            stored if own == literals and _SYNTAX.findall(stored) == _SYNTAX.findall(text) else None
        )

    def _stored(
        self, text: str, pairs: dict[str, str], literals: list[str] | None = None
    ) -> str | None:
        """A translation from before a term was approved does not count."""
        stored, entries = pairs.get(text) or pairs.get(in_form(text)), self.decoder.entries
        if not (stored and entries.has_approved):
            return stored
        if literals is None:
            text, literals = mask(take_accelerator(text, self.decoder.source_numbers)[0])
        letters = fold(re.sub("[&_~]", "", stored))
        for term in entries.approved_terms(read_sentence(text, literals, self.split)):
            if not any(_has_words(letters, forms) for forms in term.targets):
                return None
        return stored


def _has_words(text: str, forms: tuple[str, ...]) -> bool:
    words = (word for word in map(fold, forms) if word.isalnum())
    return all(word[: max(len(word) - _STEM_LETTERS, 4)] in text for word in words)


def _with_parse(parts: list[str | Pending], parse: Parse, text: str) -> Iterator[str | Pending]:
    start = 0
    for part in parts:
        if isinstance(part, Pending) and isinstance(sentence := part.draft, Sentence):
            start = max(text.find(part.source.partition(WALL)[0], start), start)
            places = locate(sentence.forms, part.literals, text, start)
            part = part._replace(draft=sentence._replace(given=Given(parse, places)))
            start = places[-1]
        yield part


def _finish(part: str | Pending, decoded: Iterator[str], has_quotes: bool) -> str:
    if isinstance(part, str):
        return part
    draft = part.draft if isinstance(part.draft, str) else next(decoded)
    if not draft.strip(WALL + " ") or len(MASK.findall(draft)) != len(part.literals):
        return part.source
    if part.accelerator:
        draft = put_accelerator(draft, part.accelerator)
    draft = unmask(draft, part.literals)
    draft = (_APOSTROPHE if has_quotes else _BEFORE_BRACE).sub("’", draft)
    # A word that has come to touch a placeholder might change it. Then nothing is safer than this.
    return draft if placeholders(draft) == placeholders(part.source) else part.source
