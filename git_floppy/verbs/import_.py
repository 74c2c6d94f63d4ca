"""Copy in the memory of Claude Code, Agentry or Serena. The source is not touched, and a rerun adds nothing.

A folder outside the repository, or one that git ignores, goes to the private scope unless --scope says
otherwise. So do notes about a person, and episodes.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.base.errors import Exit, FloppyError
from git_floppy.base.findings import errors_in
from git_floppy.base.outcome import Outcome
from git_floppy.base.text import count, one_line
from git_floppy.catalog.catalog import open_catalog
from git_floppy.formats.kinds import ARCHIVE_FOLDER
from git_floppy.importers.importer import Copy, Importer
from git_floppy.importers.readers import folders_at
from git_floppy.layout.resolver import open_layout
from git_floppy.layout.scope import SCOPE_NAMES
from git_floppy.verbs import _foresight, _reading, _replies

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
    layout = open_layout(writing=writes(args))
    catalog = open_catalog(layout)
    importer = Importer(catalog, folders_at(args.path), args.scope)
    if args.dry_run:
        importer.plan()
    else:
        importer.write()
        catalog.refresh()
        _foresight.warn(catalog, ((copy.scope, copy.note) for copy in importer.copies), out)
    copies = importer.copies
    if not (copies or importer.known or importer.findings):
        raise FloppyError(f"{args.path} holds no notes", "give the folder that has the tool's Markdown files")
    imported = [_described(layout.config.memory_dir, copy) for copy in copies]
    out.data |= {"imported": imported, "already_here": importer.known, "dry_run": args.dry_run}
    out.say(*(one_line(f"{item['path']}  <- {item['source']}") for item in imported))
    verb = "would import" if args.dry_run else "imported"
    out.say(f"{verb} {count(len(copies), 'file')}; {importer.known:,} here already")
    _replies.report_unlinked(importer.relinker.unlinked, out)
    out.notice(*importer.findings)
    if errors_in(importer.findings):
        out.exit = Exit.PARTIAL if copies and not args.dry_run else Exit.REFUSED
        out.notice("the files named above are left out; mend them and run this again")


def _described(memory: str, copy: Copy) -> dict[str, str]:
    live = copy.scope.typed_path(copy.note.path.removeprefix(f"{ARCHIVE_FOLDER}/"))
    return {
        "id": live[len(memory) + 1 : -3],
        "path": copy.scope.typed_path(copy.note.path),
        "scope": copy.scope.name,
        "source": copy.item.source,
    }
