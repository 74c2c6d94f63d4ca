"""What the verbs that read notes share: their options, their catalog, and how they present a note."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence

from git_floppy.api.notes import NoteInfo, catalog_in_focus
from git_floppy.api.opening import open_memory
from git_floppy.base.text import one_line, shorten
from git_floppy.catalog.catalog import Catalog
from git_floppy.layout.scope import SCOPE_NAMES


def add_focus(parser: ArgumentParser) -> None:
    parser.add_argument("--focus", metavar="NAME", help="work within a focus (default: $FLOPPY_FOCUS)")


def add_scope(parser: ArgumentParser, help: str) -> None:
    parser.add_argument("--scope", choices=SCOPE_NAMES, type=str.lower, metavar="SCOPE", help=help)


def add_filters(parser: ArgumentParser) -> None:
    add_scope(parser, f"only this scope: {', '.join(SCOPE_NAMES)}")
    parser.add_argument("--type", type=str.lower, help="only notes of this type; `episode` gives episodes")
    add_focus(parser)


def add_query_options(parser: ArgumentParser, limit: int) -> None:
    parser.add_argument("--limit", type=_count, default=limit, metavar="N", help=f"default: {limit}")
    parser.add_argument("--at", metavar="REV", help="ask the memory as it was at a revision")
    add_filters(parser)


def catalog_for(args: Namespace, *, writing: bool = False, orphaned: bool = False) -> Catalog:
    layout = open_memory(writing=writing)
    if scope := getattr(args, "scope", None):
        layout.scopes[scope].require()
    return catalog_in_focus(layout, args.focus, orphaned=orphaned)


def place_labels(note: NoteInfo) -> list[str]:
    return [
        f"focus {note.focus}" if note.focus else "general" if note.is_general else "",
        f"key {note.key}" if note.key else "",
        f"branch {note.branch}" if note.branch else "",
        "from the main checkout" if note.from_main_checkout else "",
        "" if note.applies else "not for this machine",
    ]


def heading(note: NoteInfo, labels: Sequence[str | None]) -> str:
    shown = "; ".join(filter(None, labels))
    return one_line(f"{note.id}  ({shown})" if shown else note.id)


def full_heading(note: NoteInfo, stale: Sequence[object]) -> str:
    changed = f"stale: {', '.join(map(str, stale))}" if stale else ""
    return heading(note, [note.type, note.as_of, *place_labels(note), changed])


def summary(note: NoteInfo) -> str:
    return shorten(note.description, 300)


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text[:10]) > 0):
        raise ArgumentTypeError("must be a whole number, 1 or more")
    return int(text[:10])
