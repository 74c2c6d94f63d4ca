"""Recognising a note that one side of a merge moved.

git judges by similarity, and short notes are so alike that it would put an edit into another note.
"""

from collections.abc import Mapping
from functools import cached_property

from git_floppy.formats import kinds
from git_floppy.formats.note import Note
from git_floppy.git.changes import Change
from git_floppy.git.objects import TreeEntry
from git_floppy.memory.checkouts import Checkout
from git_floppy.views.view import as_text


class Moves:
    """A note has moved if just one new file of its scope has its text, or its file name and description."""

    def __init__(self, checkout: Checkout, changes: Mapping[str, Change]) -> None:
        self._checkout = checkout
        self._changes = changes

    def of(self, path: str) -> str | None:
        _, old, new = self._changes[path]
        if new or not old or not kinds.is_markdown(path):
            return None
        candidates = (self._arrivals.get(mark, []) for mark in self._marks(path, old))
        return next((paths[0] for paths in candidates if len(paths) == 1), None)

    def kept_its_words(self, path: str) -> bool:
        """Whether the text that a note had is now in a new file."""
        old = self._changes[path].old
        return any(mark in self._arrivals for mark in self._marks(path, old)[:1]) if old else False

    def was_replaced(self, path: str) -> bool:
        """Whether a note has moved, and another has taken its name."""
        _, old, new = self._changes[path]
        if not (old and new and self.kept_its_words(path)):
            return False
        return self._marks(path, old)[:1] != self._marks(path, new)[:1]

    @cached_property
    def _arrivals(self) -> dict[tuple[str | None, str, str], list[str]]:
        found: dict[tuple[str | None, str, str], list[str]] = {}
        for path, old, new in self._changes.values():
            for mark in self._marks(path, new) if new and not old and kinds.is_markdown(path) else ():
                found.setdefault(mark, []).append(path)
        return found

    def _marks(self, path: str, entry: TreeEntry) -> list[tuple[str | None, str, str]]:
        scope = self._checkout.scope_folder(path)
        if scope is None or not entry.is_file or kinds.is_index(path):
            return []
        text = as_text(self._checkout.repo.objects.read(entry.oid))
        return [(scope, *mark) for mark in Note(path, text if isinstance(text, str) else entry.oid).marks]
