"""Where a command that was killed leaves a record of its work, and locking a memory that has none."""

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.locks import locked, locked_folders
from git_floppy.config.layers import CONFIG_PATH
from git_floppy.git.repo import Repo
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import Scope

# In each folder that a transaction changes.
STAGING = ".floppy-change"


def checkout_record(repo: Repo) -> str:
    """Names the two commits while the files are brought from one to the other."""
    return f"{repo.git_dir}/floppy-checkout"


def roots_left_staged(layout: Layout) -> list[str]:
    roots = [scope.root for scope in layout.scopes.values() if scope.root]
    lone_files = (layout.config.statuses_now, layout.config.statuses_personal, CONFIG_PATH)
    for path in (f"{layout.repo.top}/{typed}" for typed in filter(None, lone_files)):
        roots.append(os.path.dirname(os.path.realpath(path) if os.path.islink(path) else path))
    staged = (root for root in roots if os.path.isdir(f"{root}/{STAGING}"))
    return list(dict.fromkeys(map(os.path.realpath, staged)))


def finish_changes(roots: Iterable[str], timeout_ms: int) -> None:
    for root in roots:
        if os.path.isdir(f"{root}/{STAGING}"):
            from git_floppy.memory.transaction import finish

            with locked(root, timeout_ms):
                finish(root, timeout_ms)


@contextmanager
def locked_memory(layout: Layout, written: Iterable[Scope] = ()) -> Iterator[None]:
    """Every scope that exists or is to be `written`, since links and selections cross between them."""
    for scope in written:
        with suppress(OSError, FloppyError):  # said when something is written there, if it comes to that
            files.make_folder(scope.require().root, private=scope.is_private)
    with steady_memory(layout):
        finish_changes(roots_left_staged(layout), layout.config.lock_timeout_ms)
        yield


def steady_memory(layout: Layout) -> AbstractContextManager[None]:
    """For a verdict, which must not be passed on half of another command's change. It writes nothing."""
    roots = (scope.root for scope in layout.scopes.values() if scope.root)
    return locked_folders(roots, layout.config.lock_timeout_ms)
