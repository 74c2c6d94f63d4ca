"""A description or a name that a verb made of words which an edit by hand has taken out of the note."""

from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.text import command
from git_floppy.formats import compose
from git_floppy.formats.note import Note
from git_floppy.formats.phrases import has_words_beyond
from git_floppy.layout.scope import NoteRef
from git_floppy.memory.identity import Version
from git_floppy.memory.withdrawals import MADE_PRIVATE
from git_floppy.notes import derived, edit, naming
from git_floppy.notes.changeset import Changeset


def stale_words(change: Changeset, version: Version) -> Finding | None:
    """If the remote lacks them. Only the user knows if they are a slip, or all that still states the fact."""
    ref, note = NoteRef(change.layout.scopes[version.area.scope], version.note.path), version.note
    withdrawals = change.retraction.withdrawals
    # Another writer, or another part of this change, has it in hand.
    if change.files.text(ref.typed) != note.text or ref.typed in change.files.changed:
        return None
    is_stale = derived.has_stale_description(withdrawals, note) and has_words_beyond(
        note.description, note.body
    )
    fields = {}
    if is_stale and not change.retraction.has_published(ref, note, "description"):
        fields["description"] = naming.described(note.body)
    renewed = Note(note.path, compose.with_fields(note.text, fields))
    stem = derived.fitting_stem(withdrawals, note, renewed)
    if stem and edit.name_tells_a_draft(change, ref, renewed):
        fields["name"] = edit.free_stem(change, ref.scope, note, stem)
    if not fields:
        return None
    message = f"its text has lost words that are still in its {' and '.join(fields)}, made of a draft"
    options = (word for field, value in fields.items() for word in (f"--{field}", value))
    renew = command("git", "floppy", "update", ref.id, *options)
    hint = f"to drop them, run: {renew}\nif everyone may read them, put them in the text too"
    return Finding(MADE_PRIVATE, ERROR, ref.typed, message, hint)
