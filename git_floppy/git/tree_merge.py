"""Merging trees in memory, with no working tree and no change to the repository's index."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple, Protocol

from git_floppy.git.objects import TreeEntry
from git_floppy.git.repo import Repo
from git_floppy.git.run import Git, nul_terminated

if TYPE_CHECKING:
    import pygit2

Edits = Mapping[str, TreeEntry | None]


class Sides(NamedTuple):
    base: TreeEntry | None
    ours: TreeEntry | None
    theirs: TreeEntry | None


class MergedTree(Protocol):
    """A merged tree, less its conflicts."""

    conflicts: dict[str, Sides]

    def write(self, edits: Edits) -> str:
        """Apply `edits`, which must cover every conflict that is left, and return the tree's id."""


@contextmanager
def merging(repo: Repo, base: str, ours: str, theirs: str) -> Iterator[MergedTree]:
    """Follows no rename. Where pygit2 cannot read the objects (SHA-256, unfetched blobs), git does it."""
    import pygit2

    try:
        draft = _Libgit2MergedTree(repo, base, ours, theirs)
    except (pygit2.GitError, KeyError, ValueError, OSError):
        with _scratch_index(repo) as git:
            yield _IndexMergedTree(git, base, ours, theirs)
    else:
        yield draft


def merged_as_code(repo: Repo, base: str, ours: str, theirs: str) -> str | list[str]:
    """The tree that `git merge` would make, with its renames, attributes and drivers; or what conflicts."""
    import tempfile

    # `merge-tree --write-tree` needs git 2.38, so an empty folder stands in for the working tree.
    with _scratch_index(repo) as git, tempfile.TemporaryDirectory() as folder:
        settings = ("-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=")
        aside = (*settings, "-C", folder, f"--git-dir={repo.git_dir}", f"--work-tree={folder}")
        git.run(*aside, "read-tree", ours)
        # A current git reads attributes from the working tree only.
        attributes = git.run(*aside, "ls-files", "-z", "--", ":(glob)**/.gitattributes")
        git.run(*aside, "checkout-index", "-u", "-z", "--stdin", stdin=attributes)
        merged = git.attempt(*aside, "merge-recursive", base, "--", ours, theirs)
        git.attempt("update-ref", "-d", "AUTO_MERGE")  # a current git leaves its result there
        if merged.status:
            return list(
                dict.fromkeys(line.partition("\t")[2] for line in git.fields(*aside, "ls-files", "-z", "-u"))
            )
        return git.text(*aside, "write-tree", "--missing-ok")


def edited_tree(repo: Repo, tree: str, edits: Edits) -> str:
    with _scratch_index(repo) as git:
        return _IndexMergedTree(git, tree).write(edits)


def write_blob(repo: Repo, data: bytes, as_file: str | None = None) -> str:
    """With `as_file`, through the filters that `git add` applies at that path."""
    filtered = [f"--path={as_file}"] if as_file else []
    return repo.git.text("hash-object", "-w", "--stdin", *filtered, stdin=data)


def set_index_entries(git: Git, edits: Edits, id_length: int) -> None:
    lines = [f"{' '.join(entry or ('0', '0' * id_length))}\t{path}" for path, entry in edits.items()]
    if lines:
        git.run("update-index", "-z", "--index-info", stdin=nul_terminated(lines))


@contextmanager
def _scratch_index(repo: Repo) -> Iterator[Git]:
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        yield repo.git.with_env(GIT_INDEX_FILE=f"{folder}/index")


class _Libgit2MergedTree:
    def __init__(self, repo: Repo, *trees: str) -> None:
        import pygit2

        # Objects only: opened whole, libgit2 refuses or misreads several kinds of repository.
        self._objects = pygit2.Repository()
        self._objects.set_odb(pygit2.Odb(repo.objects_dir))
        base, ours, theirs = (pygit2.Oid(hex=tree) for tree in trees)
        self._index = self._objects.merge_trees(base, ours, theirs, flags=pygit2.enums.MergeFlag(0))
        self.conflicts = {
            next(filter(None, entries)).path: Sides(*map(_entry, entries))
            for entries in self._index.conflicts or ()
        }

    def write(self, edits: Edits) -> str:
        import pygit2

        for path, entry in edits.items():
            if self.conflicts.pop(path, None):
                del self._index.conflicts[path]
            elif path in self._index:
                self._index.remove(path)
            if entry:
                mode = pygit2.enums.FileMode(int(entry.mode, 8))
                self._index.add(pygit2.IndexEntry(path, pygit2.Oid(hex=entry.oid), mode))
        return str(self._index.write_tree(self._objects))


def _entry(entry: "pygit2.IndexEntry | None") -> TreeEntry | None:
    return TreeEntry(f"{entry.mode:o}", str(entry.id)) if entry else None


class _IndexMergedTree:
    def __init__(self, git: Git, *trees: str) -> None:
        self._git = git
        self._id_length = len(trees[0])
        git.run("read-tree", *(("-i", "-m", "--aggressive") if len(trees) > 1 else ()), *trees)
        stages: dict[str, list[TreeEntry | None]] = {}
        for line in git.fields("ls-files", "-z", "--unmerged"):
            summary, _, path = line.partition("\t")
            mode, oid, stage = summary.split()
            stages.setdefault(path, [None] * 3)[int(stage) - 1] = TreeEntry(mode, oid)
        self.conflicts = {path: Sides(*entries) for path, entries in stages.items()}

    def write(self, edits: Edits) -> str:
        set_index_entries(self._git, edits, self._id_length)
        return self._git.text("write-tree", "--missing-ok")
