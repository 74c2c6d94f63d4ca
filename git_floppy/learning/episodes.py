"""Episodes: one file for each run, whose lesson can later be distilled into a note."""

import os
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import NamedTuple

from git_floppy.base.paths import join
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import EPISODE, Entry
from git_floppy.formats import compose, kinds
from git_floppy.layout.scope import Scope
from git_floppy.memory import focus
from git_floppy.notes.relink import may_name
from git_floppy.notes.writing import scope_locks, write_note

ACCEPTED = "accepted"
DISMISSED = "dismissed"


class Episode(NamedTuple):
    entry: Entry
    outcome: str
    lesson: str
    # ACCEPTED, DISMISSED or "".
    distilled: str

    def as_json(self) -> dict[str, object]:
        told = {"task": self.entry.description, "outcome": self.outcome, "lesson": self.lesson or None}
        return self.entry.as_json() | told


def path_for(folder: str, moment: datetime) -> str:
    """The name says only when, so that a shared note can cite a private episode and reveal nothing."""
    name = f"{moment.astimezone(UTC):%Y%m%d-%H%M%S-%f}"[:-3] + os.urandom(2).hex()
    return join(folder, kinds.EPISODES_FOLDER, f"{name}.md")


def record(
    catalog: Catalog, scope: Scope, task: str, lesson: str, used: Sequence[Entry], fields: compose.Fields
) -> Entry:
    path = path_for(focus.folder_of(catalog.focus.name) if catalog.focus else "", datetime.now(UTC))
    known: compose.Fields = {
        "description": task,
        "type": EPISODE,
        "as_of": date.today().isoformat(),
        "used": [entry.id for entry in used if may_name(scope, catalog.scope(entry))],
    }
    write_note(scope, path, compose.new_text({**known, **fields}, lesson))
    return catalog.entry_at(scope, path)


def read(catalog: Catalog, entry: Entry) -> Episode:
    note = catalog.read(entry)
    return Episode(entry, note.value("outcome"), note.body.strip("\n"), note.value("distilled"))


def undistilled(catalog: Catalog) -> list[Episode]:
    """Oldest first."""
    entries = sorted(catalog.notes(type=EPISODE), key=lambda entry: entry.stem)
    return [episode for entry in entries if not (episode := read(catalog, entry)).distilled]


def settle(catalog: Catalog, entry: Entry, note: Entry | None) -> None:
    """Mark an episode as distilled into `note`, or as dismissed."""
    scope = catalog.scope(entry)
    named = note.id if note and may_name(scope, catalog.scope(note)) else ""
    with scope_locks(catalog.layout, [scope]):
        fields = {"distilled": ACCEPTED if note else DISMISSED, "distilled_into": named}
        write_note(scope, entry.within, compose.with_fields(catalog.read(entry).text, fields))
