"""Fill a PO or XLIFF file's empty entries with drafts."""

import warnings
from collections.abc import Sequence

from sklearn.utils.validation import check_is_fitted

from ..._utils.streams import open_output
from ..._utils.validation import brief
from .._reading.blanks import Blanks, edited
from .._reading.jobs import open_job
from .._reading.segments import FilePath
from .translator import TransferTranslator

# For a charset that lacks the typographer's marks.
_PLAIN_MARKS = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "„": '"', "…": "...", "œ": "oe", "–": "-", "—": "-"}
)


def pretranslate(
    translator: TransferTranslator,
    path: FilePath,
    output: FilePath,
    *,
    languages: Sequence[str] | None = None,
    encoding: str = "utf-8",
) -> dict[str, int]:
    """Fill the empty entries of a PO or XLIFF file with drafts, and leave all else as it is.

    See :ref:`pretranslating`.

    Parameters
    ----------
    translator : TransferTranslator
        Fitted, from the file's source language to its target language.
    path : str or path-like
        A ``.po``, ``.pot`` or XLIFF file.
    output : str or path-like
        Where the result goes, whole or not at all. It may be ``path``.
    languages : (str, str), optional
        The source and target language. Needed for an XLIFF file that is for several, or for one of
        version 2 that names no target language.
    encoding : str, default="utf-8"
        The encoding of a catalogue that declares none.

    Returns
    -------
    dict
        How many entries were ``"filled"``, and how many were ``"left_empty"`` because no draft was
        valid, of which a warning tells too.
    """
    check_is_fitted(translator)
    blanks = open_job(path, languages, encoding).blanks
    drafts = draft_blanks(translator, blanks)
    write_drafts(blanks, drafts, output)
    return {"filled": len(drafts), "left_empty": len(blanks.sources) - len(drafts)}


def draft_blanks(translator: TransferTranslator, blanks: Blanks) -> dict[int, list[str]]:
    """A stored translation that the file's format forbids gives way to the decoder's."""
    drafts: dict[tuple[int, str], str] = {}
    wanted = [(at, text) for at, texts in enumerate(blanks.sources) for text in texts]
    for use_memory in True, False:
        wanted = [key for key in dict.fromkeys(wanted) if key not in drafts]
        texts = list(dict.fromkeys(text for _, text in wanted))
        found = dict(zip(texts, translator._drafter().translate(texts, use_memory), strict=True))
        for at, text in wanted:
            plain = found[text] if "{" in text else found[text].translate(_PLAIN_MARKS)
            if draft := next((d for d in (found[text], plain) if blanks.accepts(at, text, d)), ""):
                drafts[at, text] = draft
    if left := {at: text for at, text in wanted if (at, text) not in drafts}:
        warnings.warn(
            f"{len(left)} entries stay empty, such as {brief(next(iter(left.values())))}: their "
            "drafts break the file's format, or have letters that its charset lacks.",
            stacklevel=3,
        )
    return {
        at: [drafts[at, text] for text in texts]
        for at, texts in enumerate(blanks.sources)
        if at not in left
    }


def write_drafts(blanks: Blanks, drafts: dict[int, list[str]], output: FilePath) -> None:
    content = edited(blanks, drafts)
    with open_output(output) as stream:
        stream.write(content)
