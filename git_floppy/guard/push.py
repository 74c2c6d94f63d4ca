"""Working out which commits a push or a range means, for the guard."""

from git_floppy.base.errors import UsageError
from git_floppy.base.findings import Finding, errors_in
from git_floppy.git.changes import commits
from git_floppy.guard.history import judge_commits
from git_floppy.layout import urls
from git_floppy.memory.checkouts import Checkout


def judge_push(checkout: Checkout, remote: str, url: str, ref_lines: str) -> list[Finding]:
    """`ref_lines` is what git gives pre-push: `local-ref local-id remote-ref remote-id` for each ref."""
    repo = checkout.repo
    updates = [line.rsplit(" ", 3) for line in ref_lines.splitlines() if line.strip()]
    if any(len(update) != 4 for update in updates):
        raise UsageError("the input is not git's list of refs to push", "let `git push` run this hook")
    # An id may be a tag of anything; a deletion has zeros, and the remote's id may be unknown here.
    request = "".join(f"{update[1]}^{{commit}}\n" for update in updates if update[1].strip("0"))
    answers = (
        repo.git.text("cat-file", "--batch-check", stdin=request.encode()).splitlines() if request else []
    )
    tips = [answer.split()[0] for answer in answers if answer.split()[1] == "commit"]
    if not tips:
        return []
    names = [name for name, known in repo.remotes.items() if name == remote or _is_same(known, url)]
    known = [update[3] for update in updates if update[3].strip("0")] + [f"--remotes={n}" for n in names]

    def judged(*also_known: str) -> list[Finding]:
        outgoing = commits(repo, "--ignore-missing", *tips, "--not", *known, *also_known)
        return judge_commits(checkout, outgoing, tips)

    findings = judged()
    tracking = [f"refs/remotes/{name}" for name in names]
    if errors_in(findings) and not (tracking and repo.git.run("for-each-ref", "--count=1", *tracking)):
        return judged(*_branches_at(checkout, url))
    return findings


def _branches_at(checkout: Checkout, url: str) -> list[str]:
    """A remote that was never fetched, such as a new fork, may have most of the history already."""
    from git_floppy.git.network import run_remote

    done = run_remote(
        checkout.repo.git, ["ls-remote", "--heads", "--", url], checkout.config.network_timeout_s
    )
    return [line.split()[0].decode() for line in done.stdout.splitlines()]


def judge_range(checkout: Checkout, revisions: str) -> list[Finding]:
    """`A..B`. A forge gives zeros for A on a new branch, which means all of B's history."""
    start, dots, end = revisions.replace("...", "..").partition("..")
    if not dots:
        raise UsageError(f"{revisions} is not a range", "write it as A..B, such as origin/main..HEAD")
    tip = _commit(checkout, end or "HEAD")
    known = [] if start and not start.strip("0") else [_commit(checkout, start or "HEAD")]
    return judge_commits(checkout, commits(checkout.repo, tip, "--not", *known), [tip])


def _commit(checkout: Checkout, revision: str) -> str:
    if oid := checkout.repo.commit(revision):
        return oid
    raise UsageError(f"{revision} is not a commit in this repository", "in a shallow clone, fetch it first")


def _is_same(url: str, other: str) -> bool:
    return urls.canonical(url) == urls.canonical(other)
