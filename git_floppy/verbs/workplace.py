"""Wire `private_repo`, the repository that carries your private notes between your machines.

Give its URL once on each machine, and nothing in your other projects. That sets what it needs in your own
config, and moves in the private notes that stayed on this machine until then. With no `private_repo`,
--migrate moves real files from the private folder of the working tree to where this machine keeps them.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.verbs import _wiring
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy workplace git@example.com:me/notes.git"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("url", nargs="?", metavar="URL", help="a repository that only you can read")
    _wiring.add_options(parser)


def writes(args: Namespace) -> bool:
    return not args.check


def run(args: Namespace, out: Outcome) -> None:
    _wiring.wire_or_check(args, out, private=True)
