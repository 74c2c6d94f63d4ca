"""Wire `private_repo`, the repository that carries your private notes between your machines.

Until then, private notes stay on this machine. With no `private_repo`, --migrate moves real files
from the private folder of the working tree to where this machine keeps them.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.verbs import _wiring
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy config set --user private_repo git@example.com:me/notes.git\ngit floppy workplace"


def add_arguments(parser: ArgumentParser) -> None:
    _wiring.add_options(parser)


def writes(args: Namespace) -> bool:
    return not args.check


def run(args: Namespace, out: Outcome) -> None:
    _wiring.wire_or_check(args, out, private=True)
