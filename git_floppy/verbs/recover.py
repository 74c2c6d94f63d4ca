"""Bring back a note that was forgotten or superseded, or that left recall because it kept missing.

`git floppy list --archived` names them.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.base.outcome import Outcome
from git_floppy.catalog.catalog import ACTIVE
from git_floppy.catalog.lookup import ID_FORMS, Lookup
from git_floppy.notes import archive
from git_floppy.notes.writing import scope_locks
from git_floppy.verbs import _reading, _replies

EXAMPLE = "git floppy recover staging-resets"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help=ID_FORMS)
    _reading.add_focus(parser)


def writes(args: Namespace) -> bool:
    return True


def run(args: Namespace, out: Outcome) -> None:
    catalog = _reading.catalog_for(args, writing=True)
    entry = Lookup(catalog).to_recover(args.id)
    with scope_locks(catalog.layout, [catalog.scope(entry)]):
        catalog.refresh()
        entry = Lookup(catalog).to_recover(entry.id)
        if catalog.state(entry) == ACTIVE:
            _replies.report(catalog, "unchanged", entry, out)
            out.notice("it was active already")
        else:
            _replies.report(catalog, "recovered", archive.recover(catalog, entry), out)
