"""Taking a leak out of unpushed history, while every file stays as it is."""

from collections.abc import Sequence

from git_floppy.base.shield import shielded
from git_floppy.git import changes
from git_floppy.git.changes import Commit
from git_floppy.git.committing import commit_tree, copy_commit
from git_floppy.git.tree_merge import edited_tree
from git_floppy.guard.history import leaking_commits
from git_floppy.guard.territory import Territory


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
    if last is None or tree != rewriter.tree(last):
        last = commit_tree(repo, tree, [last] if last else [], b"Memory: squash the unpushed changes\n")
    tip = last
    shielded(lambda: repo.git.run("update-ref", "-m", "floppy: squash the memory", "HEAD", tip, head))
    return head


class _Rewriter:
    def __init__(self, territory: Territory) -> None:
        self._territory = territory
        self._repo = territory.repo
        # What each commit became. One that held only memory becomes its parent, or None at the root.
        self.copies: dict[str, str | None] = {}
        # For each rewritten commit, the latest untouched one before it, whose memory it now has.
        self._sources: dict[str, str] = {}

    def rewrite(self, commit: Commit) -> None:
        repo = self._repo
        sources = self._latest([self._sources.get(p) if p in self.copies else p for p in commit.parents])
        if sources:
            self._sources[commit.oid] = sources[-1]
        since = changes.between(repo, self._sources.get(commit.oid), commit.oid)
        undone = {change.path: change.old for change in since if self._territory.is_guarded(change.path)}
        tree = edited_tree(repo, commit.oid, undone)
        parents = list(dict.fromkeys(filter(None, (self.copies.get(p, p) for p in commit.parents))))
        latest = self._latest(parents)
        only = next(iter(latest), None)
        if len(latest) < 2 and tree == self.tree(only) and (commit.changes or len(commit.parents) > 1):
            self.copies[commit.oid] = only
        else:
            self.copies[commit.oid] = copy_commit(repo, repo.objects.read(commit.oid), tree, parents)

    def tree(self, commit: str | None) -> str:
        return self._repo.objects.root_tree(commit) if commit else changes.empty_tree(self._repo)

    def _latest(self, commits: Sequence[str | None]) -> list[str]:
        """Those that are not an ancestor of another."""
        distinct = list(dict.fromkeys(filter(None, commits)))
        return [c for c in distinct if not any(c != d and self._repo.is_ancestor(c, d) for d in distinct)]
