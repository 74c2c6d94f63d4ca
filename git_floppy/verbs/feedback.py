"""Record which recalled notes a run used, and whether it passed.

Used notes gain, and those recalled but not used decay. One that keeps missing leaves recall until `recover`.
The counts are yours, and kept in the private scope. Separate ids with commas or spaces.
"""

from argparse import ArgumentParser, Namespace

from git_floppy.base.errors import UsageError
from git_floppy.base.text import command, listing, one_line
from git_floppy.catalog.entries import Entry
from git_floppy.layout.scope import PRIVATE
from git_floppy.learning import feedback
from git_floppy.memory import usage
from git_floppy.notes.changeset import changing
from git_floppy.verbs import _reading, _writing
from git_floppy.verbs._outcome import Outcome

EXAMPLE = "git floppy feedback --recalled staging-resets,seed-data --used seed-data --outcome pass"


def add_arguments(parser: ArgumentParser) -> None:
    _writing.add_ids(parser, "--used", "the notes that the run relied on")
    _writing.add_ids(parser, "--recalled", "the notes that recall gave, used or not")
    _writing.add_ids(parser, "--missed", "notes that recall should have given")
    parser.add_argument(
        "--outcome", choices=tuple(feedback.OUTCOMES), type=str.lower, required=True, help="how the run ended"
    )
    _reading.add_focus(parser)


def writes(args: Namespace) -> bool:
    return True


def run(args: Namespace, out: Outcome) -> None:
    catalog = _reading.catalog_for(args, writing=True)
    with changing(catalog, catalog.layout.scopes[PRIVATE]) as change:
        events = feedback.judge(catalog, args.outcome, args.used, args.recalled, args.missed)
        if not events:
            raise UsageError("no note is named", "give --recalled or --used the ids that recall printed")
        dormant = feedback.record(change, events)
    report(events, [entry.id for entry in dormant], out)


def report(events: dict[Entry, str], dormant: list[str], out: Outcome) -> None:
    groups = {"used": (usage.PASSED, usage.FAILED), "unused": (usage.UNUSED,), "missed": (usage.MISSED,)}
    for name, kinds in groups.items():
        ids = out.data[name] = [entry.id for entry, event in events.items() if event in kinds]
        out.say(*([f"{name}: {listing(ids, 20)}"] if ids else []))
    out.data["dormant"] = dormant
    for note_id in dormant:
        out.say(
            one_line(
                f"{note_id} keeps missing, and leaves recall until: git floppy recover {command(note_id)}"
            )
        )
