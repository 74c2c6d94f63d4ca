"""Bring back a note that was forgotten or superseded, or that left recall because it kept missing.

`git floppy list --archived` names them.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api import Memory
from git_floppy.catalog.lookup import ID_FORMS
from git_floppy.git.repo import discover
from git_floppy.verbs import _reading, _writing
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy recover staging-resets"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help=ID_FORMS)
    _reading.add_focus(parser)


def writes(args: Namespace) -> bool:
    return True


def run(args: Namespace, out: Outcome) -> None:
    _writing.report(Memory(discover()).recover(args.id, focus=args.focus), out)
