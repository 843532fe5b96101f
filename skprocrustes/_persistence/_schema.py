"""What a model file holds of each class. `doc/model_format.rst` shows the same table."""

from pkgutil import resolve_name
from typing import NamedTuple


class Schema(NamedTuple):
    module: str  # where the class is public today; files hold only its name
    parameters: tuple[str, ...]  # of its constructor
    learned: tuple[str, ...]  # its documented attributes, where it has been fitted


def _schema(module: str, parameters: str, learned: str = "") -> Schema:
    return Schema(module, tuple(parameters.split()), tuple(learned.split()))


_INPUT = "n_features_in_ feature_names_in_"
_GENERALIZED = (
    "max_iter tol center scale constraint whiten reweight shrinkage dewhiten metric n_jobs"
)
_SPECTRUM = "components_ explained_variance_ explained_variance_ratio_ singular_values_"

SCHEMAS = {
    "AbsentEncoder": _schema("skprocrustes.induction", ""),
    "AdaptiveAligner": _schema("skprocrustes", _GENERALIZED, f"aligner_ maps_ n_iter_ {_INPUT}"),
    "AffineMap": _schema("skprocrustes", "matrix origin offset n_padding"),
    "BootstrapDictionaryInducer": _schema(
        "skprocrustes",
        "source target support encoder names handle_unknown "
        "seed preprocessor n_axes aligner schedule refiner reranker anchor metric "
        "search given_first max_rank max_iter n_iter_no_change tol device random_state n_jobs "
        "verbose",
        "model_ dictionary_ history_ n_iter_ termination_condition_ seed_coverage_ seed_finder_ "
        f"refiner_ suspect_pairs_ {_INPUT}",
    ),
    "CSLS": _schema("skprocrustes.retrieval", "n_neighbors"),
    "ChainedMap": _schema("skprocrustes", "transformers width"),
    "ClusterSearch": _schema("skprocrustes.search", "n_jobs device min_pairs"),
    "ContrastiveRefiner": _schema(
        "skprocrustes",
        "temperature learning_rate max_iter n_negatives batch_size validation_fraction optional",
        "n_iter_",
    ),
    "CopyEvidence": _schema("skprocrustes.induction", ""),
    "Cosine": _schema("skprocrustes.retrieval", ""),
    "DictionaryEvidence": _schema(
        "skprocrustes.induction", "dictionary scores n_proposed reversed"
    ),
    "EmbeddingAdapter": _schema(
        "skprocrustes",
        "move paired linear n_stored random_state",
        f"maps_ aligned_ held_out_ dtype_ {_INPUT}",
    ),
    "EmbeddingNormalizer": _schema("skprocrustes", "steps recenter", f"means_ offset_ {_INPUT}"),
    "EmbeddingSpace": _schema("skprocrustes", "vectors words counts ordered subwords"),
    "EmbeddingVectorizer": _schema(
        "skprocrustes.text",
        "embeddings language pivot borrow weighting smoothing normalize analyzer",
        "n_features_out_ dtype_",
    ),
    "EncoderEvidence": _schema("skprocrustes.induction", "n_proposed", "maps_ agreement_"),
    "ExactSearch": _schema("skprocrustes.search", "n_jobs device"),
    "FormEvidence": _schema("skprocrustes.induction", "endings", "directions_"),
    "FrequencyEvidence": _schema("skprocrustes.induction", ""),
    "GeneralizedProcrustesAligner": _schema(
        "skprocrustes", _GENERALIZED, f"maps_ consensus_ distances_ n_iter_ {_INPUT}"
    ),
    "GeometryEvidence": _schema("skprocrustes.induction", ""),
    "InvertedSoftmax": _schema("skprocrustes.retrieval", "beta"),
    "MeaningChangeDetector": _schema(
        "skprocrustes",
        "aligner max_words threshold max_iter",
        "maps_ words_ distances_ inlier_mask_",
    ),
    "NNDescentSearch": _schema("skprocrustes.search", "n_neighbors epsilon random_state n_jobs"),
    "ProcrustesAligner": _schema(
        "skprocrustes",
        "center scale constraint metric whiten reweight alpha n_jobs",
        f"maps_ scale_ moments_ dtype_ {_INPUT}",
    ),
    "ResidualMap": _schema(
        "skprocrustes", "matrix origin offset gain layers unit_input unit_deviation length"
    ),
    "ShapeAligner": _schema(
        "skprocrustes",
        "scaling tangent constraint missing max_iter tol",
        "consensus_ centroid_sizes_ distances_ n_iter_ n_features_in_",
    ),
    "ShortlistReranker": _schema(
        "skprocrustes",
        "n_candidates n_lookalikes n_hidden spelling evidence directions optional",
        "evidence_ word_weights_ vector_weights_",
    ),
    "SpellingEvidence": _schema("skprocrustes.induction", "n_lookalikes", "letter_maps_"),
    "SpellingSeedFinder": _schema("skprocrustes.induction", "kind"),
    "StochasticSchedule": _schema("skprocrustes", "stages n_iter_no_change tol optional"),
    "Support": _schema(
        "skprocrustes", "space dictionary name target_dictionary weight joint_epochs"
    ),
    "TermExtractor": _schema(
        "skprocrustes.parallel",
        "languages parser dictionary min_count max_terms max_words max_length",
        "terms_ n_skipped_",
    ),
    "TransferModel": _schema(
        "skprocrustes.parallel",
        "memory templates senses vocabularies tokens trees ngrams spacing weights listing",
    ),
    "TransferTranslator": _schema(
        "skprocrustes.parallel",
        "dictionary titles parser patterns analyzer min_count max_pattern_length max_length",
        "transfer_ n_skipped_",
    ),
    "TranslationModel": _schema(
        "skprocrustes.induction",
        "spaces maps names origin metric search borrowing encodings directions is_paired is_cased "
        "aligned",
    ),
    "WordAssociationLearner": _schema(
        "skprocrustes.parallel",
        "method analyzer parser dictionary min_score compounds max_titles max_length",
        "associations_ titles_ words_ link_model_ n_skipped_",
    ),
    # scikit-learn's parameters change with its version, so those of the day are stored.
    "sklearn.FrozenEstimator": _schema("sklearn.frozen", ""),
    "sklearn.LogisticRegression": _schema(
        "sklearn.linear_model", "", f"classes_ coef_ intercept_ n_iter_ {_INPUT}"
    ),
    "sklearn.Normalizer": _schema("sklearn.preprocessing", "", _INPUT),
    "sklearn.PCA": _schema(
        "sklearn.decomposition",
        "",
        f"{_SPECTRUM} mean_ noise_variance_ n_components_ n_samples_ {_INPUT}",
    ),
    "sklearn.Pipeline": _schema("sklearn.pipeline", ""),
    "sklearn.StandardScaler": _schema(
        "sklearn.preprocessing", "", f"mean_ var_ scale_ n_samples_seen_ {_INPUT}"
    ),
    "sklearn.TruncatedSVD": _schema("sklearn.decomposition", "", f"{_SPECTRUM} {_INPUT}"),
}


def is_foreign(name: str) -> bool:
    return name.startswith("sklearn.")


def class_of(name: str) -> type:
    if name not in SCHEMAS:
        raise ValueError(f"{name!r} is not a class that a model may hold")
    return resolve_name(f"{SCHEMAS[name].module}:{name.removeprefix('sklearn.')}")


def stored_name(kind: type) -> str | None:
    """Return None for any class that is not listed, even a subclass of one that is."""
    names = (name for name in (kind.__name__, f"sklearn.{kind.__name__}") if name in SCHEMAS)
    return next((name for name in names if class_of(name) is kind), None)
