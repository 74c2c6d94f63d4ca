"""One note of a changeset, before and after."""

from typing import NamedTuple

from git_floppy.formats.note import Note
from git_floppy.layout.scope import NoteRef


class NoteChange(NamedTuple):
    """One note before and after. None is for one that is created, or removed."""

    old: NoteRef | None
    before: Note | None
    new: NoteRef | None
    after: Note | None
    pointer: str = ""
    heir: NoteRef | None = None

    @property
    def was_at(self) -> NoteRef | None:
        """None in the archive too, where nothing points or links."""
        return self.old if self.old and not self.old.is_archived else None

    @property
    def is_at(self) -> NoteRef | None:
        return self.new if self.new and not self.new.is_archived else None

    @property
    def is_being_shared(self) -> bool:
        return bool(self.old and self.new and self.old.scope.is_private and not self.new.scope.is_private)
