"""Archive a note: it leaves the index, recall and the quota, and `recover` brings it back.

A note that the remote does not have yet goes to the private archive, and nothing of it is published.
--purge deletes the file, archived or not. Whatever was pushed stays in git's history.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api import Memory
from git_floppy.base.text import one_line
from git_floppy.catalog.lookup import ID_FORMS
from git_floppy.git.repo import discover
from git_floppy.verbs import _reading
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy forget staging-resets"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help=ID_FORMS)
    parser.add_argument("--purge", action="store_true", help="delete it rather than archive it")
    _reading.add_focus(parser)


def writes(args: Namespace) -> bool:
    return True


def run(args: Namespace, out: Outcome) -> None:
    note = Memory(discover()).forget(args.id, purge=args.purge, focus=args.focus)
    out.notice(*note.remarks)
    out.say(one_line(f"{note.action} {note.id}  ({note.path})"))
    out.data |= {"id": note.id, "path": note.path, "action": note.action, "unlinked": note.unlinked}
