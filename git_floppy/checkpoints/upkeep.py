"""Pruning checkpoints, and freeing the objects that none of them uses."""

import os
import time

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.locks import lock_descriptor
from git_floppy.checkpoints import journal
from git_floppy.checkpoints.catalog import Checkpoint, checkpoints, details, find
from git_floppy.checkpoints.store import GC_STAMP, Store
from git_floppy.git.run import GitError

_DAY_S = 86400


def select(store: Store, names: list[str], keep: int | None, days: int | None) -> list[Checkpoint]:
    """The checkpoints that meet every condition given."""
    known = checkpoints(store)
    named = {find(known, name) for name in names}
    chosen = [each for each in known[keep:] if each in named or not names]
    if days is not None:
        from datetime import datetime

        limit = time.time() - days * _DAY_S
        chosen = [c for c in chosen if datetime.fromisoformat(details(store, c).time).timestamp() < limit]
    under_way = journal.interrupted(store)
    if under_way and {under_way.target, under_way.undo} & {each.id for each in chosen}:
        message = f"the interrupted restore of {under_way.target} needs a checkpoint that would be pruned"
        raise FloppyError(message, journal.ways_on(store, under_way))
    return chosen


def prune(store: Store, chosen: list[Checkpoint]) -> None:
    request = "".join(f"delete {checkpoint.ref}\n" for checkpoint in chosen).encode()
    with store.writing():
        store.git.detached(lock_descriptor(store.folder)).run("update-ref", "--stdin", stdin=request)


def collect(store: Store) -> None:
    """Repack what the checkpoints use, and drop the rest."""
    store.stamp_gc()
    store.remove_files("", (".tmp",), ("fast_import_crash_",))
    store.remove_files("objects/pack", (".keep",), ("tmp_", ".tmp-"))

    # A git that outlived us without the lock could drop an object that the next save reuses.
    git = store.git.detached(lock_descriptor(store.folder))
    try:
        git.run("pack-refs", "--all")
        git.run("repack", "-a", "-d", "-q", "-n", "--no-write-bitmap-index", "--window-memory=256m")
        git.run("prune", "--expire=now")
    except GitError as error:
        raise FloppyError(error.message, "run: git floppy checkpoint verify") from error


def collect_when_due(store: Store) -> tuple[Finding, ...]:
    """The automatic clean-up. Its failure is a warning, since the save before it has succeeded."""
    interval = store.config.checkpoint_gc_interval_ms
    stamp = (files.read_bytes(store.path(GC_STAMP)) or b"").strip()
    # abs: a stamp from a clock that was wrong must not put the clean-up off for ever.
    if not interval or (stamp.isdigit() and abs(time.time() * 1000 - int(stamp)) < interval):
        return ()
    try:
        collect(store)
    except FloppyError as error:
        return (Finding("checkpoint-gc", WARNING, None, f"the clean-up failed: {error.message}", error.hint),)
    return ()


def disk_usage(store: Store) -> int:
    walk = os.walk(store.path("objects"))
    return sum(os.lstat(f"{folder}/{name}").st_size for folder, _, names in walk for name in names)
