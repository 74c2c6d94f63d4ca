"""Recognising in a change what was made private, forgotten or purged before it was published."""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property

from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.text import command
from git_floppy.formats.note import Note
from git_floppy.formats.uid import is_random
from git_floppy.layout.resolver import Layout
from git_floppy.lint.links import Links
from git_floppy.memory import focus
from git_floppy.memory.corpus import Corpus, open_corpus
from git_floppy.privacy.withdrawals import MADE_PRIVATE, Withdrawals

_TAKEN_BACK = "this was made private, forgotten or purged before it was published"


class Retracted:
    def __init__(self, layout: Layout, withdrawals: Withdrawals | None = None) -> None:
        self._layout = layout
        self._withdrawals = Withdrawals(layout) if withdrawals is None else withdrawals

    def in_file(self, text: str) -> list[str]:
        """The records that hold back a file of the shared memory."""
        withdrawals = self._withdrawals
        return (
            [record for record in [withdrawals.of_text(text)] if record in withdrawals] if withdrawals else []
        )

    def in_note(self, note: Note, earlier_uids: Callable[[], set[str]]) -> list[str]:
        """Only the change that brings a uid in is held back: a note that the remote has may be edited."""
        withdrawals = self._withdrawals
        is_held = withdrawals and note.uid and withdrawals.of_uid(note.uid) in withdrawals
        return [withdrawals.of_uid(note.uid)] if is_held and note.uid not in earlier_uids() else []

    def finding(self, typed: str, records: list[str]) -> Finding:
        paths = (f"{self._withdrawals.folder}/{record}" for record in records)
        allow = f"if everyone may read it after all, run: {command('rm', *paths)}" if records else None
        return Finding(MADE_PRIVATE, ERROR, typed, _TAKEN_BACK, allow)

    def links(self, corpus: Corpus, typed: str, text: str) -> Iterator[Finding]:
        return Links(self._layout, corpus).to_withdrawn_notes(typed, text, self._withdrawals)

    def private_focus(self, typed: str, path: str, corpus: Corpus) -> Iterator[Finding]:
        name = focus.focus_of(path)
        if name and focus.is_private(self._layout, name) and not corpus.text(focus.instructions_of(name)):
            hint = "move it out of that folder, or into the private scope"
            yield Finding(MADE_PRIVATE, ERROR, typed, "this path has the name of a private focus", hint)

    def is_private_now(self, note: Note) -> bool:
        """Whether a private scope has this note and no shared one does, as after a move by hand."""
        return _is_among(note, self._private_marks) and not _is_among(note, self._shared_marks)

    @cached_property
    def _private_marks(self) -> set[Hashable]:
        return self._marks_in(private=True)

    @cached_property
    def _shared_marks(self) -> set[Hashable]:
        return self._marks_in(private=False)

    def _marks_in(self, *, private: bool) -> set[Hashable]:
        scopes = (
            s for s in self._layout.scopes.values() if s.is_private == private and os.path.isdir(s.root)
        )
        notes = (note for scope in scopes for note in open_corpus(self._layout, scope).notes.values())
        return {mark for note in notes for mark in (note.uid, *_by_words(note, is_random(note.uid)))}


def _is_among(note: Note, marks: set[Hashable]) -> bool:
    """Words decide only where one of the two has no uid of its own."""
    if is_random(note.uid):
        return note.uid in marks or not marks.isdisjoint(_by_words(note, False))
    return not marks.isdisjoint([*_by_words(note, False), *_by_words(note, True)])


def _by_words(note: Note, has_uid: bool) -> Iterable[Hashable]:
    return (has_uid, "text", note.description, note.body.strip()), (
        has_uid,
        "label",
        note.title,
        note.summary,
    )
