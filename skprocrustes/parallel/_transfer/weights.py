"""The weights that tuning starts from.

They were tuned on held-out French-English training pairs. The n-gram model's weight is 1.
"""

_OF_A_TABLE = {
    "forward": 1.3,
    "backward": 1.0,
    "lexical forward": 0.2,
    "lexical backward": 0.2,
    "rarity": -0.65,
    "marks changed": -0.8,
    "words added": -0.1,
    "unlinked added": -0.4,
    "unlinked lost": -0.05,
    "swap": -0.7,
}
_TOKENS = {
    **_OF_A_TABLE,
    "pattern": -0.4,
    "slot": -0.15,
    "long filler": -0.2,
    "concatenation": -0.5,
    "words": 1.4,
    "letters": 0.35,
    "unknown": 2.0,
    "entry": -3.0,
    "entry rank": -1.0,
    "copy": -5.0,
    "inflected term": -1.5,
}
_TREES = {
    **_TOKENS,
    **{f"{kind} {name}": w for kind in ("tree", "lemma") for name, w in _OF_A_TABLE.items()},
    "tree backward": 1.3,
    "lemma backward": 1.1,
    "tree pattern": 0.4,
    "tree slot": -0.4,
    "lemma pattern": -0.3,
    "lemma entry": -3.0,
    "inflection": 1.5,
    "guessed form": -1.0,
    "order": 0.2,
    "order by inflection": 0.5,
    "order after": 1.0,
    "order before": 0.7,
    "order of subtree": 0.3,
    "gap": -1.3,
    "gap forward": 1.4,
    "by grammar": 0.5,
    "by head": 0.35,
    "by dependents": 0.6,
    "by no word": -1.0,
    "kept against the tree": 1.6,
    "words": 1.7,
    "letters": 0.5,
}
# Most patterns of the trees are then merged into those over tokens, and the rest are less sure.
_BOTH = {
    **_TREES,
    "backward": 0.6,
    "slot": -1.0,
    "concatenation": -0.5,
    "tree pattern": -1.3,
    "tree slot": -1.6,
    "lemma pattern": -1.8,
    "order after": 1.5,
    "order kept": -2.0,
    "order of subtree": 0.0,
    "gap": -3.3,
    "tree agrees forward": 0.25,
    "tree agrees backward": 0.8,
    "lemma agrees": 0.7,
    "lemma agrees forward": 0.15,
    "by word": -0.2,
    "no subtree": 0.5,
    "swapped against the tree": 0.4,
    "words": 1.6,
    "letters": 0.4,
}


# The n-gram model of a text that is too small to tune on knows little, and is sure of it.
_UNTUNED_TRUST = 1.5
_UNTUNED = {
    "unlinked added": -1.5,
    "unlinked lost": -1.5,
    "long filler": -1.5,
    "words added": -2.0,
    "concatenation": -1.0,
    "words": 1.0,
}
_LENGTH = "words", "letters", "unknown"  # these offset the n-gram model's cost of a word


def starting_weights(has_tokens: bool, has_trees: bool) -> dict[str, float]:
    return dict((_BOTH if has_tokens else _TREES) if has_trees else _TOKENS)


def cautious(weights: dict[str, float]) -> dict[str, float]:
    """Trust the patterns more, and keep closer to the source's words and their order."""
    changed = {n: w for n in weights for end, w in _UNTUNED.items() if n.endswith(end)}
    return {
        n: weight if n in _LENGTH else weight * _UNTUNED_TRUST
        for n, weight in (weights | changed).items()
    }
