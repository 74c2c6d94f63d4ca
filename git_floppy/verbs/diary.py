"""Add a timed entry to today's private diary or, without TEXT, show today's.

There is one file a day and machine. Once a diary exists, `start` reminds you to keep it up, and the
bullets of a lifted section that it mentions stay in view.
"""

from argparse import ArgumentParser, Namespace
from datetime import datetime

from git_floppy.api.opening import open_memory
from git_floppy.layout.resolver import Layout
from git_floppy.personal import diary
from git_floppy.personal.editing import editing_private
from git_floppy.personal.files import read_private, typed_private
from git_floppy.verbs._outcome import Outcome
from git_floppy.verbs._writing import text_or_stdin

EXAMPLE = """\
git floppy diary "Traced the flaky login test to a shared clock"
git floppy diary --summary "Login test fixed; the release is next\""""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="*", metavar="TEXT", help="the entry; - reads it from stdin")
    parser.add_argument("--summary", action="store_true", help="write or show the summary of the day")


def writes(args: Namespace) -> bool:
    return bool(args.text)


def run(args: Namespace, out: Outcome) -> None:
    text = text_or_stdin(" ".join(args.text)).strip() if args.text else ""
    layout = open_memory(writing=bool(text))
    now = datetime.now()
    path = diary.day_path(layout, now.date())
    out.data |= {"path": typed_private(layout, path), "date": now.date().isoformat()}
    if not text:
        _show(layout, path, args.summary, out)
        return
    with editing_private(layout, path) as draft:
        draft.text = diary.with_entry(draft.text, text, now, summary=args.summary)
    out.say(f"added {'a summary' if args.summary else 'an entry'} to {typed_private(layout, path)}")


def _show(layout: Layout, path: str, summary: bool, out: Outcome) -> None:
    text = read_private(layout, path).strip()
    if summary:
        text = next((entry.body for entry in reversed(diary.entries(text)) if entry.is_summary), "")
    out.data["text"] = text
    if text:
        out.say(text)
    elif summary:
        out.notice('today has no summary yet; write one: git floppy diary --summary "TEXT"')
    else:
        out.notice('today has no entry yet; write one: git floppy diary "TEXT"')
