"""What keeps commits from being published, as far as can be told without the network."""

from collections.abc import Sequence

from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.findings import errors_in
from git_floppy.base.paths import is_within
from git_floppy.base.text import command, count
from git_floppy.git import changes
from git_floppy.git.changes import Commit
from git_floppy.guard.territory import Territory
from git_floppy.layout.wiring import grants, held_folders
from git_floppy.sync.remote import Destination

_LISTED_COMMITS = 10


class Rewritten(FloppyError):
    """The remote no longer has commits that it once had."""


def push_policy(territory: Territory) -> str:
    return (not territory.is_code and territory.config.store_push) or territory.config.commit_push


def pending_commits(
    territory: Territory, head: str | None, remote: str, upstream: str | None
) -> list[Commit]:
    if head is None or head == upstream:
        return []
    return changes.commits(territory.repo, head, "--not", upstream or f"--remotes={remote}")


def concerns_memory(territory: Territory, pending: Sequence[Commit]) -> bool:
    """Whether there is anything of a wrap's to publish, and not just the user's own unpushed work."""
    return any(
        territory.is_store
        or any(territory.is_memory(change.path) for change in commit.changes)
        or (commit.changes and _is_wrappable(territory, commit))
        for commit in pending
    )


def code_commits(territory: Territory, pending: Sequence[Commit], upstream: str | None) -> list[Commit]:
    """The commits that touch more than a wrap may."""
    if territory.is_store:
        return []
    code = [commit for commit in pending if not _is_wrappable(territory, commit)]
    merges = [commit for commit in pending if len(commit.parents) > 1]
    if code or not (merges and upstream):
        return code
    # A merge can undo the other side's code while differing in nothing from its own.
    repo, head = territory.repo, pending[-1].oid
    net = changes.between(repo, repo.git.lookup("merge-base", head, upstream), head)
    return [] if all(territory.may_commit(change.path) for change in net) else merges


def held_by_code(code: Sequence[Commit]) -> FloppyError:
    lines = [commit.title for commit in code[:_LISTED_COMMITS]]
    if len(code) > _LISTED_COMMITS:
        lines.append(f"and {len(code) - _LISTED_COMMITS:,} more")
    message = f"{count(len(code), 'unpushed commit')} of yours would go out too:\n" + "\n".join(lines)
    return FloppyError(message, "push them yourself when they are ready, or run: git floppy sync --push-code")


def detached_head(territory: Territory) -> FloppyError:
    switch = command(*territory.git_command, "switch", "-c", "NAME")
    hint = f"publish to a branch with `git floppy wrap --branch NAME`, or make one here: {switch}"
    return FloppyError("HEAD is detached, so there is no branch to publish to", hint)


def check_outgoing(territory: Territory, head: str, remote: str) -> None:
    """Commits may have been made past the hooks, so they are judged as pre-push would judge them."""
    from git_floppy.guard.history import judge_commits

    outgoing = changes.commits(territory.repo, head, "--not", f"--remotes={remote}")
    if errors := errors_in(judge_commits(territory, outgoing, [head])):
        raise FloppyError("the guard refuses what would be pushed", "mend that, then wrap again", errors)


def check_may_hold_back(territory: Territory) -> None:
    """Before a commit that must not be published: a push by any project sends all that a clone has."""
    store = territory.store
    if not store:
        return
    is_held = push_policy(territory) == "never"
    projects = {folder.rpartition("/")[2] for _, folder, _ in grants(territory.repo)}
    if is_held and projects - {territory.config.public_key, territory.config.private_key}:
        own = f"{territory.repo.top}--{store.key}"
        hint = command("git", "floppy", "config", "set", "--local", store.override_setting, own)
        message = (
            f"other projects share the clone of {territory.name}, and would publish what `never` holds back"
        )
        raise UsageError(message, f"give this one a clone of its own: {hint} && git floppy {store.verb}")


def check_none_held_back(territory: Territory, pending: Sequence[Commit]) -> None:
    """A project that never publishes may have had the clone to itself when it committed."""
    held = held_folders(territory.repo) if territory.store and push_policy(territory) != "never" else []
    paths = (change.path for commit in pending for change in commit.changes)
    if folder := next((f for path in paths for f in held if is_within(path, f)), None):
        assert territory.store
        hint = f"publish them from that project, or set {territory.store.override_setting} for this one"
        raise FloppyError(
            f"its clone has commits to {folder}, whose project holds them back with `never`", hint
        )


def check_not_rewritten(
    territory: Territory, destination: Destination, head: str, upstream: str | None
) -> None:
    """The reflogs remember what each side once had, so this is found again on every later run."""
    repo, git = territory.repo, command(*territory.git_command)
    if upstream is None:
        if territory.store and destination.last_seen():
            hint = "to publish the notes here again, run: git floppy sync --rejoin"
            raise Rewritten(f"the branch {destination} was deleted on the remote", hint)
        return
    once_theirs = repo.git.lookup("merge-base", "--fork-point", destination.tracking_ref, head)
    if once_theirs and not repo.is_ancestor(once_theirs, upstream):
        hint = "to put them back on top of its new history, run: git floppy sync --rejoin"
        if not territory.store:
            hint = (
                f"to follow it, run `{git} pull --rebase`; to keep what it dropped, "
                f"`{git} pull --no-rebase` and `{git} push`"
            )
        raise Rewritten(f"the history of {destination} was rewritten; the notes here are untouched", hint)
    if repo.is_ancestor(upstream, head):
        return
    once_ours = repo.git.lookup("merge-base", "--fork-point", f"refs/heads/{destination.local}", upstream)
    if once_ours and not repo.is_ancestor(once_ours, head):
        hint = f"if that was meant, run `{git} push --force-with-lease`; if not, `{git} pull --rebase`"
        raise FloppyError(f"this branch was rewritten after it was pushed to {destination}", hint)


def _is_wrappable(territory: Territory, commit: Commit) -> bool:
    is_empty = not commit.changes and len(commit.parents) < 2
    return not is_empty and all(territory.may_commit(change.path) for change in commit.changes)
