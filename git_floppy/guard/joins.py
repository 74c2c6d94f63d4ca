"""The commits in which plain git joined two lines of work: merges, squashes and rebased commits."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from git_floppy.formats import kinds
from git_floppy.formats.keyed_merge import Conflict
from git_floppy.formats.note_merge import merge_note
from git_floppy.git import changes
from git_floppy.git.changes import Commit, History
from git_floppy.git.objects import TreeEntry
from git_floppy.guard.trailer import OUR_MERGE
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import Version, same_notes, versions_around, versions_in
from git_floppy.views.stored import CommitView

_SQUASHED = re.compile(r"^Squashed commit of the following:\n\ncommit (\w+)", re.MULTILINE)
# A path, and what a commit put there.
_Written = tuple[str, TreeEntry | None]


def joins(checkout: Checkout, commits: Sequence[Commit]) -> Iterator["Join"]:
    """A rebased commit joins its original with its new parent, and a squash its branch with its parent."""
    repo = checkout.repo
    plain = [
        c
        for c in commits
        if len(c.parents) == 1
        and any(checkout.note_at(x.path) or x.path == checkout.status for x in c.changes)
    ]
    originals = changes.as_first_made(repo, plain) if plain else {}
    for commit in commits:
        if len(commit.parents) == 2 and commit.subject != OUR_MERGE:
            yield Join(checkout, commit, commit.parents, ())
        yield from squash_in(checkout, commit)
        earlier = reversed(originals.get(commit.oid, ()))
        # One with the same parent was only amended.
        if original := next((o for o in earlier if repo.objects.commit(f"{o}^") != commit.parents[0]), None):
            yield Join(checkout, commit, (original, commit.parents[0]), {each.oid for each in commits})


def squash_in(checkout: Checkout, commit: Commit) -> Iterator["Join"]:
    squashed = _SQUASHED.search(commit.message) if len(commit.parents) == 1 else None
    if squashed and checkout.repo.objects.commit(squashed[1]):
        yield Join(checkout, commit, (commit.parents[0], squashed[1]), ())


class Join:
    def __init__(
        self, checkout: Checkout, commit: Commit, sides: Sequence[str], copies: Collection[str]
    ) -> None:
        """`copies` are the commits on the second side that came from the first."""
        self.checkout, self._repo, self._copies = checkout, checkout.repo, copies
        self.commit, self.sides = commit, sides

    @cached_property
    def base(self) -> str | None:
        return next(iter(self._repo.merge_bases(*self.sides)), None)

    def entry(self, commit: str | None, path: str) -> TreeEntry | None:
        return CommitView(self._repo, commit).entry(path)

    def version(self, path: str, entry: TreeEntry | None) -> Version | None:
        return next(
            iter(versions_in(self.checkout, CommitView(self._repo, None, [(path, entry)]), [path])), None
        )

    def followed(self, version: Version, start: str | None, end: str) -> Version | None:
        """The live note that `end` has for a version which is at `start`, or was made from that."""
        differing = (change.path for change in changes.between(self._repo, start, end))
        notes = versions_in(self.checkout, CommitView(self._repo, end), {version.path, *differing})
        return next((now for _, now in same_notes([version], notes) if not kinds.is_archived(now.path)), None)

    @cached_property
    def differences(self) -> list[tuple[list[Version], list[Version]]]:
        """For each side: the notes that differ, there and in the result."""
        return [
            versions_around(self.checkout, changes.between(self._repo, side, self.commit.oid))
            for side in self.sides
        ]

    @cached_property
    def pairs(self) -> list[list[tuple[Version, Version]]]:
        """Of those, each side's version with the result's."""
        return [same_notes(*each) for each in self.differences]

    @cached_property
    def made(self) -> list[list[_Written]]:
        """For each side: the versions of files that its own commits made, earliest first."""
        found = []
        for side, other in (self.sides, self.sides[::-1]):
            own = changes.commits(self._repo, [side], History([other]), self.checkout.places_in_code)
            found.append(
                [(c.path, c.new) for each in own if each.oid not in self._copies for c in each.changes]
            )
        return found

    @cached_property
    def written(self) -> list[list[_Written]]:
        """Of those, the notes."""
        return [[each for each in side if self.checkout.note_at(each[0])] for side in self.made]

    @cached_property
    def on_both_sides(self) -> dict[str, TreeEntry | None]:
        """The last version of each note whose changes both sides have come to have since they parted."""
        theirs: dict[str, list[TreeEntry | None]] = {}
        for path, entry in self._with_first_paths(self.written[1]):
            theirs.setdefault(path, []).append(entry)
        found: dict[str, TreeEntry | None] = {}
        for path, mine in self._with_first_paths(self.written[0]):
            for other in theirs.get(path, ()):
                for part, whole in ((mine, other), (other, mine)):
                    # A version that takes a part of it back is within the other side's too.
                    if path in found and self._has_all_of(path, found[path], part):
                        continue
                    if part != self.entry(self.base, path) and self._has_all_of(path, whole, part):
                        found[path] = part
        return found

    def _with_first_paths(self, written: Sequence[_Written]) -> Iterator[_Written]:
        """A version of a note that has moved stands under its path at the base too."""
        gone = (path for path, entry in written if not entry)
        before = versions_in(self.checkout, CommitView(self._repo, self.base), gone)
        for path, entry in written:
            yield path, entry
            if before and not kinds.is_archived(path) and (now := self.version(path, entry)):
                yield from ((was.path, entry) for was, _ in same_notes(before, [now]) if was.path != path)

    def _has_all_of(self, path: str, whole: TreeEntry | None, part: TreeEntry | None) -> bool:
        if whole == part:
            return True
        base, ours, theirs = (self.version(path, each) for each in (self.entry(self.base, path), part, whole))
        with suppress(Conflict):
            if base and ours and theirs:
                return merge_note(base.note.text, ours.note.text, theirs.note.text) == theirs.note.text
        return False
