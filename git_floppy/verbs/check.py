"""Show what `wrap` would do: all that would go out, lint, the guard, and what would hold the push.

Nothing changes, and the remote is taken to be as it was at the last fetch.
It exits 1 if `wrap` would refuse.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api import Memory
from git_floppy.base.findings import errors_in
from git_floppy.base.text import count
from git_floppy.git.repo import discover
from git_floppy.verbs import wrap
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy check"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="as for wrap")
    wrap.add_options(parser)


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    checked = Memory(discover()).check(*args.paths, **wrap.options(args))
    for each in checked.repositories:
        if each.outgoing_diff:
            out.say(f"to go out from {each.name}:", each.outgoing_diff)
        if each.diff and each.diff != each.outgoing_diff:
            out.say(f"to commit to {each.name}:", each.diff)
    out.say(*checked.remarks)
    out.report(checked.findings)
    out.data["repositories"] = [each._asdict() for each in checked.repositories]
    out.data["obstacles"] = [each.as_json() for each in checked.obstacles]
    if errors := errors_in(checked.findings):
        out.say(f"wrap would refuse, for {count(len(errors), 'error')}")
    else:
        files = sum(len(each.files) for each in checked.repositories)
        then = ", to go out with your next push" if checked.would_wait else ""
        out.say(
            f"wrap would commit {count(files, 'file')}{', but not publish' if checked.obstacles else then}"
        )
