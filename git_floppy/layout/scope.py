"""A scope: one folder of notes with one audience."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.paths import is_within, join
from git_floppy.formats import kinds
from git_floppy.git.repo import Repo

PROJECT = "project"
PRIVATE = "private"
COMMON_SHARED = "common/shared"
COMMON_PRIVATE = "common/private"
SCOPE_NAMES = (PROJECT, PRIVATE, COMMON_SHARED, COMMON_PRIVATE)
COMMON = "common"


class Scope(NamedTuple):
    name: str
    typed: str
    # The real folder, which need not exist yet. Empty when there is a `problem`.
    root: str = ""
    # The repository that publishes the scope, and its folder there. None keeps it on this machine.
    repo: Repo | None = None
    folder: str = ""
    problem: FloppyError | None = None

    @property
    def is_private(self) -> bool:
        return self.name in (PRIVATE, COMMON_PRIVATE)

    def require(self) -> "Scope":
        if self.problem:
            raise self.problem
        return self

    def ignored(self, paths: Iterable[str]) -> list[str]:
        """Those of its untracked files that git ignores."""
        places = {join(self.folder, path): path for path in paths}
        return [places[each] for each in self.repo.ignored(list(places))] if self.repo else []

    def typed_path(self, relative: str) -> str:
        return join(self.typed, relative)

    def real_path(self, relative: str) -> str:
        return contained(self.require().root, relative, self.typed_path(relative))


class NoteRef(NamedTuple):
    """Where a note is: its scope, and its path there."""

    scope: Scope
    path: str

    @property
    def id(self) -> str:
        """What people type. An archived note keeps its id."""
        name = self.scope.name
        folder = "" if name == PROJECT else self.scope.typed.rpartition("/")[2] if name == PRIVATE else name
        return join(folder, kinds.live(self.path).removesuffix(".md"))

    @property
    def typed(self) -> str:
        return self.scope.typed_path(self.path)

    @property
    def real(self) -> str:
        return self.scope.real_path(self.path)

    @property
    def is_archived(self) -> bool:
        return kinds.live(self.path) != self.path

    @property
    def in_archive(self) -> "NoteRef":
        return NoteRef(self.scope, join(kinds.ARCHIVE_FOLDER, self.path))


def contained(root: str, relative: str, name: str) -> str:
    """`relative` below `root`, refused if a symlink or `..` leads it outside, or into `.git`."""
    path = join(root, relative)
    real, real_root = os.path.realpath(path), os.path.realpath(root)
    if not is_within(real, real_root) or ".git" in real[len(real_root) :].lower().split("/"):
        raise UsageError(f"{name} leads out of its folder, to {real}", "replace the symlink with a real file")
    return path
