"""The commit that joins our unpublished work with the remote's. Nothing here moves a ref."""

from collections.abc import Sequence

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.text import listing
from git_floppy.formats import kinds
from git_floppy.git import changes
from git_floppy.git.changes import Commit, History, tree_of
from git_floppy.git.committing import commit_tree, copy_commit
from git_floppy.guard import trailer
from git_floppy.guard.regressions import ratchet
from git_floppy.guard.state import State
from git_floppy.memory.checkouts import Checkout
from git_floppy.merge.bases import Sides, doubtful_base, landing, sure_base
from git_floppy.merge.choices import Choices
from git_floppy.merge.conflicts import Unmerged
from git_floppy.merge.doubt import chosen_tree
from git_floppy.merge.landed_parts import with_landed
from git_floppy.merge.trees import common_tree, merged_tree
from git_floppy.views.stored import CommitView, TreeView

Joined = tuple[str, list[Finding]]


def merge(
    checkout: Checkout,
    pending: Sequence[Commit],
    upstream: str,
    choices: Choices,
    *,
    is_proposal: bool = False,
) -> Joined:
    """A true merge. Our commit is its parent, so it is never replayed even if the working tree lags.

    If the upstream `is_proposal`, as the branch of a pull request is, our history may have a squash of it.
    """
    repo, head = checkout.repo, pending[-1].oid
    proposed = changes.commits(repo, [upstream], History([head])) if is_proposal else []
    tree, warnings = _merged(checkout, Sides(pending, proposed, upstream), choices)
    return commit_tree(repo, tree, [upstream, head], f"{trailer.OUR_MERGE}\n".encode()), warnings


def _merged(checkout: Checkout, sides: Sides, choices: Choices | None) -> Joined:
    """The tree, if it is the same whether or not the commits that may have landed did."""
    ours, theirs = (tree_of(checkout.repo, commit) for commit in (sides.head, sides.upstream))
    bases = dict.fromkeys([sure_base(checkout, sides), doubtful_base(checkout, sides)])
    (tree, warnings), *others = (merged_tree(checkout, base, ours, theirs, choices) for base in bases)
    for other, _ in others:
        tree = chosen_tree(checkout, ours, (tree, other), choices)
    return tree, warnings


def replay(checkout: Checkout, pending: Sequence[Commit], upstream: str, choices: Choices) -> Joined:
    """Our commits on top of the remote's. If anything gives way, a merge instead: its history has both."""
    repo, tip = checkout.repo, upstream
    merges = [commit for commit in pending if commit.is_merge]
    # Made anew, a merge would lose whatever was added to it by hand.
    if any(commit.subject not in trailer.OUR_MERGES for commit in merges):
        return merge(checkout, pending, upstream, choices)
    count, parts = landing(checkout, pending, upstream, in_doubt=True)
    # Ours are left out once the commits that they kept in the history have landed.
    if merges and not count:
        return merge(checkout, pending, upstream, choices)
    for commit in (each for each in pending[count:] if not each.is_merge):
        base, ours, theirs = (tree_of(repo, c) for c in (next(iter(commit.parents), None), commit.oid, tip))
        base = with_landed(repo, base, parts.get(commit.oid, ()))
        try:
            tree, warnings = merged_tree(checkout, base, ours, theirs, None)
        except Unmerged:
            return merge(checkout, pending, upstream, choices)
        if warnings or _is_now_a_needless_raise(checkout, commit, tip, tree):
            return merge(checkout, pending, upstream, choices)
        if tree != theirs or not commit.changes:
            is_ours = trailer.is_wraps(checkout, commit)
            message = (
                trailer.stamped(checkout, commit.message, changes.between(repo, tip, tree))
                if is_ours
                else None
            )
            tip = copy_commit(repo, commit.oid, tree, [tip], message)
    if (count or parts or len(pending) > 1) and not _is_the_net_merge(checkout, pending, upstream, tip):
        return merge(checkout, pending, upstream, choices)
    return tip, []


def _is_the_net_merge(checkout: Checkout, pending: Sequence[Commit], upstream: str, replayed: str) -> bool:
    """Not so if a landing is in doubt, or if a revert of our own edit has undone the same edit of theirs."""
    try:
        tree, _ = _merged(checkout, Sides(pending, [], upstream), None)
    except Unmerged:
        return False
    return tree == tree_of(checkout.repo, replayed)


def _is_now_a_needless_raise(checkout: Checkout, commit: Commit, parent: str, tree: str) -> bool:
    """The remote may have freed the room that our raise was for, and a forge's guard would refuse it."""
    if not any(change.path.endswith(kinds.QUOTA_FILE) for change in commit.changes):
        return False
    repo = checkout.repo
    return any(ratchet(State(checkout, CommitView(repo, parent)), State(checkout, TreeView(repo, tree))))


def rejoin(checkout: Checkout, head: str, upstream: str | None, last: str, choices: Choices) -> Joined:
    """Our files on top of a rewritten history, without the old commits: those may have been purged.

    What we changed since the `last` of them, removals too, is merged as usual.
    """
    repo = checkout.repo
    old, ours, theirs = (tree_of(repo, commit) for commit in (last, head, upstream or head))
    published, warnings = merged_tree(
        checkout, common_tree(checkout, last, upstream or head), old, theirs, choices
    )
    tree, more = merged_tree(checkout, old, ours, published, choices)
    warnings += more
    if upstream and tree == theirs:
        return upstream, warnings
    restored = {change.path for change in changes.between(repo, upstream, published)}
    sent = (change.path for change in changes.between(repo, upstream, tree) if change.new)
    returning = [checkout.typed(path) for path in sent if path in restored]
    message = f"published again, though the remote had dropped or changed them: {listing(returning, 20)}"
    if returning:
        warnings.append(Finding("rejoined", WARNING, None, message, "forget any that it dropped on purpose"))
    subject = f"{checkout.config.commit_prefix} bring back what a rewritten history lacks\n".encode()
    return commit_tree(repo, tree, [upstream] if upstream else [], subject), warnings
