"""Taking leaks and drafts out of unpushed history, while every file stays as it is."""

import os
from collections.abc import Iterator, Sequence

from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.text import command
from git_floppy.commit.message import default_message
from git_floppy.config.layers import CONFIG_PATH
from git_floppy.formats.keyed_merge import OURS
from git_floppy.git import changes
from git_floppy.git.changes import Commit, History, tree_of
from git_floppy.git.committing import commit_tree, copy_commit
from git_floppy.git.tree_merge import Sides, edited_tree
from git_floppy.guard import trailer
from git_floppy.guard.history import HistoryJudge
from git_floppy.guard.leaks import leaks_in_message
from git_floppy.guard.listing import without_listing
from git_floppy.guard.removed import made_here
from git_floppy.guard.retracted import Retracted
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.withdrawals import MADE_PRIVATE
from git_floppy.merge.choices import Choices
from git_floppy.merge.files import merged_memory
from git_floppy.merge.trees import common_tree, without_code
from git_floppy.privacy.secrets import secrets_in_file
from git_floppy.publish.drafts import drafts_in, made_by_us
from git_floppy.publish.folding import only_here, unsent_drafts
from git_floppy.publish.outgoing import is_users_own, watched_in
from git_floppy.views.stored import CommitView


def squashed(checkout: Checkout, head: str, known: History, retracted: Retracted) -> str:
    """From the first leak or draft on, commits keep only their code, and a last one has the memory.

    `known` is what the remote has. Returns the commit to put in place of `head`.
    """
    repo = checkout.repo
    unpushed = changes.commits(repo, [head], known)
    leaking = _leaking(checkout, unpushed, head, known, retracted)
    if unpushed:
        drafts = drafts_in(checkout, only_here(checkout, unpushed, known, is_squash=True))
        leaking |= {each.commit.oid for each in drafts} & made_by_us(checkout, unpushed)
    # A last wrap by itself would come out as it is: what is wrong with it is still in the files.
    if not leaking or (leaking == {head} and _is_just_its_files(checkout, unpushed[-1], retracted)):
        return head
    if others := _from_other_remotes(checkout, _built_on(unpushed, leaking)):
        hint = "if yours is a fork of that remote, say so: git remote rename NAME upstream"
        raise FloppyError(f"{others[0].title} came from another remote, and is not rewritten", hint)
    return lifted(checkout, unpushed, leaking, retracted)


def without_given_up(
    checkout: Checkout, merge: str, known: History, retracted: Retracted, *, with_drafts: bool
) -> str:
    """A merge would still send the side that lost a choice, in its parent."""
    unpushed = changes.commits(checkout.repo, [merge], known)
    leaking = _leaking(checkout, unpushed, merge, known, retracted)
    leaking |= (
        {each.commit.oid for each in unsent_drafts(checkout, unpushed, known)} if with_drafts else set()
    )
    return lifted(checkout, unpushed, leaking, retracted) if leaking else merge


def _leaking(
    checkout: Checkout, unpushed: Sequence[Commit], tip: str, known: History, retracted: Retracted
) -> set[str]:
    leaks = HistoryJudge(checkout, unpushed, retracted).leaks([tip], known)
    return {commit.oid for commit, _ in leaks} | _earlier_drafts(checkout, unpushed, leaks)


def _is_just_its_files(checkout: Checkout, commit: Commit, retracted: Retracted) -> bool:
    view = CommitView(checkout.repo, commit.oid)
    return trailer.is_wraps(checkout, commit) and not any(leaks_in_message(checkout, view, commit, retracted))


def left_on_other_branches(checkout: Checkout, old: str, new: str) -> Iterator[Finding]:
    """A leak is squashed away even if another branch has its commit, and lacks the corrections after it."""
    repo = checkout.repo
    replaced = changes.commit_ids(repo, [old], History([new]))
    for name, tip in changes.other_heads(repo).items():
        if replaced != changes.commit_ids(repo, [old], History([new, tip])):
            base = repo.merge_bases(old, tip)[0]
            rebase = command(*checkout.git_command, "rebase", "--onto", new[:12], base[:12])
            message = f"{name} still has commits that were squashed here, and would bring their drafts back"
            yield Finding(
                "squashed-here", WARNING, None, message, f"before you merge it, run there: {rebase}"
            )


def buried_drafts(checkout: Checkout, unpushed: Sequence[Commit]) -> set[str]:
    """The wraps with drafts below the user's commits, if lifting them alters no change of those."""
    if not any(is_users_own(checkout, commit) for commit in unpushed):
        return set()
    wraps = {
        each.commit.oid for each in drafts_in(checkout, unpushed) if trailer.is_wraps(checkout, each.commit)
    }
    above = _built_on(unpushed, wraps)
    own, watched = [commit for commit in above if is_users_own(checkout, commit)], watched_in(checkout, above)
    is_mixed = any(checkout.is_guarded(c.path) or c.path in watched for commit in own for c in commit.changes)
    is_plain = own and not is_mixed and not any(commit.is_merge for commit in above)
    return wraps if is_plain and not _from_other_remotes(checkout, above) else set()


def lifted(checkout: Checkout, unpushed: Sequence[Commit], first: set[str], retracted: Retracted) -> str:
    """The commit for the last of `unpushed`, once those from `first` on have left their memory to it."""
    repo, head, rewriter = checkout.repo, unpushed[-1].oid, _Rewriter(checkout, retracted)
    for commit in _built_on(unpushed, first):
        rewriter.rewrite(commit)
    last, tree = rewriter.copies[head], repo.objects.root_tree(head)
    if last and tree == tree_of(repo, last):
        return last
    net = changes.between(repo, last, tree)
    message = trailer.stamped(checkout, default_message(checkout, net), net)
    return commit_tree(repo, tree, [last] if last else [], os.fsencode(message))


def _built_on(commits: Sequence[Commit], first: set[str]) -> list[Commit]:
    """With `first` themselves."""
    found: dict[str, Commit] = {}
    for commit in commits:
        if commit.oid in first or found.keys() & commit.parents:
            found[commit.oid] = commit
    return list(found.values())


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


def _from_other_remotes(checkout: Checkout, commits: Sequence[Commit]) -> list[Commit]:
    """One's own commits may be on a backup. Someone else's that came from another remote stay theirs."""
    own = made_here(checkout.repo, commits)
    return [commit for commit in commits if commit.oid not in own]


class _Rewriter:
    def __init__(self, checkout: Checkout, retracted: Retracted) -> None:
        self._retracted = retracted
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
            if path in self._waiting
            or any(each.is_forbidden(path) or not each.is_code_path(path) for each in guards)
        }
        if CONFIG_PATH in paths and self._keeps_settings(commit):
            undone.pop(CONFIG_PATH, None)
        tree = edited_tree(repo, commit.oid, undone)
        if len(latest) < 2 and tree == inherited and (commit.changes or len(commit.parents) > 1):
            self.copies[commit.oid] = next(iter(latest), None)
            return
        # A commit that was amended or squashed from a wrap still names the notes.
        words = self._retracted.messages.harmless(
            checkout, commit, without_listing(checkout.config, commit.message)
        )
        message = None if words == commit.message else words
        self.copies[commit.oid] = copy_commit(repo, commit.oid, tree, parents, message)

    def _keeps_settings(self, commit: Commit) -> bool:
        """The user's change of them is theirs to push. In the last commit, a wrap would publish it."""
        checkout, settings = self._checkout, CommitView(self._repo, commit.oid).read_whole(CONFIG_PATH)
        was_adopted = any(change.path == CONFIG_PATH and change.old for change in commit.changes)
        return was_adopted and is_users_own(checkout, commit) and not any(secrets_in_file(settings or b""))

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
