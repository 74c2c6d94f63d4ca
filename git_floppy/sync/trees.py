"""The tree that joins two commits: their memory merged by our rules, and their code by git's."""

from git_floppy.base.findings import Finding
from git_floppy.base.text import command
from git_floppy.git import changes
from git_floppy.git.changes import Change
from git_floppy.git.tree_merge import edited_tree, merged_as_code
from git_floppy.guard.territory import Territory
from git_floppy.sync.choices import Choices
from git_floppy.sync.merging import Unmerged, merged_memory


def tree_of(territory: Territory, commit: str | None) -> str:
    return territory.repo.objects.root_tree(commit) if commit else changes.empty_tree(territory.repo)


def common_tree(territory: Territory, one: str, other: str) -> str:
    """What two commits started from. Of several ancestors, any single one could undo a revert."""
    first, *more = (territory.repo.git.lookup("merge-base", "--all", one, other) or "").split() or [""]
    tree = tree_of(territory, first)
    for base in more:
        try:
            tree, _ = merged_tree(
                territory, common_tree(territory, first, base), tree, tree_of(territory, base), None
            )
        except Unmerged:
            raise _left_to_the_user(territory, "both sides merged the same conflicting work", None) from None
    return tree


def merged_tree(
    territory: Territory, base: str, ours: str, theirs: str, choices: Choices | None
) -> tuple[str, list[Finding]]:
    """From three trees; with warnings."""
    code = _code_changes(territory, base, ours)
    tree, warnings = merged_memory(territory, base, _without(territory, ours, code), theirs, choices)
    if not code:
        return tree, warnings
    our_code = edited_tree(territory.repo, base, {change.path: change.new for change in code})
    if whole := merged_as_code(territory.repo, base, our_code, tree):
        return whole, warnings
    raise _left_to_the_user(territory, "your code conflicts with the remote's", choices)


def without_code(territory: Territory, base: str, tree: str) -> str:
    """`tree`, with only its changes to the memory."""
    return _without(territory, tree, _code_changes(territory, base, tree))


def _code_changes(territory: Territory, base: str, tree: str) -> list[Change]:
    changed = [] if territory.is_store else changes.between(territory.repo, base, tree)
    return [change for change in changed if not territory.may_commit(change.path)]


def _without(territory: Territory, tree: str, undone: list[Change]) -> str:
    return edited_tree(territory.repo, tree, {c.path: c.old for c in undone}) if undone else tree


def _left_to_the_user(territory: Territory, cause: str, choices: Choices | None) -> Unmerged:
    pull = command(*territory.git_command, "pull", "--no-rebase")
    hint = f"run `{pull}` and settle it, then: {choices.command if choices else 'git floppy sync'}"
    return Unmerged(f"{cause}; your commits are as they were", hint)
