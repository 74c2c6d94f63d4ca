"""Forgetting a note, and bringing it back."""

import os
from collections.abc import Sequence
from datetime import date
from itertools import count

from git_floppy.base.errors import FloppyError
from git_floppy.base.paths import join
from git_floppy.base.text import command
from git_floppy.catalog.entries import NOTE, Entry
from git_floppy.formats import compose, kinds
from git_floppy.formats.note import ARCHIVED, ARCHIVED_FROM, POINTER, SECTION, SUCCESSION, Note
from git_floppy.layout.scope import PRIVATE, NoteRef, Scope
from git_floppy.memory import usage
from git_floppy.memory.outdated_pointers import own_line
from git_floppy.notes import counting, edit
from git_floppy.notes.changeset import Changeset
from git_floppy.privacy.audience import may_name


def put_away(change: Changeset, entry: Entry, heir: NoteRef | None = None) -> NoteRef:
    """Archive a note: privately, unless the remote has it just as it is. `heir` supersedes it."""
    ref = change.catalog.ref(entry)
    note, editor = change.read(ref), change.followers.indexes(ref.scope)
    line = own_line(editor, note)
    scope, fields = ref.scope, {ARCHIVED: date.today().isoformat(), POINTER: line, ARCHIVED_FROM: ""}
    fields[SECTION] = editor.section_of(ref.path)
    if heir and heir.scope == ref.scope:  # a rule's successor is a rule
        editor.sections[heir.path] = fields[SECTION]
    if not (scope.is_private or change.retraction.is_published(ref, note, line)):
        if heir and heir.scope.is_private:
            scope = heir.scope
        else:
            scope, fields = change.layout.scopes[PRIVATE].require(), fields | {ARCHIVED_FROM: scope.name}
    if heir or note.value("status") == "superseded":
        fields |= {kept: note.value(key) for key, kept in SUCCESSION.items()}
    if heir:
        fields |= {
            "status": "superseded",
            "superseded_by": heir.id if may_name(scope.name, heir.scope.name) else "",
        }
    archived = NoteRef(scope, ref.path).in_archive
    earlier_ones = change.catalog.find(id=ref.id, archived=True)
    namesakes = (change.catalog.ref(each) for each in earlier_ones if not each.from_main)
    for earlier in {archived, *namesakes}:
        _make_way(change, earlier)
    change.move(
        ref,
        archived,
        compose.indented(compose.with_fields(change.with_uid(ref, note.text), fields)),
        heir=heir,
    )
    return archived


def supersedes_field(
    change: Changeset, scope: Scope, old: Entry, earlier: Sequence[str] = ()
) -> compose.Fields:
    """An id is written only where every reader may see it. The remote never learns of a draft in between."""
    ref, ids = change.catalog.ref(old), list(earlier)
    note, stays_shared = change.read(ref), ref.scope == scope and not scope.is_private
    if stays_shared and note.values("supersedes") and change.retraction.is_new(ref, note):
        ids += note.values("supersedes")
    ids += [old.id] if may_name(scope.name, old.scope) else ()
    return {"supersedes": ", ".join(dict.fromkeys(ids))}


def recover(change: Changeset, entry: Entry) -> NoteRef:
    """Back from the archive, or awake again after missing too often."""
    standing = change.catalog.standing(entry)
    if standing.strikes or standing.dormant:
        counting.count(change.catalog, change.files, {entry: usage.RECOVERED})
    return _restore(change, entry) if entry.archived else change.catalog.ref(entry)


def _restore(change: Changeset, entry: Entry) -> NoteRef:
    catalog, archived = change.catalog, change.catalog.ref(entry)
    note = change.read(archived)
    scope = change.layout.scopes.get(note.value(ARCHIVED_FROM), archived.scope).require()
    ref = NoteRef(scope, kinds.live(archived.path))
    text = compose.out_of_archive(note)
    if archived.scope.is_private and not scope.is_private and entry.kind == NOTE:
        is_named = not change.retraction.withdrawals.has_name(ref.path)  # links to it have stayed
        fields, stem = edit.renewed_for_sharing(
            change, scope, Note(ref.path, text), None, {}, is_named=is_named
        )
        text = compose.with_fields(text, fields)
        ref = NoteRef(scope, join(os.path.dirname(ref.path), f"{stem}.md")) if stem else ref
    if os.path.lexists(ref.real):
        hint = f"rename that one first: git floppy update {command(entry.id)} --name NAME"
        raise FloppyError(f"another note now has the id {entry.id}", hint)
    edit.check_key_is_free(catalog, scope, ref.path, entry)
    if entry.kind == NOTE:
        edit.check_focus_limits(catalog, ref.path, Note(ref.path, text), None)
    # Format 1 kept the line in a usage record.
    recorded = (
        []
        if note.value(ARCHIVED)
        else [w for event, w in catalog.recorded(entry.uid) if event == "forgotten"]
    )
    if note.value(SECTION):
        change.followers.indexes(scope).sections[ref.path] = note.value(SECTION)
    change.move(archived, ref, text, pointer=recorded[-1] if recorded else note.value(POINTER))
    return ref


def _make_way(change: Changeset, ref: NoteRef) -> None:
    """An earlier note with this id stays in the archive, under a number."""
    if os.path.lexists(ref.real):
        numbered = (NoteRef(ref.scope, f"{ref.path[:-3]}-{number}.md") for number in count(2))
        free = (
            each
            for each in numbered
            if not (os.path.lexists(each.real) or change.catalog.find(id=each.id, archived=True))
        )
        change.move(ref, new := next(free), change.read(ref).text)
        change.warnings.append(
            f"an earlier note of this name stays in the archive, as {kinds.stem(new.path)}"
        )
