"""Whether the default branch has taken in a branch's work, code and all, by a squash, a rebase or a merge."""

from collections.abc import Sequence
from itertools import islice

from git_floppy.git import changes
from git_floppy.git.changes import Commit, History, tree_of
from git_floppy.git.committing import copy_commit
from git_floppy.git.repo import Repo
from git_floppy.guard import trailer
from git_floppy.memory.checkouts import Checkout
from git_floppy.merge.conflicts import Unmerged
from git_floppy.merge.trees import merged_tree
from git_floppy.views.stored import CommitView

# Enough to pick out the likely commits; the merge then looks at every file.
_SAMPLED_FILES = 50
_TRIED_COMMITS = 8


def landing_of(checkout: Checkout, commit: str, tips: Sequence[str]) -> str | None:
    """The first commit below `tips` to which merging this one would add nothing."""
    repo = checkout.repo
    for tip in tips:
        base = next(iter(repo.merge_bases(commit, tip)), None)
        if base == commit:
            return base
        net = changes.between(repo, base, commit) if base and base != tip else []
        sample = [change.path for change in net[:_SAMPLED_FILES]]
        for oid in islice(_once_all_changed(repo, base, tip, sample), _TRIED_COMMITS) if base and net else ():
            view = CommitView(repo, oid)
            if all(view.entry(change.path) == change.new for change in net):
                return oid
            if clean_merge(checkout, base, commit, tree := tree_of(repo, oid)) == tree:
                return oid
    return None


def carried_onto(checkout: Checkout, rest: Sequence[Commit], landing: str) -> str | None:
    """The commits that followed landed work, made anew on its landing. None if that is not clean."""
    repo, tip = checkout.repo, landing
    for commit in rest:
        if len(commit.parents) != 1 or not (
            tree := clean_merge(checkout, commit.parents[0], commit.oid, tree_of(repo, tip))
        ):
            return None
        if tree != tree_of(repo, tip):
            net = changes.between(repo, tip, tree)
            words = (
                trailer.stamped(checkout, commit.message, net) if trailer.is_wraps(checkout, commit) else None
            )
            tip = copy_commit(repo, commit.oid, tree, [tip], words)
    return tip


def _once_all_changed(repo: Repo, base: str | None, tip: str, paths: Sequence[str]) -> list[str]:
    """The commits that change these files, from the one on by which each has been changed."""
    unchanged, found = set(paths), []
    for commit in changes.commits(repo, [tip], History(list(filter(None, [base]))), paths):
        unchanged.difference_update(change.path for change in commit.changes)
        found += [commit.oid] if commit.changes and not unchanged else []
    return found


def clean_merge(checkout: Checkout, base: str | None, commit: str, onto: str) -> str | None:
    """The tree `onto`, with what a commit has changed since `base`."""
    try:
        tree, warnings = merged_tree(
            checkout, tree_of(checkout.repo, base), tree_of(checkout.repo, commit), onto, None
        )
    except Unmerged:
        return None
    return None if warnings else tree
