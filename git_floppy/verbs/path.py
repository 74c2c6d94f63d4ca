"""Print where a typed path really is. Without one, print the folder of the project's memory.

The memory may live in a store outside the working tree, so ask here before writing a file by hand.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api.opening import open_memory
from git_floppy.verbs._outcome import Outcome, Verbatim

EXAMPLE = "git floppy path .agent-memory/private"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("typed", nargs="?", metavar="TYPED", help="a path, relative to the current folder")


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    layout = open_memory()
    typed = layout.typed_path(args.typed) if args.typed else layout.config.memory_dir
    real = layout.real_path(typed)
    out.say(Verbatim(real))
    out.data |= {"typed": typed, "path": real}
