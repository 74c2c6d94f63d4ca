"""The locks that committing and publishing hold, always taken in one order."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from git_floppy.base.locks import locked
from git_floppy.memory.checkouts import Checkout


@contextmanager
def locked_folders(folders: Iterable[str], timeout_ms: int) -> Iterator[None]:
    with ExitStack() as stack:
        for folder in sorted(filter(os.path.isdir, set(folders))):
            stack.enter_context(locked(folder, timeout_ms))
        yield


@contextmanager
def locked_for_commit(checkouts: list[Checkout], timeout_ms: int) -> Iterator[None]:
    """Every repository, then every scope, so that no note is written between the check and the commit."""
    repositories = [checkout.repo.common_dir for checkout in checkouts]
    scopes = [f"{t.repo.top}/{area.folder}" for t in checkouts for area in t.areas]
    with locked_folders(repositories, timeout_ms), locked_folders(scopes, timeout_ms):
        yield
