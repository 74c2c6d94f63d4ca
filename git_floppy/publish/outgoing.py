"""Which unpushed commits are a wrap's to publish, and what holds them back."""

from collections.abc import Sequence

from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.paths import is_within
from git_floppy.base.text import command, count
from git_floppy.commit.message import is_default
from git_floppy.config.layers import CONFIG_PATH
from git_floppy.git import changes
from git_floppy.git.branches import home_remote, is_on_feature_branch, trunk_tips
from git_floppy.git.changes import Commit, History
from git_floppy.guard.trailer import KEY, is_wraps
from git_floppy.layout.wiring import grants, held_folders
from git_floppy.memory.checkouts import Checkout
from git_floppy.privacy.audience import already_has, source_of

_LISTED_COMMITS = 10
SQUASH_FIRST = "first run `git floppy wrap --squash`, or earlier drafts of the memory may go too"
WAITING = "the notes wait behind your unpushed commits, and go out with your next push"


class Waiting(FloppyError):
    """A wrap stands behind the user's own commits, as it does on any feature branch."""

    def __init__(self, *, has_drafts: bool) -> None:
        message = "an unpushed commit has words that were changed since"
        super().__init__(
            WAITING, None, [Finding("drafts", WARNING, None, message, SQUASH_FIRST)] * has_drafts
        )


def push_policy(checkout: Checkout) -> str:
    return (not checkout.is_code and checkout.config.store_push) or checkout.config.commit_push


def pending_commits(
    checkout: Checkout, head: str | None, remote: str, upstream: str | None, present: History | None = None
) -> list[Commit]:
    """What a branch would gain, even from another branch of the remote. A new one gains what none has."""
    if head is None or head == upstream:
        return []
    known = History([upstream]) if upstream else present
    known = known or (already_has(checkout.repo, remote) if remote else History())
    return changes.commits(checkout.repo, [head], known)


def is_users_own(checkout: Checkout, commit: Commit) -> bool:
    """Whether a commit is for its author to push: it is not a wrap's, and is not just memory.

    The settings and the status file count as memory only in the commit that brings them into the project.
    """
    if is_wraps(checkout, commit):
        return False
    paths = {change.path for change in commit.changes}
    if any(map(checkout.is_code_path, paths)):
        return True
    if checkout.is_store:
        return False
    changes_more = any(c.path in (CONFIG_PATH, checkout.status) and c.old for c in commit.changes)
    is_unmarked_wrap = KEY not in commit.message and is_default(
        checkout, commit.message
    )  # as 0.1.0 made them
    return not (commit.is_merge or is_unmarked_wrap) and (changes_more or paths <= {CONFIG_PATH})


def concerns_memory(checkout: Checkout, pending: Sequence[Commit]) -> bool:
    """Whether there is anything of a wrap's to publish, and not just the user's own unpushed work."""
    return any(
        (checkout.is_store and not commit.changes)
        or is_wraps(checkout, commit)
        or not all(checkout.is_code_path(c.path) for c in commit.changes)
        for commit in pending
    )


def watched_in(checkout: Checkout, commits: Sequence[Commit]) -> set[str]:
    """The files outside the memory that wraps among these commits took."""
    paths = (change.path for commit in commits if is_wraps(checkout, commit) for change in commit.changes)
    return set(filter(checkout.is_code_path, paths))


def without_pulled(checkout: Checkout, remote: str, pending: Sequence[Commit]) -> list[Commit]:
    """Without the code that the remote's default branch has: that is nobody's unpushed work."""
    if not any(is_users_own(checkout, commit) for commit in pending):
        return list(pending)
    remotes = (remote, source_of(checkout.repo, remote))
    known = History(sorted({tip for each in remotes for tip in checkout.repo.default_tips(each)}))
    lacking = changes.commit_ids(checkout.repo, [pending[-1].oid], known)
    return [commit for commit in pending if commit.oid in lacking]


def users_own(
    checkout: Checkout, pending: Sequence[Commit], upstream: str | None, trunk: Sequence[str] = ()
) -> list[Commit]:
    """Code that is as the `trunk` has it is nobody's own."""
    own = [commit for commit in pending if is_users_own(checkout, commit)]
    merges = [commit for commit in pending if commit.is_merge]
    if own or checkout.is_store or not merges:
        return own
    # A merge can undo the other side's code while differing in nothing from its own.
    repo, head = checkout.repo, pending[-1].oid
    start = next(iter(repo.merge_bases(head, upstream)), None) if upstream else merges[0].parents[0]
    net = changes.between(repo, start, head)
    code = {change.path for change in net if checkout.is_code_path(change.path)}
    for base in (base for tip in trunk if code for base in repo.merge_bases(head, tip)[:1]):
        code &= {change.path for change in changes.between(repo, base, head)}
    return merges if code - watched_in(checkout, pending) else []


def listed(heading: str, commits: Sequence[Commit]) -> str:
    more = [f"and {len(commits) - _LISTED_COMMITS:,} more"] if len(commits) > _LISTED_COMMITS else []
    return "\n".join([f"{heading}:", *(commit.title for commit in commits[:_LISTED_COMMITS]), *more])


def held_by(checkout: Checkout, own: Sequence[Commit], *, has_drafts: bool) -> FloppyError:
    commits = count(len(own), "unpushed commit")
    if push_policy(checkout) == "never":
        message = f"bringing in the remote would rebase {commits} of yours"
        hint = "pull with git, or allow it: git floppy sync --push-code (with `never`, nothing is pushed)"
    else:
        message = f"{commits} of yours would go out too"
        hint = "push them yourself when they are ready, or run: git floppy sync --push-code"
        if has_drafts:
            hint += f"\n{SQUASH_FIRST}"
    return FloppyError(listed(message, own), hint)


def detached_head(checkout: Checkout) -> FloppyError:
    switch = command(*checkout.git_command, "switch", "-c", "NAME")
    hint = f"publish to a branch with `git floppy wrap --branch NAME`, or make one here: {switch}"
    return FloppyError("HEAD is detached, so there is no branch to publish to", hint)


def on_no_branch(checkout: Checkout) -> Finding:
    message = "HEAD is detached, so no branch has this commit, and a checkout would leave it behind"
    return Finding(
        "detached",
        WARNING,
        None,
        message,
        f"keep it: {command(*checkout.git_command, 'switch', '-c', 'NAME')}",
    )


def check_may_hold_back(checkout: Checkout) -> None:
    """Before a commit that must not be published: a push by any project sends all that a clone has."""
    store = checkout.store
    if not store:
        return
    is_held = push_policy(checkout) == "never"
    projects = {folder.rpartition("/")[2] for _, folder, _ in grants(checkout.repo)}
    if is_held and projects - {checkout.config.public_key, checkout.config.private_key}:
        own = f"{checkout.repo.top}--{store.key}"
        hint = command("git", "floppy", "config", "set", "--local", store.override_setting, own)
        message = (
            f"other projects share the clone of {checkout.name}, and would publish what `never` holds back"
        )
        raise UsageError(message, f"give this one a clone of its own: {hint} && git floppy {store.verb}")


def check_none_held_back(checkout: Checkout, pending: Sequence[Commit]) -> None:
    """A project that never publishes may have had the clone to itself when it committed."""
    held = held_folders(checkout.repo) if checkout.store and push_policy(checkout) != "never" else []
    paths = (change.path for commit in pending for change in commit.changes)
    if folder := next((f for path in paths for f in held if is_within(path, f)), None):
        assert checkout.store
        hint = f"publish them from that project, or set {checkout.store.override_setting} for this one"
        raise FloppyError(
            f"its clone has commits to {folder}, whose project holds them back with `never`", hint
        )


def carried_from_review(checkout: Checkout) -> list[Finding]:
    """A branch that began at this clone's default branch, while that had wraps in a rolling pull request."""
    repo = checkout.repo
    if not (checkout.is_code and checkout.config.wrap_branch and is_on_feature_branch(repo)):
        return []
    remote, head = home_remote(repo), repo.commit()
    if not (remote and head and (default := repo.default_branch(remote))):
        return []
    own = changes.commits(repo, [head], History(trunk_tips(repo)))
    once = repo.fork_point(f"refs/heads/{default}", head)
    if not (once and any(commit.oid == once for commit in own)):
        return []
    below = changes.commits(repo, [once], History(trunk_tips(repo)))
    if any(is_users_own(checkout, commit) for commit in below):
        return []
    message = (
        f"this branch has wraps that are meant for {checkout.config.wrap_branch}, and may conflict with it"
    )
    rebase = command("git", "rebase", "--onto", f"{remote}/{default}", once[:12])
    return [Finding("carried", WARNING, None, message, f"to leave them to that branch, run: {rebase}")]
