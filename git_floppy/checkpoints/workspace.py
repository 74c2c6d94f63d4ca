"""Which paths of a workspace belong in a checkpoint."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from git_floppy.base.errors import Unreadable
from git_floppy.git.objects import SUBMODULE
from git_floppy.git.repo import Repo
from git_floppy.git.run import Completed, GitError

# A restore writes each file under this name first, in the file's own folder.
TEMPORARY = ".floppy-restore.tmp"

_LS_FILES = ("-c", "core.fsmonitor=", "ls-files", "-z")


class Listing:
    """The tracked and the unignored paths. git walks the tree while the caller does other work."""

    def __init__(self, repo: Repo) -> None:
        self._top = repo.top
        options = ("--cached", "--others", "--exclude-standard", f"--exclude={TEMPORARY}")
        self.process = repo.git.with_env(LC_ALL="C").start([*_LS_FILES, *options])

    def output(self) -> bytes:
        """The paths, each ending in NUL. A tracked one need not exist; a repository ends in a slash."""
        stdout, stderr = self.process.communicate()
        if self.process.returncode:
            complaint = Completed(self.process.returncode, b"", stderr).complaint
            raise GitError(f"git cannot list the files of {self._top}:\n{complaint}")
        # git only warns about a folder that it cannot open, and leaves its files out.
        if found := re.search(rb"could not open directory '(.*?)': ([^\n]*)", stderr, re.DOTALL):
            raise unreadable(os.fsdecode(found[1]), os.fsdecode(found[2]))
        return stdout


@contextmanager
def listing(repo: Repo) -> Iterator[Listing]:
    started = Listing(repo)
    with started.process:
        yield started


def unreadable(path: str, cause: str | None) -> Unreadable:
    return Unreadable(
        f"{path} cannot be read ({cause}), and a checkpoint is whole or is not made",
        "make it readable, or ignore it in .gitignore",
    )


def folders_of(paths: Iterable[str]) -> set[str]:
    """Every folder above these paths, without the top."""
    folders: set[str] = set()
    while paths := {path.rpartition("/")[0] for path in paths} - folders - {""}:
        folders |= paths
    return folders


def links_among(top: str, folders: Iterable[str]) -> tuple[str, ...]:
    """git still lists the tracked files of a folder that has been replaced by a symlink."""
    return tuple(f"{folder}/" for folder in folders if os.path.islink(f"{top}/{folder}"))


def is_repository(top: str, folder: str) -> bool:
    return os.path.lexists(f"{top}/{folder}/.git")


def repositories_among(repo: Repo, folders: Iterable[str]) -> list[str]:
    """Of the listed paths that are folders, the nested repositories and the submodules.

    Any other is a tracked file that has become a folder.
    """
    names = {folder.removesuffix("/") for folder in folders}
    found = {name for name in names if is_repository(repo.top, name)}
    if names - found:
        staged = repo.git.fields(*_LS_FILES, "--stage")
        found |= names & {line.partition("\t")[2] for line in staged if line.startswith(SUBMODULE)}
    return sorted(found)
