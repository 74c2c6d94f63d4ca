"""Archive a note: it leaves the index, recall and the quota, and `recover` brings it back.

--purge deletes the file, archived or not. Whatever was committed stays in git's history.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.base.outcome import Outcome
from git_floppy.base.text import command, one_line
from git_floppy.memory.writing import scope_locks
from git_floppy.recall import archive
from git_floppy.recall.lookup import Lookup
from git_floppy.verbs import _reading

EXAMPLE = "git floppy forget staging-resets"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "id", metavar="ID", help="an id, a path, a key, or a file stem that only one note has"
    )
    parser.add_argument("--purge", action="store_true", help="delete it rather than archive it")
    _reading.add_focus(parser)


def writes(args: Namespace) -> bool:
    return True


def run(args: Namespace, out: Outcome) -> None:
    catalog = _reading.catalog_for(args, writing=True, orphaned=True)
    entry = Lookup(catalog).to_change(args.id)
    scope = catalog.scope(entry)
    with scope_locks(catalog.layout, [scope]):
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
    out.say(one_line(f"{action} {entry.id}  ({path})"))
    out.data |= {"id": entry.id, "path": path, "action": action}
