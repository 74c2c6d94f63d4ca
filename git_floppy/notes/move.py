"""Giving one note another name, half or scope."""

import posixpath

from git_floppy.base.errors import FloppyError
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import Entry
from git_floppy.formats import compose, kinds
from git_floppy.formats.note import Note
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import Scope
from git_floppy.notes import edit, naming
from git_floppy.notes.relink import may_name
from git_floppy.notes.relocation import Relocation
from git_floppy.notes.writing import check_note


def new_path(entry: Entry, stem: str | None, half: str | None) -> str:
    """`half` replaces the folders below the note's machine, workplace or focus."""
    folder = posixpath.dirname(entry.within) if half is None else kinds.subscope(entry.within) + half
    return posixpath.join(folder, f"{stem}.md" if stem else posixpath.basename(entry.within))


def move_note(
    catalog: Catalog, entry: Entry, scope: Scope, path: str, body: str | None, fields: compose.Fields
) -> Relocation:
    """Edit a note and move it. Call it with every scope locked."""
    relocation = Relocation(catalog, scope, {entry: path})
    typed = scope.typed_path(path)
    others = {scope.typed_path(other) for other in relocation.corpora[scope.name].files} - {entry.path}
    if typed.casefold() in map(str.casefold, others):
        raise FloppyError(f"{typed} exists already", "choose another name with --name")
    if not naming.can_hold_note(catalog.layout, scope, path):
        raise FloppyError(f"{typed} is not a name for a note", "choose another with --name")
    edit.check_key_is_free(catalog, scope, path, entry)

    before = catalog.read(entry)
    text = edit.edited(before, body, {**_ids_to_drop(catalog.layout, before, scope), **fields})
    after = Note(path, relocation.relinker.rewritten(entry.path, text))
    # Moving a secret out of the shared memory is a step in the right direction.
    if body is not None or fields or not scope.is_private:
        check_note(scope, path, after.text)
    edit.check_focus_limits(catalog, path, after, entry)

    _move_pointer(relocation, entry, catalog.scope(entry), scope, after)
    relocation.editors[scope.name].renew(before, after)
    relocation.write({entry: after})
    return relocation


def _ids_to_drop(layout: Layout, note: Note, scope: Scope) -> dict[str, str]:
    older = note.value("supersedes")
    found = older and layout.scope_of(f"{layout.config.memory_dir}/{older}")
    return {"supersedes": ""} if found and not may_name(scope, found[0]) else {}


def _move_pointer(relocation: Relocation, entry: Entry, source: Scope, target: Scope, note: Note) -> None:
    """Within one index the pointer stays in its place, and only its link changes."""
    leaving, arriving = relocation.editors[source.name], relocation.editors[target.name]
    old, new = (
        source.typed_path(leaving.index_for(entry.within)),
        target.typed_path(arriving.index_for(note.path)),
    )
    line = "" if relocation.is_being_shared(entry) else leaving.line_for(entry.within)
    if old != new:
        leaving.drop([entry.within])
    relocation.relink()
    arriving.add_lines([(note, relocation.relinker.rewritten(old, line, new))])
