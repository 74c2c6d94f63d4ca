"""Saving a checkpoint."""

import time
from typing import NamedTuple

from git_floppy.base.findings import Finding
from git_floppy.checkpoints.cache import keep_cache
from git_floppy.checkpoints.catalog import Checkpoint, Details, details
from git_floppy.checkpoints.limits import check_limits
from git_floppy.checkpoints.progress import Progress, silent
from git_floppy.checkpoints.snapshot import Snapshot, Survey, survey, take_snapshot
from git_floppy.checkpoints.store import Store
from git_floppy.checkpoints.upkeep import collect_when_due
from git_floppy.checkpoints.writer import Writer
from git_floppy.config.layers import Config
from git_floppy.git.repo import Repo


class Saved(NamedTuple):
    checkpoint: Checkpoint
    details: Details
    snapshot: Snapshot
    # False when the workspace was unchanged; `checkpoint` is then the latest one.
    created: bool
    findings: tuple[Finding, ...] = ()

    @property
    def id(self) -> str:
        return self.checkpoint.id


def save_checkpoint(repo: Repo, config: Config, label: str, progress: Progress = silent) -> Saved:
    """Save the whole workspace, or raise FloppyError or OSError and save nothing."""
    store = Store(repo, config)
    with store.writing():
        found = survey(store)
        check_limits(config, found.paths(), found.sizes())
        saved = save_surveyed(store, found, label, progress)
        return saved._replace(findings=collect_when_due(store))


def save_surveyed(store: Store, found: Survey, label: str, progress: Progress) -> Saved:
    """The caller holds the lock, and has applied whatever limits it wants."""
    latest = found.latest
    with Writer(store) as writer:
        snapshot = take_snapshot(found, writer.add_blob, progress)
        if latest and not snapshot.changes:
            saved = Saved(latest, details(store, latest), snapshot, created=False)
        else:
            described = _describe(store, found, label)
            saved = Saved(
                writer.commit(latest, snapshot.changes, described), described, snapshot, created=True
            )
    keep_cache(store, saved.checkpoint, snapshot.records, snapshot.outline)
    return saved


def _describe(store: Store, found: Survey, label: str) -> Details:
    sizes = found.sizes()
    head, branch = _head_and_branch(store.repo)
    return Details(
        number=found.latest.number + 1 if found.latest else 1,
        label=label,
        time=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        branch=branch,
        head=head,
        files=len(sizes),
        bytes=sum(sizes),
        nested=found.nested,
        memory_dir=store.config.memory_dir,
    )


def _head_and_branch(repo: Repo) -> tuple[str | None, str | None]:
    """In one call, except on an unborn branch."""
    if answer := repo.git.lookup("rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--"):
        head, ref = answer.split("\n")[:2]
        return head, ref.removeprefix("refs/heads/") if ref.startswith("refs/") else None
    return None, repo.branch()
