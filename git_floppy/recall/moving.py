"""Giving a note another name, folder or scope. Its pointer, the links to it and its usage go with it."""

import json
import os
import posixpath
from collections.abc import Iterator

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.paths import below
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import Scope
from git_floppy.memory import compose, focus, kinds, naming
from git_floppy.memory.corpus import Corpus, open_corpus
from git_floppy.memory.notes import Note
from git_floppy.memory.pointing import PointerEditor
from git_floppy.memory.relink import Move, Relinker, may_name, retargeted
from git_floppy.memory.writing import check_note, remove_empty_folders
from git_floppy.recall import editing, records
from git_floppy.recall.catalog import Catalog
from git_floppy.recall.entries import Entry
from git_floppy.recall.feedback import start_afresh


class Mover:
    """Works out every change, and only then writes. Use it with all scopes locked."""

    def __init__(self, catalog: Catalog, entry: Entry, scope: Scope, path: str) -> None:
        self._catalog, self._layout = catalog, catalog.layout
        self._entry, self._source = entry, catalog.scope(entry)
        self._scope, self._path = scope, path
        self._move = Move(entry.path, scope.typed_path(path))
        self._corpora = {each.name: open_corpus(self._layout, each) for each in self._layout.usable_scopes}
        self._editors = {name: PointerEditor(corpus) for name, corpus in self._corpora.items()}
        self._relinker = Relinker(self._layout, self._corpora, self._move)
        # The other files that changed, by typed path.
        self.relinked: dict[str, str] = {}

    @property
    def unlinked(self) -> list[str]:
        return list(dict.fromkeys(self._relinker.unlinked))

    def run(self, body: str | None, fields: compose.Fields) -> Entry:
        self._refuse_a_taken_path()
        before = self._catalog.read(self._entry)
        text = editing.edited(before, body, {**fields, **self._ids_to_drop(before)})
        after = Note(self._path, self._relinker.rewritten(self._move.old, text))
        # Moving a secret out of the shared memory is a step in the right direction.
        if body is not None or fields or not self._scope.is_private:
            check_note(self._scope, self._path, after.text)
        editing.check_focus_limits(self._catalog, self._path, after, self._entry)
        self._move_pointer(before, after)
        self._relink_the_rest()
        self._write(after)
        return self._catalog.entry_at(self._scope, self._path)

    def _refuse_a_taken_path(self) -> None:
        others = (self._scope.typed_path(path) for path in self._corpora[self._scope.name].files)
        if any(typed != self._move.old and typed.casefold() == self._move.new.casefold() for typed in others):
            raise FloppyError(f"{self._move.new} exists already", "choose another name with --name")
        if not naming.can_hold_note(self._layout, self._scope, self._path):
            raise FloppyError(f"{self._move.new} is not a name for a note", "choose another with --name")

    def _ids_to_drop(self, note: Note) -> dict[str, str]:
        found = self._layout.scope_of(f"{self._layout.config.memory_dir}/{note.value('supersedes')}")
        return {"supersedes": ""} if found and not may_name(self._scope, found[0]) else {}

    def _move_pointer(self, before: Note, after: Note) -> None:
        source, target = self._editors[self._source.name], self._editors[self._scope.name]
        old_index, new_index = source.index_for(before.path), target.index_for(after.path)
        if source is target and old_index == new_index:
            return
        index = Move(self._source.typed_path(old_index), self._scope.typed_path(new_index))
        # A private pointer's words were not written for other readers.
        line = "" if self._is_being_shared else source.line_for(before.path)
        source.drop([before.path])
        target.add_lines([(after, retargeted(line, index, self._move))])

    def _relink_the_rest(self) -> None:
        for name, corpus in self._corpora.items():
            editor = self._editors[name]
            for path, index in list(editor.indexes.items()):
                editor.replace(path, self._relinker.rewritten(corpus.typed_path(path), index.text))
            for typed, text in _prose_files(corpus):
                self._keep_if_changed(typed, text, self._relinker.rewritten(typed, text))
            for path in (path for path in corpus.files if _is_selection(path)):
                self._follow_in_selection(self._layout.scopes[name], path)
        for typed in (self._layout.config.statuses_now, self._layout.personal_status):
            text = _status_text(self._layout, typed)
            self._keep_if_changed(typed, text, self._relinker.rewritten(typed, text))

    def _keep_if_changed(self, typed: str, old: str, new: str) -> None:
        if new != old and typed != self._move.old:
            self.relinked[typed] = new

    def _follow_in_selection(self, scope: Scope, path: str) -> None:
        old, new = (below(typed, self._layout.config.memory_dir) for typed in self._move)
        try:
            selection = focus.parse_selection(files.read_text(scope.real_path(path)) or "", path)
        except FloppyError:
            return
        if old in selection:
            paths = [new if item == old else item for item in selection]
            if not may_name(scope, self._scope):
                paths.remove(new)
                self._relinker.unlinked.append(scope.typed_path(path))
            self.relinked[scope.typed_path(path)] = json.dumps(paths, ensure_ascii=False) + "\n"

    def _write(self, note: Note) -> None:
        """A crash leaves at worst two copies: the new note comes first, and the old one goes last."""
        entry, catalog = self._entry, self._catalog
        editor = self._editors[self._scope.name]
        editor.renew(catalog.read(entry), note)
        events = [
            e._replace(detail="") if self._is_being_shared else e for e in catalog.standing(entry).events
        ]
        naming_it = catalog.records_naming(self._source, entry.inner_id)
        old, new = self._source.real_path(entry.within), self._scope.real_path(self._path)
        data = files.encode_like(note.text, files.read_bytes(old))
        if os.path.exists(new):  # the same file under another letter case
            os.rename(old, new)
        files.write_bytes(new, data, private=self._scope.is_private)
        start_afresh(catalog, self._scope, self._path, events)
        for name in dict.fromkeys([self._scope.name, *self._editors]):
            self._editors[name].save(self._layout.scopes[name])
        for typed, text in self.relinked.items():
            files.write_text(self._layout.real_path(typed), text)
        if not may_name(self._source, self._scope):
            records.erase(self._source, naming_it, entry.inner_id)
        if os.path.exists(old) and not os.path.samefile(old, new):
            os.unlink(old)
        remove_empty_folders(self._source, entry.within)

    @property
    def _is_being_shared(self) -> bool:
        return self._source.is_private and not self._scope.is_private


def new_path(entry: Entry, stem: str | None, half: str | None) -> str:
    """`half` replaces the folders below the note's machine, workplace or focus."""
    folder = posixpath.dirname(entry.within) if half is None else kinds.island(entry.within) + half
    return posixpath.join(folder, f"{stem}.md" if stem else posixpath.basename(entry.within))


def _prose_files(corpus: Corpus) -> Iterator[tuple[str, str]]:
    paths = [
        p for p in corpus.files if kinds.is_markdown(p) and not kinds.is_index(p) and not kinds.is_hidden(p)
    ]
    for path in paths:
        text = corpus.view.text(posixpath.join(corpus.folder, path))
        if isinstance(text, str):
            yield corpus.typed_path(path), text


def _is_selection(path: str) -> bool:
    return path == f"{focus.folder_of(focus.focus_of(path))}/{focus.SELECTION_FILE}"


def _status_text(layout: Layout, typed: str) -> str:
    try:
        return files.read_text(layout.real_path(typed)) or ""
    except FloppyError:
        return ""
