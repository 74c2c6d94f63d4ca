"""What a verb puts in reserve as it writes: words that would outlast a note that is taken back."""

from collections.abc import Iterable

from git_floppy.formats.markdown import name_linked
from git_floppy.formats.note import Note
from git_floppy.formats.uid import is_random
from git_floppy.layout.scope import NoteRef
from git_floppy.memory.withdrawals import Withdrawals


def first_name(withdrawals: Withdrawals, ref: NoteRef, note: Note) -> None:
    """A link may keep it after a rename by hand, of which git has no trace before the first commit."""
    if not ref.scope.is_private:
        withdrawals.reserves.keep([withdrawals.of_note(note)], [withdrawals.of_name(ref.path)])


def former_name(withdrawals: Withdrawals, old: NoteRef, new: NoteRef, note: Note) -> None:
    """A link or a message may have it, in a history that no longer shows whose name it was."""
    if not old.scope.is_private and name_linked(old.path) != name_linked(new.path):
        name, reserves = withdrawals.of_name(old.path), withdrawals.reserves
        reserves.keep([withdrawals.of_note(note)], [name, *reserves.said_of([name])])


def move(withdrawals: Withdrawals, old: NoteRef, new: NoteRef, note: Note) -> None:
    """A pull may put the old file back before the move is committed, and it would pass for a copy."""
    if old.scope == new.scope and old != new and note.uid:
        withdrawals.reserves.keep([], (withdrawals.of_move(note.uid, new.path, x) for x in ("", old.path)))


def pointer(withdrawals: Withdrawals, note: Note, line: str) -> None:
    """One that a verb made of a description. It would outlast a change of that by hand."""
    withdrawals.reserves.keep([withdrawals.of_note(note)], [withdrawals.of_index_line(line)])


def titles(withdrawals: Withdrawals, listed: Iterable[str]) -> None:
    """A folder's hook that lists them would outlast a note that is deleted by hand, or ignored."""
    withdrawals.reserves.keep([], (withdrawals.of_made("title", each) for each in listed))


def copy(withdrawals: Withdrawals, note: Note) -> None:
    """From the main checkout. With no uid, nothing else ties it to the original once that is edited."""
    if not is_random(note.uid):
        withdrawals.reserves.keep([withdrawals.of_note(note)], withdrawals.of_version(note))
