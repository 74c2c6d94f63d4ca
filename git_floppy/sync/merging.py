"""Merging two commits of a territory in memory. No marker is ever written."""

import posixpath
from collections.abc import Iterator

from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.paths import ancestors, below, join
from git_floppy.base.text import command, count, shorten
from git_floppy.git import changes
from git_floppy.git.objects import FILE, TREE, Entry
from git_floppy.git.patch import changed_lines
from git_floppy.git.tree_merge import Sides, merging, write_blob
from git_floppy.guard.leaks import holds_a_secret
from git_floppy.guard.territory import Territory
from git_floppy.memory import kinds
from git_floppy.memory.merge import INDEX, STATUS, TEXT, merge_bytes, merge_kind
from git_floppy.memory.pointers import IndexEditor
from git_floppy.memory.weave import BOTH, OURS, THEIRS, Conflict
from git_floppy.sync.choices import Choices
from git_floppy.views.stored import TreeView

_SHOWN_LINES = 20


class Unmerged(FloppyError):
    """There are real conflicts; the findings show both sides of each."""


def kind_of(territory: Territory, path: str) -> str:
    if path == territory.status:
        return STATUS
    folder = territory.scope_folder(path)
    return TEXT if folder is None else merge_kind(below(path, folder) or "")


def merged_tree(territory: Territory, commits: tuple[str | None, str, str], choices: Choices | None) -> str:
    """The tree that merges (base, ours, theirs). Without a base, all that either side has is kept."""
    repo = territory.repo
    base, ours, theirs = (repo.objects.root_tree(oid) if oid else changes.empty_tree(repo) for oid in commits)
    merge = _Merge(territory, ours, theirs, choices)
    with merging(repo, base, ours, theirs) as draft:
        # A clean text merge of an index can still list a note twice.
        work = dict(merge.keyed_files(base)) | draft.conflicts
        # Notes first: a pointer follows what was chosen for its note.
        for path in sorted(work, key=lambda path: kind_of(territory, path) == INDEX):
            merge.settle(path, work[path])
        if merge.conflicts:
            message = f"both sides changed the same lines of {count(len(merge.conflicts), 'file')}"
            raise Unmerged(message, None, merge.conflicts)
        tree = draft.write(merge.edits)
        repairs = dict(merge.pointer_repairs(tree))
        return draft.write(repairs) if repairs else tree


class _Merge:
    def __init__(self, territory: Territory, ours: str, theirs: str, choices: Choices | None) -> None:
        self._territory = territory
        self._repo = territory.repo
        self._objects = territory.repo.objects
        self._ours = ours
        self._theirs = theirs
        self._choices = choices
        self._chosen: dict[str, str] = {}
        self.edits: dict[str, Entry | None] = {}
        self.conflicts: list[Finding] = []

    def keyed_files(self, base: str) -> Iterator[tuple[str, Sides]]:
        for path, old, new in changes.between(self._repo, base, self._ours):
            if new and kind_of(self._territory, path) != TEXT:
                other = self._objects.entry(self._theirs, path)
                if other and other.is_file and other not in (old, new):
                    yield path, Sides(old, new, other)

    def settle(self, path: str, sides: Sides) -> None:
        try:
            self.edits[path] = self._merged(path, sides, None)
        except Conflict:
            if keep := self._choices and self._choices.pick(path, sides):
                self._chosen[path] = keep
                self.edits[path] = self._merged(path, sides, keep)
            else:
                self.conflicts.append(self._conflict(path, sides))

    def pointer_repairs(self, tree: str) -> Iterator[tuple[str, Entry]]:
        """A note that a choice kept needs a pointer, and one that it dropped must lose its own."""
        for area in self._territory.areas:
            names = [name for path in self._chosen if (name := below(path, area.folder))]
            if not any(map(kinds.is_note, names)):
                continue
            corpus = area.corpus(TreeView(self._repo, tree))
            listed = corpus.mentioned
            editor = IndexEditor(corpus)
            editor.drop([name for name in names if name not in corpus.files])
            if corpus.indexes:
                editor.add_notes(corpus.notes[n] for n in names if n in corpus.notes and n not in listed)
            for name, text in editor.changed.items():
                yield join(area.folder, name), Entry(FILE, write_blob(self._repo, text.encode()))

    def _merged(self, path: str, sides: Sides, keep: str | None) -> Entry | None:
        base, ours, theirs = sides
        if ours == theirs:
            return ours
        if not (ours and theirs and ours.is_file and theirs.is_file and (base is None or base.is_file)):
            is_half_of_a_rename = (
                base is None and not (ours and theirs) and not self._is_in_the_way(path, sides)
            )
            if keep is None and not is_half_of_a_rename:
                raise Conflict
            return {OURS: ours, THEIRS: theirs}.get(keep or BOTH, ours or theirs)
        kind = kind_of(self._territory, path)
        folder = posixpath.dirname(path)
        kept_notes = {name: side for chosen, side in self._chosen.items() if (name := below(chosen, folder))}
        data = merge_bytes(kind, (self._read(base), self._read(ours), self._read(theirs)), keep, kept_notes)
        if keep == BOTH and kind == TEXT:
            second = self._free_name(path)
            self.edits[second], self._chosen[second] = theirs, THEIRS
        mode = theirs.mode if base and base.mode == ours.mode else ours.mode
        return Entry(mode, write_blob(self._repo, data))

    def _is_in_the_way(self, path: str, sides: Sides) -> bool:
        """Whether the other side has a folder where this one has a file, or a file above it."""
        other = self._theirs if sides.ours else self._ours
        above = (self._objects.entry(other, folder) for folder in ancestors(path))
        return bool(self._objects.entry(other, path)) or any(entry and entry.mode != TREE for entry in above)

    def _free_name(self, path: str) -> str:
        stem, extension = posixpath.splitext(path)
        name, number = f"{stem}-theirs{extension}", 1
        while any(self._objects.entry(tree, name) for tree in (self._ours, self._theirs)):
            number += 1
            name = f"{stem}-theirs-{number}{extension}"
        return name

    def _read(self, entry: Entry | None) -> bytes:
        return self._objects.read(entry.oid) if entry and entry.is_file else b""

    def _conflict(self, path: str, sides: Sides) -> Finding:
        typed = self._territory.typed(path)
        lines = ["both sides changed this"]
        for name, entry in (("ours (made here)", sides.ours), ("theirs (on the remote)", sides.theirs)):
            lines += [f"{name}:", *(f"  {line}" for line in self._edit(sides.base, entry))]
        hint = f"settle it with one of: git floppy sync --keep ours|theirs|both {command(typed)}"
        return Finding("conflict", ERROR, typed, "\n".join(lines), hint)

    def _edit(self, base: Entry | None, side: Entry | None) -> list[str]:
        if side is None:
            return ["(deleted)" if base else "(a folder or another file is in its place)"]
        old, new = self._read(base), self._read(side)
        if holds_a_secret(old, new):
            return ["(not shown, as it holds a secret)"]
        lines = [line for line in changed_lines(old, new, 0) if line[0] != "@"]
        more = [f"(and {count(len(lines) - _SHOWN_LINES, 'more line')})"] if len(lines) > _SHOWN_LINES else []
        return [line[0] + shorten(line[1:], 400) for line in lines[:_SHOWN_LINES]] + more
