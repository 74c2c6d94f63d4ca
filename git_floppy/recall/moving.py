"""Giving one note another name, half or scope."""

import posixpath

from git_floppy.base.errors import FloppyError
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import Scope
from git_floppy.memory import compose, kinds, naming
from git_floppy.memory.notes import Note
from git_floppy.memory.relink import may_name
from git_floppy.memory.writing import check_note
from git_floppy.recall import editing
from git_floppy.recall.catalog import Catalog
from git_floppy.recall.entries import Entry
from git_floppy.recall.relocation import Relocation


def new_path(entry: Entry, stem: str | None, half: str | None) -> str:
    """`half` replaces the folders below the note's machine, workplace or focus."""
    folder = posixpath.dirname(entry.within) if half is None else kinds.island(entry.within) + half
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
    editing.check_key_is_free(catalog, scope, path, entry)

    before = catalog.read(entry)
    text = editing.edited(before, body, {**_ids_to_drop(catalog.layout, before, scope), **fields})
    after = Note(path, relocation.relinker.rewritten(entry.path, text))
    # Moving a secret out of the shared memory is a step in the right direction.
    if body is not None or fields or not scope.is_private:
        check_note(scope, path, after.text)
    editing.check_focus_limits(catalog, path, after, entry)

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
