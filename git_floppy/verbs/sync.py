"""Bring in what others published and publish what is committed here. Nothing new is committed.

When both sides changed the same lines of a file, sync shows them and exits 3. Settle it with --keep:
`ours` is this machine's side, `theirs` the remote's, and `both` keeps theirs as a second note.
"""

import os
from argparse import ArgumentParser, Namespace

from git_floppy.base.errors import UsageError
from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.outcome import Outcome
from git_floppy.base.paths import is_within
from git_floppy.layout.resolver import Layout, open_layout
from git_floppy.publish.options import Options
from git_floppy.publish.publisher import Publication
from git_floppy.publish.remote import check_branch_name
from git_floppy.publish.wrap import available_checkouts, publish_all
from git_floppy.store.health import wiring_findings

EXAMPLE = "git floppy sync\ngit floppy sync --keep both .agent-memory/staging-resets.md"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="the files that --keep settles")
    parser.add_argument("--keep", choices=("ours", "theirs", "both"), help="the side to keep in a conflict")
    parser.add_argument("--push-code", action="store_true", help="publish your unpushed code as well")
    parser.add_argument("--branch", metavar="NAME", help="publish to this branch, as for wrap")
    parser.add_argument(
        "--rejoin", action="store_true", help="put the notes here on top of a store's rewritten history"
    )


def writes(args: Namespace) -> bool:
    return True


def run(args: Namespace, out: Outcome) -> None:
    if bool(args.keep) != bool(args.paths):
        raise UsageError("--keep and PATH go together", "run: git floppy sync --keep ours|theirs|both PATH")
    layout = open_layout(writing=True)
    if args.branch is not None:
        check_branch_name(layout.repo, args.branch)
    keep = {_name(layout, path): args.keep for path in args.paths}
    options = Options(
        push_code=args.push_code, branch=args.branch, bring_in=True, rejoin=args.rejoin, keep=keep
    )
    publications = [Publication(checkout, options) for checkout in available_checkouts(layout)]
    out.notice(*(finding._replace(severity=WARNING) for finding in wiring_findings(layout)))
    publish_all(layout, publications, out)
    for typed in sorted(set(keep).difference(*(publication.choices.used for publication in publications))):
        out.notice(Finding("no-conflict", WARNING, typed, "--keep found no conflict here to settle"))


def _name(layout: Layout, argument: str) -> str:
    """Another project's conflict holds a shared clone too, and goes by its real path."""
    real = os.path.realpath(argument)
    is_in_a_clone = any(store.clone and is_within(real, store.clone.top) for store in layout.stores)
    if is_in_a_clone and not any(s.root and is_within(real, s.root) for s in layout.scopes.values()):
        return real
    return layout.typed_path(argument)
