"""Recording what a run made of the notes that it recalled."""

from collections.abc import Sequence

from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import Entry
from git_floppy.catalog.lookup import Lookup
from git_floppy.memory import usage
from git_floppy.notes import counting
from git_floppy.notes.changeset import Changeset

OUTCOMES = {"pass": usage.PASSED, "fail": usage.FAILED}


def judge(
    catalog: Catalog, outcome: str, used: Sequence[str], recalled: Sequence[str], missed: Sequence[str]
) -> dict[Entry, str]:
    """The event for each note named."""
    lookup = Lookup(catalog)
    kinds = ((recalled, usage.UNUSED), (missed, usage.MISSED), (used, OUTCOMES[outcome]))
    return {entry: event for ids, event in kinds for entry in lookup.notes(ids)}


def record(change: Changeset, events: dict[Entry, str]) -> list[Entry]:
    """Returns the notes that leave recall by it."""
    if events:
        counting.count(change.catalog, change.files, events)
    standings = {entry: change.catalog.standing(entry) for entry in events}
    return [entry for entry, was in standings.items() if was.after(events[entry]).dormant and not was.dormant]
