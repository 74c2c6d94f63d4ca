"""List the notes that apply here, with their descriptions.

Under a focus, that is its facts and episodes and the notes that it selects.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.api.notes import NoteInfo
from git_floppy.base.text import one_line, shorten
from git_floppy.catalog.catalog import ACTIVE
from git_floppy.catalog.entries import lines_of
from git_floppy.memory import focus
from git_floppy.verbs import _reading
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy list --scope private"


def add_arguments(parser: ArgumentParser) -> None:
    _reading.add_filters(parser)
    parser.add_argument("--tag", help="only notes with this tag")
    states = parser.add_mutually_exclusive_group()
    states.add_argument(
        "--archived", action="store_true", help="only the notes that `recover` can bring back"
    )
    states.add_argument("--all", action="store_true", help="also those, and the notes of other machines")
    parser.add_argument("--ids", action="store_true", help="print bare ids, one a line")


def writes(args: Namespace) -> bool:
    return False


def run(args: Namespace, out: Outcome) -> None:
    catalog = _reading.catalog_for(args, orphaned=True)
    orphaned = bool(catalog.focus and not focus.locate(catalog.layout, catalog.focus.name))
    notes = []
    for entry in catalog.select(catalog.in_view(args.scope, args.type)):
        note, state = NoteInfo(catalog, entry), catalog.state(entry)
        is_wanted = args.all or (entry.applies and (state != ACTIVE if args.archived else not entry.archived))
        if not is_wanted or (args.tag and args.tag.casefold() not in lines_of(entry.tags.casefold())):
            continue
        labels = [entry.type, "" if state == ACTIVE else state, *_reading.place_labels(note)]
        heading = _reading.heading(note, [*labels, "orphaned" if orphaned else ""])
        out.say(one_line(entry.id) if args.ids else f"{heading}  {shorten(entry.description, 120)}")
        notes.append(note.as_json() | {"state": state})
    out.data["notes"] = notes
    if catalog.focus:
        out.data |= {"focus": catalog.focus.name, "orphaned": orphaned}
    if not args.ids:
        out.notice(*catalog.left_out(), *([] if notes else ["no notes"]))
