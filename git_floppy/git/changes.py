"""What differs between commits, the index and the working tree."""

from collections.abc import Sequence
from typing import NamedTuple

from git_floppy.git.objects import TreeEntry
from git_floppy.git.repo import Repo
from git_floppy.git.run import literal

# Pinned, so that no diff or log setting of the user's changes what we see.
_RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none")

UNTRACKED = "??"
IGNORED = "!!"


class Change(NamedTuple):
    path: str
    old: TreeEntry | None
    new: TreeEntry | None


class Commit(NamedTuple):
    oid: str
    parents: tuple[str, ...]
    subject: str
    # For a merge, only the paths that differ from every parent; `old` is then the first parent's.
    changes: list[Change]

    @property
    def title(self) -> str:
        return f"{self.oid[:9]} {self.subject}"


def uncommitted(repo: Repo, paths: Sequence[str] = ("",), *, ignored: bool = False) -> dict[str, str]:
    """The two-letter `git status` code of each changed or untracked file at or below `paths`.

    With `ignored`, what git ignores is there too, as IGNORED; a whole folder ends with a slash.
    """
    options = ["--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty"]
    if ignored:
        options.append("--ignored=matching")
    return {line[3:]: line[:2] for line in repo.git.fields("status", *options, "--", *literal(paths))}


def between(repo: Repo, old: str | None, new: str) -> list[Change]:
    """The files that differ between two commits or trees; None is the empty tree."""
    return _changes(repo.git.fields("diff-tree", "-r", *_RAW, old or empty_tree(repo), new))


def staged(repo: Repo, head: str | None) -> list[Change]:
    options = ("--cached", "--ita-invisible-in-index", *_RAW)
    return _changes(repo.git.fields("diff-index", *options, head or empty_tree(repo), "--"))


def empty_tree(repo: Repo) -> str:
    return repo.git.text("hash-object", "-t", "tree", "--stdin")


def commits(repo: Repo, *revisions: str, within: str | None = None) -> list[Commit]:
    """The commits that `git rev-list` selects, parents first, each with its changes `within` a path."""
    paths = () if within is None else literal([within])
    options = ("--topo-order", "--reverse", "--full-history", "--encoding=UTF-8", "--format=%P%n%x00%s")
    git = repo.git.with_env(GIT_NO_REPLACE_OBJECTS="1")
    listed = git.text("rev-list", *options, *revisions, "--", *paths)
    lines = listed.split("\n") if listed else []
    found = {}
    for header, parents, subject in zip(lines[::3], lines[1::3], lines[2::3], strict=True):
        oid = header.split()[1]
        found[oid] = Commit(oid, tuple(parents.split()), subject[1:], [])
    if found:
        request = "".join(f"{oid}\n" for oid in found).encode()
        fields = iter(
            git.fields("diff-tree", "--stdin", "-r", "-c", "--root", *_RAW, "--", *paths, stdin=request)
        )
        for field in fields:
            if not field.startswith(":"):
                current = found[field]
            else:
                current.changes.append(_change(field, next(fields)))
    return list(found.values())


def _changes(fields: Sequence[str]) -> list[Change]:
    return [_change(summary, path) for summary, path in zip(fields[::2], fields[1::2], strict=True)]


def _change(summary: str, path: str) -> Change:
    """Parse `:mode mode oid oid status`, which has a further colon, mode and id for each further parent."""
    words = summary.lstrip(":").split()
    sides = len(words) // 2
    old, new = (TreeEntry(words[side], words[sides + side]) for side in (0, sides - 1))
    return Change(path, old if old.mode != "000000" else None, new if new.mode != "000000" else None)
