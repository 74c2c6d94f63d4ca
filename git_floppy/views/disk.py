"""Files on disk as a view."""

import os
from collections.abc import Collection, Iterator, Sequence

from git_floppy.base import files, limits
from git_floppy.base.errors import Unreadable
from git_floppy.base.paths import join
from git_floppy.git.changes import sparse_files
from git_floppy.git.repo import Repo
from git_floppy.views.stored import StagedView
from git_floppy.views.view import Content, Overlay, View, check_depth, not_followed


class DiskView(View):
    def __init__(self, root: str) -> None:
        self._root = root

    def paths(self, folder: str) -> list[str]:
        return [name for name, _ in walk(join(self._root, folder))]

    def read_many(self, paths: Sequence[str]) -> Iterator[Content]:
        return (read_file(f"{self._root}/{path}") for path in paths)

    def exists(self, path: str) -> bool:
        return os.path.lexists(f"{self._root}/{path}")


def worktree_view(repo: Repo, folder: str) -> View:
    """A working tree, with the files below `folder` that a sparse checkout leaves out."""
    disk = DiskView(repo.top)
    if not repo.may_be_sparse:
        return disk
    absent = [path for path in sparse_files(repo, [folder]) if not disk.exists(path)]
    return Overlay(disk, dict(zip(absent, StagedView(repo, repo.commit()).read_many(absent), strict=True)))


def walk(root: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Everything below `root` that is not a folder, with its relative path. Enters no symlink or `.git`."""
    pending = [""]
    while pending:
        prefix = pending.pop()
        try:
            with os.scandir(f"{root}/{prefix}") as listing:
                entries = list(listing)
        except (FileNotFoundError, NotADirectoryError):
            continue
        for entry in entries:
            if entry.name == ".git":
                continue
            if entry.is_dir(follow_symlinks=False):
                check_depth(prefix + entry.name)
                pending.append(f"{prefix}{entry.name}/")
            else:
                yield prefix + entry.name, entry


def is_closed(folder: str) -> bool:
    return os.path.isdir(folder) and not os.access(folder, os.R_OK | os.X_OK, effective_ids=True)


def closed_folders(root: str, skipped: Collection[str], prefix: str = "") -> Iterator[str]:
    """The folders at or below `root` whose files we may not list or open."""
    try:
        with os.scandir(f"{root}/{prefix}/.") as listing:
            names = [entry.name for entry in listing if entry.is_dir(follow_symlinks=False)]
    except PermissionError:
        yield prefix
    except (FileNotFoundError, NotADirectoryError):
        return
    else:
        for folder in (join(prefix, name) for name in names if name != ".git"):
            if folder not in skipped and folder.count("/") <= limits.FOLDER_LEVELS:
                yield from closed_folders(root, skipped, folder)


def read_file(path: str, limit: int | None = limits.NOTE_BYTES) -> Content:
    try:
        return files.read_bytes(path, "it", limit, flags=os.O_NOFOLLOW)
    except Unreadable as error:
        return not_followed() if os.path.islink(path) else error
