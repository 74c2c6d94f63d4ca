"""Letting a note go out that was taken back, once a verb shares it again."""

from collections.abc import Iterator

from git_floppy.formats import compose, kinds
from git_floppy.formats.note import Note
from git_floppy.memory.identity import ids_of
from git_floppy.memory.withdrawals import WITHHELD, Withdrawals, lines_of, lines_quoting
from git_floppy.notes import attachments
from git_floppy.notes.note_change import NoteChange
from git_floppy.notes.staged import StagedFiles


def release(withdrawals: Withdrawals, staged: StagedFiles, each: NoteChange, note: Note) -> None:
    """What a verb is told to share may go out. Earlier drafts stay withdrawn."""
    had = lines_of(each.before) if each.before and not each.is_being_shared else set()
    records = withdrawals.of_lines(note, lines_of(note) - had)
    records += withdrawals.of_phrases(note.path, lines_of(note) - had)
    if each.is_at:
        records += map(withdrawals.of_attachment, attachments.linked_from(each.is_at.scope, note))
    if each.is_at and each.old != each.new:
        records += (r for name in ids_of(note) for r in withdrawals.of_name_in(each.is_at.scope, name))
    if each.is_being_shared:
        texts = (note.text, compose.without_fields(note.text, "uid"))
        records += [withdrawals.of_uid(note.uid), *map(withdrawals.of_text, texts)]
        records += withdrawals.of_lines(Note(note.path, ""), lines_of(note))
        for episode in episodes_behind(staged, note):
            records += withdrawals.of_lines(episode, lines_quoting(episode, note))
        records += map(withdrawals.of_index_line, each.pointer.splitlines())
        records += withdrawals.of_phrases(WITHHELD, [note.summary])
        records += withdrawals.reserves.said_of([withdrawals.of_words(note)])
    withdrawals.staged |= dict.fromkeys(records, False)


def episodes_behind(staged: StagedFiles, note: Note) -> Iterator[Note]:
    """The shared ones that a note was distilled from, which may have it in the same words."""
    cited = note.values("provenance")
    for scope in (each for each in staged.layout.usable_scopes if cited and not each.is_private):
        for path in filter(kinds.is_episode, staged.before(scope).files):
            if kinds.citation_of_episode(path) in cited:
                yield Note(path, staged.text_before(scope.typed_path(path)) or "")
