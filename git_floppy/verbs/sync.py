"""Bring in what others published and publish what is committed here. Nothing new is committed.

When both sides changed the same lines of a file, sync shows them and exits 3. Settle it with --keep:
`ours` is this machine's side, `theirs` the remote's, and `both` keeps theirs as a second note.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api import Memory
from git_floppy.git.repo import discover
from git_floppy.verbs import wrap
from git_floppy.verbs._outcome import Outcome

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
    options = {name: getattr(args, name) for name in ("keep", "push_code", "branch", "rejoin")}
    wrap.report(Memory(discover()).sync(*args.paths, **options), out)
