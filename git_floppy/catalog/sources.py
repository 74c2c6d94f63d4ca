"""The files that the cache mirrors, and a stamp for each that changes whenever the file does."""

import time
import zlib
from collections.abc import Container, Iterator, Sequence
from stat import S_ISDIR

from git_floppy.base.posix import OpenFolder
from git_floppy.catalog.entries import MAIN
from git_floppy.formats.kinds import ARCHIVE_FOLDER, live
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import Scope
from git_floppy.memory.usage import TALLIES_FOLDER
from git_floppy.views.view import Content, View, check_depth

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
        stamps = stamp_files(self.scope.root, (TALLIES_FOLDER,))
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
        from git_floppy.views.disk import DiskView, worktree_view

        if self.scope.repo:
            return worktree_view(self.scope.repo, self.scope.folder), self.scope.folder
        return DiskView(self.scope.root), ""


class MainCheckout(Source):
    """The main checkout's files that a linked worktree neither has nor has archived."""

    def __init__(self, project: Scope, root: str) -> None:
        super().__init__(project._replace(root=root, repo=None), MAIN)
        self._own_root = project.root

    def stamps(self) -> Stamps:
        from git_floppy.views.disk import walk

        own = {live(path) for path, _ in walk(self._own_root)}
        return stamp_files(self.scope.root, own | {ARCHIVE_FOLDER})


def current_sources(layout: Layout) -> list[Source]:
    sources = [Source(scope) for scope in layout.usable_scopes]
    if root := layout.main_memory:
        sources.append(MainCheckout(layout.project, root))
    return sources


def stamp_files(root: str, unwanted: Container[str] = ()) -> Stamps:
    """The stamps of the files that `views.disk.walk` lists.

    This is most of the time of a query, so it has a loop of its own that asks relative to each open folder.
    A file changed within the current tick could change again unseen, so it gets a stamp for one use.
    """
    now = time.time_ns()
    settled = now - _COARSE_TICK
    stamps = {}
    pending = [""]
    while pending:
        prefix = pending.pop()
        try:
            folder = OpenFolder(f"{root}/{prefix}")
        except (FileNotFoundError, NotADirectoryError):
            continue
        with folder:
            for name in folder.names():
                if (path := prefix + name) in unwanted or name == ".git":
                    continue
                try:
                    status = folder.lstat(name)
                except FileNotFoundError:
                    continue
                changed = status.st_ctime_ns
                if S_ISDIR(status.st_mode):
                    check_depth(path)
                    pending.append(f"{path}/")
                elif changed > settled and (changed > now - _FINE_TICK or not changed % _SECOND):
                    stamps[path] = now
                else:
                    stamps[path] = hash((changed, status.st_mtime_ns, status.st_size, status.st_ino))
    return stamps
