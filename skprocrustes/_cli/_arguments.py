"""Each command's arguments. Nothing heavy is imported here, so that help comes at once."""

from argparse import ArgumentParser

from ._options import (
    add_device,
    add_dictionary_output,
    add_direction,
    add_encoder,
    add_guess,
    add_model,
    add_reading_options,
    add_scoring_options,
    add_text_arguments,
    columns,
    count,
    dictionary_path,
    encoding,
    header,
    names,
    path,
    report_path,
)

SEEDS = "auto", "identical", "numerals", "cognates", "unsupervised"
METRICS = "csls", "cosine", "inverted_softmax"


def embed(parser: ArgumentParser) -> None:
    """Make word vectors from running text."""
    add = parser.add_argument
    add("files", type=path, nargs="+", metavar="FILE", help="plain text, which may be compressed")
    add("-o", "--output", type=path, required=True, metavar="FILE", help=".npz keeps the most")
    add_encoder(parser, "encode the words with this model, in place of training fastText")
    add("--language", metavar="CODE", help="for a language without spaces, such as ja")
    add("--keep-case", action="store_true", help="do not put the words in lower case")
    add("--min-count", type=count, metavar="N", help="leave out rarer words (default: 5)")
    add("--max-words", type=count, metavar="N", help="the most words to keep (default: 200000)")
    add("--n-dimensions", type=count, metavar="N", help="for fastText (default: 200)")
    add("--n-epochs", type=count, metavar="N", help="fastText's passes over the text (default: 10)")
    add("--n-jobs", type=int, metavar="N", help="its threads; only 1, the default, is repeatable")
    add_reading_options(parser, tables=False, words=False, vectors=False)


def align(parser: ArgumentParser) -> None:
    """Align two vector files, and save the model."""
    add = parser.add_argument
    add("source", type=path, metavar="SOURCE", help="the vectors to translate from")
    add("target", type=path, metavar="TARGET", help="the vectors to translate into")
    add("-o", "--output", type=path, required=True, metavar="MODEL", help="the file to write")
    add(
        "-d",
        "--dictionary",
        type=path,
        action="append",
        default=[],
        metavar="FILE",
        help="known pairs, or a reviewed sheet; may be repeated (default: find some pairs)",
    )
    add_encoder(parser, "a multilingual encoder, for many more right answers")
    add("--names", type=names, metavar="A,B", help="of the languages, for later --from and --to")
    add_guess(parser)
    add("--test", type=path, metavar="FILE", help="pairs to score the finished model on")
    add("--max-words", type=count, metavar="N", help="read only so many words of each language")
    add("--dictionary-encoding", type=encoding, metavar="ENCODING", help="if not --encoding")
    add_device(parser)
    add_scoring_options(parser)
    add_reading_options(parser)

    add = parser.add_argument_group("fitting").add_argument
    add("--method", choices=["pa", "gpa", "mgpa", "mgpa+"], help="a recipe of the 2018 paper")
    add(
        "--support",
        type=path,
        action="append",
        default=[],
        metavar="FILE",
        help="the vectors of a language related to the target; may be repeated",
    )
    add(
        "--support-dictionary",
        type=path,
        action="append",
        default=[],
        metavar="FILE",
        help="pairs from the source into a support language, in the order of --support",
    )
    add("--seed", choices=SEEDS, help="how to find pairs without a dictionary")
    add("--metric", choices=METRICS, help="how to rank translations (default: csls)")
    add("--anchor", choices=["source", "target"], help="a space whose vectors stay as they are")
    add("--max-rank", type=count, metavar="N", help="induce pairs among so many frequent words")
    add("--max-iter", type=int, metavar="N", help="the most epochs; 0 fits the dictionary once")
    add("--no-reranker", action="store_true", help="rank by the maps alone")
    add("--random-state", type=int, metavar="N", help="seeds the random steps (default: 0)")
    add("--n-jobs", type=int, metavar="N", help="threads (default: all cores)")


def translate(parser: ArgumentParser) -> None:
    """Translate words, given as arguments or one to a line on standard input."""
    add = parser.add_argument
    add_model(parser)
    add("words", nargs="*", default=[], metavar="WORD")
    add("-k", type=count, default=1, metavar="N", help="translations of each word (default: 1)")
    add_direction(parser)
    add_guess(parser)
    add_reading_options(parser, tables=False, words=False, vectors=False)


def evaluate(parser: ArgumentParser) -> None:
    """Score a model on a test dictionary."""
    add_model(parser)
    parser.add_argument("test", type=path, metavar="FILE", help="words with their translations")
    add_direction(parser)
    add_guess(parser)
    add_scoring_options(parser)
    add_reading_options(parser, vectors=False)


def induce(parser: ArgumentParser) -> None:
    """Write a dictionary for a model's whole vocabulary, or a sheet of words to review."""
    add = parser.add_argument
    add_model(parser)
    add_direction(parser)
    add_dictionary_output(parser)
    add("--min-confidence", type=float, metavar="P", help="the least probability (default: 0.5)")
    add("--max-words", type=count, metavar="N", help="translate only so many most frequent words")
    add("--review", action="store_true", help="add a column for yes or no, which `align -d` reads")
    add("--suggest", type=count, metavar="N", help="review the N words that would help most")


def export(parser: ArgumentParser) -> None:
    """Write a model's aligned vectors, for gensim, MUSE, VecMap and others."""
    add = parser.add_argument
    add_model(parser)
    add("source", type=path, metavar="SOURCE_OUTPUT", help="in the format that the name implies")
    add("target", type=path, metavar="TARGET_OUTPUT", help="likewise")
    add_direction(parser)
    add(
        "--joint", action="store_true", help="put letters and any encoder beside the mapped vectors"
    )
    add("--phrase-separator", metavar="TEXT", help="what to write for a space in a word, such as _")
    add("--force", action="store_true", help="replace files that exist")
    add("--test", type=path, metavar="FILE", help="pairs to score the exported vectors on")
    add_scoring_options(parser)
    add_reading_options(parser, vectors=False)


def associate(parser: ArgumentParser) -> None:
    """Learn a dictionary from sentences and their translations."""
    add = parser.add_argument
    add_text_arguments(parser)
    add_dictionary_output(parser, languages=False)
    add("--titles", type=dictionary_path, metavar="FILE", help="also write names of several words")
    add("--model", type=path, metavar="MODEL", help="also save the model, for `translate`")
    add("--method", choices=["em", "moore"], default="em", help="(default: em)")
    add("--min-score", type=float, metavar="X", help="the least score; try 5 for a list to read")
    add("--max-length", type=count, default=100, metavar="N", help="skip longer sentences")


def terms(parser: ArgumentParser) -> None:
    """Extract a domain's terms, with their translations, from parallel text."""
    add = parser.add_argument
    add_text_arguments(parser)
    add_dictionary_output(parser, languages=False)
    add("--parser", type=names, metavar="A,B", help="a spaCy model for each language, or for one")
    add("--min-count", type=count, default=2, metavar="N", help="drop rarer terms (default: 2)")
    add("--max-terms", type=count, default=5000, metavar="N", help="(default: 5000)")
    add("--max-words", type=count, default=4, metavar="N", help="in a term (default: 4)")
    add("--max-length", type=count, default=100, metavar="N", help="skip longer sentences")


def check(parser: ArgumentParser) -> None:
    """List the segments that depart from a glossary, or from a term's usual translation."""
    add = parser.add_argument
    add_text_arguments(parser)
    add("-o", "--output", type=report_path, metavar="FILE", help=".tsv, .csv or .xlsx")
    add(
        "--min-share",
        type=float,
        default=2 / 3,
        metavar="X",
        help="with no glossary, how usual a translation must be (default: 0.67)",
    )
    _add_glossary(parser)


def pretranslate(parser: ArgumentParser) -> None:
    """Fill the empty entries of a PO or XLIFF file with drafts."""
    add = parser.add_argument
    add("file", type=path, metavar="FILE", help=".po, .pot, .xlf or .xliff")
    add(
        "memory",
        type=path,
        nargs="*",
        default=[],
        metavar="MEMORY",
        help="more to learn from than FILE's own translations: .tmx, .po, a table, a folder",
    )
    add("-o", "--output", type=path, required=True, metavar="FILE", help="the filled copy")
    add("--parser", type=names, metavar="A,B", help="a spaCy model for each language")
    add("--save", type=path, metavar="MODEL", help="keep what was learned")
    add("--model", type=path, metavar="MODEL", help="use a saved translator, and learn nothing")
    add_reading_options(parser, words=False, vectors=False)
    _add_glossary(parser)


def _add_glossary(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the glossary").add_argument
    add("-g", "--glossary", type=path, metavar="FILE", help="the approved terms: .tbx, or a table")
    add("--glossary-columns", type=columns, metavar="A,B", help="as --columns")
    add("--glossary-header", type=header, default="auto", metavar="HEADER", help="as --header")
    add("--glossary-sheet", metavar="NAME", help="as --sheet")
    add("--glossary-encoding", type=encoding, default="utf-8", metavar="NAME", help="as --encoding")


def migrate(parser: ArgumentParser) -> None:
    """Move a store of vectors into another embedding model's space."""
    add = parser.add_argument
    add("store", type=path, metavar="STORE", help="all vectors of the old model, with their ids")
    add("sample", type=path, metavar="SAMPLE", help="some of the same ids, from the new model")
    add("-o", "--output", type=path, metavar="FILE", help=".parquet, .safetensors or .npy")
    add("--model", type=path, metavar="FILE", help="where to save the adapter")
    add(
        "--move", choices=["store", "queries"], default="store", help="what to map (default: store)"
    )
    add("--no-pairs", action="store_true", help="SAMPLE is of other texts on the same topics")
    add("--linear", action="store_true", help="keep to a matrix and an offset")
    add("-k", type=count, default=10, help="estimate the recall of so many results (default: 10)")
    add("--random-state", type=int, default=0, metavar="N", help="seeds the fit (default: 0)")
    add("--force", action="store_true", help="replace a store that exists")
    add_reading_options(parser, tables=False, words=False, in_place=False)


# Each is run by the module of its name.
COMMANDS = (
    embed,
    align,
    translate,
    evaluate,
    induce,
    export,
    associate,
    terms,
    check,
    pretranslate,
    migrate,
)
