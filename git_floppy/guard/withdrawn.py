"""Shared notes that were moved to a private scope while a commit of theirs was still unpushed."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property

from git_floppy.base.findings import ERROR, Finding
from git_floppy.git.changes import Commit
from git_floppy.guard.leaks import is_shared_memory
from git_floppy.guard.state import State
from git_floppy.memory import kinds
from git_floppy.memory.corpus import open_corpus
from git_floppy.memory.notes import Note
from git_floppy.views.stored import CommitView

_MESSAGE = "this note was made private, but an unpushed commit would still publish it"


class Withdrawn:
    def __init__(self, tip: State) -> None:
        self._tip = tip
        self._territory = tip.territory
        self._repo = tip.territory.repo

    def among(self, commits: Sequence[Commit]) -> Iterator[tuple[Finding, Commit]]:
        """Each with the first commit to have it, as an early draft is no less private."""
        first: dict[str, Commit] = {}
        for commit in commits:
            for path, _, new in commit.changes:
                if not (new and self._is_shared_note(path) and self._is_gone(path)):
                    continue
                first.setdefault(path, commit)
                text = CommitView(self._repo, commit.oid, [(path, new)]).text(path)
                if isinstance(text, str) and not self._private_marks.isdisjoint(Note(path, text).marks):
                    yield Finding("private-scope", ERROR, self._territory.typed(path), _MESSAGE), first[path]

    def _is_shared_note(self, path: str) -> bool:
        return kinds.is_markdown(path) and is_shared_memory(self._territory, path)

    def _is_gone(self, path: str) -> bool:
        """From the tip, or from the working tree, where the move may not be wrapped yet."""
        if not self._tip.view.exists(path):
            return True
        return not os.path.lexists(f"{self._repo.top}/{path}") and self._checked_out.exists(path)

    @cached_property
    def _checked_out(self) -> CommitView:
        return CommitView(self._repo, self._repo.commit())

    @cached_property
    def _private_marks(self) -> set[tuple[str, str]]:
        layout = self._territory.layout
        scopes = (scope for scope in layout.scopes.values() if scope.is_private and not scope.problem)
        notes = (note for scope in scopes for note in open_corpus(layout, scope).notes.values())
        return {mark for note in notes for mark in note.marks}
