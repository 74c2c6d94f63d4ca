"""Taking a leak out of unpushed history, while every file stays as it is."""

import os
from collections.abc import Sequence

from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import Finding
from git_floppy.commit.message import default_message, is_default
from git_floppy.formats.keyed_merge import OURS
from git_floppy.git import changes
from git_floppy.git.changes import Commit, History, tree_of
from git_floppy.git.committing import commit_tree, copy_commit
from git_floppy.git.tree_merge import Sides, edited_tree
from git_floppy.guard import trailer
from git_floppy.guard.history import HistoryJudge
from git_floppy.guard.retracted import Retracted
from git_floppy.memory.checkouts import Checkout
from git_floppy.merge.choices import Choices
from git_floppy.merge.files import merged_memory
from git_floppy.merge.trees import common_tree, without_code
from git_floppy.privacy.withdrawals import MADE_PRIVATE
from git_floppy.views.stored import CommitView


def squashed(checkout: Checkout, head: str, known: History, retracted: Retracted) -> str:
    """From the first leak on, commits keep only their code, and a last one brings the memory up to date.

    `known` is what the remote has. Returns the commit to put in place of `head`.
    """
    repo = checkout.repo
    unpushed = changes.commits(repo, [head], known)
    leaks = HistoryJudge(checkout, unpushed, retracted).leaks([head], known)
    if not leaks:
        return head
    leaking = {commit.oid for commit, _ in leaks} | _earlier_drafts(checkout, unpushed, leaks)
    rewriter = _Rewriter(checkout)
    for commit in unpushed:
        if commit.oid in leaking or any(parent in rewriter.copies for parent in commit.parents):
            rewriter.rewrite(commit)
    _refuse_others_commits(checkout, head, [commit for commit in unpushed if commit.oid in rewriter.copies])
    last, tree = rewriter.copies[head], repo.objects.root_tree(head)
    if last and tree == tree_of(repo, last):
        return last
    net = changes.between(repo, last, tree)
    message = trailer.stamped(checkout, default_message(checkout, net), net)
    return commit_tree(repo, tree, [last] if last else [], os.fsencode(message))


def _earlier_drafts(
    checkout: Checkout, unpushed: Sequence[Commit], leaks: Sequence[tuple[Commit, Finding]]
) -> set[str]:
    """A note without a uid that was moved by hand is recognised only in its last words."""
    paths = {finding.subject for _, finding in leaks if finding.rule == MADE_PRIVATE}
    found = set()
    for commit in reversed(unpushed):
        if any(change.new and change.path in paths for change in commit.changes):
            found.add(commit.oid)
            paths.update(change.path for change in commit.changes if not change.new)
    return found


def _refuse_others_commits(checkout: Checkout, head: str, rewritten: Sequence[Commit]) -> None:
    """One's own commits may be on a backup. Someone else's that came from another remote stay theirs."""
    repo = checkout.repo
    only_here = changes.commit_ids(repo, [head], History(remotes=list(repo.remotes)))
    for commit in rewritten:
        if commit.oid not in only_here and commit.committer != repo.own_address():
            hint = "if yours is a fork of that remote, say so: git remote rename NAME upstream"
            raise FloppyError(f"{commit.title} came from another remote, and is not rewritten", hint)


class _Rewriter:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._repo = checkout.repo
        # What each commit became. One that held only memory becomes its parent, or None at the root.
        self.copies: dict[str, str | None] = {}
        # Watched files that a wrap took. They wait for the last commit, like the memory.
        self._waiting: set[str] = set()

    def rewrite(self, commit: Commit) -> None:
        repo, checkout = self._repo, self._checkout
        parents = list(dict.fromkeys(filter(None, (self.copies.get(p, p) for p in commit.parents))))
        latest = repo.newest_of(parents)
        inherited = self._memory_of(latest)
        guards = (checkout, checkout.configured_by(CommitView(repo, commit.oid)))
        since = changes.between(repo, inherited, commit.oid)
        paths = {change.path for change in commit.changes}
        self._waiting = self._waiting | paths if trailer.is_wraps(checkout, commit) else self._waiting - paths
        undone = {
            path: old
            for path, old, _ in since
            if path in self._waiting or any(each.is_guarded(path) for each in guards)
        }
        tree = edited_tree(repo, commit.oid, undone)
        if len(latest) < 2 and tree == inherited and (commit.changes or len(commit.parents) > 1):
            self.copies[commit.oid] = next(iter(latest), None)
            return
        # A wrap of 0.1.0 has no trailer, and its message names the notes.
        message = "Update watched files\n" if is_default(commit.message) else None
        self.copies[commit.oid] = copy_commit(repo, commit.oid, tree, parents, message)

    def _memory_of(self, parents: list[str]) -> str:
        """A merge must hold the memory of all its parents, or a later rebase would undo the rest."""
        checkout = self._checkout
        tree = tree_of(checkout.repo, next(iter(parents), None))
        for other in parents[1:]:
            base = common_tree(checkout, parents[0], other)
            ours, theirs = without_code(checkout, base, tree), tree_of(checkout.repo, other)
            tree, _ = merged_memory(checkout, base, ours, theirs, _AnySide(checkout, {}, ""))
        return tree


class _AnySide(Choices):
    """The last commit restores what the user really chose."""

    def pick(self, path: str, sides: Sides) -> str:
        return OURS
