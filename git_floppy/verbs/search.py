"""Find notes as `recall` does, and show the text of each that matches."""

from argparse import ArgumentParser, Namespace

from git_floppy.verbs import _reading
from git_floppy.verbs._outcome import Outcome
from git_floppy.verbs.recall import present

EXAMPLE = "git floppy search MAX_RETRIES"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="a question, or a few words")
    _reading.add_query_options(parser, 10)


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    present(args, out, snippets=True)
