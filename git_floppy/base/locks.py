"""Locks on folders. The OS releases them when their holder dies, so none is ever stale."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from git_floppy.base.errors import LockTimeout

# In the environment, so that a user's hook that calls us back does not wait for its own parent.
_HELD = "FLOPPY_LOCKS_HELD"


@contextmanager
def locked(folder: str, timeout_ms: int) -> Iterator[None]:
    """Hold the lock on an existing folder. Re-entrant. Take a repository's before any scope's."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    held = os.environ.get(_HELD, "")
    try:
        status = os.fstat(descriptor)
        identity = f"{status.st_dev}:{status.st_ino}"
        if identity not in held.split():
            _acquire(descriptor, folder, timeout_ms)
            os.environ[_HELD] = f"{held} {identity}"
        yield
    finally:
        os.close(descriptor)
        if held:
            os.environ[_HELD] = held
        else:
            os.environ.pop(_HELD, None)


def _acquire(descriptor: int, folder: str, timeout_ms: int) -> None:
    deadline = time.monotonic() + timeout_ms / 1000
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                raise LockTimeout(
                    f"another process has held the lock on {folder} for {timeout_ms} ms",
                    "try again when it has finished, or raise lock_timeout_ms",
                ) from None
            time.sleep(0.005)
        else:
            return
