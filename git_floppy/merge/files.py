"""Merging the memory of two trees, with no working tree. No marker is ever written."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import count

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import below, fingerprint, is_within, join
from git_floppy.base.text import count as counted
from git_floppy.base.text import listing
from git_floppy.config.layers import CONFIG_PATH
from git_floppy.formats import compose, kinds
from git_floppy.formats.file_merge import (
    CONFIG,
    INDEX,
    NOTE,
    STATUS,
    TEXT,
    Preferences,
    merge_bytes,
    merge_kind,
)
from git_floppy.formats.index import Index
from git_floppy.formats.keyed_merge import BOTH, OURS, THEIRS, Conflict
from git_floppy.formats.note import OUTDATES, Note
from git_floppy.formats.uid import implied_uid
from git_floppy.git import changes
from git_floppy.git.objects import FILE, TREE, TreeEntry
from git_floppy.git.tree_merge import Sides, merging, write_blob
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import Version, versions_in
from git_floppy.memory.pointers import IndexEditor
from git_floppy.merge import placement, pointers
from git_floppy.merge.choices import Choices
from git_floppy.merge.conflicts import Unmerged, conflict, dropped_pointer, left_to_the_user, shown_edit
from git_floppy.merge.placement import MergedNote
from git_floppy.merge.renaming import Renaming
from git_floppy.views.stored import TreeView

_BASE = "base"


def kind_of(checkout: Checkout, path: str) -> str:
    if path == checkout.status:
        return STATUS
    if checkout.is_code and path == CONFIG_PATH:
        return CONFIG
    found = checkout.any_area_of(path)
    return merge_kind(found[1]) if found else TEXT


def merged_memory(
    checkout: Checkout, base: str, ours: str, theirs: str, choices: Choices | None
) -> tuple[str, list[Finding]]:
    """The tree that merges three trees, and warnings. Only `theirs` may have changed code."""
    if base in (ours, theirs):
        return (theirs if base == ours else ours), []
    _check_none_left_behind(checkout, base, ours, theirs)
    merge = _Merge(checkout, {_BASE: base, OURS: ours, THEIRS: theirs}, choices)
    with merging(checkout.repo, base, ours, theirs) as merged:
        merge.notes()
        merge.other_files(merged.conflicts)
        if merge.conflicts:
            message = f"both sides changed the same lines of {counted(len(merge.conflicts), 'file')}"
            raise Unmerged(message, None, sorted(merge.conflicts, key=lambda each: each.path or ""))
        tree = merged.write(merge.edits)
        repairs = dict(merge.pointer_repairs(tree))
        return merged.write(repairs) if repairs else tree, merge.warnings + merge.lost_links()


def _check_none_left_behind(checkout: Checkout, base: str, ours: str, theirs: str) -> None:
    """When one side has moved the memory's folder. git sees that as a rename, and takes new files along."""
    repo = checkout.repo
    views = [TreeView(repo, tree) for tree in (base, ours, theirs)]
    if not (checkout.is_code and checkout.project) or len({view.entry(CONFIG_PATH) for view in views}) == 1:
        return
    configs = [checkout.configured_by(view).config for view in views]
    old, *homes = ("a store" if each.public_home else each.memory_dir for each in configs)
    for own, stayer, new in ((homes[0], ours, homes[1]), (homes[1], theirs, homes[0])):
        changed = changes.between(repo, base, stayer) if own == old != new and views[0].paths(old) else []
        if left := [each.path for each in changed if is_within(each.path, old)]:
            cause = f"one side moved the memory to {new}, and the other changed {listing(left)}"
            cause += ", which `git floppy store --migrate` moves after a pull" if new == "a store" else ""
            raise left_to_the_user(checkout, cause, None)


class _Merge:
    def __init__(self, checkout: Checkout, trees: dict[str, str], choices: Choices | None) -> None:
        self._checkout, self._repo = checkout, checkout.repo
        self._views = {side: TreeView(self._repo, tree) for side, tree in trees.items()}
        self._changes = {
            side: changes.between(self._repo, trees[_BASE], trees[side]) for side in (OURS, THEIRS)
        }
        self._choices = choices
        self._notes = placement.changed_notes(checkout, self._views[_BASE], self._changes)
        self._note_paths = {v.path for n in self._notes for v in (n.base, n.ours, n.theirs) if v}
        self._renamings: dict[str, Renaming] = {}
        # Each line that gave way, with its index and what it was in the base.
        self._dropped: list[tuple[str, str, str | None]] = []
        self._has_chosen_an_index = False
        self.edits: dict[str, TreeEntry | None] = {}
        self.conflicts: list[Finding] = []
        self.warnings: list[Finding] = []

    def notes(self) -> None:
        """Settle where each note goes, and then what it says."""
        is_edited = self._edit_test()
        for note in list(self._notes):
            if not placement.place(note, is_edited):
                self._notes += placement.place_as_chosen(note, self._choose(note))
        self._name_them()
        self.warnings += placement.overruled_moves(self._checkout, self._notes)
        # A note that is kept twice takes a name, and the links to that may clash in turn.
        while clashing := [
            n for n in self._notes if len(n.sides) == 2 and not (n.keep or self._merges_cleanly(n))
        ]:
            for note in clashing:
                note.keep = self._choose(note)
                self._notes += [note.split()] if note.keep == BOTH else []
            self._name_them()
        self.edits = dict.fromkeys(self._note_paths)
        self.edits |= {note.path: self._merged_note(note) for note in self._notes if note.path}

    def other_files(self, unmerged: dict[str, Sides]) -> None:
        """A merge by line gets keyed files and links wrong even where it is clean."""
        ours, theirs = ({change.path for change in self._changes[side]} for side in (OURS, THEIRS))
        for path in sorted((ours | theirs | unmerged.keys()) - self._note_paths):
            if path not in unmerged and not self._checkout.is_guarded(path):
                continue
            sides = unmerged.get(path) or Sides(*(self._entry(side, path) for side in (_BASE, OURS, THEIRS)))
            if path in unmerged and not (path in ours and path in theirs):
                self._settle(path, sides)  # a file on one side, and a folder on the other
                continue
            try:
                if path in ours and path in theirs and kind_of(self._checkout, path) == INDEX:
                    indexes = [Index(path, files.decode(self._read(each) or b"", path)) for each in sides]
                    pointers.check_none_replaced(self._notes, *indexes)
                self.edits[path] = self._merged_file(path, sides, None)
            except Conflict:
                self._settle(path, sides)

    def pointer_repairs(self, tree: str) -> Iterator[tuple[str, TreeEntry]]:
        """A note that is gone loses its pointer, and one that a choice kept needs one."""
        stirred = [
            n
            for n in self._notes
            if n.keep or any(v and v.path != n.path for v in (n.base, n.ours, n.theirs))
        ]
        areas = {v.area.folder: v.area for note in stirred for v in (note.ours, note.theirs, note.base) if v}
        for area in areas.values():
            corpus = area.corpus(TreeView(self._repo, tree))
            editor = IndexEditor(corpus)
            gone = {below(path, area.folder) or "" for path in self._note_paths}.difference(corpus.files)
            self._dropped += pointers.new_words_about(gone, editor, area, self._views[_BASE])
            editor.drop(gone)
            if not self._has_chosen_an_index:
                base, *sides = map(area.corpus, self._views.values())
                pointers.drop_deleted_remarks(editor, base, sides)
            kept = (below(note.path or "", area.folder) or "" for note in stirred if note.keep)
            if corpus.indexes and (unlisted := set(filter(kinds.is_note, kept)) - corpus.mentioned):
                with suppress(FloppyError):  # an index that cannot be read
                    editor.add_notes(corpus.notes[path] for path in sorted(unlisted) if path in corpus.notes)
            self._dropped = [each for each in self._dropped if not pointers.reword(editor, area, *each)]
            for name, text in editor.changed.items():
                original = corpus.view.read(path := join(area.folder, name))
                data = files.encode_like(text, original if isinstance(original, bytes) else None)
                yield path, TreeEntry(FILE, write_blob(self._repo, data))
        self.warnings += [
            dropped_pointer(self._checkout.typed(path), line) for path, line, _ in self._dropped
        ]

    def lost_links(self) -> list[Finding]:
        """Those that the base had too were taken out by the side that moved their note."""
        base, ours, theirs = (self._renamings[side].unlinked for side in (_BASE, OURS, THEIRS))
        message = "a link was taken out, as the other side moved its note to another scope"
        return [
            Finding("link-astray", WARNING, self._checkout.typed(p), message)
            for p in sorted((ours | theirs) - base)
        ]

    def _edit_test(self) -> Callable[[MergedNote, str], bool]:
        """Links that only followed a side's own moves are no edit."""

        @cache
        def renaming(side: str) -> Renaming:
            places = ((n.base, (version := n.version(side)) and version.path) for n in self._notes)
            return Renaming(self._checkout, self._views[_BASE], places)

        def is_edited(note: MergedNote, side: str) -> bool:
            base, version = note.base, note.version(side)
            assert base and version
            if version.note.text == base.note.text:
                return False
            return version.note.text.encode() != renaming(side).of(base.path, base.note.text.encode())

        return is_edited

    def _name_them(self) -> None:
        def is_taken(path: str) -> bool:
            entries = (self._views[side].entry(path) for side in (OURS, THEIRS))
            return any(entry and (entry.mode == TREE or path not in self._note_paths) for entry in entries)

        self.warnings += placement.give_way(self._checkout, self._notes, is_taken)
        for side, view in self._views.items():
            places = ((n.base if side == _BASE else n.version(side), n.path) for n in self._notes)
            self._renamings[side] = Renaming(self._checkout, view, places)

    def _merges_cleanly(self, note: MergedNote) -> bool:
        try:
            self._merged_note(note)
        except Conflict:
            return False
        return True

    def _merged_note(self, note: MergedNote) -> TreeEntry | None:
        versions = {side: version for side in note.sides if (version := note.version(side))}
        if len(versions) == 2 and note.base:
            paths = (note.base.path, versions[OURS].path, versions[THEIRS].path)
            entries = [self._entry(side, path) for side, path in zip(self._views, paths, strict=True)]
            return self._merged(NOTE, paths, entries, Preferences(note.keep))
        side, version = versions.popitem()
        entry = self._entry(side, version.path)
        assert entry and note.path
        data = self._renamed(side, version.path, entry)
        if note.is_second and version.note.uid:
            uid = implied_uid(version.area.scope, below(note.path, version.area.folder) or "")
            data = files.encode_like(compose.with_fields(files.decode(data, note.path), {"uid": uid}), data)
        return self._stored(entry.mode, data, [entry])

    def _merged_file(self, path: str, sides: Sides, keep: str | None) -> TreeEntry | None:
        base, ours, theirs = sides
        if ours and theirs and all(entry.is_file for entry in sides if entry):
            folder = posixpath.dirname(path)
            chosen = {name: n.keep for n in self._notes if n.keep and (name := below(n.path or "", folder))}
            outdated = partial(self._outdated, path)
            preferences = Preferences(keep, chosen, are_moves_followed=True, outdated=outdated)
            merged = self._merged(kind_of(self._checkout, path), [path] * 3, sides, preferences)
            self._dropped += [(path, line, was) for line, was in preferences.dropped.items()]
            return merged
        if keep is None and ours != theirs and base not in (ours, theirs):
            raise Conflict
        is_theirs = keep == THEIRS or (keep == BOTH and not ours) if keep else base == ours
        side, entry = (THEIRS, theirs) if is_theirs else (OURS, ours)
        if not (entry and entry.is_file):
            return entry
        return self._stored(entry.mode, self._renamed(side, path, entry), [entry])

    def _outdated(self, index: str, target: str) -> set[str]:
        """The fingerprints of pointers that a note has left behind: by its own word, or in this merge."""
        path = join(posixpath.dirname(index), target)
        was, *sides = (versions_in(self._checkout, view, [path]) for view in self._views.values())
        now = [version for side in sides for version in side]
        marks = {mark for version in now for mark in version.note.values(OUTDATES)}
        reworded = [version for version in now if was and version.note.summary != was[0].note.summary]

        def usual(versions: list[Version]) -> set[str]:
            editors = ((IndexEditor(x.area.corpus(self._views[_BASE])), x.note) for x in versions)
            return {fingerprint(editor.usual_line(note)) for editor, note in editors}

        return (marks | usual(was)) - usual(reworded or was)

    def _merged(
        self, kind: str, paths: Sequence[str], entries: Sequence[TreeEntry | None], preferences: Preferences
    ) -> TreeEntry:
        was, mine, other = map(self._renamed, self._views, paths, entries)
        base, ours, theirs = entries
        assert ours and theirs
        if kind == NOTE and list(map(kinds.is_archived, paths)) == [True, False, False]:  # both recovered it
            was = files.encode_like(compose.out_of_archive(Note("", files.decode(was, paths[0]))), was)
        if mine == other or (base and was in (mine, other)):
            data = other if was == mine else mine
        else:
            data = merge_bytes(kind, (was, mine, other), preferences)
        return self._stored(
            theirs.mode if base and base.mode == ours.mode else ours.mode, data, [ours, theirs]
        )

    def _settle(self, path: str, sides: Sides) -> None:
        if not (keep := self._choices and self._choices.pick(path, sides)):
            shown = (shown_edit(self._read(sides.base), self._read(entry)) for entry in sides[1:])
            self._report(path, *shown)
            return
        self.edits[path] = self._merged_file(path, sides, keep)
        self._has_chosen_an_index |= kind_of(self._checkout, path) == INDEX
        if keep == BOTH and sides.ours and sides.theirs and kind_of(self._checkout, path) in (TEXT, NOTE):
            stem, ending = posixpath.splitext(path)
            names = (f"{stem}-theirs{f'-{n}' if n > 1 else ''}{ending}" for n in count(1))
            self.edits[next(n for n in names if not any(v.entry(n) for v in self._views.values()))] = (
                sides.theirs
            )

    def _choose(self, note: MergedNote) -> str:
        """Without a choice it is a conflict. Ours is then assumed, so that its pointer is not another."""
        versions = (note.base, note.ours, note.theirs)
        sides = Sides(
            *(v and self._entry(side, v.path) for side, v in zip(self._views, versions, strict=True))
        )
        if keep := self._choices and self._choices.pick(note.shown_path, sides):
            return keep
        self._report(note.shown_path, *(self._shown(note.base, version) for version in versions[1:]))
        return OURS

    def _shown(self, base: Version | None, version: Version | None) -> list[str]:
        if version and base and placement.is_archived(version) and not placement.is_archived(base):
            return ["(forgotten or superseded)"]
        moved = (
            [f"(moved to {self._checkout.typed(version.path)})"]
            if base and version and base.path != version.path
            else []
        )
        return moved + shown_edit(*(each and placement.words(each).encode() for each in (base, version)))

    def _report(self, path: str, ours: list[str], theirs: list[str]) -> None:
        sync = self._choices.command if self._choices else ""
        self.conflicts.append(conflict(self._checkout.typed(path), ours, theirs, sync))

    def _entry(self, side: str, path: str) -> TreeEntry | None:
        entry = self._views[side].entry(path)
        return None if entry and entry.mode == TREE else entry

    def _read(self, entry: TreeEntry | None) -> bytes | None:
        return entry and (self._repo.objects.read(entry.oid) if entry.is_file else b"")

    def _renamed(self, side: str, path: str, entry: TreeEntry | None) -> bytes:
        return self._renamings[side].of(path, self._read(entry) or b"")

    def _stored(self, mode: str, data: bytes, known: Sequence[TreeEntry]) -> TreeEntry:
        same = (entry.oid for entry in known if self._read(entry) == data)
        return TreeEntry(mode, next(same, "") or write_blob(self._repo, data))
