"""Taking a leak out of unpushed history, while every file stays as it is."""

from git_floppy.base.shield import shielded
from git_floppy.git import changes
from git_floppy.git.changes import Commit
from git_floppy.git.committing import commit_tree, copy_commit
from git_floppy.git.tree_merge import Sides, edited_tree
from git_floppy.guard.history import leaking_commits
from git_floppy.guard.territory import Territory
from git_floppy.memory.weave import OURS
from git_floppy.sync.choices import Choices
from git_floppy.sync.merging import merged_memory
from git_floppy.sync.message import PREFIX
from git_floppy.sync.trees import common_tree, tree_of, without_code
from git_floppy.views.stored import CommitView


def squash(territory: Territory) -> str | None:
    """From the first leak on, commits keep only their code, and a last one brings the memory up to date.

    Returns the commit that HEAD was at, if there was a leak.
    """
    repo, head = territory.repo, territory.repo.commit()
    unpushed = changes.commits(repo, head, "--not", "--remotes") if head else []
    leaking = leaking_commits(territory, unpushed)
    if not (head and leaking):
        return None
    rewriter = _Rewriter(territory)
    for commit in unpushed:
        if commit.oid in leaking or any(parent in rewriter.copies for parent in commit.parents):
            rewriter.rewrite(commit)
    last, tree = rewriter.copies[head], repo.objects.root_tree(head)
    if last is None or tree != tree_of(territory, last):
        last = commit_tree(
            repo, tree, [last] if last else [], f"{PREFIX}: squash the unpushed changes\n".encode()
        )
    tip = last
    shielded(lambda: repo.git.run("update-ref", "-m", "floppy: squash the memory", "HEAD", tip, head))
    return head


class _Rewriter:
    def __init__(self, territory: Territory) -> None:
        self._territory = territory
        self._repo = territory.repo
        # What each commit became. One that held only memory becomes its parent, or None at the root.
        self.copies: dict[str, str | None] = {}

    def rewrite(self, commit: Commit) -> None:
        repo, territory = self._repo, self._territory
        parents = list(dict.fromkeys(filter(None, (self.copies.get(p, p) for p in commit.parents))))
        latest = [p for p in parents if not any(p != q and repo.is_ancestor(p, q) for q in parents)]
        inherited = self._memory_of(latest)
        guards = (territory, territory.configured_by(CommitView(repo, commit.oid)))
        since = changes.between(repo, inherited, commit.oid)
        undone = {path: old for path, old, _ in since if any(each.is_guarded(path) for each in guards)}
        tree = edited_tree(repo, commit.oid, undone)
        if len(latest) < 2 and tree == inherited and (commit.changes or len(commit.parents) > 1):
            self.copies[commit.oid] = next(iter(latest), None)
            return
        original = repo.objects.read(commit.oid)
        if commit.subject.startswith(f"{PREFIX}: "):  # a wrap's own message names the notes
            original = original.partition(b"\n\n")[0] + b"\n\nUpdate watched files\n"
        self.copies[commit.oid] = copy_commit(repo, original, tree, parents)

    def _memory_of(self, parents: list[str]) -> str:
        """A merge must hold the memory of all its parents, or a later rebase would undo the rest."""
        territory = self._territory
        tree = tree_of(territory, next(iter(parents), None))
        for other in parents[1:]:
            base = common_tree(territory, parents[0], other)
            ours, theirs = without_code(territory, base, tree), tree_of(territory, other)
            tree, _ = merged_memory(territory, base, ours, theirs, _AnySide(territory, {}, ""))
        return tree


class _AnySide(Choices):
    """The last commit restores what the user really chose."""

    def pick(self, path: str, sides: Sides) -> str:
        return OURS
