"""Locks on folders. The OS releases them when their holder dies, so none is ever stale."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

from git_floppy.base.errors import LockTimeout
from git_floppy.base.posix import try_lock

# Passed to git, so that a user's hook that calls us back does not wait for its own parent.
_VARIABLE = "FLOPPY_LOCKS_HELD"
# The identity of each folder that this thread has locked, with the descriptor that holds its lock.
_held: ContextVar[tuple[tuple[str, int], ...]] = ContextVar("held", default=())


def held_locks() -> dict[str, str]:
    """As an environment for a child process."""
    return {_VARIABLE: " ".join([os.environ.get(_VARIABLE, ""), *dict(_held.get())])}


def lock_descriptor(folder: str) -> int | None:
    """For a child that is to keep our lock on a folder if we are killed."""
    return dict(_held.get()).get(_identity(os.stat(folder)))


@contextmanager
def locked(folder: str, timeout_ms: int) -> Iterator[bool]:
    """Hold the lock on an existing folder, and say whether it was newly taken.

    Re-entrant. Take a repository's before any scope's.
    """
    with ExitStack() as stack:
        descriptor = os.open(folder, os.O_RDONLY)
        stack.callback(os.close, descriptor)
        identity = _identity(os.fstat(descriptor))
        is_new = identity not in held_locks()[_VARIABLE].split()
        if is_new:
            if not wait_for_lock(descriptor, timeout_ms):
                raise LockTimeout(
                    f"another process has held the lock on {folder} for {timeout_ms} ms",
                    "try again when it has finished, or raise lock_timeout_ms",
                )
            stack.callback(_held.reset, _held.set((*_held.get(), (identity, descriptor))))
        yield is_new


@contextmanager
def locked_folders(folders: Iterable[str], timeout_ms: int) -> Iterator[None]:
    """Those that exist, always in one order, so that two writers cannot wait for each other."""
    with ExitStack() as stack:
        for folder in sorted(filter(os.path.isdir, set(folders))):
            stack.enter_context(locked(folder, timeout_ms))
        yield


def wait_for_lock(descriptor: int, timeout_ms: int) -> bool:
    deadline = time.monotonic() + timeout_ms / 1000
    while not try_lock(descriptor):
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.005)
    return True


def _identity(status: os.stat_result) -> str:
    return f"{status.st_dev}:{status.st_ino}"
