"""The commit that joins our unpublished work with the remote's. Nothing here moves a ref."""

from collections.abc import Sequence

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.text import listing
from git_floppy.formats import kinds
from git_floppy.git import changes
from git_floppy.git.changes import Commit
from git_floppy.git.committing import commit_tree, copy_commit
from git_floppy.git.tree_merge import merged_as_code
from git_floppy.guard.regressions import ratchet
from git_floppy.guard.state import State
from git_floppy.memory.checkouts import Checkout
from git_floppy.merge.choices import Choices
from git_floppy.merge.files import Unmerged
from git_floppy.merge.trees import common_tree, merged_tree, tree_of
from git_floppy.views.stored import CommitView, TreeView

Joined = tuple[str, list[Finding]]


def merge(checkout: Checkout, head: str, upstream: str, choices: Choices) -> Joined:
    """A true merge. Our commit is its parent, so it is never replayed even if the working tree lags."""
    repo = checkout.repo
    ours, theirs = map(repo.objects.root_tree, (head, upstream))
    tree, warnings = merged_tree(checkout, common_tree(checkout, head, upstream), ours, theirs, choices)
    return commit_tree(repo, tree, [upstream, head], b"Merge memory from another machine\n"), warnings


def replay(checkout: Checkout, pending: Sequence[Commit], upstream: str, choices: Choices) -> Joined:
    """Our commits on top of the remote's. If anything gives way, a merge instead: its history has both."""
    repo = checkout.repo
    head, tip = pending[-1].oid, upstream
    if any(len(commit.parents) > 1 for commit in pending):
        return merge(checkout, head, upstream, choices)
    for commit in pending:
        base, ours, theirs = (
            tree_of(checkout, c) for c in (next(iter(commit.parents), None), commit.oid, tip)
        )
        try:
            tree, warnings = merged_tree(checkout, base, ours, theirs, None)
        except Unmerged:
            return merge(checkout, head, upstream, choices)
        if warnings or _is_now_a_needless_raise(checkout, commit, tip, tree):
            return merge(checkout, head, upstream, choices)
        if tree != repo.objects.root_tree(tip):
            tip = copy_commit(repo, repo.objects.read(commit.oid), tree, [tip])
    return tip, []


def is_safe_to_rebase(checkout: Checkout, pending: Sequence[Commit], upstream: str) -> bool:
    merges = (commit for commit in pending if len(commit.parents) > 1)
    return not _crosses_a_removal(checkout, pending[-1].oid, upstream) and all(
        _is_plain_merge(checkout, commit) for commit in merges
    )


def _is_plain_merge(checkout: Checkout, commit: Commit) -> bool:
    """A rebase makes each merge anew, and silently drops whatever was added to it by hand."""
    repo, (first, second, *more) = checkout.repo, commit.parents
    base = repo.git.lookup("merge-base", first, second)
    if more or not base:
        return False
    *trees, made = map(repo.objects.root_tree, (base, first, second, commit.oid))
    return merged_as_code(repo, *trees) == made


def _crosses_a_removal(checkout: Checkout, head: str, upstream: str) -> bool:
    """Whether a rebase would be left to guess where a note went, which git does by mere similarity."""
    repo = checkout.repo
    base = repo.git.lookup("merge-base", head, upstream)
    ours, theirs = (
        [change for change in changes.between(repo, base, tip) if checkout.area_of(change.path)]
        for tip in (head, upstream)
    )
    return bool(ours and theirs) and any(change.new is None for change in ours + theirs)


def _is_now_a_needless_raise(checkout: Checkout, commit: Commit, parent: str, tree: str) -> bool:
    """The remote may have freed the room that our raise was for, and a forge's guard would refuse it."""
    if not any(change.path.endswith(kinds.QUOTA_FILE) for change in commit.changes):
        return False
    repo = checkout.repo
    return any(ratchet(State(checkout, CommitView(repo, parent)), State(checkout, TreeView(repo, tree))))


def rejoin(checkout: Checkout, head: str, upstream: str | None, choices: Choices) -> Joined:
    """Our files on top of a rewritten history, without the old commits: those may have been purged."""
    repo = checkout.repo
    nothing, ours, theirs = (tree_of(checkout, commit) for commit in (None, head, upstream or head))
    tree, warnings = merged_tree(checkout, nothing, ours, theirs, choices)
    returning = [checkout.typed(change.path) for change in changes.between(repo, upstream, tree)]
    if upstream and not returning:
        return upstream, warnings
    message = f"published again, though the remote had dropped or changed them: {listing(returning, 20)}"
    warnings.append(Finding("rejoined", WARNING, None, message, "forget any that it dropped on purpose"))
    subject = b"Bring back memory that a rewritten history lacks\n"
    return commit_tree(repo, tree, [upstream] if upstream else [], subject), warnings
