"""Judging a branch by what a forge will make of it, when it merges that into the default branch."""

from collections.abc import Mapping
from contextlib import suppress

from git_floppy.base.findings import Finding
from git_floppy.base.text import command
from git_floppy.git import changes
from git_floppy.git.changes import History
from git_floppy.git.network import fetch_objects, remote_refs
from git_floppy.git.proposed import was_pushed
from git_floppy.git.run import GitError
from git_floppy.guard.undone import undone_by_merging
from git_floppy.memory.checkouts import Checkout
from git_floppy.privacy.audience import source_of


def judge_proposals(
    checkout: Checkout, remote: str, tips: Mapping[str, str], *, may_ask: bool
) -> list[Finding]:
    """`tips` are what some branches of a remote would become, by name."""
    repo, source = checkout.repo, source_of(checkout.repo, remote)
    default = repo.default_branch(source)
    target = default and repo.objects.commit(f"refs/remotes/{source}/{default}")
    if not (default and target) or (source == remote and default in tips):
        return []
    if may_ask and any(_may_have_landed(checkout, tip, target) for tip in tips.values()):
        target = _present_tip(checkout, source, default) or target
    pull = command(*checkout.git_command, "pull", "--no-rebase", source, default)
    return [finding for tip in tips.values() for finding in undone_by_merging(checkout, tip, target, pull)]


def _may_have_landed(checkout: Checkout, tip: str, target: str) -> bool:
    own = changes.commits(checkout.repo, [tip], History([target]), checkout.places_in_code)
    first = next((commit for commit in own if commit.changes), None)
    return first is not None and was_pushed(checkout.repo, first.oid)


def _present_tip(checkout: Checkout, remote: str, branch: str) -> str | None:
    """No tracking ref moves, as that would defeat `--force-with-lease`."""
    repo, timeout_s, ref = checkout.repo, checkout.config.network_timeout_s, f"refs/heads/{branch}"
    with suppress(GitError):
        oid = remote_refs(repo.git, remote, timeout_s).get(ref)
        if oid and not repo.objects.commit(oid):
            fetch_objects(repo.git, remote, [ref], timeout_s)
        return oid and repo.objects.commit(oid)
    return None
