"""The commit that joins our unpublished work with the remote's. Nothing here moves a ref."""

from collections.abc import Sequence

from git_floppy.git.changes import Commit
from git_floppy.git.committing import commit_tree, copy_commit
from git_floppy.guard.territory import Territory
from git_floppy.sync.choices import Choices
from git_floppy.sync.merging import Unmerged, merged_tree


def merge(territory: Territory, head: str, upstream: str, choices: Choices) -> str:
    """A true merge. Our commit is its parent, so it is never replayed even if the working tree lags."""
    repo = territory.repo
    tree = merged_tree(territory, (repo.git.lookup("merge-base", head, upstream), head, upstream), choices)
    return commit_tree(repo, tree, [upstream, head], b"Merge memory from another machine\n")


def replay(territory: Territory, pending: Sequence[Commit], upstream: str, choices: Choices) -> str:
    """Our commits on top of the remote's. A conflict makes it a merge, whose history keeps both sides."""
    repo = territory.repo
    head, tip = pending[-1].oid, upstream
    if any(len(commit.parents) > 1 for commit in pending):
        return merge(territory, head, upstream, choices)
    for commit in pending:
        try:
            tree = merged_tree(territory, (next(iter(commit.parents), None), commit.oid, tip), None)
        except Unmerged:
            return merge(territory, head, upstream, choices)
        if tree != repo.objects.root_tree(tip):
            tip = copy_commit(repo, repo.objects.read(commit.oid), tree, [tip])
    return tip


def rejoin(territory: Territory, head: str, upstream: str, choices: Choices) -> str:
    """Our files on top of a rewritten history, without the old commits: those may have been purged."""
    repo = territory.repo
    tree = merged_tree(territory, (None, head, upstream), choices)
    if tree == repo.objects.root_tree(upstream):
        return upstream
    return commit_tree(repo, tree, [upstream], b"Bring back memory that a rewritten history lacks\n")
