"""Working out which commits a push or a range means, for the guard."""

from collections.abc import Sequence
from contextlib import suppress

from git_floppy.base.errors import UsageError
from git_floppy.base.findings import Finding, errors_in
from git_floppy.base.text import command
from git_floppy.git.changes import History, commit_ids, commits
from git_floppy.git.proposed import record_proposed
from git_floppy.git.run import GitError
from git_floppy.guard.history import HistoryJudge
from git_floppy.guard.owners import other_owners, with_owners_findings
from git_floppy.guard.proposals import judge_proposals
from git_floppy.guard.retracted import Retracted
from git_floppy.guard.undone import undone_by_merging
from git_floppy.memory.checkouts import Checkout
from git_floppy.privacy.audience import already_has, has_at_new_url


def judge_push(checkout: Checkout, remote: str, url: str, ref_lines: str) -> list[Finding]:
    """`ref_lines` is what git gives pre-push: `local-ref local-id remote-ref remote-id` for each ref."""
    repo = checkout.repo
    updates = [line.rsplit(" ", 3) for line in ref_lines.splitlines() if line.strip()]
    if any(len(update) != 4 for update in updates):
        raise UsageError("the input is not git's list of refs to push", "let `git push` run this hook")
    # An id may be a tag of anything; a deletion has zeros, and the remote's id may be unknown here.
    tips = {
        update[2]: oid
        for update in updates
        if update[1].strip("0") and (oid := repo.objects.commit(update[1]))
    }
    replaced = [update[3] for update in updates if update[3].strip("0")]
    tags = [oid for ref, oid in tips.items() if ref.startswith("refs/tags/")]
    branches = [oid for ref, oid in tips.items() if not ref.startswith("refs/tags/")]
    # A tag on a commit that leads to another of these is judged as a part of that history.
    newest = repo.newest_of([*branches, *dict.fromkeys(tags)]) if tags else []
    findings = judge_outgoing(checkout, [*branches, *newest], remote, replaced, Retracted(checkout.layout))
    heads = {
        ref.removeprefix("refs/heads/"): oid for ref, oid in tips.items() if ref.startswith("refs/heads/")
    }
    if not errors_in(findings):
        findings += judge_proposals(checkout, remote, heads, may_ask=True)
    if not errors_in(findings):
        record_proposed(repo, heads)
    return findings


def judge_outgoing(
    checkout: Checkout,
    tips: Sequence[str],
    remote: str,
    replaced: Sequence[str],
    retracted: Retracted,
    *,
    may_ask: bool = True,
    present: History | None = None,
) -> list[Finding]:
    """The commits that a remote lacks. Before anything is refused, the remote is asked what it has.

    `present` is its answer, if it has just been asked.
    """
    repo = checkout.repo
    if may_ask and not present:
        present = has_at_new_url(repo, remote, checkout.config.network_timeout_s)

    def known(**asking: float) -> History:
        return (present or already_has(repo, remote, **asking)).plus(replaced)

    def findings() -> list[Finding]:
        found = judge.findings(tips, history, replaced)
        for owner, other in others.items():
            found = with_owners_findings(checkout, found, owner, other.findings(tips, history, replaced))
        return found

    history = known()
    lacking = commits(repo, tips, history)
    judge = HistoryJudge(checkout, lacking, retracted, answered=remote if present else "")
    owners = other_owners(checkout, (change.path for commit in lacking for change in commit.changes))
    others = {owner: HistoryJudge(owner, lacking, Retracted(owner.layout)) for owner in owners}
    found = findings()
    if may_ask and not present and errors_in(found):
        with suppress(GitError):
            history = known(ask_within_s=checkout.config.network_timeout_s)
            remaining = commit_ids(repo, tips, history)
            for each in (judge, *others.values()):
                each.narrow_to(remaining)
            return findings()
    return found


def judge_range(checkout: Checkout, revisions: str) -> list[Finding]:
    """`A..B`. A forge gives zeros for A on a new branch, which means all of B's history."""
    start, dots, end = revisions.replace("...", "..").partition("..")
    if not dots:
        raise UsageError(f"{revisions} is not a range", "write it as A..B, such as origin/main..HEAD")
    tip = _commit(checkout, end or "HEAD")
    known = [] if start and not start.strip("0") else [_commit(checkout, start or "HEAD")]
    judge = HistoryJudge(checkout, commits(checkout.repo, [tip], History(known)), Retracted(checkout.layout))
    pull = command("git", "merge", start or "HEAD")
    undone = (finding for base in known for finding in undone_by_merging(checkout, tip, base, pull))
    return [*undone, *judge.findings([tip], History(known))]


def _commit(checkout: Checkout, revision: str) -> str:
    if oid := checkout.repo.commit(revision):
        return oid
    raise UsageError(f"{revision} is not a commit in this repository", "in a shallow clone, fetch it first")
