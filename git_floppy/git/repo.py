"""Finding a repository, and the simple questions about it."""

import os
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from git_floppy.base.errors import UsageError
from git_floppy.base.paths import ancestors, below
from git_floppy.git.run import Completed, Git, literal

if TYPE_CHECKING:
    from git_floppy.git.objects import ObjectReader

_WHERE = ("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir")
_asked_early: list[Callable[[], Completed]] = []

_OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


class Repo:
    """One working tree. `top`, `git_dir` and `common_dir` are absolute, with symlinks resolved."""

    def __init__(self, top: str, git_dir: str, common_dir: str, git: Git) -> None:
        self.top = top
        self.git_dir = git_dir
        self.common_dir = common_dir
        self.git = git

    @cached_property
    def objects(self) -> "ObjectReader":
        from git_floppy.git.objects import ObjectReader

        return ObjectReader(self.git)

    @property
    def state_dir(self) -> str:
        """Our folder for what belongs to this clone and all its worktrees."""
        return os.path.join(self.common_dir, "floppy")

    @cached_property
    def main_checkout(self) -> str | None:
        """The main working tree, when this is a linked one and the repository is not bare."""
        if self.git_dir == self.common_dir:
            return None
        if os.path.basename(self.common_dir) == ".git":
            return os.path.dirname(self.common_dir)
        # A submodule keeps its git directory elsewhere, and records the way back.
        relative = self.git.lookup("config", "--file", f"{self.common_dir}/config", "core.worktree")
        return os.path.realpath(os.path.join(self.common_dir, relative)) if relative else None

    @property
    def may_be_sparse(self) -> bool:
        return os.path.exists(os.path.join(self.git_dir, "info", "sparse-checkout"))

    @cached_property
    def settings(self) -> dict[str, str]:
        """git's own configuration, with section and variable names in lower case."""
        entries = (entry.partition("\n") for entry in self.git.fields("config", "--list", "-z"))
        return {key: value if separator else "true" for key, separator, value in entries}

    def is_enabled(self, setting: str) -> bool:
        return self.settings.get(setting, "").lower() in ("true", "yes", "on", "1")

    @property
    def remotes(self) -> dict[str, str]:
        """The URL of each remote, by name."""
        return {
            key.removeprefix("remote.").removesuffix(".url"): url
            for key, url in self.settings.items()
            if key.startswith("remote.") and key.endswith(".url")
        }

    @property
    def remote_urls(self) -> list[str]:
        """Every place that this repository fetches from or pushes to, after `insteadOf`."""
        lines = self.git.text("remote", "-v").splitlines()
        return [
            line.partition("\t")[2].rpartition(" (")[0] for line in lines if "\t" in line and " (" in line
        ]

    def is_tracked(self, path: str) -> bool:
        """Whether the index has this file, or a file in this folder."""
        return bool(self.git.run("ls-files", "--", *literal([path])))

    def worktrees(self) -> list[str]:
        lines = self.git.text("worktree", "list", "--porcelain").split("\n")
        tops = [line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")]
        return [top for top in dict.fromkeys([self.top, *tops]) if os.path.exists(f"{top}/.git")]

    def resolved(self, path: str) -> str:
        """The name that git knows a path by when symlinks within the working tree lead to it."""
        return below(os.path.realpath(f"{self.top}/{path}"), self.top) or path

    def nested_at(self, path: str) -> str | None:
        """The submodule or other repository in this working tree that a path is in."""
        folders = filter(None, (path, *ancestors(path)))
        return next((folder for folder in folders if os.path.lexists(f"{self.top}/{folder}/.git")), None)

    def commit(self, revision: str = "HEAD") -> str | None:
        """The id of a commit; None on an unborn branch or for an unknown name."""
        return self.git.lookup("rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def branch(self) -> str | None:
        ref = self.git.lookup("symbolic-ref", "-q", "HEAD")
        return ref and ref.removeprefix("refs/heads/")

    def is_ancestor(self, older: str, newer: str) -> bool:
        return older == newer or self.git.attempt("merge-base", "--is-ancestor", older, newer).status == 0

    def operation_under_way(self) -> str | None:
        names = (name for mark, name in _OPERATIONS.items() if os.path.exists(f"{self.git_dir}/{mark}"))
        return next(names, None)


def start_discovery() -> None:
    """Let git look for the repository while a verb's modules load. The next `discover()` has the answer."""
    _asked_early.append(Git(".").ask(*_WHERE))


def discover(folder: str | None = None, *, may_be_bare: bool = False) -> Repo:
    """The repository that we were started in, or the foreign one that contains `folder`."""
    foreign = folder is not None
    is_asked = _asked_early and not foreign
    wait = _asked_early.pop() if is_asked else Git(folder or ".", foreign=foreign).ask(*_WHERE)
    done = wait()
    if done.status and may_be_bare and (bare := Git(".").lookup("rev-parse", "--absolute-git-dir")):
        return Repo(bare, bare, bare, Git(bare))
    if done.status:
        cause = done.complaint.removeprefix("fatal: ")
        raise UsageError(cause, "run git floppy inside a working tree; `git init` makes one")
    lines = os.fsdecode(done.stdout).removesuffix("\n").split("\n")
    if lines[0].startswith("--"):
        raise UsageError("this git is too old", "install git 2.31 or newer")
    if len(lines) != 3:
        raise UsageError("the path of this repository contains a line break", "rename that folder")
    top, git_dir, common_dir = lines
    git = Git(top, foreign=foreign)
    if not foreign and "GIT_DIR" in os.environ:
        # The inherited value may be relative to a folder that we are about to leave.
        git = git.with_env(GIT_DIR=git_dir, GIT_WORK_TREE=top)
    return Repo(top, git_dir, common_dir, git)


def open_clone(top: str) -> Repo:
    """A foreign repository with the ordinary layout, opened without starting git."""
    top = os.path.realpath(top)
    git_dir = os.path.join(top, ".git")
    return Repo(top, git_dir, git_dir, Git(top, foreign=True)) if os.path.isdir(git_dir) else discover(top)
