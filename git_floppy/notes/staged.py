"""The files of a change that is not written yet, over the memory as the change first saw it."""

import os

from git_floppy.base import files, limits
from git_floppy.base.errors import Unreadable
from git_floppy.base.paths import below, join
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import NoteRef, Scope
from git_floppy.memory.corpus import Corpus, open_corpus
from git_floppy.memory.transaction import Step
from git_floppy.views.disk import DiskView
from git_floppy.views.view import Content, Frozen, Overlay


class StagedFiles:
    """Paths are typed."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self._corpora: dict[str, Corpus] = {}
        self._outside = Frozen(DiskView(""))
        self._staged: dict[str, Step] = {}
        self._taken_in: list[Step] = []

    @property
    def changed(self) -> dict[str, bytes | None]:
        return {typed: step.new for typed, step in self._staged.items() if step.new != step.old}

    @property
    def steps(self) -> list[Step]:
        return [*self._staged.values(), *self._taken_in]

    def before(self, scope: Scope) -> Corpus:
        if scope.name not in self._corpora:
            corpus = open_corpus(self.layout, scope)
            self._corpora[scope.name] = corpus.seen_in(Frozen(corpus.view))
        return self._corpora[scope.name]

    def after(self, scope: Scope) -> Corpus:
        corpus = self.before(scope)
        within = ((below(typed, scope.typed), data) for typed, data in self.changed.items())
        return corpus.seen_in(Overlay(corpus.view, {join(corpus.folder, p): data for p, data in within if p}))

    def text_before(self, typed: str) -> str | None:
        data = self._seen(typed)
        return None if data is None else files.decode(data, typed)

    def text(self, typed: str) -> str | None:
        data = self._staged[typed].new if typed in self._staged else self._seen(typed)
        return None if data is None else files.decode(data, typed)

    def write(self, typed: str, text: str, like: str | None = None) -> None:
        """With the line ends and the BOM of the file, or of the one that it is `like`."""
        self.write_bytes(typed, files.encode_like(text, self._seen(like or typed)))

    def write_bytes(self, typed: str, data: bytes | None) -> None:
        """None removes the file."""
        if data is not None and len(data) > limits.NOTE_BYTES:
            raise files.too_large(typed, limits.NOTE_BYTES)
        real = self.layout.real_path(typed)
        if ref := self.layout.scope_of(typed):
            self._staged[typed] = Step(
                ref.scope.root, ref.path, self._seen(typed), data, ref.scope.is_private
            )
        else:
            self._staged[typed] = Step(*os.path.split(os.path.realpath(real)), self._seen(typed), data)

    def take_in(self, folder: str, ref: NoteRef, merged: bytes | None = None) -> None:
        """Move a file of any kind, as it is or `merged`, from another folder to the same path in a scope."""
        data, present = (files.read_bytes(path, limit=None) for path in (f"{folder}/{ref.path}", ref.real))
        arrival = Step(ref.scope.root, ref.path, present, merged or data, ref.scope.is_private)
        is_new = all(step[:2] != arrival[:2] for step in self._taken_in)
        self._taken_in += [*([arrival] if is_new else []), Step(folder, ref.path, data, None)]

    def _seen(self, typed: str) -> bytes | None:
        content: Content
        if ref := self.layout.scope_of(typed):
            content = self.before(ref.scope).view.read(join(ref.scope.folder, ref.path))
        else:
            content = self._outside.read(os.path.realpath(self.layout.real_path(typed)).lstrip("/"))
        if isinstance(content, Unreadable):
            raise Unreadable(f"{typed}: {content.message}", content.hint)
        return content
