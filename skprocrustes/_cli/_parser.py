"""The table of commands."""

from argparse import ArgumentParser
from typing import Any, NoReturn

from .. import __version__
from ._arguments import COMMANDS


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}. See `{self.prog} --help`.\n")


class _CommandParser(_Parser):
    """Lets options stand between a command's other arguments, as in `MODEL -k 3 WORD`."""

    _is_mixing = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self._is_mixing:  # before Python 3.13, the call below comes back here
            return super().parse_known_args(args, namespace)
        self._is_mixing = True
        try:
            return self.parse_known_intermixed_args(args, namespace)
        finally:
            self._is_mixing = False


def make_parser() -> ArgumentParser:
    parser = _Parser(
        prog="skprocrustes", description="Align word vectors and induce bilingual dictionaries."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND", parser_class=_CommandParser)
    for add_arguments in COMMANDS:
        name, summary = add_arguments.__name__, add_arguments.__doc__
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        add_arguments(command)
        command.add_argument("--json", action="store_true", help="print results as JSON")
        command.add_argument("-q", "--quiet", action="store_true", help="show no progress")
        command.set_defaults(command=name)
    command = commands.add_parser("demo", help="Align the bundled English and French vectors.")
    command.set_defaults(command="demo")
    return parser
