"""The commits in which plain git joined two lines of work: merges, squashes and rebased commits."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from git_floppy.formats import kinds
from git_floppy.git import changes, reflog
from git_floppy.git.changes import Commit, History
from git_floppy.git.objects import TreeEntry
from git_floppy.guard.trailer import OUR_MERGES
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import Version, same_notes, versions_around, versions_in
from git_floppy.views.stored import CommitView


class Made(NamedTuple):
    """What a commit put at a path."""

    path: str
    entry: TreeEntry | None
    commit: Commit


def joins(checkout: Checkout, commits: Sequence[Commit]) -> Iterator["Join"]:
    """A rebased commit joins its original with its new parent, and a squash its branch with its parent."""
    repo = checkout.repo
    plain = [
        c
        for c in commits
        if len(c.parents) == 1
        and any(checkout.note_at(x.path) or checkout.is_list(x.path) for x in c.changes)
    ]
    originals = reflog.as_first_made(repo, plain) if plain else {}
    for commit in commits:
        if len(commit.parents) == 2 and commit.subject not in OUR_MERGES:
            yield Join(checkout, commit, commit.parents)
        if len(commit.parents) == 1 and (squashed := repo.squashed_in(commit.message)):
            yield Join(checkout, commit, (commit.parents[0], squashed))
        earlier = reversed(originals.get(commit.oid, ()))
        # One with the same parent was only amended.
        if original := next((o for o in earlier if repo.objects.commit(f"{o}^") != commit.parents[0]), None):
            yield Join(checkout, commit, (original, commit.parents[0]), {each.oid for each in commits})


def rebases(checkout: Checkout, commits: Sequence[Commit]) -> Iterator["Join"]:
    """Each whole: a branch as it was before, with what it went onto. Only this shows what was skipped."""
    has_memory = any(checkout.is_memory(change.path) for commit in commits for change in commit.changes)
    ends = reflog.rebases(checkout.repo) if has_memory else {}
    return (Join(checkout, commit, ends[commit.oid]) for commit in commits if commit.oid in ends)


class Parting:
    """Two lines of work, since they parted."""

    def __init__(self, checkout: Checkout, sides: Sequence[str], copies: Collection[str] = ()) -> None:
        """`copies` are the commits on the second side that came from the first."""
        self.checkout, self._repo, self.sides, self._copies = checkout, checkout.repo, sides, copies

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
    def made(self) -> list[list[Made]]:
        """For each side: the versions of files that its own commits made, earliest first."""
        found = []
        for side, other in (self.sides, self.sides[::-1]):
            own = changes.commits(self._repo, [side], History([other]), self.checkout.places_in_code)
            found.append(
                [
                    Made(c.path, c.new, each)
                    for each in own
                    if each.oid not in self._copies
                    for c in each.changes
                ]
            )
        return found

    @cached_property
    def changed_on_both(self) -> list[str]:
        return sorted(set.intersection(*({each.path for each in side} for side in self.made)))


class Join(Parting):
    def __init__(
        self, checkout: Checkout, commit: Commit, sides: Sequence[str], copies: Collection[str] = ()
    ) -> None:
        super().__init__(checkout, sides, copies)
        self.commit = commit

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
