"""Find what is not language: placeholders, paths, options and code.

The translator sees a mask in the place of each, and never moves one mask past another.
"""

import re

NAME_MASK, NUMBER_MASK = MASKS = "%s", "%d"

_SIZE = r"(?:\d++|\*(?:\d++\$)?)"
_CONVERSION = rf"[-+#0'_^,]*+{_SIZE}?(?:\.{_SIZE}?)?(?:hh|ll|I64|I32|[hlLqjzZt])?[a-zA-Z@]"
_PLACEHOLDERS = (
    r"%[A-Za-z_][\w()]{2,40}%(?![\w(])|%L?\d++![^!\s]{1,20}!",  # Windows: %PATH%, %1!s!
    # C, Java, Python's %(name)s, Ruby's %<name>s and gettext's %<PRIu64>.
    rf"%(?:\d++\$|\([^()\n]{{1,80}}\))?{_CONVERSION}|%[-+#0'\d$.]*+<\w++>(?:{_CONVERSION})?",
    r"(?<!\d)(?<!\d\s)% \d*+(?:\.\d++)?l{0,2}[dif](?![\w'’])",  # a space as the flag
    r"%L?\d++|%%",  # Qt
    r"\$(?:[A-Za-z_]\w*+\$?|\d++|[@*#?!$])|\$\([^()\n]{1,200}\)",  # the shell
    r"[$#%]\{[^{}\n]{1,200}\}|\{\{[^{}\n]{1,200}\}\}|\{%[^{}\n]{1,200}%\}",  # Ruby, templates
    # Python, Java, ICU and .NET: {}, {a.b[0]!r:>{width}}, {0,number,#.##}
    r"\{ ?[\w.\[\]-]*+ ?(?:[:!,](?:[^{}\n]|\{\w*+\}){0,200}+)?\}",
    "\ufffc",  # Unicode's stand-in for an object, such as an inline code of XLIFF
)
_PART = r"[\w.~*+@$%{}-]"
_END = r"(?<![.,:;-])"  # the sentence's own punctuation
_CODE = (
    r"`[^`'\n]{1,200}`|&(?:\w{2,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});|(?:\\[nrt])++",
    r"\]\([^\s()]{1,2000}\)",  # the end of a Markdown link
    # Addresses, and paths from a root. All of these begin a word.
    rf"(?<![\w.+-])(?:[a-z][a-z+]{{1,15}}://|www\.|mailto:)[!#-&(-;=?-~]+(?<![.,:;!?)\]])"
    rf"|(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+"
    rf"|(?<![^\s\"'`(\[<=:«“„‘「])(?:(?:~|\.\.?)?(?:/{_PART}+)+/?|[A-Za-z]:[\\/][\w.\\/$%~-]*){_END}"
    rf"|(?<![\w.$%\\-])[\w.$%-]*+(?:\\++[\w.$%-]+)+\\?{_END}",
    # Options, file names and identifiers.
    rf"(?<![^\s\"'`(\[|,/«“„‘「])--?[A-Za-z][\w-]*+(?:=[^\s\])'\"»”,;]+{_END})?",
    r"(?<![\w.*/-])(?:[\w.-]++/)*+(?:[\w-]{2,}+|\*)(?:\.[\w-]+)*\.[a-z][a-z\d]{0,7}(?![^\W_])"
    r"|(?<![^\s\"'(«“])\.[a-z][\w.-]*\w|(?<![\w-])(?=\w*?_)(?=\w*?[A-Za-z])\w++(?:\(\))?|\b\w++\(\)",
    r"(?<![\w./-])[a-z][\w.-]*+(?:(?:/[\w.-]*\w){2,}/?|/(?![^\s\"'),;]))",  # a relative path
    r"(?<![\w.])\d++(?:[.:]\d++)++",  # a version or a time
)
# What is attached to a placeholder, as in "%sMB" or "%dx%d", stays attached.
_PLACEHOLDER = rf"(?:(?:{'|'.join(_PLACEHOLDERS)})\w*+)++"
# Only ASCII counts as a letter, since Japanese puts no space after a name.
_LITERAL = re.compile(rf"{_PLACEHOLDER}|(?:{'|'.join(_CODE)})(?![à-öø-ÿ])", re.ASCII)
_HINT = re.compile(r"[%${`&\\@_/\ufffc]|\.\w|:\d|(?<!\w)-[-\w]|\]\(|\(\)")  # ten times as fast
_NUMBER = re.compile(r"%[^a-zA-Z]*+[hlzjt]{0,2}[diuf]|%L?n|#")
MASK = re.compile(f"({'|'.join(MASKS)})")
_ANY_PLACEHOLDER = re.compile("|".join(_PLACEHOLDERS), re.ASCII)
_LITERAL_OR_NUMBER = re.compile(f"{_LITERAL.pattern}|#", re.ASCII)
_PRINTF = re.compile(r"%%|(?<!\d)%(?:(\d{1,3})\$)?[-+#0']*+\d*+(?:\.\d++)?([hlz]{0,2}[sdiuxcfg])")


def mask(text: str, is_plural: bool = False) -> tuple[str, list[str]]:
    """Return the text with masks, and what they stand for. In ICU's plurals, # is the number."""
    literals: list[str] = []

    def replace(found: re.Match) -> str:
        literals.append(found[0])
        return NUMBER_MASK if _NUMBER.fullmatch(found[0]) else NAME_MASK

    if is_plural:
        return _LITERAL_OR_NUMBER.sub(replace, text), literals
    return _LITERAL.sub(replace, text) if _HINT.search(text) else text, literals


def unmask(text: str, literals: list[str]) -> str:
    remaining = iter(literals)
    return MASK.sub(lambda found: next(remaining, found[0]), text)


def placeholders(text: str) -> list[str]:
    return _ANY_PLACEHOLDER.findall(text) if _HINT.search(text) else []


def printf_arguments(text: str) -> dict[int, str]:
    """Return the type of each argument that printf would read, by its number."""
    found = [one for one in _PRINTF.findall(text) if one[1]]
    return {int(place or at): kind for at, (place, kind) in enumerate(found, 1)}
