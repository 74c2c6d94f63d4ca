"""Notes that plain git merged with no conflict, and wrongly, because it knows files and asked no driver."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.text import command
from git_floppy.formats.uid import is_random
from git_floppy.git import changes
from git_floppy.git.changes import Commit, History
from git_floppy.git.objects import TreeEntry
from git_floppy.guard.trailer import OUR_MERGE
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import versions_around
from git_floppy.views.stored import CommitView


def mismerged_notes(checkout: Checkout, commits: Sequence[Commit], tip: str) -> Iterator[Finding]:
    """Each holds until its file changes again."""
    for join in _joins(checkout, commits):
        for paths, message in (*join.doubled(), *join.swapped(), *join.undone()):
            views = join.result, CommitView(checkout.repo, tip)
            if all(views[0].entry(path) == views[1].entry(path) for path in paths):
                git = command(*checkout.git_command)
                sides = " and ".join(side[:9] for side in join.sides)
                hint = f"move, edit or forget it as is right, and wrap; `{git} show` has the sides, {sides}"
                message = f"{message} (commit {join.commit.title})"
                yield Finding("mismerged", ERROR, checkout.typed(paths[0]), message, hint, subject=paths[0])


def _joins(checkout: Checkout, commits: Sequence[Commit]) -> Iterator["_Join"]:
    """A rebased commit joins its original with its new parent."""
    plain = [c for c in commits if len(c.parents) == 1 and any(checkout.note_at(x.path) for x in c.changes)]
    originals = changes.as_first_made(checkout.repo, plain) if plain else {}
    for commit in commits:
        if len(commit.parents) == 2 and commit.subject != OUR_MERGE:
            yield _Join(checkout, commit, commit.parents, ())
        earlier = (oid for oid in reversed(originals.get(commit.oid, ())) if oid != commit.oid)
        # One with the same parent was only amended.
        if original := next(
            (o for o in earlier if checkout.repo.objects.commit(f"{o}^") != commit.parents[0]), None
        ):
            yield _Join(checkout, commit, (original, commit.parents[0]), {each.oid for each in commits})


class _Join:
    def __init__(
        self, checkout: Checkout, commit: Commit, sides: Sequence[str], copies: Collection[str]
    ) -> None:
        """`copies` are the commits on the second side that came from the first."""
        self._checkout, self._repo, self._copies = checkout, checkout.repo, copies
        self.commit, self.sides = commit, sides
        self.result = CommitView(self._repo, commit.oid)

    def doubled(self) -> Iterator[tuple[list[str], str]]:
        """git does not see that one side moved or forgot the note that it keeps from the other."""
        gains = []
        for before, after in self._uids:
            more = Counter(after.values()) - Counter(before.values())
            gains.append(
                {path: uid for path, uid in after.items() if uid in more and before.get(path) != uid}
            )
        for path, uid in gains[1].items():
            for other in (other for other in gains[0] if gains[0][other] == uid and other != path):
                yield [other, path], f"git has kept this note twice, also as {self._checkout.typed(path)}"

    def swapped(self) -> Iterator[tuple[list[str], str]]:
        """A move changes no byte, so git applies it to whichever note has the old name."""
        (first, arrived), (second, also_arrived) = self._uids
        for path, uid in arrived.items():
            had = {first.get(path), second.get(path)} - {None}
            is_moved = any(uid in side.values() for side in (first, second))
            if also_arrived.get(path) == uid and had and uid not in had and is_moved:
                yield [path], "git has moved this note here in place of the one that had its name"

    def undone(self) -> Iterator[tuple[list[str], str]]:
        """After a squash merge both sides have a change. git does not see that one has taken it back."""
        if not ((ours := self._written(0)) and (common := ours & self._written(1))):
            return
        base = CommitView(self._repo, next(iter(self._repo.merge_bases(*self.sides)), None))
        for path in sorted({path for path, entry in common if entry != base.entry(path)}):
            was, now = base.entry(path), self.result.entry(path)
            if now != was and any(CommitView(self._repo, side).entry(path) == was for side in self.sides):
                yield [path], "one side renamed, removed or corrected this, and git has undone that"

    def _written(self, side: int) -> set[tuple[str, TreeEntry | None]]:
        checkout = self._checkout
        within = checkout.project.folder if checkout.is_code and checkout.project else None
        own = changes.commits(self._repo, [self.sides[side]], History([self.sides[1 - side]]), within)
        written = (change for commit in own if commit.oid not in self._copies for change in commit.changes)
        return {(change.path, change.new) for change in written if checkout.note_at(change.path)}

    @cached_property
    def _uids(self) -> list[list[dict[str, str]]]:
        """For each side: the uids, by path, of the notes that differ, there and in the result."""
        arounds = (
            versions_around(self._checkout, changes.between(self._repo, side, self.commit.oid))
            for side in self.sides
        )
        return [
            [{each.path: each.note.uid for each in end if is_random(each.note.uid)} for end in around]
            for around in arounds
        ]
