"""What the verbs that read notes share: their options, their catalog, and how they present a note."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence

from git_floppy.base.outcome import Outcome
from git_floppy.base.text import one_line, shorten
from git_floppy.catalog.catalog import Catalog, open_catalog
from git_floppy.catalog.entries import Entry
from git_floppy.layout.resolver import open_layout
from git_floppy.layout.scope import SCOPE_NAMES
from git_floppy.memory import focus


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
    """`orphaned` accepts a focus whose instructions are gone, as long as it has facts."""
    layout = open_layout(writing=writing)
    if scope := getattr(args, "scope", None):
        layout.scopes[scope].require()
    name = focus.chosen_name(getattr(args, "focus", None))
    if name and orphaned and not focus.locate(layout, name):
        catalog = open_catalog(layout, focus.Focus(name, "", ()))
        if catalog.select("focus = ?", name):
            return catalog
    return open_catalog(layout, focus.load_focus(layout, name) if name else None, getattr(args, "at", None))


def described(
    catalog: Catalog, entries: Sequence[Entry], *, current: bool = True
) -> list[tuple[str, dict[str, object]]]:
    """For each note, a line with its id and labels, and its JSON."""
    stale = {}
    if current and any(entry.paths for entry in entries):
        from git_floppy.search.staleness import stale_paths

        stale = stale_paths(catalog.layout, entries)
    found = []
    for entry in entries:
        paths = stale.get(entry.id, [])
        labels = [entry.type, entry.as_of, *place_labels(catalog, entry)]
        labels += [f"stale: {', '.join(map(str, paths))}"] if paths else []
        found.append(
            (heading(entry, labels), entry.as_json() | {"stale": [path._asdict() for path in paths]})
        )
    return found


def place_labels(catalog: Catalog, entry: Entry) -> list[str]:
    return [
        f"focus {entry.focus}" if entry.focus else "general" if catalog.focus else "",
        f"key {entry.key}" if entry.key else "",
        "from the main checkout" if entry.from_main else "",
        "" if entry.applies else "not for this machine",
    ]


def heading(entry: Entry, labels: Sequence[str]) -> str:
    shown = "; ".join(filter(None, labels))
    return one_line(f"{entry.id}  ({shown})" if shown else entry.id)


def summary(entry: Entry) -> str:
    return shorten(entry.description, 300)


def name_what_is_left_out(catalog: Catalog, args: Namespace, out: Outcome) -> None:
    out.notice(*catalog.left_out())
    if getattr(args, "at", None):
        scopes = catalog.layout.usable_scopes
        if names := [scope.name for scope in scopes if not scope.repo and os.path.isdir(scope.root)]:
            out.notice(f"left out, because no repository keeps their history: {', '.join(names)}")


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text[:10]) > 0):
        raise ArgumentTypeError("must be a whole number, 1 or more")
    return int(text[:10])
