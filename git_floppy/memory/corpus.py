"""The notes and indexes of one scope, read from any view."""

import re
from collections.abc import Collection, Mapping
from functools import cached_property
from itertools import filterfalse

from git_floppy.base import limits
from git_floppy.base.errors import Unreadable
from git_floppy.base.paths import below, join
from git_floppy.formats import kinds
from git_floppy.formats.index import Index
from git_floppy.formats.markdown import folded_name
from git_floppy.formats.note import TYPES, Note
from git_floppy.formats.quota import Quota
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PROJECT, Scope
from git_floppy.views.disk import DiskView, worktree_view
from git_floppy.views.view import Overlay, View, as_text


class Corpus:
    """`folder` is the scope's place in the view, and `typed` its name. Other paths are within it."""

    def __init__(
        self, view: View, folder: str, typed: str, excluded: Collection[str] = (), scope: str = PROJECT
    ) -> None:
        self.view = view
        self.scope = scope
        self.folder = folder
        self.typed = typed
        self._excluded = tuple(f"{name}/" for name in excluded)
        self._unread: Mapping[str, int] = {}

    def leave_unread(self, sizes: Mapping[str, int]) -> None:
        """Spare the reading of notes whose size is known. `notes` and `texts` will not have them."""
        self._unread = sizes

    def typed_path(self, path: str) -> str:
        return join(self.typed, path)

    def is_excluded(self, path: str) -> bool:
        return f"{path}/".startswith(self._excluded)

    @cached_property
    def files(self) -> list[str]:
        return sorted(filterfalse(self.is_excluded, self.view.paths(self.folder)))

    @cached_property
    def note_paths(self) -> list[str]:
        paths = list(filter(kinds.is_note, self.files))
        if len(paths) > limits.NOTES:
            message = f"{self.typed} has {len(paths):,} notes, past the limit of {limits.NOTES:,}"
            raise Unreadable(message, "move some of them out of the memory")
        return paths

    @cached_property
    def notes(self) -> dict[str, Note]:
        """The readable notes; see `unreadable` for the rest."""
        return {path: Note(path, text) for path, text in self._note_texts.items() if isinstance(text, str)}

    @cached_property
    def note_sizes(self) -> dict[str, int]:
        return {**self._unread, **{path: note.size for path, note in self.notes.items()}}

    @cached_property
    def indexes(self) -> dict[str, Index]:
        return {path: Index(path, text) for path, text in self._index_texts.items() if isinstance(text, str)}

    @cached_property
    def texts(self) -> dict[str, str]:
        """The text of every readable note and index."""
        texts = self._note_texts | self._index_texts
        return {path: text for path, text in texts.items() if isinstance(text, str)}

    @cached_property
    def mentioned(self) -> set[str]:
        """The files that some index leads to."""
        return {name for index in self.indexes.values() for name in index.mentions}

    def reached_from(self, start: Index) -> set[str]:
        """The files that a reader is led to, from one index through all those that it leads to."""
        others = {path: index for path, index in self.indexes.items() if path != start.path}
        reached, waiting = set(), [start]
        while waiting:
            mentions = waiting.pop().mentions
            reached |= mentions
            waiting += [others.pop(path) for path in mentions if path in others]
        return reached

    def seen_in(self, view: View) -> "Corpus":
        return Corpus(view, self.folder, self.typed, [name[:-1] for name in self._excluded], self.scope)

    def with_notes_back(self, moves: Mapping[str, str]) -> "Corpus":
        """As it was before some notes moved, from these paths to those."""
        paths = {join(self.folder, old): join(self.folder, new) for old, new in moves.items()}
        back = dict(zip(paths, self.view.read_many(list(paths.values())), strict=True))
        return self.seen_in(Overlay(self.view, {**dict.fromkeys(paths.values()), **back}))

    def text(self, path: str) -> str | None:
        """Of any file in the scope; None if it is missing or is not text."""
        text = self.view.text(join(self.folder, path))
        return text if isinstance(text, str) else None

    @property
    def unreadable(self) -> dict[str, Unreadable]:
        texts = self._note_texts | self._index_texts
        return {path: text for path, text in texts.items() if isinstance(text, Unreadable)}

    @cached_property
    def quota(self) -> Quota | None:
        text = self.view.text(join(self.folder, kinds.QUOTA_FILE))
        return None if text is None else Quota(text)

    def has_uid(self, uid: str) -> bool:
        return any(note.uid == uid for note in self.notes.values())

    def resolve_wiki_link(self, target: str) -> str | None:
        """The note that `[[target]]` means, by id, file name or `name`, however loosely it is spelled."""
        if path := self._by_exact_stem.get(target):
            return path
        key = folded_name(target)
        return self._by_file_name.get(key) or self._by_name.get(key)

    @cached_property
    def _by_exact_stem(self) -> dict[str, str]:
        return {kinds.stem(path): path for path in self.note_paths} | {p[:-3]: p for p in self.note_paths}

    @cached_property
    def _by_file_name(self) -> dict[str, str]:
        paths = [path for path in self.files if kinds.is_markdown(path) and not kinds.is_hidden(path)]
        stems = {folded_name(kinds.stem(path)): path for path in paths}
        untyped = {TYPE_PREFIX.sub("", stem): path for stem, path in stems.items()}
        return untyped | stems | {folded_name(path[:-3]): path for path in paths}

    @cached_property
    def _by_name(self) -> dict[str, str]:
        unread = self._read(list(self._unread)).items()
        notes = [*self.notes.values(), *(Note(path, text) for path, text in unread if isinstance(text, str))]
        return {folded_name(note.name): note.path for note in notes if note.name}

    @cached_property
    def _note_texts(self) -> dict[str, str | Unreadable | None]:
        return self._read([path for path in self.note_paths if path not in self._unread])

    @cached_property
    def _index_texts(self) -> dict[str, str | Unreadable | None]:
        return self._read(list(filter(kinds.is_index, self.files)))

    def _read(self, paths: list[str]) -> dict[str, str | Unreadable | None]:
        prefix = f"{self.folder}/" if self.folder else ""
        contents = self.view.read_many([prefix + path for path in paths])
        return dict(zip(paths, map(as_text, contents), strict=True))


TYPE_PREFIX = re.compile(f"^(?:{'|'.join(TYPES)})-")


def excluded_from(layout: Layout, scope: Scope) -> list[str]:
    """The paths within a scope that are not its notes: other scopes, and status files by any name."""
    statuses = (below(typed, scope.typed) for typed in (layout.config.statuses_now, layout.personal_status))
    return [*(layout.nested_folders if scope.name == PROJECT else ()), *filter(None, statuses)]


def open_corpus(layout: Layout, scope: Scope) -> Corpus:
    """A scope as it is on disk now."""
    scope.require()
    view = worktree_view(scope.repo, scope.folder) if scope.repo else DiskView(scope.root)
    return Corpus(view, scope.folder, scope.typed, excluded_from(layout, scope), scope.name)
