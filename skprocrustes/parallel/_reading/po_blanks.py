"""Fill the empty entries of a gettext catalogue, and leave every other byte as it is."""

import io
import re
from collections.abc import Iterator
from itertools import accumulate

from ..._utils.streams import open_input
from .blanks import Edit, newline_in, read_exactly
from .literals import placeholders
from .po import ONE, declared_charset, decoded, header_field, is_header, plural_rule
from .po_syntax import Entry, parse_entries, quote
from .segments import FilePath

_FLAGS = re.compile(r"\s*#[,!]")
_SOURCE_KEYS = "msgctxt", "msgid", "msgid_plural"
_MOST_FORMS = 20  # of a plural; no language has more than six
_FORMAT = re.compile(r"(?<![\w-])(?!no-)[\w+-]+-format\b")
# All that printf would take for a directive, where a flag says that it will read the text.
_DIRECTIVE = re.compile(
    r"%(?:(\d{1,3})\$)?(\([^()]*\))?[-+ #0'I]*+(\*?)\d*+(?:\.(\*?)\d*+)?([hlLqjzt]*+(?:<\w+>|.?))",
    re.DOTALL,
)
_PRINTF_FORMAT = re.compile(r"(?<![\w-])(?:c|objc|python|perl|php|awk|java-printf|ruby)-format")


class CatalogueBlanks:
    """The file has been checked by its reader."""

    def __init__(self, path: FilePath, encoding: str) -> None:
        with open_input(path) as stream:
            charset = declared_charset(stream.peek()) or encoding
        self.text, self.encoding = read_exactly(path, charset)
        self._newline = newline_in(self.text)
        body = self.text.removeprefix("\ufeff")
        self._lines = io.StringIO(body, "" if self._newline == "\r" else "\n").readlines()
        self._starts = list(accumulate(map(len, self._lines), initial=len(self.text) - len(body)))
        self._entries: list[Entry] = []
        self.sources: list[list[str]] = []
        header, last_line = "", 0
        for entry in parse_entries(enumerate(self._lines, 1)):
            translations = (text for key, text in entry.strings.items() if key not in _SOURCE_KEYS)
            if is_header(entry):
                header = entry.strings["msgstr"]
            # A flag needs a line of its own, above the entry and nothing else.
            elif entry.strings["msgid"] and not any(translations) and entry.line > last_line:
                self._entries.append(entry)
                texts = _sources(entry, header_field(header, "Plural-Forms"))
                self.sources.append(
                    [decoded(text, entry.line, charset, "strict") for text in texts]
                )
            last_line = entry.end[0]
        if not last_line:
            raise ValueError(f"{path}: the file holds no entry. Copy or export it again.")

    def accepts(self, entry: int, source: str, draft: str) -> bool:
        """Whether ``msgfmt -c`` would, and the charset has the letters."""
        flags = "".join(self._lines[at] for at in self._flag_lines(self._entries[entry]))
        if any((source[at] == "\n") != (draft[at] == "\n") for at in (0, -1)):
            return False
        if draft.encode(self.encoding, "replace").decode(self.encoding) != draft:
            return False
        if _PRINTF_FORMAT.search(flags):
            return _directives(source) == _directives(draft)
        return not _FORMAT.search(flags) or set(placeholders(source)) == set(placeholders(draft))

    def edits(self, drafts: dict[int, list[str]]) -> Iterator[Edit]:
        for at, texts in drafts.items():
            entry = self._entries[at]
            if not entry.fuzzy:
                yield self._fuzzy_flag(entry)
            is_plural = "msgid_plural" in entry.strings
            lines: list[str] = []
            for form, text in enumerate(texts):
                parts = re.findall(r"[^\n]*\n|[^\n]+", text)
                first, *rest = map(quote, [""] * (len(parts) > 1) + parts)
                lines += f"msgstr[{form}] {first}" if is_plural else f"msgstr {first}", *rest
            yield Edit(
                self._place(*entry.msgstr), self._place(*entry.end), self._newline.join(lines)
            )

    def _place(self, line: int, from_end: int) -> int:
        return self._starts[line - 1] + len(self._lines[line - 1].rstrip()) - from_end

    def _comments(self, entry: Entry) -> Iterator[tuple[int, str]]:
        """Yield the comment lines above an entry, upwards."""
        for at in range(entry.line - 2, -1, -1):
            if (line := self._lines[at].strip()) and (line[0] != "#" or line.startswith("#~")):
                return
            yield at, line

    def _flag_lines(self, entry: Entry) -> list[int]:
        return [at for at, line in self._comments(entry) if _FLAGS.match(line)]

    def _fuzzy_flag(self, entry: Entry) -> Edit:
        """gettext heeds only the last line of flags. It goes above any old source, ``#|``."""
        for at in self._flag_lines(entry)[:1]:
            place = self._starts[at] + self._lines[at].index("#") + 2
            return Edit(place, place, " fuzzy" + "," * bool(self._lines[at].strip()[2:]))
        above = [at for at, line in self._comments(entry) if line.startswith("#|")]
        place = self._starts[min(above, default=entry.line - 1)]
        return Edit(place, place, "#, fuzzy" + self._newline)


def _sources(entry: Entry, field: str) -> list[str]:
    """The text that each plural form translates."""
    singular = entry.strings["msgid"]
    if (plural := entry.strings.get("msgid_plural")) is None:
        return [singular]
    declared, rule = re.search(r"nplurals\s*=\s*([1-9]\d?)\b", field), plural_rule(field)
    size = (
        min(int(declared[1]), _MOST_FORMS)
        if declared
        else sum(type(k) is int for k in entry.strings)
    )
    sources = [plural or singular] * size
    form = rule[ONE] if rule else 0
    # Where 21 is like 1, as in Russian, "One file" cannot stand for that form.
    is_only_one = not rule or form not in rule[ONE + 1 :]
    if size > max(form, 1) and (is_only_one or placeholders(singular) == placeholders(plural)):
        sources[form] = singular
    return sources


def _directives(text: str) -> set[tuple]:
    found = [one for one in _DIRECTIVE.findall(text) if one[-1] != "%"]
    return {(name or int(place or at), *kind) for at, (place, name, *kind) in enumerate(found, 1)}
