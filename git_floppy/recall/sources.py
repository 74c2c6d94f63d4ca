"""The files that the cache mirrors, and a stamp for each that changes whenever the file does."""

import os
import time
import zlib
from collections.abc import Iterator, Sequence

from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import Scope
from git_floppy.memory.kinds import ARCHIVE_FOLDER
from git_floppy.recall.entries import MAIN
from git_floppy.views.disk import DiskView, walk, worktree_view
from git_floppy.views.view import Content, View

Stamps = dict[str, int]

_SECOND = 10**9
# File times move in ticks: a few milliseconds on most file systems, up to two seconds on old ones.
_FINE_TICK = _SECOND // 40
_COARSE_TICK = 2 * _SECOND


class Source:
    """A scope on disk. Paths are within the scope."""

    def __init__(self, scope: Scope, name: str | None = None) -> None:
        self.scope = scope
        self.name = name or scope.name

    def stamps(self) -> Stamps:
        stamps = stamp_files(walk(self.scope.root))
        if self.scope.repo and self.scope.repo.may_be_sparse:
            view, folder = self._view()
            absent = [path for path in view.paths(folder) if path not in stamps]
            for path, content in zip(absent, self.read_many(absent), strict=True):
                stamps[path] = zlib.crc32(content) if isinstance(content, bytes) else 0
        return stamps

    def read_many(self, paths: Sequence[str]) -> Iterator[Content]:
        view, folder = self._view()
        return view.read_many([f"{folder}/{path}" for path in paths] if folder else paths)

    def _view(self) -> tuple[View, str]:
        if self.scope.repo:
            return worktree_view(self.scope.repo, self.scope.folder), self.scope.folder
        return DiskView(self.scope.root), ""


class MainCheckout(Source):
    """The main checkout's files that a linked worktree neither has nor has archived."""

    def __init__(self, project: Scope, root: str) -> None:
        super().__init__(project._replace(root=root, repo=None), MAIN)
        self._own_root = project.root

    def stamps(self) -> Stamps:
        archive = f"{ARCHIVE_FOLDER}/"
        own = {path.removeprefix(archive) for path, _ in walk(self._own_root)}
        files = walk(self.scope.root)
        return stamp_files(file for file in files if file[0] not in own and not file[0].startswith(archive))


def current_sources(layout: Layout) -> list[Source]:
    sources = [Source(scope) for scope in layout.usable_scopes]
    if root := layout.main_memory:
        sources.append(MainCheckout(layout.project, root))
    return sources


def stamp_files(files: Iterator[tuple[str, os.DirEntry[str]]]) -> Stamps:
    """A file changed within the current tick could change again unseen, so it gets a stamp for one use."""
    now = time.time_ns()
    settled = now - _COARSE_TICK
    stamps = {}
    for path, entry in files:
        try:
            status = entry.stat(follow_symlinks=False)
        except FileNotFoundError:
            continue
        changed = status.st_ctime_ns
        if changed > settled and (changed > now - _FINE_TICK or not changed % _SECOND):
            stamps[path] = now
        else:
            stamps[path] = hash((changed, status.st_mtime_ns, status.st_size, status.st_ino))
    return stamps
