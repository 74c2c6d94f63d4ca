"""Whether a shared note has gone to a private scope by hand, which leaves no record but the file."""

import os
import re
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

from git_floppy.formats import kinds
from git_floppy.formats.index import quotes
from git_floppy.formats.note import Note
from git_floppy.formats.uid import is_random
from git_floppy.layout.resolver import Layout
from git_floppy.memory.corpus import Corpus, open_corpus
from git_floppy.store.strays import find_strays
from git_floppy.views.disk import DiskView

# In a mark, for a note whose uid does not matter.
_ANY = "*"


class Whereabouts:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def is_private_now(self, note: Note) -> bool:
        """Whether a private note is more surely this one than any shared note is. So a copy is no move."""
        for signs in _signs_of(note):
            if not self._private_marks.isdisjoint(signs):
                return self._shared_marks.isdisjoint(signs)
        return False

    def private_namesakes(self, path: str) -> list[Note]:
        name = kinds.stem(path)
        return [note for note in self._private_notes if name in (kinds.stem(note.path), note.name)]

    def is_private_hook(self, line: str, target: Note) -> bool:
        """Whether a pointer has a private note's description, or mostly words of its target's namesake."""
        if quotes(line, target.summary):
            return False
        said = _vocabulary(line) - _vocabulary(target.path)
        own, *others = (
            len(said & _vocabulary(f"{note.description} {note.body}"))
            for note in (target, *self.private_namesakes(target.path))
        )
        is_closer = (best := max(others, default=0)) > max(own, 1) and 2 * best >= len(said)
        return is_closer or any(quotes(line, note.summary) for note in self._private_notes)

    @cached_property
    def _private_notes(self) -> list[Note]:
        return _notes_in(self._layout, private=True)

    @cached_property
    def _private_marks(self) -> set[Hashable]:
        return {mark for note in self._private_notes for mark in _marks_of(note)}

    @cached_property
    def _shared_marks(self) -> set[Hashable]:
        return {mark for note in _notes_in(self._layout, private=False) for mark in _marks_of(note)}


def corpora_of(layout: Layout, *, private: bool) -> list[Corpus]:
    scopes = [scope for scope in layout.scopes.values() if scope.is_private == private]
    corpora = [open_corpus(layout, scope) for scope in scopes if os.path.isdir(scope.root)]
    if private:  # `mv` to the typed path makes a real folder there
        strays = find_strays(layout, has_private_store=layout.private_store is not None)
        corpora += (Corpus(DiskView(s.folder), "", s.scope.typed) for s in strays if s.scope.is_private)
    return corpora


def _notes_in(layout: Layout, *, private: bool) -> list[Note]:
    return [note for corpus in corpora_of(layout, private=private) for note in corpus.notes.values()]


def _marks_of(note: Note) -> Iterable[Hashable]:
    uid = _own_uid(note)
    bodies = [_body(note, uid), _body(note, _ANY)]
    return uid, (uid, kinds.stem(note.path)), *_words(note, uid), *_words(note, _ANY), *bodies


def _signs_of(note: Note) -> Sequence[Sequence[Hashable]]:
    """The sure signs, and then all. Words are sure only where no two uids say otherwise.

    A uid alone is not sure, as a note that was written from another as a template has that one's.
    """
    uid, stem = _own_uid(note), kinds.stem(note.path)
    sure = [(uid, stem), *_words(note, uid), *_words(note, "")] if uid else [*_words(note, _ANY)]
    return sure, [
        *sure,
        *_words(note, _ANY),
        ("", stem),
        _body(note, "" if uid else _ANY),
        *filter(None, [uid]),
    ]


def _words(note: Note, uid: str) -> Iterable[Hashable]:
    return (uid, "text", note.description, note.body.strip()), (uid, "label", note.title, note.summary)


def _body(note: Note, uid: str) -> Hashable:
    return uid, "body", note.body.strip() or note.text


def _own_uid(note: Note) -> str:
    return note.uid if is_random(note.uid) else ""


def _vocabulary(text: str) -> set[str]:
    """Short words are in any text, unless they are figures."""
    return set(re.findall(r"\w{4,}|\d\w+", text.casefold()))
