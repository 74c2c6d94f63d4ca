"""Notes that plain git merged with no conflict, and wrongly, because it knows files and asked no driver."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.text import command
from git_floppy.formats import compose, kinds
from git_floppy.formats.keyed_merge import Conflict
from git_floppy.formats.note_merge import merge_note
from git_floppy.formats.uid import is_random
from git_floppy.git import changes
from git_floppy.git.changes import Commit, History
from git_floppy.git.objects import TreeEntry
from git_floppy.guard.trailer import OUR_MERGE
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import same_notes, versions_around
from git_floppy.views.stored import CommitView

_SQUASHED = re.compile(r"^Squashed commit of the following:\n\ncommit (\w+)", re.MULTILINE)


def mismerged_notes(checkout: Checkout, commits: Sequence[Commit], tip: str) -> Iterator[Finding]:
    """Each holds until its file, or the wrong line in it, changes again."""
    last = CommitView(checkout.repo, tip)
    for join in _joins(checkout, commits):
        whole = (*join.doubled(), *join.swapped(), *join.undone())
        standing = [each for each in whole if all(join.result.entry(p) == last.entry(p) for p in each[0])]
        for paths, message in (*standing, *join.lines_undone(tip)):
            git, sides = command(*checkout.git_command), " and ".join(side[:9] for side in join.sides)
            hint = f"move, edit or forget it as is right, and wrap; `{git} show` has the sides, {sides}"
            message = f"{message} (commit {join.commit.title})"
            yield Finding("mismerged", ERROR, checkout.typed(paths[0]), message, hint, subject=paths[0])


def _joins(checkout: Checkout, commits: Sequence[Commit]) -> Iterator["_Join"]:
    """A rebased commit joins its original with its new parent, and a squash its branch with its parent."""
    plain = [c for c in commits if len(c.parents) == 1 and any(checkout.note_at(x.path) for x in c.changes)]
    originals = changes.as_first_made(checkout.repo, plain) if plain else {}
    for commit in commits:
        if len(commit.parents) == 2 and commit.subject != OUR_MERGE:
            yield _Join(checkout, commit, commit.parents, ())
        squashed = _SQUASHED.search(commit.message) if len(commit.parents) == 1 else None
        if squashed and checkout.repo.objects.commit(squashed[1]):
            yield _Join(checkout, commit, (commit.parents[0], squashed[1]), ())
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
        for path, entry in self._landed.items():
            was, now = self._base.entry(path), self.result.entry(path)
            is_taken_back = any(CommitView(self._repo, side).entry(path) == was for side in self.sides)
            if now != was and is_taken_back and not (was and entry and now):
                yield [path], "one side renamed, removed or recovered this, and git has undone that"

    def lines_undone(self, tip: str) -> Iterator[tuple[list[str], str]]:
        """The same within a note: where merging from what both sides had gives other lines than git's."""
        for path, entry in self._landed.items():
            base, landed = self._text(path, self._base.entry(path)), self._text(path, entry)
            sides = [self._text(path, CommitView(self._repo, side).entry(path)) for side in self.sides]
            if not (base and landed and all(sides) and (last := self._followed(path, tip))):
                continue
            with suppress(Conflict):  # someone has then seen it
                wrong, right = (_lines(merge_note(each, sides[0], sides[1])) for each in (base, landed))
                if kept := (wrong - right) & _lines(last[1]):
                    yield [last[0]], f"git has undone one side's correction of this line: {min(kept)}"
                elif wrong <= right and (lost := right - wrong - _lines(last[1])):
                    yield (
                        [last[0]],
                        f"git has dropped a line that one side restored; put it back: {min(lost)}",
                    )

    def _followed(self, path: str, tip: str) -> tuple[str, str] | None:
        """Where a note of the result is at `tip`, and its text."""
        before, after = versions_around(self._checkout, changes.between(self._repo, self.commit.oid, tip))
        if all(was.path != path for was in before):
            return path, self._text(path, self.result.entry(path))
        later = (now for was, now in same_notes(before, after) if was.path == path)
        return next(((now.path, now.note.text) for now in later if not kinds.is_archived(now.path)), None)

    def _text(self, path: str, entry: TreeEntry | None) -> str:
        text = CommitView(self._repo, None, [(path, entry)]).text(path)
        return text if isinstance(text, str) else ""

    @cached_property
    def _base(self) -> CommitView:
        return CommitView(self._repo, next(iter(self._repo.merge_bases(*self.sides)), None))

    @cached_property
    def _landed(self) -> dict[str, TreeEntry | None]:
        """The last version of each note whose changes both sides have come to have since they parted."""
        theirs: dict[str, list[TreeEntry | None]] = {}
        for path, entry in self._written(1) if (ours := self._written(0)) else ():
            theirs.setdefault(path, []).append(entry)
        landed: dict[str, TreeEntry | None] = {}
        for path, mine in ours:
            for other in theirs.get(path, ()):
                for part, whole in ((mine, other), (other, mine)):
                    # A version that takes a part of it back is within the other side's too.
                    if path in landed and self._has_all_of(path, landed[path], part):
                        continue
                    if part != self._base.entry(path) and self._has_all_of(path, whole, part):
                        landed[path] = part
        return landed

    def _has_all_of(self, path: str, whole: TreeEntry | None, part: TreeEntry | None) -> bool:
        base, ours, theirs = (self._text(path, each) for each in (self._base.entry(path), part, whole))
        with suppress(Conflict):
            return whole == part or bool(
                base and ours and theirs and merge_note(base, ours, theirs) == theirs
            )
        return False

    def _written(self, side: int) -> list[tuple[str, TreeEntry | None]]:
        checkout = self._checkout
        within = checkout.project.folder if checkout.is_code and checkout.project else None
        own = changes.commits(self._repo, [self.sides[side]], History([self.sides[1 - side]]), within)
        written = (change for commit in own if commit.oid not in self._copies for change in commit.changes)
        return [(change.path, change.new) for change in written if checkout.note_at(change.path)]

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


def _lines(text: str) -> set[str]:
    return set(compose.without_fields(text, "as_of", "uid").split("\n")) - {""}
