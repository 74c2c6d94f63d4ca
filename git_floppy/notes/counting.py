"""Counting the use of notes, in this machine's file of the private scope."""

import os
import time
from collections.abc import Mapping

from git_floppy.base.errors import Unreadable
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import Entry
from git_floppy.formats.uid import implied_uid
from git_floppy.layout.identity import machine_id
from git_floppy.layout.scope import PRIVATE, NoteRef, Scope
from git_floppy.memory import usage, usage_records
from git_floppy.memory.usage import Standing, Tally
from git_floppy.memory.usage_records import Event
from git_floppy.notes.staged import StagedFiles

# The notes that were used last. So many keep the file well below the limit for one in the memory.
_MOST_TALLIES = 10_000


def count(catalog: Catalog, staged: StagedFiles, events: Mapping[Entry, str]) -> None:
    file = _OwnTallies(catalog, staged)
    for entry, event in events.items():
        before = catalog.standing(entry)
        file.add(entry, before.after(event).plus(before, -1))
    file.write()


def leave_records(catalog: Catalog, staged: StagedFiles, entry: Entry, *, is_kept: bool) -> list[NoteRef]:
    """Take a note's id and words out of the records of format 1, and return those that had them.

    The counts of a note that `is_kept` go on in this machine's file; those of any other go too.
    """
    events, tallies = catalog.recorded(entry.uid), catalog.tallies(entry)
    if is_kept and events and not any(tally.has_records for tally in tallies):
        start = recorded = Standing(entry.confidence, entry.usefulness)
        for event, _ in events:
            recorded = recorded.after(event)
        now = catalog.standing(entry)
        file = _OwnTallies(catalog, staged)
        file.add(entry, recorded.plus(start, -1)._replace(strikes=now.strikes, dormant=now.dormant), True)
        file.write()
    elif tallies and not is_kept and len(catalog.find(uid=entry.uid)) == 1:
        file = _OwnTallies(catalog, staged)
        file.take(entry)
        file.write()
    return thin_records(staged, catalog.scope(entry), entry.uid) if events else []


def thin_records(staged: StagedFiles, scope: Scope, uid: str) -> list[NoteRef]:
    corpus, records = staged.before(scope), dict[str, list[Event]]()
    for path in filter(usage_records.is_record, corpus.files):
        try:
            records[path] = usage_records.parse(staged.text(scope.typed_path(path)) or "")
        except Unreadable:
            continue  # lint names it
    by_id: dict[str, set[tuple[str, ...]]] = {}
    for event in (event for events in records.values() for event in events):
        by_id.setdefault(event.note, set()).add(event[1:])
    own = set().union(*(events for name, events in by_id.items() if implied_uid(scope.name, name) == uid))
    # A move copied a note's events to its new id, and left them under the old one too.
    ids = {name for name, events in by_id.items() if events <= own and f"{name}.md" not in corpus.files}
    ids |= {name for name in by_id if implied_uid(scope.name, name) == uid}
    thinned = [path for path, events in records.items() if any(event.note in ids for event in events)]
    for path in thinned:
        staged.write_bytes(scope.typed_path(path), None)
        # Under a new name, so that two machines that thin one record do not conflict.
        if rest := [event for event in records[path] if event.note not in ids]:
            copy = f"{usage_records.time_of(path)}-{os.urandom(4).hex()}.json"
            staged.write(scope.typed_path(copy), usage_records.text_of(rest))
    return [NoteRef(scope, path) for path in thinned]


class _OwnTallies:
    def __init__(self, catalog: Catalog, staged: StagedFiles) -> None:
        layout = catalog.layout
        self._catalog, self._staged = catalog, staged
        name = f"{usage.TALLIES_FOLDER}/{machine_id(layout.config.agents_memory_dir)}.tsv"
        self._typed = layout.scopes[PRIVATE].require().typed_path(name)
        self._lines = usage.by_uid(staged.text(self._typed) or "")

    def take(self, entry: Entry) -> list[Tally]:
        uids = dict.fromkeys([entry.uid, *(tally.uid for tally in self._catalog.tallies(entry))])
        return usage.parsed(self._lines.pop(uid) for uid in uids if uid in self._lines)

    def add(self, entry: Entry, gain: Standing, has_records: bool = False) -> None:
        total = Standing()
        for tally in self.take(entry):
            total, has_records = total.plus(tally.gain), has_records or tally.has_records
        tally = Tally(entry.uid, entry.place, time.time_ns() // 10**6, has_records, total.plus(gain))
        self._lines[entry.uid] = usage.line_of(tally)

    def write(self) -> None:
        lines = [usage.HEADER, *list(self._lines.values())[-_MOST_TALLIES:]]
        self._staged.write(self._typed, "".join(f"{line}\n" for line in lines))
