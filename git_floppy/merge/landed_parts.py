"""What a remote took in of commits that a reviewer reworded or cut down: single files, or lines of them."""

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
from git_floppy.git.repo import Repo
from git_floppy.git.text_merge import merge_lines
from git_floppy.git.tree_merge import edited_tree, write_blob
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import same_notes, versions_around
from git_floppy.merge.landed import is_a_coincidence, is_later
from git_floppy.views.stored import CommitView, TreeView


class Part(NamedTuple):
    change: Change
    # The old text with the lines that landed. None if the file landed as it was.
    text: str | None = None


def landed_parts(checkout: Checkout, ours: Sequence[Commit], tips: Sequence[str]) -> dict[str, list[Part]]:
    """For each of our commits of which the history of `tips` has any."""
    if not (ours and tips):
        return {}
    theirs = changes.commits(checkout.repo, tips, History([ours[-1].oid]), checkout.places_in_code)
    last = CommitView(checkout.repo, ours[-1].oid)
    takers = [_Taker(checkout, commit, last) for commit in theirs]
    found: dict[str, list[Part]] = {}
    for commit in ours:
        rest = {c.path: c for c in commit.changes if checkout.note_at(c.path) or checkout.is_list(c.path)}
        for place, taker in enumerate(takers):
            if not (taker.paths & rest.keys() and is_later(checkout, theirs[place:], ours[0], commit)):
                continue
            parts = taker.take(commit, rest.values())
            if parts and not is_a_coincidence(checkout, taker.commit, [commit], with_more=True):
                found.setdefault(commit.oid, []).extend(parts)
                for part in parts:
                    del rest[part.change.path]
    return found


def with_landed(repo: Repo, base: str, parts: Iterable[Part]) -> str:
    """The tree to merge from, so that those changes are not made again, and their corrections count."""
    edits: dict[str, TreeEntry | None] = {}
    for (path, old, new), text in parts:
        if text is None:
            edits[path] = new
        elif entry := edits.get(path, TreeView(repo, base).entry(path)):
            merged, is_clean = merge_lines(_text(repo, old), _text(repo, entry), text, None)
            if is_clean:
                edits[path] = TreeEntry(FILE, write_blob(repo, merged.encode(errors="surrogateescape")))
    return edited_tree(repo, base, edits) if edits else base


class _Taker:
    """A commit of theirs. Each of its changes counts once, as we may have undone one and made it again."""

    def __init__(self, checkout: Checkout, commit: Commit, last: CommitView) -> None:
        """`last` is the last of our commits."""
        self._last = last
        self._checkout, self._repo, self.commit = checkout, checkout.repo, commit
        self._unused = {change.path: change for change in commit.changes}
        self.paths = set(self._unused)
        self._lines: dict[str, tuple[Counter[str], Counter[str]]] = {}

    def take(self, commit: Commit, own: Iterable[Change]) -> list[Part]:
        common = [change for change in own if change.path in self._unused]
        whole = {change.path for change in common if change.new == self._unused[change.path].new}
        edited = {c.path for c in common if c.old and c.new and self._unused[c.path].old} - whole
        # A move counts whole or not at all.
        moves = [*self._moves, *_moves(self._checkout, commit)] if whole or edited else []
        edited.difference_update(*moves)
        while split := [ends for ends in moves if ends & whole and ends - whole]:
            whole.difference_update(*split)
        parts = [Part(change) for change in common if change.path in whole]
        parts += (
            part for change in common if change.path in edited for part in self._take_lines(commit, change)
        )
        for path in whole:
            del self._unused[path]
        return parts

    def _take_lines(self, commit: Commit, change: Change) -> Iterator[Part]:
        removed, added = self._unused_lines(change.path)
        old, new = (_lines(self._repo, entry) for entry in (change.old, change.new))
        text = []
        for _, start, stop, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            was, now = Counter(old[start:stop]), Counter(new[first:last])
            # Any edit may bring today's date. A pointer goes with its note, which may not have landed.
            is_telling = any(line.strip() and "as_of:" not in line for line in (was - now) + (now - was))
            may_count = is_telling and ((was and now) or not kinds.is_index(change.path))
            is_unused = may_count and was - now <= removed and now - was <= added
            edited = "".join([*old[:start], *new[first:last], *old[stop:]]) if may_count else ""
            if has_landed := is_unused and self._makes(change, edited):
                removed.subtract(was - now)
                added.subtract(now - was)
            elif may_count and not kinds.is_index(change.path):
                has_landed = self._is_disputed(change, edited) and was_pushed(self._repo, commit.oid)
            text += new[first:last] if has_landed else old[start:stop]
        if text != old:
            yield Part(change, "".join(text))

    def _makes(self, change: Change, edited: str) -> bool:
        """Whether it makes this edit of the old text, and not a like one elsewhere in the file."""
        theirs = self._unused[change.path]
        base, before, after = (_text(self._repo, entry) for entry in (change.old, theirs.old, theirs.new))
        has_it = [merge_lines(base, edited, text, None) == (text, True) for text in (before, after)]
        return has_it == [False, True]

    def _is_disputed(self, change: Change, edited: str) -> bool:
        """Whether it reworded an edit that we took back. Counted as landed, that edit then conflicts."""
        entries = change.old, self._last.entry(change.path), self._unused[change.path].new
        base, ours, theirs = (_text(self._repo, entry) for entry in entries)
        if self._last.entry(change.path) in (None, change.new):
            return False
        merges = (base, edited, theirs), (edited, ours, theirs)
        return not any(merge_lines(*sides, None)[1] for sides in merges)

    def _unused_lines(self, path: str) -> tuple[Counter[str], Counter[str]]:
        """Those that it removed, and those that it added."""
        if path not in self._lines:
            old, new = (Counter(_lines(self._repo, entry)) for entry in self._unused[path][1:])
            self._lines[path] = old - new, new - old
        return self._lines[path]

    @cached_property
    def _moves(self) -> list[set[str]]:
        return _moves(self._checkout, self.commit)


def _moves(checkout: Checkout, commit: Commit) -> list[set[str]]:
    pairs = same_notes(*versions_around(checkout, commit.changes))
    return [{was.path, now.path} for was, now in pairs if was.path != now.path]


def _lines(repo: Repo, entry: TreeEntry | None) -> list[str]:
    return _text(repo, entry).splitlines(keepends=True)


def _text(repo: Repo, entry: TreeEntry | None) -> str:
    return repo.objects.read(entry.oid).decode(errors="surrogateescape") if entry and entry.is_file else ""
