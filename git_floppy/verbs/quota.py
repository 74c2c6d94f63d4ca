"""Show how full each ceiling is, or raise those that the notes have filled.

`raise` lifts each ceiling that is at 96% or past to the next round number, and writes a first
quota.lock if there is none. Commit it with the notes that needed the room; `wrap --raise` does both.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api.opening import open_memory
from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import errors_in
from git_floppy.catalog.catalog import open_catalog
from git_floppy.formats import kinds
from git_floppy.formats.quota import Quota
from git_floppy.layout.resolver import Layout
from git_floppy.lint.ceilings import lock_faults, missing_lock
from git_floppy.lint.gauges import gauge_json, gauge_line, gauges
from git_floppy.memory.corpus import open_corpus
from git_floppy.memory.sizes import Sizes
from git_floppy.notes.changeset import changing
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy quota\ngit floppy quota raise"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("raise",), help="lift the ceilings that are full")


def writes(args: Namespace) -> bool:
    return bool(args.action)


def run(args: Namespace, out: Outcome) -> None:
    layout = open_memory(writing=writes(args))
    corpus = open_corpus(layout, layout.project)
    if errors := errors_in(lock_faults(corpus)):
        raise FloppyError("quota.lock cannot be used", None, errors)
    if args.action:
        _raise(layout, out)
        return
    uses = gauges(layout, corpus)
    out.say(*map(gauge_line, uses))
    out.notice(*missing_lock(corpus))
    out.data["quota"] = list(map(gauge_json, uses))


def _raise(layout: Layout, out: Outcome) -> None:
    with changing(open_catalog(layout)) as change:
        corpus = change.files.before(layout.project)
        if corpus.quota is None and not corpus.notes:
            raise FloppyError("there are no notes to measure yet", "write some, then run this again")
        text = Sizes(corpus).fitting_lock()
        old = corpus.quota.ceilings if corpus.quota else {}
        if raised := {key: value for key, value in Quota(text).ceilings.items() if value != old.get(key)}:
            change.files.write(corpus.typed_path(kinds.QUOTA_FILE), text)
    for key, value in raised.items():
        out.say(f"raised {key} from {old[key]:,} to {value:,}" if key in old else f"set {key} to {value:,}")
    out.say("next, run: git floppy wrap" if raised else "no ceiling is full, so none was raised")
    out.data["raised"] = raised
