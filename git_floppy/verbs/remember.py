"""Write one fact as a note, dated today, and add its pointer to the index.

The very words of a note of the same scope reinforce that note. No other note is ever overwritten.
A note of type `user` goes to the private scope unless --scope says otherwise.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api import Memory
from git_floppy.base.errors import UsageError
from git_floppy.git.repo import discover
from git_floppy.layout.scope import SCOPE_NAMES
from git_floppy.verbs import _reading, _writing
from git_floppy.verbs._outcome import Outcome

EXAMPLE = 'git floppy remember "A cron job wipes staging each Sunday" --type gotcha --path ops/reset.sh'


def add_arguments(parser: ArgumentParser) -> None:
    _writing.add_text(parser, "the fact")
    _reading.add_scope(parser, f"{', '.join(SCOPE_NAMES)} (default: project)")
    _writing.add_fields(parser)
    parser.add_argument("--machine", action="store_true", help="it is true only on this machine")
    parser.add_argument("--workplace", action="store_true", help="it is true only at this workplace")
    parser.add_argument("--supersedes", metavar="ID", help="archive the note that this one replaces")
    parser.add_argument("--key", help="make it the one value of a key, such as test.command")
    parser.add_argument("--replace", action="store_true", help="with --key: change the value that it has")
    _reading.add_focus(parser)


def writes(args: Namespace) -> bool:
    return True


def run(args: Namespace, out: Outcome) -> None:
    if (text := _writing.text_of(args)) is None:
        raise UsageError("remember needs a text", "give the fact as an argument, or - to read standard input")
    options = _writing.options(args, "machine", "workplace", "supersedes", "key", "replace", "focus")
    _writing.report(Memory(discover()).remember(text, **options), out)
