"""Show a note or an episode: its text, its use, whether its code has changed, and its history from git."""

from argparse import ArgumentParser, Namespace

from git_floppy.api import Memory
from git_floppy.base.text import count, one_line
from git_floppy.catalog.catalog import ACTIVE
from git_floppy.catalog.lookup import ID_FORMS
from git_floppy.git.repo import discover
from git_floppy.verbs import _reading
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy show staging-resets"
_SHOWN_COMMITS = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help=ID_FORMS)
    _reading.add_focus(parser)


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    note = Memory(discover()).show(args.id, focus=args.focus)
    usage, changes = note.usage, note.history
    out.data |= note.as_json() | {
        key: getattr(note, key) for key in ("name", "text", "metadata", "real_path", "state")
    }
    out.data |= {
        "stale": [path._asdict() for path in note.stale],
        "usage": usage.as_json() | {"wordings": note.wordings},
        "authors": note.authors,
        "history": [change._asdict() for change in changes],
    }
    out.say(_reading.full_heading(note, note.stale), one_line(note.path), "", note.file_text.rstrip("\n"), "")
    if note.state != ACTIVE:
        out.say(f"state: {note.state}; `git floppy recover` brings it back")
    out.say(
        f"usage: recalled {count(usage.recalled, 'time')}, used {usage.used}; "
        f"confidence {usage.confidence:g}, usefulness {usage.usefulness:g}"
    )
    out.say(*(one_line(f"also said as: {wording}") for wording in dict.fromkeys(note.wordings)))
    out.say(one_line(f"history, by {', '.join(note.authors)}:") if changes else "history: none in git")
    out.say(
        *(one_line(f"  {c.commit[:9]} {c.date} {c.author}: {c.subject}") for c in changes[:_SHOWN_COMMITS])
    )
    if len(changes) > _SHOWN_COMMITS:
        out.say(f"  and {len(changes) - _SHOWN_COMMITS:,} earlier")
    out.notice(*note.remarks)
