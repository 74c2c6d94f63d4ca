"""Episodes: one file for each run, whose lesson can later be distilled into a note."""

import os
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import NamedTuple

from git_floppy.base.paths import join
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import EPISODE, Entry
from git_floppy.formats import compose, kinds
from git_floppy.formats.uid import new_uid
from git_floppy.layout.scope import NoteRef, Scope
from git_floppy.memory import focus
from git_floppy.notes.changeset import Changeset
from git_floppy.privacy.audience import may_name

ACCEPTED = "accepted"
DISMISSED = "dismissed"


class Episode(NamedTuple):
    entry: Entry
    outcome: str
    lesson: str
    # ACCEPTED, DISMISSED or "".
    distilled: str


def path_for(folder: str, moment: datetime) -> str:
    """The name says only when, so that a shared note can cite a private episode and reveal nothing."""
    name = f"{moment.astimezone(UTC):%Y%m%d-%H%M%S-%f}"[:-3] + os.urandom(2).hex()
    return join(folder, kinds.EPISODES_FOLDER, f"{name}.md")


def record(
    change: Changeset, scope: Scope, task: str, lesson: str, used: Sequence[Entry], fields: compose.Fields
) -> NoteRef:
    chosen = change.catalog.focus
    folder = focus.folder_in(change.layout, scope, focus.folder_of(chosen.name) if chosen else "")
    known: compose.Fields = {
        "description": task,
        "uid": new_uid(),
        "type": EPISODE,
        "as_of": date.today().isoformat(),
        "used": [entry.id for entry in used if may_name(scope.name, entry.scope)],
    }
    ref = NoteRef(scope, path_for(folder, datetime.now(UTC)))
    change.create(ref, compose.new_text({**known, **fields}, lesson))
    return ref


def read(catalog: Catalog, entry: Entry) -> Episode:
    note = catalog.read(entry)
    return Episode(entry, note.value("outcome"), note.body.strip("\n"), note.value("distilled"))


def undistilled(catalog: Catalog) -> list[Episode]:
    """Oldest first."""
    entries = sorted(catalog.notes(type=EPISODE), key=lambda entry: entry.stem)
    return [episode for entry in entries if not (episode := read(catalog, entry)).distilled]


def settle(change: Changeset, entry: Entry, note: NoteRef | None) -> None:
    """Mark an episode as distilled into `note`, or as dismissed."""
    ref = change.catalog.ref(entry)
    named = note.id if note and may_name(ref.scope.name, note.scope.name) else ""
    fields = {"distilled": ACCEPTED if note else DISMISSED, "distilled_into": named}
    change.edit(ref, compose.with_fields(change.read(ref).text, fields))
