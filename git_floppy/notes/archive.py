"""Forgetting a note, and bringing it back."""

import os

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.text import command
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import NOTE, Entry
from git_floppy.formats import compose, kinds
from git_floppy.formats.frontmatter import Value
from git_floppy.formats.note import Note
from git_floppy.layout.scope import Scope
from git_floppy.memory import usage, usage_records
from git_floppy.memory.corpus import open_corpus
from git_floppy.memory.pointing import PointerEditor
from git_floppy.notes import edit, selections
from git_floppy.notes.relink import may_name
from git_floppy.notes.writing import remove_empty_folders
from git_floppy.privacy import withdrawals


def put_away(catalog: Catalog, entry: Entry, fields: compose.Fields | None = None) -> str:
    """Move a note into the archive, and return its typed path there. Call these with the scope locked."""
    scope, path = catalog.scope(entry), f"{kinds.ARCHIVE_FOLDER}/{entry.within}"
    text = compose.with_fields(catalog.read(entry).text, fields) if fields else None
    scope.real_path(path)  # refuses an archive that leads elsewhere, before anything changes
    _drop_pointers(catalog, entry, keep=True)
    _make_way(scope, path)
    _rename(scope, entry.within, path)
    if text is not None:
        files.write_text(scope.real_path(path), text)
    return scope.typed_path(path)


def supersede(catalog: Catalog, old: Entry, new: Entry) -> list[selections.Reselection]:
    """An id is written only where every reader may see it."""
    source, target, note = catalog.scope(old), catalog.scope(new), catalog.read(old)
    fields = {"status": "superseded", "superseded_by": new.id}
    if target.is_private and not source.is_private and withdrawals.withdraw(catalog.layout, source, note):
        # In the shared archive, the next wrap would publish words that the remote has never had.
        path = f"{kinds.ARCHIVE_FOLDER}/{old.within}"
        _make_way(target, path)
        files.write_text(target.real_path(path), compose.with_fields(note.text, fields), private=True)
        purge(catalog, old)
    else:
        put_away(catalog, old, fields if may_name(source, target) else fields | {"superseded_by": ""})
    return selections.follow(catalog.layout, {old.path: new.path})


def supersedes_field(catalog: Catalog, scope: Scope, old: Entry) -> dict[str, Value]:
    return {"supersedes": old.id if may_name(scope, catalog.scope(old)) else ""}


def purge(catalog: Catalog, entry: Entry) -> None:
    """Delete a note, and the words that usage records keep of it."""
    scope = catalog.scope(entry)
    namesakes = catalog.select("id = ? AND source = scope", entry.id)
    naming_it = catalog.records_naming(scope, entry.inner_id)
    if not entry.archived:
        _drop_pointers(catalog, entry, keep=False)
    os.unlink(scope.real_path(entry.within))
    remove_empty_folders(scope, entry.within)
    if len(namesakes) == 1:
        usage_records.erase(scope, naming_it, entry.inner_id)


def recover(catalog: Catalog, entry: Entry) -> Entry:
    """Back from the archive, or awake again after missing too often."""
    scope, standing = catalog.scope(entry), catalog.standing(entry)
    path = entry.within.removeprefix(f"{kinds.ARCHIVE_FOLDER}/")
    if entry.archived:
        kept = [event.detail for event in standing.of(usage.FORGOTTEN)]
        _restore(catalog, entry, path, kept[-1] if kept else "")
    if standing.strikes or standing.dormant:
        usage_records.write(scope, [usage.Event(entry.inner_id, usage.RECOVERED)])
    return catalog.entry_at(scope, path)


def _restore(catalog: Catalog, entry: Entry, path: str, line: str) -> None:
    scope, note = catalog.scope(entry), catalog.read(entry)
    if os.path.lexists(scope.real_path(path)):
        hint = f"rename that one first: git floppy update {command(entry.id)} --name NAME"
        raise FloppyError(f"another note now has the id {entry.id}", hint)
    edit.check_key_is_free(catalog, scope, path, entry)
    text = (
        compose.with_fields(note.text, {"status": "", "superseded_by": ""}) if entry.superseded else note.text
    )
    editor = PointerEditor(open_corpus(catalog.layout, scope))
    if entry.kind == NOTE:
        edit.check_focus_limits(catalog, path, note, None)
        editor.add_lines([(Note(path, text), line)])
    _rename(scope, entry.within, path)
    if text != note.text:
        files.write_text(scope.real_path(path), text)
    editor.save(scope)


def _drop_pointers(catalog: Catalog, entry: Entry, *, keep: bool) -> None:
    """`keep` records a line that someone worded, which could not be made again from the note."""
    scope = catalog.scope(entry)
    editor = PointerEditor(open_corpus(catalog.layout, scope))
    line = editor.line_for(entry.within)
    if keep and line and (line != editor.usual_line(catalog.read(entry)) or catalog.standing(entry).events):
        usage_records.write(scope, [usage.Event(entry.inner_id, usage.FORGOTTEN, detail=line)])
    editor.drop([entry.within])
    editor.save(scope)


def _make_way(scope: Scope, path: str) -> None:
    """An earlier note with this id stays in the archive, under a number."""
    free, number = path, 1
    while os.path.lexists(scope.real_path(free)):
        number += 1
        free = f"{path[:-3]}-{number}.md"
    if free != path:
        _rename(scope, path, free)


def _rename(scope: Scope, old: str, new: str) -> None:
    real = scope.real_path(new)
    files.make_folder(os.path.dirname(real), private=scope.is_private)
    os.rename(scope.real_path(old), real)
    remove_empty_folders(scope, old)
