"""What the verbs that write notes share: their options, and making a note of them."""

import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from git_floppy.api.fields import Given, note_text
from git_floppy.api.writing import Written
from git_floppy.base import files, limits
from git_floppy.base.errors import UsageError
from git_floppy.base.text import one_line
from git_floppy.formats.note import EVIDENCE, TYPES
from git_floppy.verbs._outcome import Outcome


def add_text(parser: ArgumentParser, what: str) -> None:
    parser.add_argument("body", nargs="?", metavar="TEXT", help=f"{what}; - reads it from standard input")
    parser.add_argument("--text", help="the same, as an option")


def add_fields(parser: ArgumentParser) -> None:
    parser.add_argument("--type", choices=TYPES, type=str.lower, metavar="TYPE", help=", ".join(TYPES))
    parser.add_argument("--name", help="the file's name, without .md")
    parser.add_argument("--description", metavar="TEXT", help="one line for the index and for recall")
    parser.add_argument("--tag", action="append", help="a tag; repeat it, or use commas")
    parser.add_argument(
        "--evidence", choices=EVIDENCE, type=str.lower, metavar="KIND", help=", ".join(EVIDENCE)
    )
    parser.add_argument("--half", help="a first-level folder of the scope")
    parser.add_argument("--path", action="append", help="a file, folder or pattern that the note is about")
    parser.add_argument("--shared", action="store_true", help="allow a note of type user in a shared scope")


def add_ids(parser: ArgumentParser, option: str, help: str) -> None:
    parser.add_argument(option, action="extend", nargs="+", default=[], metavar="IDS", help=help)


def text_or_stdin(argument: str) -> str:
    """A note's text; `-` reads it from standard input."""
    if argument != "-":
        return note_text(argument)
    if len(data := sys.stdin.buffer.read(limits.NOTE_BYTES + 1)) > limits.NOTE_BYTES:
        raise files.too_large("the text", limits.NOTE_BYTES)
    return note_text(files.decode(data, "the text"))


def text_of(args: Namespace) -> str | None:
    texts = [text for text in (args.body, args.text) if text is not None]
    if len(texts) > 1:
        raise UsageError("the text is given twice", "give TEXT or --text")
    return text_or_stdin(texts[0]) if texts else None


def options(args: Namespace, *more: str) -> dict[str, Any]:
    """The options of `add_fields` and some more, as keywords."""
    return {name: getattr(args, name) for name in (*Given._fields, *more)}


def report(written: Written, out: Outcome) -> None:
    out.data |= written.as_json() | {"action": written.action, "real_path": written.real_path}
    out.data |= {"similar": [each.as_json() for each in written.similar], "superseded": written.superseded}
    out.say(one_line(f"{written.action} {written.id}  ({written.path})"))
    if written.superseded:
        out.say(one_line(f"archived {written.superseded}, which it supersedes"))
    out.notice(*written.findings, *written.remarks)
