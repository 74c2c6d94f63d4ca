"""What `store`, `workplace` and `init --memory-repo` share."""

from argparse import ArgumentParser, Namespace

from git_floppy.base.text import count, one_line, redacted
from git_floppy.git.repo import discover
from git_floppy.layout import urls
from git_floppy.layout.resolver import Layout
from git_floppy.layout.wiring import Wiring
from git_floppy.setup import connect
from git_floppy.store.health import old_link
from git_floppy.verbs._outcome import Outcome


def add_options(parser: ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--check", action="store_true", help="only report; exit 1 if it is not wired")
    group.add_argument("--migrate", action="store_true", help="also move stray notes to where they belong")


def wire_or_check(args: Namespace, out: Outcome, *, private: bool) -> None:
    layout = connect.layout_to_wire(discover())
    if private and args.migrate and not layout.config.private_repo:
        _report_moves(connect.migrate_to_this_machine(layout), out)
    elif args.check:
        store, findings = connect.inspect(layout, private=private)
        out.report(findings)
        if not store.problem:
            _describe(layout, store, out)
    else:
        connection = wire(layout, out, private=private, with_migration=args.migrate)
        if args.migrate:
            _report_moves(connection.moved, out)


def wire(layout: Layout, out: Outcome, *, private: bool, with_migration: bool = False) -> connect.Connection:
    connection = connect.connect(layout, private=private, with_migration=with_migration)
    out.notice(*connection.said)
    _describe(connection.layout, connection.store, out)
    return connection


def _report_moves(moved: dict[str, str], out: Outcome) -> None:
    out.say(*(one_line(f"moving {old} to {new}") for old, new in moved.items()))
    out.say(f"moved {count(len(moved), 'file')}" + ("; next, run: git floppy wrap" if moved else ""))
    out.data["migrated"] = [{"from": old, "to": new} for old, new in moved.items()]


def _describe(layout: Layout, store: Wiring, out: Outcome) -> None:
    assert store.clone
    url = redacted(store.url)
    typed = layout.config.memory_dir + (f"/{layout.config.memory_private_dir}" if store.private else "")
    out.say(
        f"{typed} is {store.project_folder} of {url}", f"  link:  {store.view}", f"  clone: {store.clone.top}"
    )
    out.data |= {"url": url, "clone": store.clone.top, "view": store.view, "folder": store.project_folder}
    if not store.private:
        out.notice(*old_link(layout))
        return
    out.say(f"everyone who can read {url} can read these notes, on every machine that wires it")
    if layout.public_store and urls.canonical(layout.public_store.url) == urls.canonical(store.url):
        out.say("that is also public_repo, so they are not hidden from the project's team")
