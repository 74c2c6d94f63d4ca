"""The commit that joins our unpublished work with the remote's. Nothing here moves a ref."""

from collections.abc import Sequence

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.text import listing
from git_floppy.git import changes
from git_floppy.git.changes import Commit
from git_floppy.git.committing import commit_tree, copy_commit
from git_floppy.git.tree_merge import merged_as_code
from git_floppy.guard.regressions import ratchet
from git_floppy.guard.state import State
from git_floppy.guard.territory import Territory
from git_floppy.memory import kinds
from git_floppy.sync.choices import Choices
from git_floppy.sync.merging import Unmerged
from git_floppy.sync.trees import common_tree, merged_tree, tree_of
from git_floppy.views.stored import CommitView, TreeView

Joined = tuple[str, list[Finding]]


def merge(territory: Territory, head: str, upstream: str, choices: Choices) -> Joined:
    """A true merge. Our commit is its parent, so it is never replayed even if the working tree lags."""
    repo = territory.repo
    ours, theirs = map(repo.objects.root_tree, (head, upstream))
    tree, warnings = merged_tree(territory, common_tree(territory, head, upstream), ours, theirs, choices)
    return commit_tree(repo, tree, [upstream, head], b"Merge memory from another machine\n"), warnings


def replay(territory: Territory, pending: Sequence[Commit], upstream: str, choices: Choices) -> Joined:
    """Our commits on top of the remote's. If anything gives way, a merge instead: its history has both."""
    repo = territory.repo
    head, tip = pending[-1].oid, upstream
    if any(len(commit.parents) > 1 for commit in pending):
        return merge(territory, head, upstream, choices)
    for commit in pending:
        base, ours, theirs = (
            tree_of(territory, c) for c in (next(iter(commit.parents), None), commit.oid, tip)
        )
        try:
            tree, warnings = merged_tree(territory, base, ours, theirs, None)
        except Unmerged:
            return merge(territory, head, upstream, choices)
        if warnings or _is_now_a_needless_raise(territory, commit, tip, tree):
            return merge(territory, head, upstream, choices)
        if tree != repo.objects.root_tree(tip):
            tip = copy_commit(repo, repo.objects.read(commit.oid), tree, [tip])
    return tip, []


def is_safe_to_rebase(territory: Territory, pending: Sequence[Commit], upstream: str) -> bool:
    merges = (commit for commit in pending if len(commit.parents) > 1)
    return not _crosses_a_removal(territory, pending[-1].oid, upstream) and all(
        _is_plain_merge(territory, commit) for commit in merges
    )


def _is_plain_merge(territory: Territory, commit: Commit) -> bool:
    """A rebase makes each merge anew, and silently drops whatever was added to it by hand."""
    repo, (first, second, *more) = territory.repo, commit.parents
    base = repo.git.lookup("merge-base", first, second)
    if more or not base:
        return False
    *trees, made = map(repo.objects.root_tree, (base, first, second, commit.oid))
    return merged_as_code(repo, *trees) == made


def _crosses_a_removal(territory: Territory, head: str, upstream: str) -> bool:
    """Whether a rebase would be left to guess where a note went, which git does by mere similarity."""
    repo = territory.repo
    base = repo.git.lookup("merge-base", head, upstream)
    ours, theirs = (
        [change for change in changes.between(repo, base, tip) if territory.area_of(change.path)]
        for tip in (head, upstream)
    )
    return bool(ours and theirs) and any(change.new is None for change in ours + theirs)


def _is_now_a_needless_raise(territory: Territory, commit: Commit, parent: str, tree: str) -> bool:
    """The remote may have freed the room that our raise was for, and a forge's guard would refuse it."""
    if not any(change.path.endswith(kinds.QUOTA_FILE) for change in commit.changes):
        return False
    repo = territory.repo
    return any(ratchet(State(territory, CommitView(repo, parent)), State(territory, TreeView(repo, tree))))


def rejoin(territory: Territory, head: str, upstream: str | None, choices: Choices) -> Joined:
    """Our files on top of a rewritten history, without the old commits: those may have been purged."""
    repo = territory.repo
    nothing, ours, theirs = (tree_of(territory, commit) for commit in (None, head, upstream or head))
    tree, warnings = merged_tree(territory, nothing, ours, theirs, choices)
    returning = [territory.typed(change.path) for change in changes.between(repo, upstream, tree)]
    if upstream and not returning:
        return upstream, warnings
    message = f"published again, though the remote had dropped or changed them: {listing(returning, 20)}"
    warnings.append(Finding("rejoined", WARNING, None, message, "forget any that it dropped on purpose"))
    subject = b"Bring back memory that a rewritten history lacks\n"
    return commit_tree(repo, tree, [upstream] if upstream else [], subject), warnings
