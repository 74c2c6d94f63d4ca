"""Archive a note: it leaves the index, recall and the quota, and `recover` brings it back.

--purge deletes the file, archived or not. Whatever was committed stays in git's history.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.base.outcome import Outcome
from git_floppy.base.text import command, one_line
from git_floppy.catalog.lookup import ID_FORMS, Lookup
from git_floppy.notes import archive, selections
from git_floppy.notes.writing import memory_locks
from git_floppy.verbs import _reading, _replies

EXAMPLE = "git floppy forget staging-resets"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help=ID_FORMS)
    parser.add_argument("--purge", action="store_true", help="delete it rather than archive it")
    _reading.add_focus(parser)


def writes(args: Namespace) -> bool:
    return True


def run(args: Namespace, out: Outcome) -> None:
    catalog = _reading.catalog_for(args, writing=True, orphaned=True)
    entry = Lookup(catalog).to_change(args.id)
    scope = catalog.scope(entry)
    with memory_locks(catalog.layout):
        catalog.refresh()
        entry = Lookup(catalog).to_change(entry.id)
        if args.purge:
            archive.purge(catalog, entry)
            action, path = "purged", entry.path
            out.notice(
                "git history keeps every version that was committed" if scope.repo else "no history keeps it"
            )
        elif entry.archived:
            action, path = "unchanged", entry.path
            out.notice("it was archived already; --purge deletes it")
        else:
            action, path = "archived", archive.put_away(catalog, entry)
            out.notice(one_line(f"to bring it back: git floppy recover {command(entry.id)}"))
        _replies.report_reselections(entry, selections.follow(catalog.layout, {entry.path: None}), out)
    _replies.report_main_copy(catalog, entry, out)
    out.say(one_line(f"{action} {entry.id}  ({path})"))
    out.data |= {"id": entry.id, "path": path, "action": action}
