"""`status`."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.text import redacted
from git_floppy.commit.main_checkout import waiting_findings
from git_floppy.git.changes import last_changed
from git_floppy.githooks.health import hook_findings
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PRIVATE
from git_floppy.lint.gauges import gauges
from git_floppy.lint.rules import status_text
from git_floppy.memory.corpus import open_corpus
from git_floppy.memory.sizes import Use
from git_floppy.publish.outgoing import push_policy
from git_floppy.publish.survey import RepositoryState, standings
from git_floppy.store.health import old_link, outside_git, wiring_findings


class RepositoryStatus(NamedTuple):
    """`ahead` and `behind` are as of the last fetch."""

    name: str
    path: str
    branch: str | None
    upstream: str | None
    ahead: int
    behind: int
    unwrapped: list[str]
    unpublished: list[str]
    remote: str | None
    push: str
    # In a store, the uncommitted files of other projects.
    other_changes: int
    # Those of `unpublished` that go out with the user's next push.
    waiting: list[str]
    # What has gone to `review_branch`, and has yet to land.
    in_review: list[str]
    review_branch: str | None


class StoreStatus(NamedTuple):
    setting: str
    url: str
    wired: bool
    # The link to it, and the verb that wires it.
    view: str
    verb: str


class MemoryStatus(NamedTuple):
    notes: int
    quota: list[Use]
    has_quota_lock: bool
    status_file: str
    has_status_file: bool
    # None if it is missing or was never committed.
    status_age_days: int | None


class Status(NamedTuple):
    repositories: list[RepositoryStatus]
    stores: list[StoreStatus]
    # The scopes that no store has: where each is, by its typed path.
    places: dict[str, str]
    # None when the project's memory cannot be used.
    memory: MemoryStatus | None
    hooks: str
    findings: list[Finding]


def status(layout: Layout) -> Status:
    every, config = standings(layout), layout.config
    hooks = [] if config.local_only else hook_findings(layout)
    findings = [*config.findings, *wiring_findings(layout), *outside_git(layout, WARNING), *hooks]
    findings += [*old_link(layout), *waiting_findings(layout)]
    findings += [
        f for each in every for f in (*each.next_commit.unseen(), *each.next_commit.unreadable_folders())
    ]
    return Status(
        list(map(_repository, every)),
        [StoreStatus(s.setting, redacted(s.url), not s.problem, s.view, s.verb) for s in layout.stores],
        _places(layout),
        None if layout.project.problem else _memory(layout, every),
        "left alone" if config.local_only else "need attention" if hooks else "installed",
        [finding._replace(severity=WARNING) for finding in findings],
    )


def _repository(standing: RepositoryState) -> RepositoryStatus:
    return RepositoryStatus(
        standing.checkout.name,
        standing.repo.top,
        standing.branch,
        standing.upstream and str(standing.destination),
        len(standing.pending),
        standing.behind,
        standing.unwrapped,
        standing.unpublished if standing.remote else [],
        standing.remote,
        push_policy(standing.checkout),
        len(standing.next_commit.foreign),
        standing.unpublished if standing.remote and standing.is_waiting else [],
        standing.in_review,
        standing.review and str(standing.review),
    )


def _places(layout: Layout) -> dict[str, str]:
    places = {}
    if not layout.public_store and not layout.project.problem:
        places[layout.project.typed] = f"in {layout.project.root}"
    if not layout.private_store:
        inactive = (
            "; private_repo is not wired here (run: git floppy workplace)"
            if layout.config.private_repo
            else ""
        )
        places[layout.scopes[PRIVATE].typed] = f"on this machine only{inactive}"
    return places


def _memory(layout: Layout, every: Sequence[RepositoryState]) -> MemoryStatus:
    corpus = open_corpus(layout, layout.project)
    is_there = status_text(layout) is not None or layout.repo.may_be_sparse
    sizes = (len(corpus.note_paths), gauges(layout, corpus), corpus.quota is not None)
    return MemoryStatus(
        *sizes, layout.config.statuses_now, is_there, _status_age(every) if is_there else None
    )


def _status_age(every: Sequence[RepositoryState]) -> int | None:
    """From git's history: a clone or a checkout resets the time of a file."""
    for standing in every:
        path, head = standing.checkout.status, standing.next_commit.head
        if path and head:
            if path in standing.next_commit.changed:
                return 0
            changed = last_changed(standing.repo, head, path)
            return None if changed is None else max(0, int(time.time() - changed) // 86400)
    return None
