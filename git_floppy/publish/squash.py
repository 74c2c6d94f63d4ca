"""Taking a leak out of unpushed history, while every file stays as it is."""

from git_floppy.base.shield import shielded
from git_floppy.commit.message import PREFIX
from git_floppy.formats.keyed_merge import OURS
from git_floppy.git import changes
from git_floppy.git.changes import Commit
from git_floppy.git.committing import commit_tree, copy_commit
from git_floppy.git.tree_merge import Sides, edited_tree
from git_floppy.guard.history import leaking_commits
from git_floppy.memory.checkouts import Checkout
from git_floppy.merge.choices import Choices
from git_floppy.merge.files import merged_memory
from git_floppy.merge.trees import common_tree, tree_of, without_code
from git_floppy.views.stored import CommitView


def squash(checkout: Checkout) -> str | None:
    """From the first leak on, commits keep only their code, and a last one brings the memory up to date.

    Returns the commit that HEAD was at, if there was a leak.
    """
    repo, head = checkout.repo, checkout.repo.commit()
    unpushed = changes.commits(repo, head, "--not", "--remotes") if head else []
    leaking = leaking_commits(checkout, unpushed)
    if not (head and leaking):
        return None
    rewriter = _Rewriter(checkout)
    for commit in unpushed:
        if commit.oid in leaking or any(parent in rewriter.copies for parent in commit.parents):
            rewriter.rewrite(commit)
    last, tree = rewriter.copies[head], repo.objects.root_tree(head)
    if last is None or tree != tree_of(checkout, last):
        last = commit_tree(
            repo, tree, [last] if last else [], f"{PREFIX}: squash the unpushed changes\n".encode()
        )
    tip = last
    shielded(lambda: repo.git.run("update-ref", "-m", "floppy: squash the memory", "HEAD", tip, head))
    return head


class _Rewriter:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._repo = checkout.repo
        # What each commit became. One that held only memory becomes its parent, or None at the root.
        self.copies: dict[str, str | None] = {}

    def rewrite(self, commit: Commit) -> None:
        repo, checkout = self._repo, self._checkout
        parents = list(dict.fromkeys(filter(None, (self.copies.get(p, p) for p in commit.parents))))
        latest = [p for p in parents if not any(p != q and repo.is_ancestor(p, q) for q in parents)]
        inherited = self._memory_of(latest)
        guards = (checkout, checkout.configured_by(CommitView(repo, commit.oid)))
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
        checkout = self._checkout
        tree = tree_of(checkout, next(iter(parents), None))
        for other in parents[1:]:
            base = common_tree(checkout, parents[0], other)
            ours, theirs = without_code(checkout, base, tree), tree_of(checkout, other)
            tree, _ = merged_memory(checkout, base, ours, theirs, _AnySide(checkout, {}, ""))
        return tree


class _AnySide(Choices):
    """The last commit restores what the user really chose."""

    def pick(self, path: str, sides: Sides) -> str:
        return OURS
