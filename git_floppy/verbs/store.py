"""Wire `public_repo`, the repository that holds this project's memory in place of the code's.

Run it once on each machine; worktrees and further clones need no step of their own. It clones or
updates the store, links the project's folder into `agents_memory_dir`, and proves that a write arrives.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.verbs import _wiring
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy store\ngit floppy store --migrate"


def add_arguments(parser: ArgumentParser) -> None:
    _wiring.add_options(parser)


def writes(args: Namespace) -> bool:
    return not args.check


def run(args: Namespace, out: Outcome) -> None:
    _wiring.wire_or_check(args, out, private=False)
