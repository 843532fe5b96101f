"""Match each closing quotation mark to its opening one, which another pattern may have written."""

from .._reading.markup import WALL

_PARTNERS = dict(zip("«»“”„‘’‚\"'「『", "»«””“’’‘\"'」』", strict=True))
_OPENING = {"»": "«", "”": "“", "’": "‘", "」": "「", "』": "『"}
QUOTES = frozenset([*_PARTNERS, *_PARTNERS.values()])


def pair_quotes(forms: list[str], has_inner_spaces: bool) -> list[str]:
    """Each form has its space before it. French puts spaces inside its guillemets."""
    places = [at for at, form in enumerate(forms) if form.strip() in QUOTES]
    pairs = [(a, b, forms[a].strip()) for a, b in zip(places[::2], places[1::2], strict=False)]
    is_nested = any(forms[b].strip() in "«“„‘‚「『" and forms[b][0].isspace() for _, b, _ in pairs)
    if len(places) % 2 or is_nested:
        return forms
    forms = list(forms)
    for start, stop, opening in pairs:
        if forms[stop].strip() != _PARTNERS.get(opening):
            opening = _OPENING.get(opening, opening)
        space = " " * (opening == "«" and has_inner_spaces)
        forms[start], forms[stop] = forms[start][:-1] + opening, space + _PARTNERS[opening]
        if WALL not in forms[start + 1]:
            forms[start + 1] = space + forms[start + 1].lstrip()
    return forms
