"""Copy in the memory of Claude Code, Agentry or Serena. The source is not touched, and a rerun adds nothing.

A folder outside the repository, or one that git ignores, goes to the private scope unless --scope says
otherwise. So do notes about a person, and episodes.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api.opening import open_memory
from git_floppy.base.errors import Exit, FloppyError
from git_floppy.base.findings import errors_in
from git_floppy.base.text import count, listing, one_line
from git_floppy.catalog.catalog import open_catalog
from git_floppy.importers.importer import Copy, Importer
from git_floppy.importers.readers import folders_at
from git_floppy.layout.scope import SCOPE_NAMES, NoteRef
from git_floppy.notes.changeset import Changeset, changing
from git_floppy.verbs import _reading
from git_floppy.verbs._outcome import Outcome

EXAMPLE = (
    "git floppy import ~/.claude/projects/-home-dev-app/memory --dry-run\ngit floppy import .serena/memories"
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="the tool's folder of notes, or a project that has one")
    _reading.add_scope(parser, f"put everything in one of {', '.join(SCOPE_NAMES)}")
    parser.add_argument("--dry-run", action="store_true", help="show what would be copied")


def writes(args: Namespace) -> bool:
    return not args.dry_run


def run(args: Namespace, out: Outcome) -> None:
    layout = open_memory(writing=writes(args))
    catalog = open_catalog(layout)
    importer = Importer(catalog, folders_at(args.path), args.scope)
    if args.dry_run:
        importer.stage(Changeset(catalog))
    else:
        with changing(catalog, *importer.scopes) as change:
            importer.stage(change)
        out.notice(*change.warnings)
    copies = importer.copies
    if not (copies or importer.known or importer.findings):
        raise FloppyError(f"{args.path} holds no notes", "give the folder that has the tool's Markdown files")
    imported = [_described(copy) for copy in copies]
    out.data |= {"imported": imported, "already_here": importer.known, "dry_run": args.dry_run}
    out.say(*(one_line(f"{item['path']}  <- {item['source']}") for item in imported))
    verb = "would import" if args.dry_run else "imported"
    out.say(f"{verb} {count(len(copies), 'file')}; {importer.known:,} here already")
    out.data["unlinked"] = unlinked = sorted(importer.relinker.unlinked)
    if unlinked:
        out.notice(f"links that other readers could not follow were taken out of {listing(unlinked)}")
    out.notice(*importer.findings)
    if errors_in(importer.findings):
        out.exit = Exit.PARTIAL if copies and not args.dry_run else Exit.REFUSED
        out.notice("the files named above are left out; mend them and run this again")


def _described(copy: Copy) -> dict[str, str]:
    ref = NoteRef(copy.scope, copy.note.path)
    return {"id": ref.id, "path": ref.typed, "scope": ref.scope.name, "source": copy.item.source}
