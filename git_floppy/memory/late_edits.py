"""Keeping what an agent or an editor, which take no lock, wrote to a file while a transaction changed it."""

from contextlib import suppress

from git_floppy.formats.file_merge import NOTE, TEXT, Preferences, merge_bytes, merge_kind
from git_floppy.formats.keyed_merge import BOTH, Conflict
from git_floppy.formats.note import Note
from git_floppy.memory.identity import may_be_another


def with_edit(path: str, old: bytes, edited: bytes, new: bytes) -> bytes | None:
    """Both changes of a file, by its path within its root. None if they clash."""
    kind = merge_kind(path)
    was, mine, other = _notes(old, edited, new)
    is_another = kind == NOTE and (may_be_another(was, other) or may_be_another(was, mine))
    with suppress(Conflict):
        if len({mine.uid, other.uid} - {""}) < 2 and not is_another:
            return merge_bytes(kind, (old, edited, new), Preferences(None if kind in (NOTE, TEXT) else BOTH))
    return None


def moved_with_edit(path: str, old: bytes, edited: bytes, moved: bytes) -> bytes | None:
    """None unless `moved` is the note that left this path, and takes its edit."""
    was, mine, now = _notes(old, edited, moved)
    is_same = now.uid == was.uid if was.uid else now.uid and now.body == was.body
    with suppress(Conflict):
        if (
            merge_kind(path) == NOTE
            and is_same
            and mine.uid in ("", was.uid)
            and not may_be_another(was, mine)
        ):
            return merge_bytes(NOTE, (old, edited, moved))
    return None


def _notes(*contents: bytes) -> list[Note]:
    return [Note("", each.decode(errors="replace")) for each in contents]
