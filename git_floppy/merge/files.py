"""Merging the memory of two trees, with no working tree. No marker is ever written."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress

from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import ERROR, WARNING, Finding
from git_floppy.base.paths import below, join
from git_floppy.base.text import command, count, shorten
from git_floppy.config.layers import CONFIG_PATH
from git_floppy.formats import kinds
from git_floppy.formats.file_merge import CONFIG, INDEX, STATUS, TEXT, Preferences, merge_bytes, merge_kind
from git_floppy.formats.keyed_merge import BOTH, OURS, THEIRS, Conflict
from git_floppy.git import changes
from git_floppy.git.objects import FILE, TreeEntry
from git_floppy.git.patch import changed_lines
from git_floppy.git.tree_merge import Sides, merging, write_blob
from git_floppy.guard.leaks import holds_a_secret
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.pointers import IndexEditor
from git_floppy.merge.choices import Choices
from git_floppy.merge.moves import Moves
from git_floppy.views.stored import TreeView

_SHOWN_LINES = 20


class Unmerged(FloppyError):
    """There are real conflicts; the findings show both sides of each."""


def kind_of(checkout: Checkout, path: str) -> str:
    if path == checkout.status:
        return STATUS
    if checkout.is_code and path == CONFIG_PATH:
        return CONFIG
    folder = checkout.scope_folder(path)
    return TEXT if folder is None else merge_kind(below(path, folder) or "")


def dropped_pointers(typed: str, preferences: Preferences) -> list[Finding]:
    cause = "the other side removed or also wrote this pointer, so it gave way"
    return [Finding("pointer-dropped", WARNING, typed, f"{cause}: {line}") for line in preferences.dropped]


def merged_memory(
    checkout: Checkout, base: str, ours: str, theirs: str, choices: Choices | None
) -> tuple[str, list[Finding]]:
    """The tree that merges three trees, and warnings. Only `theirs` may have changed code."""
    repo = checkout.repo
    merge = _Merge(checkout, ours, theirs, choices)
    with merging(repo, base, ours, theirs) as draft:
        work = draft.conflicts | dict(merge.changed_by_both(base))
        # Notes first: a pointer follows what was chosen for its note.
        for path in sorted(
            work.keys() - merge.edits.keys(), key=lambda p: (kind_of(checkout, p) == INDEX, p)
        ):
            merge.settle(path, work[path])
        if merge.conflicts:
            message = f"both sides changed the same lines of {count(len(merge.conflicts), 'file')}"
            raise Unmerged(message, None, merge.conflicts)
        tree = draft.write(merge.edits)
        repairs = dict(merge.pointer_repairs(tree))
        return draft.write(repairs) if repairs else tree, merge.warnings


class _Merge:
    def __init__(self, checkout: Checkout, ours: str, theirs: str, choices: Choices | None) -> None:
        self._checkout = checkout
        self._repo = checkout.repo
        self._objects = checkout.repo.objects
        self._ours = ours
        self._theirs = theirs
        self._choices = choices
        self._chosen: dict[str, str] = {}
        # For a note that the two sides moved to different places: theirs, by ours.
        self._rivals: dict[str, str] = {}
        self.edits: dict[str, TreeEntry | None] = {}
        self.conflicts: list[Finding] = []
        self.warnings: list[Finding] = []

    def changed_by_both(self, base: str) -> Iterator[tuple[str, Sides]]:
        """What a merge by path and line gets wrong even when it is clean: keyed files, and moved notes."""
        ours, theirs = (
            {change.path: change for change in changes.between(self._repo, base, tree)}
            for tree in (self._ours, self._theirs)
        )
        our_moves, their_moves = Moves(self._checkout, ours), Moves(self._checkout, theirs)
        for path in ours.keys() & theirs.keys():
            (_, old, mine), other = ours[path], theirs[path].new
            if mine and other:
                if kind_of(self._checkout, path) != TEXT:
                    yield path, Sides(old, mine, other)
                elif our_moves.was_replaced(path) or their_moves.was_replaced(path):
                    yield path, Sides(None, mine, other)  # two notes under one name, so their lines never mix
                continue
            here, there = our_moves.of(path), their_moves.of(path)
            moved = here or there
            if moved is None or (here != there and (here in theirs or there in ours)):
                continue
            sides = Sides(old, ours[here].new if here else mine, theirs[there].new if there else other)
            if here and there:
                # Two splits may put a note in different halves, and nobody minds which.
                if self._less_its_half(here) == self._less_its_half(there):
                    self._vacate(here, there)
                    yield there, sides
                else:
                    self._rivals[here] = there
                    yield here, sides
            elif not kinds.is_archived(moved):
                self.edits[path] = None
                yield moved, sides
            elif not (mine or other) and (our_moves if here else their_moves).kept_its_words(path):
                self.edits[moved] = None  # one side forgot what the other removed

    def _less_its_half(self, path: str) -> tuple[bool, str, str]:
        inner = below(path, self._checkout.scope_folder(path) or "") or path
        return kinds.is_archived(path), kinds.subscope(inner), kinds.stem(path)

    def settle(self, path: str, sides: Sides) -> None:
        if path not in self._rivals:
            with suppress(Conflict):
                self.edits[path] = self._merged(path, sides, None)
                return
        keep = self._choices and self._choices.pick(path, sides)
        # Assumed even without a choice, so that its pointer is not reported as a second conflict.
        self._chosen[path] = keep or OURS
        if not keep:
            self.conflicts.append(self._conflict(path, sides))
        elif path not in self._rivals:
            self.edits[path] = self._merged(path, sides, keep)
        elif keep != BOTH:
            kept, left = (path, self._rivals[path]) if keep == OURS else (self._rivals[path], path)
            self.edits[kept] = self._merged(kept, sides, keep)
            self._vacate(left, kept)

    def _vacate(self, path: str, successor: str) -> None:
        if path != successor:
            self.edits[path] = None
            self._chosen.setdefault(path, THEIRS)

    def pointer_repairs(self, tree: str) -> Iterator[tuple[str, TreeEntry]]:
        """A note that a choice kept needs a pointer, and one that it dropped must lose its own."""
        for area in self._checkout.areas:
            names = [name for path in self._chosen if (name := below(path, area.folder))]
            if not any(map(kinds.is_note, names)):
                continue
            corpus = area.corpus(TreeView(self._repo, tree))
            listed = corpus.mentioned
            editor = IndexEditor(corpus)
            editor.drop([name for name in names if name not in corpus.files])
            if corpus.indexes:
                unlisted = (corpus.notes[n] for n in names if n in corpus.notes and n not in listed)
                editor.add((note.path, kinds.stem(note.path), note.summary) for note in unlisted)
            for name, text in editor.changed.items():
                yield join(area.folder, name), TreeEntry(FILE, write_blob(self._repo, text.encode()))

    def _merged(self, path: str, sides: Sides, keep: str | None) -> TreeEntry | None:
        base, ours, theirs = sides
        if ours == theirs:
            return ours
        if not (ours and theirs and ours.is_file and theirs.is_file and (base is None or base.is_file)):
            if keep is None:
                raise Conflict
            return {OURS: ours, THEIRS: theirs}.get(keep or BOTH, ours or theirs)
        kind = kind_of(self._checkout, path)
        folder = posixpath.dirname(path)
        kept_notes = {name: side for chosen, side in self._chosen.items() if (name := below(chosen, folder))}
        preferences = Preferences(keep, kept_notes)
        data = merge_bytes(kind, (self._read(base), self._read(ours), self._read(theirs)), preferences)
        self.warnings += dropped_pointers(self._checkout.typed(path), preferences)
        if keep == BOTH and kind == TEXT:
            second = self._free_name(path)
            self.edits[second], self._chosen[second] = theirs, THEIRS
        mode = theirs.mode if base and base.mode == ours.mode else ours.mode
        return TreeEntry(mode, write_blob(self._repo, data))

    def _free_name(self, path: str) -> str:
        stem, extension = posixpath.splitext(path)
        name, number = f"{stem}-theirs{extension}", 1
        while any(self._objects.entry(tree, name) for tree in (self._ours, self._theirs)):
            number += 1
            name = f"{stem}-theirs-{number}{extension}"
        return name

    def _read(self, entry: TreeEntry | None) -> bytes:
        return self._objects.read(entry.oid) if entry and entry.is_file else b""

    def _conflict(self, path: str, sides: Sides) -> Finding:
        typed = self._checkout.typed(path)
        ours, theirs = (self._edit(sides.base, entry) or ["(moved here)"] for entry in sides[1:])
        if path in self._rivals:
            theirs = [
                f"(moved to {self._checkout.typed(self._rivals[path])})",
                *self._edit(sides.base, sides.theirs),
            ]
        lines = ["both sides changed this", "ours (made here):", *(f"  {line}" for line in ours)]
        lines += ["theirs (on the remote):", *(f"  {line}" for line in theirs)]
        sync = self._choices.command if self._choices else ""
        hint = f"settle it with one of: {sync} --keep ours|theirs|both {command(typed)}"
        return Finding("conflict", ERROR, typed, "\n".join(lines), hint)

    def _edit(self, base: TreeEntry | None, side: TreeEntry | None) -> list[str]:
        if side is None:
            return ["(removed)" if base else "(a folder or another file is in its place)"]
        old, new = self._read(base), self._read(side)
        if holds_a_secret(old, new):
            return ["(not shown, as it holds a secret)"]
        lines = [line for line in changed_lines(old, new, 0) if line[0] != "@"]
        more = [f"(and {count(len(lines) - _SHOWN_LINES, 'more line')})"] if len(lines) > _SHOWN_LINES else []
        return [line[0] + shorten(line[1:], 400) for line in lines[:_SHOWN_LINES]] + more
