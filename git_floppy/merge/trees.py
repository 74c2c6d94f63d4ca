"""The tree that joins two commits: their memory merged by our rules, and their code by git's."""

from git_floppy.base.findings import Finding
from git_floppy.base.text import listing
from git_floppy.git import changes
from git_floppy.git.changes import Change, tree_of
from git_floppy.git.tree_merge import edited_tree, merged_as_code
from git_floppy.memory.checkouts import Checkout
from git_floppy.merge.choices import Choices
from git_floppy.merge.conflicts import Unmerged, left_to_the_user
from git_floppy.merge.files import merged_memory


def common_tree(checkout: Checkout, one: str, other: str, *landed: str) -> str:
    """What two commits started from. Of several ancestors, any single one could undo a revert.

    Each of `landed` is an ancestor of one side whose changes the other has in a commit of its own.
    """
    bases = checkout.repo.merge_bases(one, other)
    first, *more = (checkout.repo.newest_of([*bases, *landed]) if landed else bases) or [""]
    tree = tree_of(checkout.repo, first)
    for base in more:
        try:
            tree, _ = merged_tree(
                checkout, common_tree(checkout, first, base), tree, tree_of(checkout.repo, base), None
            )
        except Unmerged:
            raise left_to_the_user(checkout, "both sides merged the same conflicting work", None) from None
    return tree


def merged_tree(
    checkout: Checkout, base: str, ours: str, theirs: str, choices: Choices | None
) -> tuple[str, list[Finding]]:
    """From three trees; with warnings."""
    code = _code_changes(checkout, base, ours)
    tree, warnings = merged_memory(checkout, base, _without(checkout, ours, code), theirs, choices)
    if not code:
        return tree, warnings
    our_code = edited_tree(checkout.repo, base, {change.path: change.new for change in code})
    if isinstance(whole := merged_as_code(checkout.repo, base, our_code, tree), str):
        return whole, warnings
    raise left_to_the_user(
        checkout, f"your code conflicts with the remote's in {listing(whole) or 'some file'}", choices
    )


def without_code(checkout: Checkout, base: str, tree: str) -> str:
    """`tree`, with only its changes to the memory."""
    return _without(checkout, tree, _code_changes(checkout, base, tree))


def _code_changes(checkout: Checkout, base: str, tree: str) -> list[Change]:
    changed = [] if checkout.is_store else changes.between(checkout.repo, base, tree)
    return [change for change in changed if not checkout.may_commit(change.path)]


def _without(checkout: Checkout, tree: str, undone: list[Change]) -> str:
    return edited_tree(checkout.repo, tree, {c.path: c.old for c in undone}) if undone else tree
