"""Print what an agent needs to begin work, as one block.

It brings the stores up to date, and then prints problems, the status files, lifted sections, the
index, the other scopes, the best notes for --query, and reminders. A part that is broken is reported,
and the rest still prints.
"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from git_floppy.agents.link import link_if_allowed
from git_floppy.api import Memory
from git_floppy.base.errors import Exit
from git_floppy.config import values
from git_floppy.git.repo import discover
from git_floppy.layout.resolver import open_layout
from git_floppy.verbs._outcome import Outcome

EXAMPLE = 'git floppy start --query "fix the flaky login test"'


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--query", default="", metavar="TEXT", help="also give the best notes for this task")
    parser.add_argument("--budget", type=_budget, metavar="CHARS", help="fit the block to so many characters")
    parser.add_argument("--offline", action="store_true", help="do not fetch the stores")
    parser.add_argument("--focus", metavar="NAME", help="work under this focus (default: $FLOPPY_FOCUS)")
    parser.add_argument("--session", metavar="ID", help="keep the focus as it is now, for calls with this ID")


def writes(args: Namespace) -> bool:
    """Under FLOPPY_READONLY the block is still printed, and the stores are left as they are."""
    return args.session is not None


def run(args: Namespace, out: Outcome) -> None:
    repo = discover()
    options = {name: getattr(args, name) for name in ("query", "budget", "offline", "focus", "session")}
    started = Memory(repo).start(**options)
    out.say(started.text.removesuffix("\n"))
    out.data |= started._asdict() | {"left_out": [cut._asdict() for cut in started.left_out]}
    if args.json:  # as text they are in the block already
        out.notice(*started.findings)
    if not started.ok:
        out.exit = Exit.REFUSED
    out.notice(*link_if_allowed(open_layout(repo)))


def _budget(text: str) -> int:
    try:
        return values.number_in(1)(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None
