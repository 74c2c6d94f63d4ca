"""Whether a shared note has gone to a private scope by hand, which leaves no record but the file."""

import os
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property

from git_floppy.formats import kinds
from git_floppy.formats.index import Index, Pointer, quotes
from git_floppy.formats.markdown import name_linked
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
        return [note for note in self._private_notes if name_linked(path) in _names(note)]

    def describes_private_note(self, line: str) -> bool:
        return any(quotes(line, note.summary) for note in self._private_notes)

    def doubtful_pointers(self, corpus: Corpus, index: Index, earlier: Iterable[str]) -> Iterator[Pointer]:
        """Those that a note which is private now may have left to the one that took its place.

        Words cannot tell whose a pointer is. So where a private note has the name, none may be new to the
        shared memory: each is in the note, or in a line that the `earlier` indexes had and this one lacks.
        """
        known = {line for text in earlier for line in text.split("\n")}
        moved = _vocabulary(" ".join(known.difference(index.lines)))
        for pointer in (each for each in index.pointers if each.starts_with_its_link):
            said = "\n".join(line for line in index.lines_of(pointer) if line not in known)
            if not (said and pointer.subject and (text := corpus.text(pointer.subject))):
                continue
            note = Note(pointer.subject, text)
            if _vocabulary(said) - _vocabulary(f"{note.path} {text}") - moved and (
                not self._names_placed_by_hand.isdisjoint(_names(note))
                or self.describes_private_note(pointer.text)
            ):
                yield pointer

    @cached_property
    def private_names(self) -> set[str]:
        return {name_linked(path) for corpus in self._private_corpora for path in corpus.note_paths}

    @cached_property
    def _names_placed_by_hand(self) -> set[str]:
        """Of the private notes, but for those that a verb both wrote and gave their pointer."""
        names: set[str] = set()
        for corpus in self._private_corpora:
            lines = {path: x for index in corpus.indexes.values() for path, x in index.line_by_target.items()}
            for path, note in corpus.notes.items():
                if not (_own_uid(note) and quotes(lines.get(path, ""), note.summary)):
                    names |= _names(note)
        return names

    @cached_property
    def _private_corpora(self) -> list[Corpus]:
        return corpora_of(self._layout, private=True)

    @cached_property
    def _private_notes(self) -> list[Note]:
        return _notes_in(self._private_corpora)

    @cached_property
    def _private_marks(self) -> set[Hashable]:
        return {mark for note in self._private_notes for mark in _marks_of(note)}

    @cached_property
    def _shared_marks(self) -> set[Hashable]:
        return {
            mark for note in _notes_in(corpora_of(self._layout, private=False)) for mark in _marks_of(note)
        }


def corpora_of(layout: Layout, *, private: bool) -> list[Corpus]:
    scopes = [scope for scope in layout.scopes.values() if scope.is_private == private]
    corpora = [open_corpus(layout, scope) for scope in scopes if os.path.isdir(scope.root)]
    if private:  # `mv` to the typed path makes a real folder there
        strays = find_strays(layout, has_private_store=layout.private_store is not None)
        corpora += (Corpus(DiskView(s.folder), "", s.scope.typed) for s in strays if s.scope.is_private)
    return corpora


def _notes_in(corpora: Iterable[Corpus]) -> list[Note]:
    return [note for corpus in corpora for note in corpus.notes.values()]


def _names(note: Note) -> set[str]:
    return {name_linked(note.path), name_linked(note.name)} - {""}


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
    """Without where links lead, and the word at which a line was cut short."""
    return set(re.findall(r"\w++(?!…)", re.sub(r"\]\([^()]*+\)", " ", text).casefold()))
