"""The record of the last restore, written before it changes anything, so it can be finished or undone."""

import json
import os
from typing import NamedTuple

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.findings import WARNING, Finding
from git_floppy.base.terminal import is_interactive
from git_floppy.base.text import command
from git_floppy.checkpoints.store import Store

_UNDER_WAY = "restoring.json"
_FINISHED = "restored.json"


class Journal(NamedTuple):
    target: str
    # The checkpoint that holds the state before the restore.
    undo: str
    # The paths that were asked for; none for the whole workspace.
    paths: list[str]
    created: list[str]
    replaced: list[str]


def begin(store: Store, journal: Journal) -> None:
    store.write(_UNDER_WAY, json.dumps(journal._asdict()).encode() + b"\n")


def finish(store: Store) -> None:
    if os.path.exists(store.path(_UNDER_WAY)):
        os.replace(store.path(_UNDER_WAY), store.path(_FINISHED))


def interrupted(store: Store) -> Journal | None:
    return _read(store.path(_UNDER_WAY))


def last_finished(store: Store) -> Journal | None:
    return _read(store.path(_FINISHED))


def restore_command(store: Store, checkpoint_id: str, paths: list[str]) -> str:
    """The command line for a restore, as typed in the current folder by whoever runs this one."""
    typed = [os.path.relpath(f"{store.repo.top}/{path}") for path in paths]
    safe = [f"./{path}" if path.startswith("-") else path for path in typed]
    consent = [] if is_interactive() else ["--yes"]
    return command("git", "floppy", "checkpoint", "restore", checkpoint_id, *safe, *consent)


def ways_on(store: Store, journal: Journal) -> str:
    return (
        f"finish it: {restore_command(store, journal.target, journal.paths)}\n"
        f"or undo it: {restore_command(store, journal.undo, journal.paths)}"
    )


def interruption_warnings(store: Store) -> list[Finding]:
    if journal := interrupted(store):
        message = f"the restore of {journal.target} was interrupted"
        return [Finding("restore-interrupted", WARNING, None, message, ways_on(store, journal))]
    return []


def _read(path: str) -> Journal | None:
    if (data := files.read_bytes(path, limit=None)) is None:
        return None
    try:
        return Journal(**json.loads(data))
    except (ValueError, TypeError):
        raise FloppyError(f"{path} is damaged", "remove it; no checkpoint depends on it") from None
