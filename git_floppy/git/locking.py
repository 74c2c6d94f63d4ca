"""Changing a repository so that a kill leaves no lock file of git's, which only a person may remove."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from git_floppy.base.locks import locked, wait_for_lock
from git_floppy.base.posix import try_lock
from git_floppy.base.terminal import is_interactive
from git_floppy.git.repo import Repo
from git_floppy.git.run import Git

# Locked by each detached git, for as long as it runs.
_RUNNING = "floppy-running"
# Past this it is a hung ssh, or a daemon that a hook started, and is waited for no more.
_ORPHAN_WAIT_MS = 10_000
_INDEX_WAIT_S = 3


@contextmanager
def repository_lock(repo: Repo, timeout_ms: int) -> Iterator[bool]:
    """Says whether it was newly taken. Also waits for a git that a killed command left running."""
    with locked(repo.common_dir, timeout_ms) as is_new:
        with suppress(FileNotFoundError), open(f"{repo.common_dir}/{_RUNNING}") as running:
            if is_new:
                wait_for_lock(running.fileno(), _ORPHAN_WAIT_MS)
                os.unlink(running.name)
        yield is_new


@contextmanager
def uninterrupted(repo: Repo) -> Iterator[Git]:
    """A git that runs to its end if we are killed. At a terminal it stays attached, so that gpg can ask."""
    if is_interactive():
        yield repo.git
        return
    with open(f"{repo.common_dir}/{_RUNNING}", "a") as running:
        try_lock(running.fileno(), shared=True)
        try:
            yield repo.git.detached(running.fileno())
        finally:
            with suppress(FileNotFoundError):
                os.unlink(running.name)


def wait_for_index(repo: Repo) -> bool:
    """Whether it came free. An editor's `git status` holds the lock briefly; one that stays is left."""
    deadline = time.monotonic() + _INDEX_WAIT_S
    while os.path.exists(f"{repo.git_dir}/index.lock"):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def move_head(repo: Repo, old: str | None, new: str, reason: str) -> None:
    with uninterrupted(repo) as git:
        git.run("update-ref", "-m", f"floppy: {reason}", "HEAD", new, old or "")
