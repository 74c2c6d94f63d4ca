"""Working out which commits a push or a range means, for the guard."""

from collections.abc import Sequence
from contextlib import suppress

from git_floppy.base.errors import UsageError
from git_floppy.base.findings import Finding, errors_in
from git_floppy.git.changes import History, commit_ids, commits
from git_floppy.git.run import GitError
from git_floppy.guard.history import HistoryJudge
from git_floppy.guard.retracted import Retracted
from git_floppy.memory.checkouts import Checkout
from git_floppy.privacy.audience import already_has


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
    return judge_outgoing(checkout, [*branches, *newest], remote, replaced, Retracted(checkout.layout))


def judge_outgoing(
    checkout: Checkout,
    tips: Sequence[str],
    remote: str,
    replaced: Sequence[str],
    retracted: Retracted,
    *,
    may_ask: bool = True,
) -> list[Finding]:
    """The commits that a remote lacks. Before anything is refused, the remote is asked what it has."""
    repo = checkout.repo

    def known(**asking: float) -> History:
        history = already_has(repo, remote, **asking)
        return history._replace(commits=[*history.commits, *replaced])

    history = known()
    judge = HistoryJudge(checkout, commits(repo, tips, history), retracted)
    findings = judge.findings(tips, history, replaced)
    if may_ask and errors_in(findings):
        with suppress(GitError):
            history = known(ask_within_s=checkout.config.network_timeout_s)
            judge.narrow_to(commit_ids(repo, tips, history))
            return judge.findings(tips, history, replaced)
    return findings


def judge_range(checkout: Checkout, revisions: str) -> list[Finding]:
    """`A..B`. A forge gives zeros for A on a new branch, which means all of B's history."""
    start, dots, end = revisions.replace("...", "..").partition("..")
    if not dots:
        raise UsageError(f"{revisions} is not a range", "write it as A..B, such as origin/main..HEAD")
    tip = _commit(checkout, end or "HEAD")
    known = [] if start and not start.strip("0") else [_commit(checkout, start or "HEAD")]
    judge = HistoryJudge(checkout, commits(checkout.repo, [tip], History(known)), Retracted(checkout.layout))
    return judge.findings([tip], History(known))


def _commit(checkout: Checkout, revision: str) -> str:
    if oid := checkout.repo.commit(revision):
        return oid
    raise UsageError(f"{revision} is not a commit in this repository", "in a shallow clone, fetch it first")
