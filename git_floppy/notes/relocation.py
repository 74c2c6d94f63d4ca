"""Moving notes to other paths, together with the links to them and their usage."""

import os
import posixpath
from collections.abc import Iterator, Mapping
from contextlib import suppress

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.catalog.catalog import Catalog
from git_floppy.catalog.entries import EPISODE, Entry
from git_floppy.formats import compose, kinds
from git_floppy.formats.note import Note
from git_floppy.layout.scope import Scope
from git_floppy.learning.feedback import start_afresh
from git_floppy.memory import usage_records
from git_floppy.memory.corpus import Corpus, open_corpus
from git_floppy.memory.pointing import PointerEditor
from git_floppy.memory.usage import Event
from git_floppy.notes import selections
from git_floppy.notes.relink import Relinker, may_name
from git_floppy.notes.writing import remove_empty_folders
from git_floppy.privacy import withdrawals


class Relocation:
    """Notes on their way into `scope`, with their new paths. Nothing changes on disk before `write`.

    The caller holds the lock of every scope, moves the pointers in `editors`, and then calls `relink`.
    """

    def __init__(self, catalog: Catalog, scope: Scope, paths: Mapping[Entry, str]) -> None:
        self._catalog, self._layout = catalog, catalog.layout
        self._scope = scope
        self._moves = {entry.path: scope.typed_path(path) for entry, path in paths.items()}
        self._ids = {entry.id for entry in paths}
        self.corpora = {each.name: open_corpus(self._layout, each) for each in self._layout.usable_scopes}
        self.editors = {name: PointerEditor(corpus) for name, corpus in self.corpora.items()}
        self.relinker = Relinker(self._layout, self.corpora, self._moves)
        # The new text of each other file that changes, by typed path.
        self.relinked: dict[str, str] = {}

    def relink(self) -> None:
        for name, corpus in self.corpora.items():
            editor = self.editors[name]
            for path, index in list(editor.indexes.items()):
                editor.replace(path, self.relinker.rewritten(corpus.typed_path(path), index.text))
            for typed, text in _prose_files(corpus):
                self._relink_file(typed, text)
                if not may_name(self._layout.scopes[name], self._scope):
                    self._drop_ids(typed, self.relinked.get(typed, text))
        for change in selections.after_moves(self._layout, self._moves):
            self.relinked[change.typed] = change.text
            if change.lost:
                self.relinker.unlinked.add(change.typed)
        for typed in (self._layout.config.statuses_now, self._layout.personal_status):
            with suppress(FloppyError):
                self._relink_file(typed, files.read_text(self._layout.real_path(typed)) or "")

    def write(self, notes: Mapping[Entry, Note]) -> None:
        """A crash leaves at worst two copies: the new notes come first, and the old ones go last."""
        catalog, scope = self._catalog, self._scope
        usage = {note.path: self._events_to_bring(entry) for entry, note in notes.items()}
        for entry, note in notes.items():
            if self.is_being_shared(entry):
                withdrawals.release(self._layout, note.text)
            elif scope.is_private and not catalog.scope(entry).is_private:
                withdrawals.withdraw(self._layout, catalog.scope(entry), catalog.read(entry))
            old, new = catalog.real_path(entry), scope.real_path(note.path)
            data = files.encode_like(note.text, files.read_bytes(old))
            if os.path.exists(new) and os.path.samefile(old, new):  # only the letter case changes
                os.rename(old, new)
            files.write_bytes(new, data, private=scope.is_private)
        start_afresh(catalog, scope, usage)
        for name in dict.fromkeys([scope.name, *self.editors]):
            self.editors[name].save(self._layout.scopes[name])
        for typed, text in self.relinked.items():
            files.write_text(self._layout.real_path(typed), text)
        for entry, note in notes.items():
            self._leave(entry, scope.real_path(note.path))

    def is_being_shared(self, entry: Entry) -> bool:
        """Then its pointer and its other wordings stay behind: they were not written for other readers."""
        return self._catalog.scope(entry).is_private and not self._scope.is_private

    def _events_to_bring(self, entry: Entry) -> list[Event]:
        events = self._catalog.standing(entry).events
        return [event._replace(detail="") for event in events] if self.is_being_shared(entry) else events

    def _leave(self, entry: Entry, new: str) -> None:
        source, old = self._catalog.scope(entry), self._catalog.real_path(entry)
        if not may_name(source, self._scope):
            usage_records.erase(source, self._catalog.records_naming(source, entry.inner_id), entry.inner_id)
        if os.path.exists(old) and not os.path.samefile(old, new):
            os.unlink(old)
        remove_empty_folders(source, entry.within)

    def _drop_ids(self, typed: str, text: str) -> None:
        """An episode names the notes that it used, and the one that it was distilled into."""
        note = Note(typed, text)
        for key in ("used", "distilled_into") if note.type == EPISODE else ():
            kept = [each for each in note.values(key) if each not in self._ids]
            if kept != note.values(key):
                self.relinked[typed] = text = compose.with_fields(text, {key: kept})

    def _relink_file(self, typed: str, text: str) -> None:
        if typed not in self._moves and (new := self.relinker.rewritten(typed, text)) != text:
            self.relinked[typed] = new


def _prose_files(corpus: Corpus) -> Iterator[tuple[str, str]]:
    for path in filter(kinds.is_markdown, corpus.files):
        if not kinds.is_index(path) and not kinds.is_hidden(path):
            text = corpus.view.text(posixpath.join(corpus.folder, path))
            if isinstance(text, str):
                yield corpus.typed_path(path), text
