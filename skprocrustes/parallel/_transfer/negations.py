"""Tell which words negate, so that no pattern drops a negation or adds one."""

import numpy as np
from scipy import sparse

from .._alignment.corpus import Corpus, Side

# The plain negations of the larger languages. The text shows which of them belong to its own.
# The French "ne" is not one: it needs another, and "ne ... que" is positive.
_LISTED = frozenset(
    """
    not no never cannot 't nothing none neither nor without
    pas non jamais aucun aucune rien ni sans
    nicht kein keine keinen keinem keiner keines nie niemals nichts ohne
    nunca ningún ninguna ninguno nada sin não nenhum nenhuma sem mai nessun nessuna nessuno senza
    cap sense nu fără niet geen nooit zonder inte ej ikke ingen inget inga utan uden uten ei älä
    nem nincs bez nelze není не нет ни без нельзя ні немає δεν μην όχι χωρίς değil yok
    tidak bukan jangan tanpa không chưa لا ليس لم غير לא אין नहीं ไม่ 안 못
    不 没 没有 沒有 未 无 無 无法 無法 不能 不是 不要 ない なし ません せん ず なく
    """.split()  # noqa: SIM905
)
_LEAST_SHARE = 1 / 3  # of the best listed word's agreement; the Portuguese "no" has far less
# These are other words in other languages, if they are so much rarer than the commonest.
_AMBIGUOUS, _RARE = {"cap", "ei", "mai", "nu", "sem", "sense", "sin"}, 0.02
_MIN_SENTENCES, _FREQUENT = 3, 300
_IMPLIED = 0.5  # of its sentences with no listed word have one in the translation: "invalid"
PLAIN, IMPLIED = 2, 1


def find_negations(corpus: Corpus) -> list[np.ndarray]:
    """For each side's words: `PLAIN` for a negation, `IMPLIED` if one translates it, or else 0."""
    present = [side.incidence().tocsc().astype(np.float32) for side in corpus]
    listed = list(map(_listed, corpus))
    plain = []
    for own, other in (0, 1), (1, 0):
        is_negative = present[other] @ listed[other] > 0
        n_seen, agreement = _shares(present[own], np.ones_like(is_negative), is_negative)
        best = agreement[listed[own] & (n_seen >= _MIN_SENTENCES)].max(initial=0)
        plain.append(listed[own] & ((agreement >= _LEAST_SHARE * best) | (n_seen < _MIN_SENTENCES)))
    kinds = [np.uint8(PLAIN) * words for words in plain]
    for own, other in (0, 1), (1, 0):
        is_negative = present[other] @ plain[other] > 0
        # The frequent ones first, or the verbs that follow "impossible" would count too.
        for least in _FREQUENT, _MIN_SENTENCES:
            n_seen, agreement = _shares(present[own], present[own] @ kinds[own] == 0, is_negative)
            kinds[own][(agreement > _IMPLIED) & (n_seen >= least)] = IMPLIED
    return kinds


def _listed(side: Side) -> np.ndarray:
    counts = side.token_counts()
    is_listed = np.array([word in _LISTED for word in side.words], bool)
    is_rare = counts < _RARE * counts[is_listed].max(initial=0)
    return is_listed & ~(is_rare & np.array([word in _AMBIGUOUS for word in side.words], bool))


def keeps_negation(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Compare the highest kinds among the words of phrases and of their translations."""
    return np.abs(source.astype(np.int8) - target.astype(np.int8)) < PLAIN


def _shares(
    present: sparse.csc_matrix, among: np.ndarray, events: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How often each word is in some sentences, and the share of those that have an event."""
    n_seen = among @ present
    return n_seen, (among & events) @ present / np.maximum(n_seen, 1)
