"""Giving one note another name, half or scope."""

import posixpath

from git_floppy.base.errors import FloppyError
from git_floppy.base.paths import join
from git_floppy.catalog.entries import Entry
from git_floppy.formats import compose, kinds
from git_floppy.formats.note import Note
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import NoteRef, Scope
from git_floppy.memory import focus
from git_floppy.notes import edit, naming
from git_floppy.notes.changeset import Changeset


def new_place(layout: Layout, entry: Entry, scope: Scope, stem: str | None, half: str | None) -> NoteRef:
    """`half` replaces the folders below the note's machine, workplace or focus."""
    folder = (
        posixpath.dirname(entry.within) if half is None else (kinds.subscope(entry.within) + half).rstrip("/")
    )
    if scope.name != entry.scope:
        folder = focus.folder_in(layout, scope, folder)
    return NoteRef(scope, join(folder, f"{stem}.md" if stem else posixpath.basename(entry.within)))


def move(change: Changeset, entry: Entry, new: NoteRef, body: str | None, fields: compose.Fields) -> NoteRef:
    """Edit a note and move it."""
    catalog, old = change.catalog, change.catalog.ref(entry)
    others = {new.scope.typed_path(other) for other in change.files.before(new.scope).files} - {old.typed}
    if new.typed.casefold() in map(str.casefold, others):
        raise FloppyError(f"{new.typed} exists already", "choose another name with --name")
    if not naming.can_hold_note(change.layout, new.scope, new.path):
        raise FloppyError(f"{new.typed} is not a name for a note", "choose another with --name")
    edit.check_key_is_free(catalog, new.scope, new.path, entry)
    text = edit.edited(change.read(old), body, fields)
    edit.check_focus_limits(catalog, new.path, Note(new.path, text), entry)
    change.move(old, new, text)
    return new
