"""The workspace as it is now, found by reading only the files that were touched since the last save."""

import os
import stat
from collections.abc import Sequence
from typing import NamedTuple

from git_floppy.checkpoints import workspace
from git_floppy.checkpoints.blobs import Sink, is_holdable, object_id, read_record
from git_floppy.checkpoints.cache import Outline, load_cache
from git_floppy.checkpoints.catalog import Checkpoint, checkpoints
from git_floppy.checkpoints.progress import Progress, silent
from git_floppy.checkpoints.records import Records, entry_of
from git_floppy.checkpoints.store import Store
from git_floppy.checkpoints.touched import find_touched
from git_floppy.git.objects import TreeEntry
from git_floppy.git.run import nul_terminated


class Survey(NamedTuple):
    """What can be told without opening a file."""

    top: str
    latest: Checkpoint | None
    # The files of the latest checkpoint: those that are as they were, and the rest.
    untouched: Records
    doubtful: dict[str, TreeEntry]
    # The size of each file that has to be read.
    to_read: dict[str, int]
    nested: list[str]
    outline: Outline

    def paths(self) -> list[str]:
        return [*self.untouched.paths, *self.to_read]

    def sizes(self) -> list[int]:
        return [*self.untouched.sizes(), *self.to_read.values()]


class Snapshot(NamedTuple):
    records: Records
    # How it differs from the latest checkpoint; None for a file that is gone.
    changes: dict[str, TreeEntry | None]
    nested: list[str]
    outline: Outline


def survey(store: Store, also: Sequence[str] = ()) -> Survey:
    """`also` names paths to include even if they are ignored."""
    top = store.repo.top
    with workspace.listing(store.repo) as listing:
        latest = next(iter(checkpoints(store)), None)
        known, outline = load_cache(store, latest)
        touched = find_touched(top, known)
        listed = listing.output() + nul_terminated(also)
    digest = object_id(len(listed), [listed])
    unlisted: set[int] = set()
    if digest != outline.digest or workspace.links_among(top, outline.folders):
        outline, unlisted = _outline(top, listed, digest, known)
    doubtful = {known.paths[position]: entry_of(known.at(position)) for position in touched | unlisted}
    candidates = sorted([*outline.strays, *(known.paths[position] for position in touched - unlisted)])
    statuses = {path: status for path in candidates if (status := _status(top, path))}
    to_read = {path: status.st_size for path, status in statuses.items() if is_holdable(status)}
    folders = [path for path, status in statuses.items() if stat.S_ISDIR(status.st_mode)]
    nested = workspace.repositories_among(store.repo, folders)
    untouched = known.without(touched | unlisted)
    return Survey(top, latest, untouched, doubtful, to_read, nested, outline._replace(strays=candidates))


def _outline(top: str, listed: bytes, digest: str, known: Records) -> tuple[Outline, set[int]]:
    """The outline of a new list of paths, and the positions of the records that are not in it."""
    paths = set(os.fsdecode(listed).split("\0")[:-1])
    folders = workspace.folders_of(paths)
    if links := workspace.links_among(top, folders):
        paths, digest = {path for path in paths if not path.startswith(links)}, ""
    unlisted = {position for position, path in enumerate(known.paths) if path not in paths}
    return Outline(digest, list(folders), list(paths.difference(known.paths))), unlisted


def take_snapshot(found: Survey, sink: Sink = object_id, progress: Progress = silent) -> Snapshot:
    read = {
        path: record for path in progress(found.to_read) if (record := read_record(found.top, path, sink))
    }
    changes: dict[str, TreeEntry | None] = {path: None for path in found.doubtful if path not in read}
    for path, record in read.items():
        if (entry := entry_of(record)) != found.doubtful.get(path):
            changes[path] = entry
    outline = found.outline._replace(strays=[path for path in found.outline.strays if path not in read])
    return Snapshot(found.untouched.plus(read), changes, found.nested, outline)


def _status(top: str, path: str) -> os.stat_result | None:
    try:
        return os.lstat(f"{top}/{path}")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise workspace.unreadable(path, error.strerror) from error
