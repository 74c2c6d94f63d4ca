"""What `store`, `workplace` and `init --memory-repo` share."""

from argparse import ArgumentParser, Namespace

from git_floppy.agents.install import renew_section
from git_floppy.base.errors import UsageError
from git_floppy.base.text import count, one_line, redacted
from git_floppy.git.repo import discover
from git_floppy.layout import urls
from git_floppy.layout.resolver import Layout
from git_floppy.layout.wiring import Wiring
from git_floppy.setup import connect
from git_floppy.setup.workplace import connect_workplace
from git_floppy.store.health import old_link
from git_floppy.verbs._outcome import Outcome


def add_options(parser: ArgumentParser, *, may_leave: bool = False) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--check", action="store_true", help="only report; exit 1 if it is not wired")
    group.add_argument("--migrate", action="store_true", help="also move stray notes to where they belong")
    if may_leave:
        group.add_argument("--leave", action="store_true", help="move the memory back into this repository")


def wire_or_check(args: Namespace, out: Outcome, *, private: bool) -> None:
    layout = connect.layout_to_wire(discover())
    url = getattr(args, "url", None)
    if url is not None and (args.check or not url):
        raise UsageError("give a URL to wire it, or --check without one", "see: git floppy workplace -h")
    if private and args.migrate and not (url or layout.config.private_repo):
        _report_moves(connect.migrate_to_this_machine(layout), out)
    elif args.check:
        store, findings = connect.inspect(layout, private=private)
        out.report(findings)
        if not store.problem:
            _describe(layout, store, out)
    else:
        if private:
            connection = _said(connect_workplace(layout, url, with_migration=args.migrate), out)
        else:
            connection = _said(connect.connect(layout, private=False, with_migration=args.migrate), out)
        if args.migrate or connection.moved:
            _report_moves(connection.moved, out, None if private else connection.layout)


def say_next_step(moved_to: Layout | None, out: Outcome) -> None:
    """After notes have moved: for the project's, `moved_to` has their new place."""
    written = renew_section(moved_to) if moved_to else []
    out.say(*(f"wrote {path}" for path in written), "next, run: git floppy wrap" + " --all" * bool(written))


def wire(layout: Layout, out: Outcome) -> None:
    _said(connect.connect(layout, private=False), out)


def _said(connection: connect.Connection, out: Outcome) -> connect.Connection:
    out.notice(*connection.said)
    _describe(connection.layout, connection.store, out)
    return connection


def _report_moves(moved: dict[str, str], out: Outcome, moved_to: Layout | None = None) -> None:
    out.say(*(one_line(f"moving {old} to {new}") for old, new in moved.items()))
    out.say(f"moved {count(len(moved), 'file')}")
    if moved:
        say_next_step(moved_to, out)
    out.data["migrated"] = [{"from": old, "to": new} for old, new in moved.items()]


def _describe(layout: Layout, store: Wiring, out: Outcome) -> None:
    assert store.clone
    url = redacted(store.url)
    typed = layout.config.memory_dir + (f"/{layout.config.memory_private_dir}" if store.private else "")
    out.say(
        f"{typed} is {store.project_folder} of {store}",
        f"  link:  {store.view}",
        f"  clone: {store.clone.top}",
    )
    out.data |= {"url": url, "clone": store.clone.top, "view": store.view, "folder": store.project_folder}
    if not store.private:
        out.notice(*old_link(layout))
        return
    out.say(f"everyone who can read {url} can read these notes, on every machine that wires it")
    if layout.public_store and urls.canonical(layout.public_store.url) == urls.canonical(store.url):
        out.say("that is also public_repo, so they are not hidden from the project's team")
