"""What unpushed commits hold that is neither published nor meant to be."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from git_floppy.base.errors import FloppyError
from git_floppy.base.text import listing
from git_floppy.formats.note import Note
from git_floppy.git.changes import Commit, History, bases, other_heads, uncommitted
from git_floppy.guard.trailer import is_wraps
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.identity import versions_in
from git_floppy.views.disk import DiskView
from git_floppy.views.stored import CommitView


class DraftFile(NamedTuple):
    """A file with a name, or with `lines`, that neither the last commit nor the remote has."""

    commit: Commit
    path: str
    lines: list[bytes]


def with_other_branches(checkout: Checkout, head: str, known: History) -> History:
    """All that a rewrite would leave standing elsewhere. A branch at `head` has the corrections too."""
    others = (oid for oid in other_heads(checkout.repo).values() if oid != head)
    return known._replace(commits=[*known.commits, *others])


def check_none_replaced(checkout: Checkout, pending: Sequence[Commit]) -> None:
    """A wrap's lines that are gone from the note by now. The next wrap folds them away."""
    repo = checkout.repo
    wrapped = {c.path for commit in pending if is_wraps(checkout, commit) for c in commit.changes if c.new}
    dirty = uncommitted(repo, checkout.places) if any(map(checkout.note_at, wrapped)) else {}
    if not (edited := wrapped & dirty.keys()):
        return
    views = [DiskView(repo.top), *(CommitView(repo, oid) for oid in bases(repo, pending))]
    paths = {*dirty, *(change.path for commit in pending for change in commit.changes)}
    kept = {line for view in views for x in versions_in(checkout, view, paths) for line in _lines(x.note)}
    sent = versions_in(checkout, CommitView(repo, pending[-1].oid), sorted(edited))
    if replaced := [
        checkout.typed(x.path) for x in sent if views[0].exists(x.path) and _lines(x.note) - kept
    ]:
        message = f"an unpushed wrap has lines that you have since taken out of {listing(replaced)}"
        raise FloppyError(message, "wrap that too, and they are never sent: git floppy wrap")


def _lines(note: Note) -> set[str]:
    return {line.strip() for line in note.body.split("\n")} - {""}


def drafts_in(checkout: Checkout, commits: Sequence[Commit]) -> Iterator[DraftFile]:
    """In the memory, and in the watched files of wraps. `commits` have their parents first."""
    if len(commits) < 2:
        return
    ends = [CommitView(checkout.repo, oid) for oid in (commits[-1].oid, *bases(checkout.repo, commits))]
    for commit in commits[:-1]:
        is_ours = is_wraps(checkout, commit)
        for path, _, new in commit.changes:
            if new and new.is_file and (is_ours or checkout.is_guarded(path)):
                kept = [text for view in ends if (text := view.read_whole(path)) is not None]
                known = {line for text in kept for line in text.splitlines()}
                lines = [
                    line for line in checkout.repo.objects.read(new.oid).splitlines() if line not in known
                ]
                if lines or not kept:
                    yield DraftFile(commit, path, lines)
