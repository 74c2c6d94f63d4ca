"""The interface that rules read through, so that one rule can judge any state of a repository."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence

from git_floppy.base import files, limits
from git_floppy.base.errors import Unreadable
from git_floppy.base.paths import below

# What a path holds: its bytes, the reason that it cannot be read, or None for nothing.
Content = bytes | Unreadable | None


class View(ABC):
    """Paths are relative to the top of the tree. A symlink is listed, and never followed."""

    @abstractmethod
    def paths(self, folder: str) -> list[str]:
        """Every file at any depth below `folder`, relative to it."""

    @abstractmethod
    def read_many(self, paths: Sequence[str]) -> Iterator[Content]:
        """The content of each path in turn. Errors call the file "it"; callers know its typed path."""

    @abstractmethod
    def exists(self, path: str) -> bool:
        """Whether there is a file or a folder."""

    def content_id(self, path: str) -> str | None:
        """git's id for the content of a file, where that is known without reading it."""
        return None

    def read(self, path: str) -> Content:
        (content,) = self.read_many([path])
        return content

    def text(self, path: str) -> str | Unreadable | None:
        return as_text(self.read(path))


class Overlay(View):
    """Another view with some files replaced, or removed by None."""

    def __init__(self, base: View, changes: Mapping[str, Content]) -> None:
        self._base = base
        self._changes = changes

    def paths(self, folder: str) -> list[str]:
        changed = {name: content for path, content in self._changes.items() if (name := below(path, folder))}
        return with_changes(self._base.paths(folder), changed)

    def read_many(self, paths: Sequence[str]) -> Iterator[Content]:
        unchanged = self._base.read_many([path for path in paths if path not in self._changes])
        return (self._changes[path] if path in self._changes else next(unchanged) for path in paths)

    def exists(self, path: str) -> bool:
        if path in self._changes:
            return self._changes[path] is not None
        return self._base.exists(path) or bool(self.paths(path))

    def content_id(self, path: str) -> str | None:
        return None if path in self._changes else self._base.content_id(path)


class Frozen(View):
    """Another view, in which a file stays as it was when first read."""

    def __init__(self, base: View) -> None:
        self._base = base
        self._read: dict[str, Content] = {}
        self._listed: dict[str, list[str]] = {}

    def paths(self, folder: str) -> list[str]:
        if folder not in self._listed:
            self._listed[folder] = self._base.paths(folder)
        return self._listed[folder]

    def read_many(self, paths: Sequence[str]) -> Iterator[Content]:
        unread = [path for path in paths if path not in self._read]
        self._read.update(zip(unread, self._base.read_many(unread), strict=True))
        return (self._read[path] for path in paths)

    def exists(self, path: str) -> bool:
        return self._base.exists(path)


def with_changes(names: Sequence[str], changed: Mapping[str, object]) -> list[str]:
    """A listing with some files added, and those removed whose change is None."""
    added = [name for name, change in changed.items() if change is not None]
    for name in added:
        check_depth(name.rpartition("/")[0])
    return [name for name in names if name not in changed] + added


def as_text(content: Content) -> str | Unreadable | None:
    if not isinstance(content, bytes):
        return content
    try:
        return files.decode(content, "it")
    except Unreadable as error:
        return error


def not_followed() -> Unreadable:
    return Unreadable(
        "it is a symlink or a nested repository, which is never followed", "make it a real file"
    )


def check_depth(path: str) -> None:
    if path.count("/") >= limits.FOLDER_LEVELS:
        raise Unreadable(
            f"{path} is past the limit of {limits.FOLDER_LEVELS} folder levels", "move it higher"
        )
