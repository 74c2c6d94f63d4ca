"""Keeping a scope's indexes in step with its notes, on disk."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.locks import locked
from git_floppy.base.paths import ancestors, join
from git_floppy.formats import kinds
from git_floppy.formats.index import Index, pointer_line
from git_floppy.formats.note import Note
from git_floppy.formats.quota import DEFAULT_POINTER_LINE, POINTER_LINE
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import Scope
from git_floppy.memory.corpus import Corpus
from git_floppy.privacy.secrets import find_secrets


@contextmanager
def scope_lock(layout: Layout, scope: Scope) -> Iterator[None]:
    """Held by whatever rewrites an index. Open the corpus after taking it."""
    files.make_folder(scope.require().root, private=scope.is_private)
    with locked(scope.root, layout.config.lock_timeout_ms):
        yield


class IndexEditor:
    """Collects changes to the indexes of a corpus. `changed` has the new texts, and `save` writes them."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.indexes = dict(corpus.indexes)
        self.line_limit = corpus.quota.ceilings[POINTER_LINE] if corpus.quota else DEFAULT_POINTER_LINE

    @property
    def changed(self) -> dict[str, str]:
        before = self._corpus.indexes
        return {p: i.text for p, i in self.indexes.items() if p not in before or i.text != before[p].text}

    def index_for(self, path: str) -> str:
        """The nearest index above a note or a sub-index, which may not exist yet."""
        subscope = kinds.subscope(path).removesuffix("/")
        for folder in ancestors(path)[1 if kinds.is_index(path) and "/" in path else 0 :]:
            if not folder:
                break
            for name in kinds.INDEX_NAMES:
                if f"{folder}/{name}" in self.indexes:
                    return f"{folder}/{name}"
            if folder == subscope:
                return f"{folder}/{kinds.FOLDER_INDEX}"
        return kinds.ROOT_INDEX

    def add_notes(self, notes: Iterable[Note]) -> None:
        """A description that holds a secret is not copied; the guard will refuse the note itself."""
        self.add(
            (note.path, kinds.stem(note.path), "")
            if find_secrets(f"{note.title}\n{note.summary}", note.path)
            else (note.path, note.title, note.summary)
            for note in notes
        )

    def add(self, entries: Iterable[tuple[str, str, str]]) -> None:
        """Add a pointer for each (target, title, hook)."""
        lines: dict[str, list[tuple[str, str]]] = {}
        for target, title, hook in entries:
            path = self.index_for(target)
            lines.setdefault(path, []).append(
                (target, pointer_line(path, target, title, hook, self.line_limit))
            )
        for path, new in lines.items():
            self.replace(path, self.open(path).with_pointers(new))

    def drop(self, targets: Collection[str]) -> None:
        for path, index in list(self.indexes.items()):
            if any(link.target in targets for link in index.links):
                self.replace(path, index.without_targets(targets))

    def open(self, path: str) -> Index:
        """An index to edit, started afresh if there is none. An unreadable one is never replaced."""
        if path not in self.indexes:
            if path in self._corpus.files:
                error = self._corpus.unreadable[path]
                raise FloppyError(f"{self._corpus.typed_path(path)}: {error.message}", error.hint)
            self.replace(path, f"# {path.rpartition('/')[0] or 'Memory index'}\n")
        return self.indexes[path]

    def replace(self, path: str, text: str) -> None:
        self.indexes[path] = Index(path, text)

    def save(self, scope: Scope) -> list[str]:
        """Write the changed indexes, the deepest first, and return their typed paths."""
        changed = sorted(self.changed.items(), key=lambda item: -item[0].count("/"))
        for path, text in changed:
            files.write_text(scope.real_path(path), text, private=scope.is_private)
        return [join(scope.typed, path) for path, _ in changed]
