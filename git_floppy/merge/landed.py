"""Finding the commits whose changes a remote has in commits of its own, as after a squash merge."""

from collections.abc import Sequence
from contextlib import suppress

from git_floppy.git import changes
from git_floppy.git.changes import Commit, History, tree_of
from git_floppy.git.objects import TreeEntry
from git_floppy.memory.checkouts import Checkout
from git_floppy.merge.conflicts import Unmerged
from git_floppy.merge.trees import merged_tree


def landed(checkout: Checkout, ours: Sequence[Commit], tips: Sequence[str]) -> int:
    """How many of our commits, from the first on, the history of `tips` has taken in.

    Merged again, they would undo what was done to their notes since.
    """
    if not (ours and tips) or any(len(commit.parents) != 1 for commit in ours):
        return 0
    within = checkout.project.folder if checkout.is_code and checkout.project else None
    theirs = changes.commits(checkout.repo, tips, History([ours[-1].oid]), within)
    changed = {commit.oid: {change.path for change in commit.changes} for commit in theirs}
    start, end = 0, len(ours)
    while end > start:
        paths = _notes_changed(checkout, ours[start:end])
        takers = (oid for oid, its in changed.items() if paths and paths <= its)
        if any(_has_taken(checkout, oid, ours[start:end]) for oid in takers):
            start, end = end, len(ours)
        else:
            end -= 1
    return start


def _notes_changed(checkout: Checkout, run: Sequence[Commit]) -> set[str]:
    first: dict[str, TreeEntry | None] = {}
    last = {}
    for path, old, new in (change for commit in run for change in commit.changes):
        first.setdefault(path, old)
        last[path] = new
    return {path for path in first if first[path] != last[path] and checkout.note_at(path)}


def _has_taken(checkout: Checkout, commit: str, run: Sequence[Commit]) -> bool:
    """Whether merging `run` into a commit would change nothing at all."""
    base, ours, theirs = (tree_of(checkout.repo, oid) for oid in (run[0].parents[0], run[-1].oid, commit))
    with suppress(Unmerged):
        return merged_tree(checkout, base, ours, theirs, None) == (theirs, [])
    return False
