"""Small files that this machine keeps about its notes, outside every scope.

A container may use the same clone under another HOME. So each HOME leaves a copy of what it writes in the
clone's git directory, and reads the copies of the others.
"""

import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from git_floppy.base import files
from git_floppy.layout.identity import LOCAL_FOLDER, machine_id, recorded_machine_id
from git_floppy.layout.resolver import Layout

if TYPE_CHECKING:
    from git_floppy.memory.transaction import Step


class Records:
    def __init__(self, layout: Layout, kind: str) -> None:
        self._home = layout.config.agents_memory_dir
        self._own = f"{os.path.realpath(self._home)}/{LOCAL_FOLDER}/{kind}"
        self._copies = f"{layout.repo.state_dir}/{kind}"

    @property
    def is_writable(self) -> bool:
        return _is_writable(self._own)

    @cached_property
    def names(self) -> set[str]:
        return {name for folder in self._folders for name in _listed(folder)}

    def paths_of(self, name: str) -> list[str]:
        """Where it is or, if it is not written yet, will be."""
        found = [path for folder in self._folders if os.path.exists(path := f"{folder}/{name}")]
        return found or [f"{self._own}/{name}"]

    def read(self, name: str) -> bytes:
        return files.read_bytes(self.paths_of(name)[0], limit=None) or b""

    def steps(self, changes: Mapping[str, bytes | None]) -> Iterator["Step"]:
        """None deletes a record."""
        from git_floppy.memory.transaction import Step

        # Some sandboxes deny the git directory.
        copy = [f"{self._copies}/{machine_id(self._home)}"] if changes and _is_writable(self._copies) else []
        written = [self._own, *filter(_is_writable, copy)]
        others = [folder for folder in self._folders[1:] if _is_writable(folder)]
        for name, data in changes.items():
            for folder in written + (others if data is None else []):
                yield Step(folder, name, files.read_bytes(f"{folder}/{name}", limit=None), data, True)

    @cached_property
    def _folders(self) -> list[str]:
        """Not this HOME's own copy: another project may since have deleted a record."""
        homes = _listed(self._copies)
        own = recorded_machine_id(self._home) if homes else None
        return [self._own, *(f"{self._copies}/{home}" for home in homes if home != own)]


def _listed(folder: str) -> list[str]:
    return [name for name in os.listdir(folder) if name[0] != "."] if os.path.isdir(folder) else []


def _is_writable(folder: str) -> bool:
    return os.access(files.nearest_folder(folder), os.W_OK)
