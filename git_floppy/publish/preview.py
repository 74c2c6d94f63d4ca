"""What a wrap would do, found by rehearsing it."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import NamedTuple

from git_floppy.base.findings import ERROR, WARNING, Finding, condensed, errors_in
from git_floppy.base.locks import locked_folders
from git_floppy.base.text import one_line
from git_floppy.commit.making import rehearse_commit
from git_floppy.commit.next_commit import NextCommit
from git_floppy.commit.request import Request
from git_floppy.git import changes
from git_floppy.git.patch import changed_lines
from git_floppy.guard.judge import distinct
from git_floppy.layout.resolver import Layout
from git_floppy.lint.rules import lint_memory
from git_floppy.memory.checkouts import Checkout
from git_floppy.memory.interrupted import steady_memory
from git_floppy.privacy.secrets import holds_a_secret
from git_floppy.publish.actions import Rehearsal
from git_floppy.publish.drafts import DraftFile, drafts_in
from git_floppy.publish.options import Options
from git_floppy.publish.outgoing import pending_commits, watched_in
from git_floppy.publish.publishers import publisher_for
from git_floppy.publish.survey import RepositoryState
from git_floppy.publish.wrap import available_checkouts, obstacles, planned
from git_floppy.views.stored import CommitView
from git_floppy.views.view import View

_HIDDEN = "(not shown, as it holds a secret)"


class Preview(NamedTuple):
    """One repository: what a wrap would commit, and all that the remote lacks, committed or not."""

    name: str
    path: str
    files: list[str]
    diff: str
    outgoing: list[str]
    outgoing_diff: str
    # In a store, the uncommitted files of other projects.
    other_changes: int


class Checked(NamedTuple):
    repositories: list[Preview]
    # An error here would refuse the wrap.
    findings: list[Finding]
    # What would then keep the commits from the remote, as `wrap` would report it.
    obstacles: list[Finding]
    remarks: list[str]
    # The commit would stay behind the user's own, until their next push.
    would_wait: bool

    @property
    def ok(self) -> bool:
        return not errors_in(self.findings)


def check(layout: Layout, request: Request, options: Options) -> Checked:
    every = available_checkouts(layout)
    git_dirs = (checkout.repo.common_dir for checkout in every)
    with locked_folders(git_dirs, layout.config.lock_timeout_ms), steady_memory(layout), ExitStack() as stack:
        for checkout in every:
            stack.enter_context(checkout.repo.rehearsal())
        plan = planned(layout, every, request)
        is_refused = bool(errors_in(plan.findings))
        previews, publishers = [], []
        for next_commit in plan.commits:
            made = rehearse_commit(next_commit) if next_commit.taken else None
            actions = Rehearsal(next_commit.checkout, made or next_commit.head, next_commit.taken)
            if not is_refused:
                publishers.append(publisher_for(actions, options, plan.retracted, made))
                publishers[-1].run()
            previews.append(_preview(next_commit, actions.pushed or actions.head()))
        held = errors_in(obstacles(layout, publishers))
    rest = [
        f.as_warning("not part of this change") if f.severity == ERROR else f for f in lint_memory(layout)[0]
    ]
    warnings = (
        f._replace(severity=WARNING, rule="would-hold" if f.rule == "unpublished" else f.rule) for f in held
    )
    findings = [*condensed(distinct([*plan.findings, *rest])), *warnings]
    return Checked(previews, findings, held, plan.remarks, any(each.is_waiting for each in publishers))


def _preview(next_commit: NextCommit, tip: str | None) -> Preview:
    checkout, repo = next_commit.checkout, next_commit.repo
    standing = RepositoryState(next_commit)
    paths, base, drafts = [], None, []
    if (
        tip
        and standing.remote
        and (pending := pending_commits(checkout, tip, standing.remote, standing.upstream))
    ):
        base, watched = next(iter(changes.bases(checkout.repo, pending)), None), watched_in(checkout, pending)
        drafts = list(drafts_in(checkout, pending))
        changed = (change.path for change in changes.between(repo, base, tip))
        paths = [path for path in changed if not checkout.is_code_path(path) or path in watched]
    return Preview(
        checkout.name,
        repo.top,
        sorted(map(checkout.typed, next_commit.taken)),
        _diff(checkout, next_commit.before, next_commit.after, sorted(next_commit.taken)),
        sorted(map(checkout.typed, {*paths, *(draft.path for draft in drafts)})),
        _diff(checkout, CommitView(repo, base), CommitView(repo, tip), paths) + _shown(checkout, drafts),
        len(next_commit.foreign),
    )


def _diff(checkout: Checkout, before: View, after: View, paths: Iterable[str]) -> str:
    lines = []
    for path in paths:
        typed, old, new = one_line(checkout.typed(path)), before.read(path), after.read(path)
        lines += [
            f"--- {'/dev/null' if old is None else typed}",
            f"+++ {'/dev/null' if new is None else typed}",
        ]
        if not (isinstance(old, bytes | None) and isinstance(new, bytes | None)):
            lines.append("(not shown)")
        else:
            lines += [_HIDDEN] if holds_a_secret(old, new) else changed_lines(old, new)
    return "".join(f"{line}\n" for line in lines)


def _shown(checkout: Checkout, drafts: Iterable[DraftFile]) -> str:
    lines = []
    for commit, path, text in drafts:
        lines += [one_line(f"--- only in commit {commit.title}"), one_line(f"+++ {checkout.typed(path)}")]
        whole = CommitView(checkout.repo, commit.oid).read_whole(path)
        is_hidden = holds_a_secret(None, whole)
        lines += [_HIDDEN] if is_hidden else changed_lines(None, b"\n".join(text))[1:]
    return "".join(f"{line}\n" for line in lines)
