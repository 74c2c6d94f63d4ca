"""What stands where a restore would create a file, and is not the restore's to remove."""

import os
import stat
from collections.abc import Iterable

from git_floppy.base.paths import ancestors
from git_floppy.checkpoints.workspace import TEMPORARY


class Obstacles:
    def __init__(self, top: str, to_delete: Iterable[str]) -> None:
        self._top = top
        # By inode, since a file system may know one file by several spellings of its name.
        self._leaving = {_identity(status) for status in map(self._status, to_delete) if status}

    def find(self, path: str) -> str | None:
        """The path that is in the way of a file at `path`: above it, at it or inside it."""
        for place in [*reversed(ancestors(path)[:-1]), path]:
            status = self._status(place)
            if status is None or _identity(status) in self._leaving:
                return None
            if not stat.S_ISDIR(status.st_mode):
                return place
        return self._staying_in(path)

    def _staying_in(self, folder: str) -> str | None:
        pending = [folder]
        while pending:
            current = pending.pop()
            for name in sorted(os.listdir(f"{self._top}/{current}")):
                path = f"{current}/{name}"
                if name == TEMPORARY or (status := self._status(path)) is None:
                    continue
                if stat.S_ISDIR(status.st_mode) and name != ".git":
                    pending.append(path)
                elif _identity(status) not in self._leaving:
                    return path
        return None

    def _status(self, path: str) -> os.stat_result | None:
        try:
            return os.lstat(f"{self._top}/{path}")
        except FileNotFoundError:
            return None


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino
