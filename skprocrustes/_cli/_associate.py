"""Run ``skprocrustes associate``."""

from argparse import Namespace

from .._core.tokens import lacks_spaces
from .._persistence import save_model
from .._utils.atomic import all_or_none
from .._utils.streams import format_suffix
from ..io import DETAILED_FORMATS, check_dictionary_format, write_dictionary
from ._console import computing, progress
from ._files import print_pairs
from ._parallel_text import read_sentences

_FIELDS = "source", "target", "score"


def run(arguments: Namespace) -> None:
    from ..parallel import WordAssociationLearner

    lists = {"titles_": arguments.titles, "associations_": arguments.output}
    text = read_sentences(arguments, [*lists.values(), arguments.model], arguments.max_length)
    for file in filter(None, lists.values()):
        check_dictionary_format(file, text.languages)
    learner = WordAssociationLearner(arguments.method, max_length=arguments.max_length)
    if arguments.min_score is not None:
        learner.set_params(min_score=arguments.min_score)
    if any(map(lacks_spaces, text.languages or ())):
        learner.set_params(analyzer=text.languages)
    progress(arguments, f"Learning from {len(text.sources):,} sentence pairs")
    with computing():
        learner.fit(text.sources, text.targets)
    with all_or_none():
        if arguments.model:
            save_model(learner, arguments.model)
        for name, file in lists.items():
            table = getattr(learner, name)
            if file and format_suffix(file) in DETAILED_FORMATS:
                write_dictionary(file, table, languages=text.languages)
            elif file:
                write_dictionary(file, *(table[field] for field in _FIELDS))
    print_pairs(arguments, {field: learner.associations_[field] for field in _FIELDS})
