"""Whether a shared note has gone to a private scope by hand, which leaves no record but the file."""

import os
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property

from git_floppy.formats import kinds
from git_floppy.formats.index import describes, quotes
from git_floppy.formats.markdown import name_linked, prose
from git_floppy.formats.note import ARCHIVED, ARCHIVED_FROM, Note
from git_floppy.formats.phrases import PHRASE_WORDS, QUOTATION_WORDS, places_of, quotations, words_in
from git_floppy.formats.uid import is_random
from git_floppy.layout.resolver import Layout
from git_floppy.memory.corpus import Corpus, open_corpus
from git_floppy.memory.identity import ids_of, names_of, text_lines
from git_floppy.store.strays import find_strays
from git_floppy.views.disk import DiskView

# In a mark, for a note whose uid does not matter.
_ANY = "*"
# The end of a long line in the middle of a sentence.
_WRAPPED = r"(?<=.{60})\n(?= *(?![-*+] |\d+\. )[^\sA-Z#|])"


class Whereabouts:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def is_private_now(self, note: Note) -> bool:
        """Whether a private note is more surely this one than any shared note is. So a copy is no move."""
        for signs in _signs_of(note) if self._private_notes else ():
            if not self._private_marks.keys().isdisjoint(signs):
                return self._shared_marks.isdisjoint(signs)
        return False

    def private_twins(self, note: Note) -> list[Note]:
        """It was copied, or else moved and then put back by git, or moved in another working tree."""
        if not self._private_notes:
            return []
        uid, lines = _own_uid(note), text_lines(note)
        signs = [*_signs_of(note)[0], *filter(None, [uid])]
        found = [twin for sign in signs for twin in self._private_marks.get(sign, ())]
        sharing = Counter(each for line in lines for each in self._private_by_line.get(line, ()))
        namesakes = self.private_namesakes(note.path)
        edited = (
            each
            for each, shared in sharing.items()
            if 2 * shared > len(lines)
            or each in namesakes
            or (note.description and each.description == note.description)
        )
        return found + [each for each in edited if not (uid and _own_uid(each))]

    def typed_path(self, note: Note) -> str:
        """Of a private note."""
        holders = (each for each in self._private_corpora if each.text(note.path) == note.text)
        return next((corpus.typed_path(note.path) for corpus in holders), note.path)

    def private_namesakes(self, path: str) -> list[Note]:
        return self._private_by_name.get(name_linked(path), [])

    def private_notes_with(self, uid: str) -> list[Note]:
        return [note for note in self._private_notes if note.uid == uid]

    def is_shared_name(self, name: str) -> bool:
        return any(name_linked(name) in ids_of(note) for note in self._shared_notes)

    def is_shared_phrase(self, run: str) -> bool:
        return any(places_of([run], note.text) for note in self._shared_notes)

    def private_quotations(self, runs: Iterable[str]) -> list[str]:
        """Those of the runs of words that quote a private note."""
        wanted = set(runs)
        return sorted(wanted & quotations_of(self._private_notes)) if wanted else []

    def private_sentences_in(self, text: str) -> dict[str, int]:
        """The words of each that a text has, and its line there."""
        return places_of(self._private_by_sentence, text) if text.strip() else {}

    def holder_of(self, sentence: str) -> str:
        """The typed path of a private file that has it."""
        return self._private_by_sentence[sentence]

    def made_private(self, has_uid: Callable[[str], bool]) -> list[Note]:
        return [note for note in self._private_notes if has_uid(note.uid)]

    def private_notes_described_in(self, line: str) -> list[Note]:
        return [note for note in self._private_notes if describes(line, note)]

    @cached_property
    def private_instructions(self) -> list[str]:
        """Of the private focuses."""
        files = ((corpus, path) for corpus in self._private_corpora for path in corpus.files)
        return [corpus.text(path) or "" for corpus, path in files if kinds.is_focus(path)]

    def has_private_file(self, name: str) -> bool:
        """Of this name, in any folder."""
        return any(
            os.path.basename(path) == name for corpus in self._private_corpora for path in corpus.files
        )

    def private_texts_at(self, path: str) -> list[str]:
        return [corpus.text(path) or "" for corpus in self._private_corpora if path in corpus.files]

    @cached_property
    def private_focus_names(self) -> set[str]:
        """As links are folded, and without those that a shared focus has too."""
        private = _focus_names(self._private_corpora)
        return private and private - self.shared_focus_names

    @cached_property
    def shared_focus_names(self) -> set[str]:
        return _focus_names(corpora_of(self._layout, private=False))

    def private_notes_citing(self, source: str) -> list[Note]:
        return [note for note in self._private_notes if source in note.values("provenance")]

    @cached_property
    def has_private_notes(self) -> bool:
        """Or a private focus."""
        paths = (path for corpus in self._private_corpora for path in corpus.files)
        return any(kinds.is_note(kinds.live(path)) or kinds.is_focus(path) for path in paths)

    @cached_property
    def placed_by_hand(self) -> list[Note]:
        """The private notes, but for those that a verb both wrote and gave their pointer."""
        found: list[Note] = []
        for corpus in self._private_corpora:
            lines = {path: x for index in corpus.indexes.values() for path, x in index.line_by_target.items()}
            found += (
                note
                for path, note in corpus.notes.items()
                if not (_own_uid(note) and quotes(lines.get(path, ""), note.summary))
            )
        return found

    @cached_property
    def _private_corpora(self) -> list[Corpus]:
        return corpora_of(self._layout, private=True)

    @cached_property
    def _private_notes(self) -> list[Note]:
        """With those that were put in the archive by hand."""
        return _notes_in(self._private_corpora) + [n for n in self._private_archive if not n.value(ARCHIVED)]

    @cached_property
    def _private_archive(self) -> list[Note]:
        return [
            Note(kinds.live(path), text)
            for corpus in self._private_corpora
            for path in corpus.files
            if kinds.is_archived(path) and kinds.is_note(kinds.live(path)) and (text := corpus.text(path))
        ]

    @cached_property
    def _private_by_line(self) -> dict[Hashable, list[Note]]:
        return _by_keys(self._private_notes, text_lines)

    @cached_property
    def _private_by_sentence(self) -> dict[str, str]:
        """In the notes and focuses. A shared note that was only archived here was not private."""
        found: dict[str, str] = {}
        for corpus in self._private_corpora:
            for path in sorted(corpus.files):  # the archive comes first, and gives way
                if kinds.is_note(kinds.live(path)) or kinds.is_focus(path):
                    note = corpus.notes.get(path) or Note(path, corpus.text(path) or "")
                    if not note.value(ARCHIVED_FROM):
                        found |= dict.fromkeys(_sentences_of(note), corpus.typed_path(path))
        return found

    @cached_property
    def _private_by_name(self) -> dict[Hashable, list[Note]]:
        return _by_keys(self._private_notes, names_of)

    @cached_property
    def _private_marks(self) -> dict[Hashable, list[Note]]:
        return _by_keys(self._private_notes, _marks_of)

    @cached_property
    def _shared_notes(self) -> list[Note]:
        return _notes_in(corpora_of(self._layout, private=False))

    @cached_property
    def _shared_marks(self) -> set[Hashable]:
        return {mark for note in self._shared_notes for mark in _marks_of(note)}


def corpora_of(layout: Layout, *, private: bool) -> list[Corpus]:
    scopes = [scope for scope in layout.scopes.values() if scope.is_private == private]
    corpora = [open_corpus(layout, scope) for scope in scopes if os.path.isdir(scope.root)]
    if private:  # `mv` to the typed path makes a real folder there
        strays = find_strays(layout, has_private_store=layout.private_store is not None)
        corpora += (Corpus(DiskView(s.folder), "", s.scope.typed) for s in strays if s.scope.is_private)
        for top in layout.repo.other_worktrees:
            folders = {f"{top}/{scope.typed}": scope for scope in scopes}
            real = (each for each in folders if os.path.isdir(each) and not os.path.islink(each))
            corpora += (Corpus(DiskView(folder), "", folders[folder].typed) for folder in real)
    return corpora


def _focus_names(corpora: Iterable[Corpus]) -> set[str]:
    paths = (path for corpus in corpora for path in corpus.files if kinds.is_focus(path))
    return {name_linked(os.path.dirname(path)) for path in paths}


def _by_keys(
    notes: Iterable[Note], keys_of: Callable[[Note], Iterable[Hashable]]
) -> dict[Hashable, list[Note]]:
    found: dict[Hashable, list[Note]] = {}
    for note in notes:
        for key in keys_of(note):
            found.setdefault(key, []).append(note)
    return found


def _notes_in(corpora: Iterable[Corpus]) -> list[Note]:
    return [note for corpus in corpora for note in corpus.notes.values()]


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


def quotations_of(notes: Iterable[Note]) -> set[str]:
    """The runs of words that would quote one of these notes."""
    return {run for note in notes for line in text_lines(note) for run in quotations(line)}


def _sentences_of(note: Note) -> set[str]:
    """Whole lines too. Anyone may write the same command, heading or links, so those are left out."""
    body = re.sub(_WRAPPED, " ", prose(note.body)).strip()
    lines = [line for line in (note.description, *body.split("\n")) if not line.startswith("#")]
    sentences = (each for line in lines for each in re.split(r"(?<=[.!?])\s+(?![a-z])|[。！？]", line))

    def is_telling(text: str) -> bool:
        # A key's value may be the same in any scope.
        least = PHRASE_WORDS if text == body and not note.value("key") else QUOTATION_WORDS
        return len(words_in(re.sub(r"\[\[[^\[\]]*+\]\]|\]\([^()]*+\)", "", text))) >= least

    return {" ".join(words_in(each)) for each in filter(is_telling, {*lines, *sentences})}
