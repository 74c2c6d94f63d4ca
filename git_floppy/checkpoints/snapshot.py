"""The workspace as it is now, found by reading only the files that were touched since the last save."""

import os
import stat
from collections.abc import Iterable
from typing import NamedTuple

from git_floppy.checkpoints import workspace
from git_floppy.checkpoints.blobs import Sink, is_holdable, object_id, read_record
from git_floppy.checkpoints.catalog import Checkpoint, checkpoints
from git_floppy.checkpoints.progress import Progress, silent
from git_floppy.checkpoints.records import SIGNATURE, Records, entry_of, load_records
from git_floppy.checkpoints.store import Store
from git_floppy.git.objects import Entry


class Survey(NamedTuple):
    """What can be told without opening a file."""

    top: str
    latest: Checkpoint | None
    known: Records
    sizes: dict[str, int]
    touched: list[str]
    nested: list[str]


class Snapshot(NamedTuple):
    records: Records
    nested: list[str]

    def entries(self) -> dict[str, Entry]:
        return {path: entry_of(record) for path, record in self.records.items()}


def survey(store: Store, also: Iterable[str] = ()) -> Survey:
    """`also` names paths to include even if they are ignored."""
    top = store.repo.top
    with workspace.listing(store.repo) as listing:
        latest = next(iter(checkpoints(store)), None)
        known = load_records(store, latest)
        paths = workspace.not_behind_links(top, [*listing.paths(), *also])
    sizes, others = _compare(top, paths, known)
    touched = {path: status.st_size for path, status in others.items() if is_holdable(status)}
    folders = [path for path, status in others.items() if stat.S_ISDIR(status.st_mode)]
    sizes.update(touched)
    return Survey(top, latest, known, sizes, list(touched), workspace.repositories_among(store.repo, folders))


def _compare(top: str, paths: list[str], known: Records) -> tuple[dict[str, int], dict[str, os.stat_result]]:
    """The size of each file that matches its record, and the status of every other path that exists."""
    sizes, others = {}, {}
    # Most of a save is spent in this loop, hence the local names and the relative paths.
    lstat, signature, record = os.lstat, SIGNATURE.pack, known.get
    folder = os.open(top, os.O_RDONLY | os.O_DIRECTORY)
    try:
        for path in paths:
            try:
                s = lstat(path, dir_fd=folder)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                raise workspace.unreadable(path, error.strerror) from error
            if record(path, b"").endswith(signature(s.st_mode, s.st_size, s.st_mtime, s.st_ctime, s.st_ino)):
                sizes[path] = s.st_size
            else:
                others[path] = s
    finally:
        os.close(folder)
    return sizes, others


def read_touched(found: Survey, sink: Sink = object_id, progress: Progress = silent) -> Snapshot:
    records = found.known.copy()
    for path in found.known.keys() - found.sizes.keys():
        del records[path]
    for path in progress({path: found.sizes[path] for path in found.touched}):
        if record := read_record(found.top, path, sink):
            records[path] = record
        else:
            records.pop(path, None)
    return Snapshot(records, found.nested)
