"""Closing work: guard every repository, then commit to each, then publish each."""

import os
from collections.abc import Sequence

from git_floppy.base import files
from git_floppy.base.errors import Exit, FloppyError
from git_floppy.base.findings import ERROR, Finding, condensed, errors_in
from git_floppy.base.outcome import Outcome
from git_floppy.base.text import count, listing
from git_floppy.commit.message import default_message
from git_floppy.commit.next_commit import NextCommit
from git_floppy.commit.plan import Plan, Request
from git_floppy.git.changes import UNTRACKED
from git_floppy.git.committing import commit_only, reveal_sparse_files
from git_floppy.layout.resolver import Layout
from git_floppy.memory.checkouts import Checkout, checkouts
from git_floppy.privacy.secrets import refuse_secrets
from git_floppy.publish import holds
from git_floppy.publish.locking import locked_for_commit
from git_floppy.publish.options import Options
from git_floppy.publish.publisher import Publication
from git_floppy.store.health import outside_git
from git_floppy.views.stored import CommitView
from git_floppy.views.view import as_text

# A writer that takes no lock can change a file between the check and the commit; it is then wrapped again.
_ROUNDS = 4


class _Commits:
    """What this wrap committed to one repository."""

    def __init__(self) -> None:
        self.last: str | None = None
        self.files: list[str] = []
        self.is_as_judged = True


def wrap(layout: Layout, request: Request, message: str | None, options: Options, out: Outcome) -> None:
    if message is not None:
        refuse_secrets(message, "the commit message")
    every = available_checkouts(layout)
    made = {checkout: _Commits() for checkout in every}
    with locked_for_commit(every, layout.config.lock_timeout_ms):
        try:
            _commit_all(layout, request, message, made, out)
        except FloppyError as error:
            if not any(commits.last for commits in made.values()):
                raise
            out.notice(*error.findings, Finding("uncommitted", ERROR, None, error.message, error.hint))
            out.exit = Exit.PARTIAL
        if not any(commits.last for commits in made.values()):
            out.say("nothing new to commit")
        if options.squash:
            _squash_all(made, out)
    publications = [Publication(t, options, c.last if c.is_as_judged else None) for t, c in made.items()]
    records = publish_all(layout, publications, out)
    for record, commits in zip(records, made.values(), strict=True):
        record |= {"commit": commits.last, "files": commits.files}


def publish_all(layout: Layout, publications: Sequence[Publication], out: Outcome) -> list[dict[str, object]]:
    """Ends with one line that says, for each repository, what was published."""
    findings = []
    for publication in publications:
        publication.run()
        findings += publication.findings
    parts = [f"{p.checkout.name}: {p.summary}" for p in publications]
    if nowhere := outside_git(layout, ERROR):
        findings += nowhere
        parts.append("the memory: not published")
    out.notice(*findings)
    out.say("; ".join(parts))
    if errors_in(findings):
        out.exit = Exit.PARTIAL
    records: list[dict[str, object]] = [
        {
            "name": p.checkout.name,
            "path": p.checkout.repo.top,
            "published": p.is_published,
            "summary": p.summary,
        }
        for p in publications
    ]
    out.data["repositories"] = records
    return records


def available_checkouts(layout: Layout) -> list[Checkout]:
    """Refuses while a repository that holds memory is in the middle of a merge or a rebase."""
    layout.project.require()
    found = checkouts(layout)
    for checkout in found:
        if operation := checkout.repo.operation_under_way():
            hint = f"finish it, or run: {' '.join(checkout.git_command)} {operation} --abort"
            raise FloppyError(f"a {operation} is under way in {checkout.name}", hint)
    return found


def _commit_all(
    layout: Layout, request: Request, message: str | None, made: dict[Checkout, _Commits], out: Outcome
) -> None:
    for checkout in made:
        reveal_sparse_files(checkout.repo, checkout.places)
    for round_number in range(_ROUNDS):
        plan = Plan(layout, list(made), request)
        if errors := errors_in(plan.findings):
            summary = (
                f"{count(len(errors), 'error')}, so nothing {'more ' if round_number else ''}was committed"
            )
            raise FloppyError(summary, None, condensed(plan.findings))
        for next_commit in plan.commits:
            if next_commit.taken:
                holds.check_may_hold_back(next_commit.checkout)
        if round_number == 0:
            out.notice(*condensed(plan.findings), *plan.remarks)
        results = [_commit(p, message, made[p.checkout], out) for p in plan.commits if p.taken]
        if all(results):
            return


def _squash_all(made: dict[Checkout, _Commits], out: Outcome) -> None:
    from git_floppy.publish.squash import squash

    for checkout, commits in made.items():
        if former := squash(checkout):
            commits.last, commits.is_as_judged = checkout.repo.commit(), False
            out.say(f"squashed the unpushed memory of {checkout.name}; the reflog keeps {former[:9]}")


def _commit(next_commit: NextCommit, message: str | None, commits: _Commits, out: Outcome) -> bool:
    """Returns whether the commit holds just what was judged."""
    repo, checkout = next_commit.repo, next_commit.checkout
    originals = {path: files.read_bytes(f"{repo.top}/{path}") for path in next_commit.drafts}
    new = [
        p for p in next_commit.taken if next_commit.codes.get(p) == UNTRACKED or originals.get(p, b"") is None
    ]
    try:
        for path, content in next_commit.drafts.items():
            files.write_bytes(f"{repo.top}/{path}", content)
        commit = commit_only(
            repo, next_commit.head, next_commit.taken, new, message or default_message(next_commit)
        )
    except FloppyError:
        for path, original in originals.items():
            if original is None:
                os.unlink(f"{repo.top}/{path}")
            else:
                files.write_bytes(f"{repo.top}/{path}", original)
        raise
    typed = sorted(map(checkout.typed, next_commit.taken))
    out.say(f"committed {commit[:9]} to {checkout.name}: {listing(typed, 6)}")
    memory = [path for path in next_commit.taken if checkout.is_memory(path)]
    committed = zip(memory, CommitView(repo, commit).read_many(memory), strict=True)
    is_as_judged = all(
        c == next_commit.taken[p] or as_text(c) == as_text(next_commit.taken[p]) for p, c in committed
    )
    commits.last = commit
    commits.files = sorted({*commits.files, *typed})
    commits.is_as_judged &= is_as_judged
    return is_as_judged
