"""A commit, or the index, as a view."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from git_floppy.base import files, limits
from git_floppy.base.paths import below
from git_floppy.git import changes
from git_floppy.git.branches import branch_point
from git_floppy.git.objects import TREE, TreeEntry
from git_floppy.git.repo import Repo
from git_floppy.views.view import Content, View, check_depth, not_followed, with_changes


class CommitView(View):
    """The tree of a commit; None is the empty tree before the first one. Starts no process of its own."""

    def __init__(
        self, repo: Repo, commit: str | None, known: Iterable[tuple[str, TreeEntry | None]] = ()
    ) -> None:
        self._objects = repo.objects
        self.commit = commit
        self._listed = dict(known)

    @cached_property
    def _tree(self) -> str | None:
        return self.commit and self._objects.root_tree(self.commit)

    def entry(self, path: str) -> TreeEntry | None:
        if path in self._listed:
            return self._listed[path]
        return self._objects.entry(self._tree, path) if self._tree else None

    def paths(self, folder: str) -> list[str]:
        top = self._objects.entry(self._tree, folder) if self._tree else None
        pending = [("", top.oid)] if top and top.mode == TREE else []
        base = f"{folder}/" if folder else ""
        found = []
        while pending:
            prefix, tree = pending.pop()
            for name, entry in self._objects.tree(tree).items():
                if entry.mode == TREE:
                    check_depth(prefix + name)
                    pending.append((f"{prefix}{name}/", entry.oid))
                else:
                    found.append(prefix + name)
                    self._listed[base + prefix + name] = entry
        return found

    def read_many(self, paths: Sequence[str]) -> Iterator[Content]:
        entries = [self.entry(path) for path in paths]
        blobs = self._objects.read_many([e.oid for e in entries if e and e.is_file], limits.NOTE_BYTES)
        for entry in entries:
            if entry is None or entry.mode == TREE:
                yield None
            elif not entry.is_file:
                yield not_followed()
            else:
                data = next(blobs)
                yield files.too_large("it", limits.NOTE_BYTES) if data is None else data

    def read_whole(self, path: str) -> bytes | None:
        """A regular file, past any limit."""
        return self._objects.read(oid) if (oid := self.content_id(path)) else None

    def exists(self, path: str) -> bool:
        return self.entry(path) is not None

    def content_id(self, path: str) -> str | None:
        entry = self.entry(path)
        return entry.oid if entry and entry.is_file else None


class TreeView(CommitView):
    """A tree that no commit holds yet."""

    def __init__(self, repo: Repo, tree: str) -> None:
        super().__init__(repo, None)
        self._tree = tree


class StagedView(CommitView):
    """What `git commit` would record now: `head` with the staged changes."""

    def __init__(self, repo: Repo, head: str | None) -> None:
        super().__init__(repo, head)
        self.changes = {change.path: change.new for change in changes.staged(repo, head)}

    def entry(self, path: str) -> TreeEntry | None:
        return self.changes[path] if path in self.changes else super().entry(path)

    def paths(self, folder: str) -> list[str]:
        changed = {name: entry for path, entry in self.changes.items() if (name := below(path, folder))}
        return with_changes(super().paths(folder), changed)


def at_branch_point(repo: Repo) -> CommitView:
    """The default branch, as far as this branch has it."""
    return CommitView(repo, branch_point(repo, repo.commit()))
