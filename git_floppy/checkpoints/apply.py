"""Changing the workspace, one whole file at a time. No step follows a symlink."""

import errno
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from git_floppy.base.errors import Unreadable
from git_floppy.base.posix import OpenFolder
from git_floppy.checkpoints.blobs import read_record
from git_floppy.checkpoints.records import entry_of
from git_floppy.checkpoints.store import Store
from git_floppy.checkpoints.workspace import TEMPORARY, folders_of
from git_floppy.git.changes import Change
from git_floppy.git.objects import EXECUTABLE, SYMLINK, TreeEntry


def apply_changes(store: Store, changes: list[Change]) -> dict[str, str]:
    """Make every change that can be made, and return the reason for each that could not."""
    top = store.repo.top
    failed = {}
    # Deletions first: they make way for the rest.
    for change in sorted(changes, key=lambda change: change.new is not None):
        try:
            _apply(store, change)
        except OSError as error:
            failed[change.path] = error.strerror or str(error)
    remove_emptied(top, [change.path for change in changes if not change.new])
    return failed


def remove_temporaries(top: str, paths: Iterable[str]) -> None:
    """Clear away what a killed restore of these paths was writing."""
    for folder in {path.rpartition("/")[0] for path in paths}:
        with suppress(OSError), _opened(top, folder) as opened:
            opened.unlink(TEMPORARY)


def remove_emptied(top: str, deleted: Iterable[str]) -> None:
    """As in git, a folder goes with its last file, unless the user's shell is standing in it."""
    for folder in sorted(folders_of(deleted), reverse=True):
        parent, _, name = folder.rpartition("/")
        with suppress(OSError), _opened(top, parent) as opened:
            if f"{top}/{folder}" != os.getcwd():
                opened.rmdir(name)


def _apply(store: Store, change: Change) -> None:
    top = store.repo.top
    parent, _, name = change.path.rpartition("/")
    with _opened(top, parent, create=change.new is not None) as folder:
        if change.new is None:
            _require_as_saved(top, change)
            folder.unlink(name)
            return
        try:
            present = _status(folder, name)
            _write_temporary(folder, change.new, store.objects.read(change.new.oid), present)
            _require_as_saved(top, change)
            if present and stat.S_ISDIR(present.st_mode):
                _remove_empty_tree(f"{top}/{change.path}")
            folder.replace(TEMPORARY, name)
        finally:
            with suppress(FileNotFoundError):
                folder.unlink(TEMPORARY)


def _require_as_saved(top: str, change: Change) -> None:
    """An agent may still be writing, and the saved state does not hold what it wrote since."""
    try:
        record = read_record(top, change.path)
    except Unreadable as error:
        raise OSError(errno.EBUSY, "it changed during the restore") from error
    if (entry_of(record) if record else None) != change.old:
        raise OSError(errno.EBUSY, "it changed during the restore")


@contextmanager
def _opened(top: str, path: str, *, create: bool = False) -> Iterator[OpenFolder]:
    with ExitStack() as stack:
        folder = stack.enter_context(OpenFolder(top))
        for name in filter(None, path.split("/")):
            if create and _status(folder, name) is None:
                folder.mkdir(name)
            folder = stack.enter_context(OpenFolder(name, folder))
        yield folder


def _status(folder: OpenFolder, name: str) -> os.stat_result | None:
    try:
        return folder.lstat(name)
    except FileNotFoundError:
        return None


def _write_temporary(
    folder: OpenFolder, entry: TreeEntry, data: bytes, present: os.stat_result | None
) -> None:
    if entry.mode == SYMLINK:
        folder.symlink(data, TEMPORARY)
        return
    executable = entry.mode == EXECUTABLE
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
    with open(folder.open(TEMPORARY, flags, 0o777 if executable else 0o666), "wb") as file:
        if present and stat.S_ISREG(present.st_mode):
            os.fchmod(file.fileno(), _permissions(present.st_mode, executable))
        file.write(data)


def _permissions(mode: int, executable: bool) -> int:
    """Those of the file that is replaced, so that a private file stays private."""
    if executable == bool(mode & stat.S_IXUSR):
        return mode & 0o777
    return mode & 0o666 | ((mode & 0o444) >> 2 if executable else 0)


def _remove_empty_tree(real: str) -> None:
    """Fails, as rmdir does, if any file is left in it."""
    for folder, _, _ in os.walk(real, topdown=False):
        os.rmdir(folder)
