"""Deciding what a restore creates, overwrites, deletes and leaves alone."""

import os
from collections.abc import Collection
from typing import NamedTuple

from git_floppy.base.errors import FloppyError
from git_floppy.base.paths import ancestors, below, is_within
from git_floppy.checkpoints.blobs import read_record
from git_floppy.checkpoints.catalog import Checkpoint, Details, contents, details
from git_floppy.checkpoints.compare import differences
from git_floppy.checkpoints.ignored import ignored_then
from git_floppy.checkpoints.obstacles import Obstacles
from git_floppy.checkpoints.records import entry_of
from git_floppy.checkpoints.snapshot import Snapshot
from git_floppy.checkpoints.store import Store
from git_floppy.checkpoints.workspace import folders_of, is_repository
from git_floppy.config.layers import CONFIG_PATH
from git_floppy.git.changes import Change


class RestorePlan(NamedTuple):
    # From the present state to the checkpoint.
    changes: list[Change]
    # The paths that cannot be restored, each with the reason.
    blocked: dict[str, str]
    # What differs, and is left as it is on purpose.
    memory: list[str]
    ignored: list[str]
    nested: list[str]

    def by_action(self) -> dict[str, list[str]]:
        return {
            "create": [change.path for change in self.changes if not change.old],
            "overwrite": [change.path for change in self.changes if change.old and change.new],
            "delete": [change.path for change in self.changes if not change.new],
        }


def make_plan(
    store: Store, target: Checkpoint, paths: list[str], present: Snapshot, restored: Collection[str]
) -> RestorePlan:
    """`paths` narrows the restore. `restored` are files that an earlier restore made, and may take back."""
    top = store.repo.top
    then, held, now = details(store, target), contents(store, target), present.records.entries()
    _require_held(target, paths, [*held, *now])
    asked = set(paths or [""])
    changes = [change for change in differences(now, held) if _is_under(change.path, asked)]

    kept_memory = _kept_memory(store, then, paths, changes, restored)
    nested = {*then.nested, *present.nested, *_ignored_repositories(top, changes, now)}
    changes = [c for c in changes if c.path not in kept_memory and not (c.old and _is_under(c.path, nested))]

    ignored = ignored_then(store, held, [c.path for c in changes if not c.new and c.path not in restored])
    changes, blocked = _without_blocked(top, [c for c in changes if c.path not in ignored], nested)
    relevant = [folder for folder in nested if _touches(folder, asked)]
    return RestorePlan(changes, blocked, sorted(kept_memory), sorted(ignored), sorted(relevant))


def _is_under(path: str, folders: Collection[str]) -> bool:
    return path in folders or any(folder in folders for folder in ancestors(path))


def _touches(path: str, folders: Collection[str]) -> bool:
    return any(is_within(path, folder) or is_within(folder, path) for folder in folders)


def _require_held(target: Checkpoint, paths: list[str], known: list[str]) -> None:
    places = {"", *known, *folders_of(known)}
    if missing := next((path for path in paths if path not in places), None):
        raise FloppyError(
            f"checkpoint {target.id} holds nothing at {missing}",
            "ignored files, nested repositories and a memory outside the workspace are in no checkpoint; "
            f"see what differs: git floppy checkpoint diff {target.id}",
        )


def _kept_memory(
    store: Store, then: Details, paths: list[str], changes: list[Change], restored: Collection[str]
) -> set[str]:
    """The changes to the memory that were not asked for by name."""
    folders = _memory_folders(store.repo.top, {then.memory_dir, store.config.memory_dir})
    named = {path for path in paths if _is_under(path, folders)}
    kept = {c.path for c in changes if _touches(c.path, folders) and not _is_under(c.path, named)}
    # These two lie among the code and may go with it, so a missing one does come back.
    status = (c.path for c in changes if c.old and c.path == store.config.statuses_now)
    wiring = (c.path for c in changes if not c.new and c.path == CONFIG_PATH)
    return kept | {
        path
        for path in (*status, *wiring)
        if not (path in paths or path in restored or _is_under(path, named))
    }


def _memory_folders(top: str, typed: set[str]) -> set[str]:
    """A `memory_dir` that is a symlink may lead to another folder of the workspace."""
    real = (below(os.path.realpath(f"{top}/{folder}"), top) for folder in typed)
    return typed | set(filter(None, real))


def _ignored_repositories(top: str, changes: list[Change], now: Collection[str]) -> set[str]:
    """The nested repositories, at or above a file to be created, that git does not list."""
    created = [change.path for change in changes if not change.old]
    places = folders_of(created).union(created) - folders_of(now)
    return {
        place
        for place in places
        if is_repository(top, place) and os.path.realpath(f"{top}/{place}") == f"{top}/{place}"
    }


def _without_blocked(
    top: str, changes: list[Change], nested: set[str]
) -> tuple[list[Change], dict[str, str]]:
    obstacles = Obstacles(top, (change.path for change in changes if not change.new))
    repositories = {folder for folder in nested if is_repository(top, folder)}
    possible, blocked = [], {}
    for change in changes:
        if change.old:
            possible.append(change)
        elif _is_under(change.path, repositories):
            blocked[change.path] = "a nested repository is in its place"
        elif (obstacle := obstacles.find(change.path)) is None:
            possible.append(change)
        elif obstacle != change.path:
            blocked[change.path] = f"{obstacle} is in the way, and is not this restore's to remove"
        elif (record := read_record(top, obstacle)) is None or entry_of(record) != change.new:
            blocked[change.path] = "the file there is ignored or special, so no checkpoint would hold it"
    return possible, blocked
