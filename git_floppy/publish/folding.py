"""Folding a wrap's unpushed commits into their net change, so that no draft ever leaves."""

from collections.abc import Sequence

from git_floppy.commit.message import default_message, is_default
from git_floppy.git import changes
from git_floppy.git.changes import Change, Commit
from git_floppy.git.committing import copy_commit
from git_floppy.guard import trailer
from git_floppy.memory.checkouts import Checkout
from git_floppy.publish.outgoing import is_users_own, watched_in
from git_floppy.views.stored import CommitView


def foldable(checkout: Checkout, unpushed: Sequence[Commit]) -> list[Commit]:
    """The commits from the first wrap on, as far as none of the user's own is built on them."""
    built_on: set[str] = set()
    for commit in reversed(unpushed):
        if commit.oid in built_on or is_users_own(checkout, commit):
            built_on.update((commit.oid, *commit.parents))
    run: dict[str, Commit] = {}
    for commit in unpushed:
        if commit.oid not in built_on and (trailer.is_wraps(checkout, commit) or run.keys() & commit.parents):
            run[commit.oid] = commit
    return list(run.values()) if len(run) > 1 else []


def folded(checkout: Checkout, run: Sequence[Commit]) -> str:
    """The commit to put in place of the last of `run`, with the same files."""
    repo, head, inside = checkout.repo, run[-1].oid, {commit.oid for commit in run}
    parents = repo.newest_of(
        list(dict.fromkeys(p for commit in run for p in commit.parents if p not in inside))
    )
    first, *others = [changes.between(repo, parent, head) for parent in parents] or [
        changes.between(repo, None, head)
    ]
    differing = [{change.path for change in each} for each in others]
    net = [change for change in first if all(change.path in each for each in differing)]
    has_drafts = any(
        _is_draft(checkout, change, [head, *parents]) for commit in run for change in commit.changes
    )
    # A commit that someone made by hand stays as it is, unless that would publish a draft.
    is_ours = all(trailer.is_wraps(checkout, commit) for commit in run)
    code = {change.path for change in net if checkout.is_code_path(change.path)}
    if not (is_ours or has_drafts) or code - watched_in(checkout, run):
        return head
    if len(parents) == 1 and not net:
        return parents[0]
    # A message that someone wrote may be about what was taken back.
    written = [] if has_drafts else [c.message for c in run if not (is_default(c.message) or c.is_merge)]
    message = _message(default_message(checkout, net), written, run)
    tree = repo.objects.root_tree(head)
    return copy_commit(repo, run[0].oid, tree, parents, trailer.stamped(checkout, message, net))


def _is_draft(checkout: Checkout, change: Change, ends: Sequence[str]) -> bool:
    """Whether a version has a name or a line that is neither published nor meant to be."""
    if not (change.new and change.new.is_file):
        return False
    kept = [CommitView(checkout.repo, commit).read_whole(change.path) for commit in ends]
    lines = set(checkout.repo.objects.read(change.new.oid).splitlines())
    return all(each is None for each in kept) or bool(
        lines.difference(*((each or b"").splitlines() for each in kept))
    )


def _message(default: str, written: Sequence[str], run: Sequence[Commit]) -> str:
    """Sign-offs stay, and so does the id by which Gerrit knows a change."""
    lines = list(dict.fromkeys(line for commit in run for line in trailer.trailers(commit.message)))
    credits = [line for line in lines if line.partition(":")[0].lower().endswith("-by")]
    change_ids = [line for line in lines if line.startswith("Change-Id:")]
    kept = {*credits, *change_ids}
    bodies = (
        "\n".join(
            line for line in each.split("\n") if line not in kept and not line.startswith(trailer.KEY)
        ).strip()
        for each in written
    )
    return trailer.with_trailers("\n\n".join(dict.fromkeys([*bodies, default])), credits + change_ids[:1])
