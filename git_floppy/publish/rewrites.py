"""Histories that lack commits which they once had. The reflogs remember, so each run finds that anew."""

from collections.abc import Sequence

from git_floppy.base.errors import FloppyError
from git_floppy.base.text import command, count
from git_floppy.git import changes, reflog
from git_floppy.git.changes import Commit, History
from git_floppy.memory.checkouts import Checkout
from git_floppy.privacy.audience import already_has
from git_floppy.publish.outgoing import concerns_memory, listed
from git_floppy.publish.remote import Destination
from git_floppy.views.stored import CommitView


class Rewritten(FloppyError):
    """The remote no longer has commits that it once had. `last` is the last of them that we have."""

    def __init__(self, message: str, hint: str, last: str) -> None:
        super().__init__(message, hint)
        self.last = last


def check_none_dropped(checkout: Checkout, remote: str, pending: Sequence[Commit]) -> None:
    """A branch that began before the default branch was purged would bring back what was purged."""
    repo, head = checkout.repo, pending[-1].oid
    if not checkout.is_code or not (default := repo.default_branch(remote)):
        return
    name = f"{remote}/{default}"
    once_theirs = repo.fork_point(f"refs/remotes/{name}", head)
    if once_theirs and once_theirs in changes.commit_ids(repo, [head], already_has(repo, remote)):
        hint = f"to leave them behind, run: {command('git', 'rebase', '--onto', name, once_theirs[:12])}"
        raise FloppyError(f"this branch has commits that were dropped from {name} by a rewrite", hint)


def check_no_note_purged(checkout: Checkout, remote: str, pending: Sequence[Commit]) -> None:
    """Nor may a stacked branch bring back a note that was forced off the branch below it."""
    repo = checkout.repo
    once = reflog.once_tracked(repo, remote) if checkout.is_code else {}
    if not (pushed := [commit for commit in pending if commit.oid in once]):
        return
    lacking = changes.commit_ids(repo, [pending[-1].oid], already_has(repo, remote))
    for commit in (each for each in pushed if each.oid in lacking and each.parents):
        ref = once[commit.oid]
        tips = filter(None, (repo.objects.commit(ref), *repo.default_tips(remote)))
        views = [CommitView(repo, tip) for tip in tips]
        for path in (c.path for c in commit.changes if not c.old and checkout.note_at(c.path)):
            if CommitView(repo, pending[-1].oid).exists(path) and not any(
                view.exists(path) for view in views
            ):
                name, onto = ref.removeprefix("refs/remotes/"), f"{commit.oid[:12]}^"
                rebase = command("git", "rebase", "--onto", onto, commit.oid[:12])
                hint = f"to leave it behind, run: {rebase}\nto publish it again, run: git push"
                raise FloppyError(f"this branch has {path}, which a rewrite dropped from {name}", hint)


def check_remote_not_rewritten(
    checkout: Checkout, destination: Destination, head: str, upstream: str | None
) -> None:
    repo, git = checkout.repo, command(*checkout.git_command)
    if upstream is None:
        if checkout.store and destination.last_seen():
            hint = "to publish the notes here again, run: git floppy sync --rejoin"
            raise Rewritten(f"the branch {destination} was deleted on the remote", hint, head)
        return
    once_theirs = repo.fork_point(destination.tracking_ref, head)
    if once_theirs and not repo.is_ancestor(once_theirs, upstream):
        if repo.is_shallow() and not repo.merge_bases(once_theirs, upstream):
            message = f"this clone is too shallow to show how {destination} follows from this branch"
            raise FloppyError(message, f"run `{git} fetch --unshallow`, then wrap again")
        hint = "to put them back on top of its new history, run: git floppy sync --rejoin"
        if not checkout.store:
            hint = (
                f"to drop those here too, run `{git} pull --rebase`; to keep them, "
                f"`{git} pull --no-rebase` and `{git} push`"
            )
        message = f"the history of {destination} was rewritten; the notes here are untouched"
        dropped = changes.commits(repo, [once_theirs], History([upstream]))
        raise Rewritten(listed(f"{message}. It dropped", dropped), hint, once_theirs)


def check_branch_not_rewritten(
    checkout: Checkout, destination: Destination, head: str, upstream: str, *, has_commits: bool
) -> None:
    """Bringing in the remote would undo whatever the rewrite took back.

    Unless it `has_commits` to publish, a branch that only undid a pull is merely behind.
    """
    repo, git = checkout.repo, command(*checkout.git_command)
    once_ours = repo.fork_point(f"refs/heads/{destination.local}", upstream)
    if not (dropped := changes.commits(repo, [once_ours], History([head])) if once_ours else []):
        return
    pushed = reflog.pushed_from_here(repo, destination.tracking_ref, {each.oid for each in dropped})
    if not (has_commits or concerns_memory(checkout, [each for each in dropped if each.oid in pushed])):
        return
    ways = [f"to have that back, run: {git} pull --no-rebase"]
    # A commit of the files as they are would undo others' work too.
    if all(each.oid in pushed for each in dropped):
        ways.append(
            f"to keep the files as they are here, wrap after: {git} reset --soft {dropped[-1].oid[:12]}"
        )
    if once_ours == upstream:
        lease = command(f"--force-with-lease={destination.branch}:{upstream[:12]}")
        ways.append(f"to take that out of the remote's history, for everyone: {git} push {lease}")
    elif news := changes.commits(repo, [upstream], History([head, *filter(None, [once_ours])])):
        ways.append(listed("do not force a push; that would erase what others have added since", news))
    message = (
        f"this branch was rewritten, and lacks {count(len(dropped), 'commit')} of {destination} that it had"
    )
    raise FloppyError(listed(message, dropped), "\n".join(ways))
