"""`wrap`, with the message and the list of paths required.

Where several agents share a checkout, each can name its own files and leave the others' alone.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.verbs import wrap
from git_floppy.verbs._outcome import Outcome

EXAMPLE = 'git floppy commit -m "Note how staging resets" .agent-memory/staging-resets.md'


def add_arguments(parser: ArgumentParser) -> None:
    wrap.add_arguments(parser, are_required=True)


def writes(args: Namespace) -> bool:
    return True


def run(args: Namespace, out: Outcome) -> None:
    wrap.run(args, out)
