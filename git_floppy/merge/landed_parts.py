"""What a remote took in of commits that a reviewer reworded or cut down: single files, or lines of them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from git_floppy.formats import kinds
from git_floppy.git import changes
from git_floppy.git.changes import Change, Commit, History
from git_floppy.git.objects import FILE, TreeEntry
from git_floppy.git.proposed import was_pushed
from git_floppy.git.reflog import in_reflogs
from git_floppy.git.repo import Repo
from git_floppy.git.text_merge import merge_lines
from git_floppy.git.tree_merge import edited_tree, write_blob
from git_floppy.guard import trailer
from git_floppy.guard.coincidence import came_from
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import fates, same_notes, versions_around
from git_floppy.views.stored import CommitView, TreeView

# What any edit or move may bring.
_INCIDENTAL = re.compile(r"\s*(?:(?:as_of|name|uid):.*\s*)?")


class Part(NamedTuple):
    change: Change
    # The old text with the lines that landed. None if the file landed as it was.
    text: str | None = None
    # Where they had the note before, if we had moved it already.
    first_path: str = ""


class _Edit(NamedTuple):
    """Of one note or list, which may move with it."""

    path: str
    old: TreeEntry | None
    new: TreeEntry | None
    new_path: str


def landed_parts(
    checkout: Checkout, ours: Sequence[Commit], tips: Sequence[str], *, in_doubt: bool
) -> dict[str, list[Part]]:
    """For each of our commits of which the history of `tips` has any."""
    if not (ours and tips):
        return {}
    theirs = changes.commits(checkout.repo, tips, History([ours[-1].oid]), checkout.places_in_code)
    takers = [_Taker(checkout, commit, ours[-1].oid) for commit in theirs]
    found: dict[str, list[Part]] = {}
    for commit in ours:
        rest = {c.path: c for c in commit.changes if checkout.note_at(c.path) or checkout.is_list(c.path)}
        for place, taker in enumerate(takers):
            common = taker.paths & rest.keys()
            telling = set(filter(checkout.note_at, common)) or common
            later = theirs[place:]
            if not (
                common and came_from(checkout, later, [commit], telling, with_more=True, in_doubt=in_doubt)
            ):
                continue
            if parts := taker.take(commit, rest.values()):
                found.setdefault(commit.oid, []).extend(parts)
                for part in parts:
                    del rest[part.change.path]
    return found


def with_landed(repo: Repo, base: str, parts: Iterable[Part]) -> str:
    """The tree to merge from, so that those changes are not made again, and their corrections count."""
    edits, view = dict[str, TreeEntry | None](), TreeView(repo, base)
    for (own_path, old, new), text, first_path in parts:
        path = own_path if text is None or edits.get(own_path, view.entry(own_path)) else first_path
        if text is None:
            edits[path] = new
        elif entry := edits.get(path, view.entry(path)):
            merged, is_clean = merge_lines(_text(repo, old), _text(repo, entry), text, None)
            if is_clean:
                edits[path] = TreeEntry(FILE, write_blob(repo, merged.encode(errors="surrogateescape")))
    return edited_tree(repo, base, edits) if edits else base


class _Taker:
    """A commit of theirs. Each of its changes counts once, as we may have undone one and made it again."""

    def __init__(self, checkout: Checkout, commit: Commit, last: str) -> None:
        """`last` is the last of our commits."""
        self._last = last
        self._checkout, self._repo, self.commit = checkout, checkout.repo, commit
        self._unused = {change.path: change for change in commit.changes}
        self.paths = set(self._unused)
        self._lines: dict[str, tuple[Counter[str], Counter[str]]] = {}

    def take(self, commit: Commit, own: Iterable[Change]) -> list[Part]:
        common = {change.path: change for change in own if change.path in self._unused}
        whole = {path for path, change in common.items() if change.new == self._unused[path].new}
        edits = _edits(self._checkout, commit)
        # A move counts whole or not at all.
        moves = [{each.path, each.new_path} for each in (*edits, *self._edits.values())]
        while split := [ends for ends in moves if ends & whole and ends - whole]:
            whole.difference_update(*split)
        parts = [Part(common[path]) for path in sorted(whole)]
        for edit in edits:
            theirs = self._edits.get(edit.path) if edit.path in common.keys() - whole else None
            # An archived note is indented, so none of its lines would compare.
            if theirs and not any(map(kinds.is_archived, (edit.path, edit.new_path, theirs.new_path))):
                parts += self._take_lines(commit, edit, theirs)
        for path in whole:
            del self._unused[path]
        return parts

    def _take_lines(self, commit: Commit, ours: _Edit, theirs: _Edit) -> Iterator[Part]:
        removed, added = self._unused_lines(theirs)
        old, new = (_lines(self._repo, entry) for entry in (ours.old, ours.new))
        text, is_index = [], self._checkout.is_index(ours.path)
        for _, start, stop, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            was, now = Counter(old[start:stop]), Counter(new[first:last])
            is_telling = not all(map(_INCIDENTAL.fullmatch, (was - now) + (now - was)))
            # A pointer goes with its note, which may not have landed.
            may_count = is_telling and ((was and now) or not is_index)
            is_unused = may_count and was - now <= removed and now - was <= added
            edited = "".join([*old[:start], *new[first:last], *old[stop:]]) if may_count else ""
            if has_landed := is_unused and self._makes(ours, edited, theirs):
                removed.subtract(was - now)
                added.subtract(now - was)
            elif may_count and not is_index:
                has_landed = self._is_disputed(commit, ours, edited, theirs)
            text += new[first:last] if has_landed else old[start:stop]
        if text != old:
            yield Part(Change(*ours[:3]), "".join(text), theirs.path)

    def _makes(self, ours: _Edit, edited: str, theirs: _Edit) -> bool:
        """Whether it makes this edit of the old text, and not a like one elsewhere in the file."""
        base, before, after = (_text(self._repo, entry) for entry in (ours.old, theirs.old, theirs.new))
        has_it = [merge_lines(base, edited, text, None) == (text, True) for text in (before, after)]
        return has_it == [False, True]

    def _is_disputed(self, commit: Commit, ours: _Edit, edited: str, theirs: _Edit) -> bool:
        """Whether it reworded an edit that we took back. Counted as landed, that edit then conflicts."""
        base, reworded = (_text(self._repo, entry) for entry in (ours.old, theirs.new))
        if commit.oid == self._last or merge_lines(base, edited, reworded, None)[1]:
            return False
        # A wrap that was made here is no reviewer's work.
        if trailer.is_wraps(self._checkout, self.commit) and self.commit.oid in in_reflogs(
            self._repo, "commit"
        ):
            return False
        moved = fates(self._checkout, commit.oid, self._last).get(ours.new_path)
        path = moved.path if moved else ours.new_path
        last = None if kinds.is_archived(path) else CommitView(self._repo, self._last).entry(path)
        is_corrected = last and not merge_lines(edited, _text(self._repo, last), reworded, None)[1]
        return bool(is_corrected) and was_pushed(self._repo, commit.oid)

    def _unused_lines(self, edit: _Edit) -> tuple[Counter[str], Counter[str]]:
        """Those that it removed, and those that it added."""
        if edit.path not in self._lines:
            old, new = (Counter(_lines(self._repo, entry)) for entry in (edit.old, edit.new))
            self._lines[edit.path] = old - new, new - old
        return self._lines[edit.path]

    @cached_property
    def _edits(self) -> dict[str, _Edit]:
        """By each note's old path and, as we may have moved it in a commit of its own, by its new one."""
        edits = _edits(self._checkout, self.commit)
        return {each.new_path: each for each in edits} | {each.path: each for each in edits}


def _edits(checkout: Checkout, commit: Commit) -> list[_Edit]:
    changed = {change.path: change for change in commit.changes}
    ends = [(was.path, now.path) for was, now in same_notes(*versions_around(checkout, commit.changes))]
    ends += ((path, path) for path, old, new in commit.changes if old and new and checkout.is_list(path))
    return [_Edit(start, changed[start].old, changed[end].new, end) for start, end in ends]


def _lines(repo: Repo, entry: TreeEntry | None) -> list[str]:
    return _text(repo, entry).splitlines(keepends=True)


def _text(repo: Repo, entry: TreeEntry | None) -> str:
    return repo.objects.read(entry.oid).decode(errors="surrogateescape") if entry and entry.is_file else ""
