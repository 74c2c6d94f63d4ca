"""Recording what a run made of the notes that it recalled."""

from collections.abc import Mapping, Sequence

from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import Entry
from git_floppy.catalog.lookup import Lookup
from git_floppy.layout.scope import Scope
from git_floppy.memory import usage, usage_records

OUTCOMES = {"pass": usage.PASSED, "fail": usage.FAILED}


def judge(
    catalog: Catalog, outcome: str, used: Sequence[str], recalled: Sequence[str], missed: Sequence[str]
) -> dict[Entry, str]:
    """The event for each note named. Raises for an unknown id, before anything is recorded."""
    lookup = Lookup(catalog)
    kinds = ((recalled, usage.UNUSED), (missed, usage.MISSED), (used, OUTCOMES[outcome]))
    return {entry: event for ids, event in kinds for entry in lookup.notes(ids)}


def record(catalog: Catalog, events: dict[Entry, str]) -> list[Entry]:
    """Write one record in each scope concerned. Returns the notes that left recall by it."""
    awake = [entry for entry in events if not catalog.standing(entry).dormant]
    for scope in catalog.layout.usable_scopes:
        own = [
            usage.Event(entry.inner_id, event) for entry, event in events.items() if entry.scope == scope.name
        ]
        usage_records.write(scope, own)
    catalog.refresh()
    return [entry for entry in awake if catalog.standing(entry).dormant]


def start_afresh(catalog: Catalog, scope: Scope, arrivals: Mapping[str, Sequence[usage.Event]]) -> None:
    """For notes that arrive at these paths: drop what earlier ones left there, and add what they bring."""
    events = []
    for path, brought in arrivals.items():
        inner_id = path.removesuffix(".md")
        events += [usage.Event(inner_id, usage.RESET)] if catalog.records_naming(scope, inner_id) else []
        events += [event._replace(note=inner_id) for event in brought]
    usage_records.write(scope, events)
