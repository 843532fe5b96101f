"""Evaluation: ranked translations, fitted models, scorers, and paired judgments."""

from ._aligned import AlignedSpaces
from ._comparison import compare_dictionaries
from ._evaluation import best_answers, coverage, error_table, evaluate, procrustes_fit
from ._neighbors import make_neighbor_scorer, neighbor_recall
from ._paired import (
    Preference,
    make_blind_sheets,
    paired_t_test,
    preference_score,
    projected_preference_score,
    read_blind_sheet,
    unblind,
    write_blind_sheet,
)
from ._ranking import (
    hubness,
    mean_reciprocal_rank,
    occurrences,
    precision_at_k,
    precision_by_frequency,
    precision_interval,
)
from ._scorers import make_retrieval_scorer, make_translation_scorer, unsupervised_score

__all__ = [
    "AlignedSpaces",
    "Preference",
    "compare_dictionaries",
    "coverage",
    "error_table",
    "evaluate",
    "hubness",
    "make_blind_sheets",
    "make_neighbor_scorer",
    "make_retrieval_scorer",
    "make_translation_scorer",
    "mean_reciprocal_rank",
    "neighbor_recall",
    "paired_t_test",
    "precision_at_k",
    "precision_by_frequency",
    "precision_interval",
    "preference_score",
    "procrustes_fit",
    "projected_preference_score",
    "read_blind_sheet",
    "unblind",
    "unsupervised_score",
    "write_blind_sheet",
]
