"""Finding a repository, and the simple questions about it."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from git_floppy.base import files
from git_floppy.base.errors import UsageError
from git_floppy.base.paths import ancestors, below
from git_floppy.git.run import Git, literal, nul_terminated

if TYPE_CHECKING:
    from git_floppy.git.objects import ObjectReader

_WHERE = ("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir")

DEFAULT_BRANCHES = ("main", "master")
# In the clone of a memory branch, git's setting that names it.
ONLY_BRANCH = "floppy.onlybranch"
_OPERATION_FOLDERS = {"rebase-merge": "rebase", "rebase-apply/applying": "am", "rebase-apply": "rebase"}
_OPERATION_REFS = {"MERGE_HEAD": "merge", "CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"}


class Repo:
    """One working tree. `top`, `git_dir` and `common_dir` are absolute, with symlinks resolved."""

    def __init__(self, top: str, git_dir: str, common_dir: str, git: Git) -> None:
        self.top = top
        self.git_dir = git_dir
        self.common_dir = common_dir
        self.git = git
        # Where new objects go.
        self.objects_dir = f"{common_dir}/objects"

    def reopened(self) -> "Repo":
        """The same repository, with nothing remembered."""
        return Repo(self.top, self.git_dir, self.common_dir, self.git)

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Objects that are made meanwhile go to a temporary folder, and commits are not signed."""
        import tempfile

        before = dict(vars(self))
        with tempfile.TemporaryDirectory() as folder:
            files.write_bytes(f"{folder}/info/alternates", os.fsencode(f"{self.objects_dir}\n"))
            self.settings = self.settings | {"commit.gpgsign": "false"}
            self.git, self.objects_dir = self.git.with_env(GIT_OBJECT_DIRECTORY=folder), folder
            vars(self).pop("objects", None)
            try:
                yield
            finally:
                self.__dict__ = before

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

    @cached_property
    def other_worktrees(self) -> list[str]:
        """Most repositories have none, which shows without starting git."""
        return self.worktrees()[1:] if os.path.isdir(f"{self.common_dir}/worktrees") else []

    @property
    def id_length(self) -> int:
        return 64 if self.settings.get("extensions.objectformat", "").lower() == "sha256" else 40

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

    def push_remote(self, branch: str | None) -> str | None:
        """The remote that `git push` would choose; None when there is none, or no telling which."""
        keys = (f"branch.{branch}.pushremote", "remote.pushdefault", f"branch.{branch}.remote")
        names = [*map(self.settings.get, keys), "origin", *(self.remotes if len(self.remotes) == 1 else ())]
        return next((name for name in names if name in self.remotes), None)

    def default_branch(self, remote: str) -> str | None:
        """By its tracking refs."""
        prefix = f"refs/remotes/{remote}/"
        name = next(
            (name for name in ("HEAD", *DEFAULT_BRANCHES) if self.objects.commit(prefix + name)), None
        )
        head = self.git.lookup("symbolic-ref", "-q", prefix + name) if name == "HEAD" else None
        return head.removeprefix(prefix) if head else name

    def default_tips(self, remote: str) -> set[str]:
        """Of each branch that may be its default one, by its tracking refs."""
        tips = (self.objects.commit(f"refs/remotes/{remote}/{name}") for name in ("HEAD", *DEFAULT_BRANCHES))
        return set(filter(None, tips))

    def cloned_from(self, remote: str) -> str | None:
        """For the remote that `git clone` made, as long as the reflog tells."""
        log = files.read_bytes(f"{self.common_dir}/logs/refs/remotes/{remote}/HEAD", limit=None) or b""
        return os.fsdecode(log).partition("\n")[0].partition("\tclone: from ")[2] or None

    def own_address(self) -> str:
        """The e-mail address that git would commit with."""
        return (self.git.lookup("var", "GIT_COMMITTER_IDENT") or "").partition("<")[2].partition(">")[0]

    def has_fetched(self, remotes: Sequence[str]) -> bool:
        patterns = [f"refs/remotes/{name}" for name in remotes]
        return bool(patterns and self.git.run("for-each-ref", "--count=1", *patterns))

    def ignored(self, paths: Sequence[str]) -> list[str]:
        """The untracked paths among these that an ignore rule covers."""
        request = nul_terminated([f"./{path}" for path in paths])
        answer = self.git.attempt("check-ignore", "-z", "--stdin", stdin=request).stdout if paths else b""
        return [path.removeprefix("./") for path in os.fsdecode(answer).split("\0")[:-1]]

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

    def is_shallow(self) -> bool:
        return self.git.text("rev-parse", "--is-shallow-repository") == "true"

    def merge_bases(self, one: str, other: str) -> list[str]:
        return (self.git.lookup("merge-base", "--all", one, other) or "").split()

    def newest_of(self, commits: Sequence[str]) -> list[str]:
        """Those that are no ancestor of another, in their order."""
        if len(commits) < 2:
            return list(commits)
        newest = self.git.text("merge-base", "--independent", *commits).split()
        return [commit for commit in dict.fromkeys(commits) if commit in newest]

    def fork_point(self, ref: str, commit: str) -> str | None:
        """The last commit of `commit`'s history that `ref` has ever had, going by its reflog."""
        return self.git.lookup("merge-base", "--fork-point", ref, commit)

    def squashed_in(self, message: str) -> str | None:
        """The last of the commits that git's message for a squash lists, if it is here."""
        found = re.search(r"(?m)^Squashed commit of the following:\n\ncommit (\w+)", message)
        return found and self.objects.commit(found[1])

    def staged_squash(self) -> str | None:
        """The same, between `git merge --squash` and its commit."""
        message = files.read_bytes(f"{self.git_dir}/SQUASH_MSG", limit=None)
        return self.squashed_in(os.fsdecode(message)) if message else None

    def operation_under_way(self) -> str | None:
        """git is asked for the refs, which with reftable are no files."""
        for folder, name in _OPERATION_FOLDERS.items():
            if os.path.exists(f"{self.git_dir}/{folder}"):
                return name
        if name := next((name for ref, name in _OPERATION_REFS.items() if self.objects.commit(ref)), ""):
            return name
        # A series of picks or reverts, paused between two of them.
        to_do = files.read_bytes(f"{self.git_dir}/sequencer/todo", limit=None)
        return ("revert" if to_do.startswith(b"revert") else "cherry-pick") if to_do else None


def discover(folder: str | None = None, *, may_be_bare: bool = False) -> Repo:
    """The repository that we were started in, or the foreign one that contains `folder`."""
    foreign = folder is not None
    done = Git(folder or ".", foreign=foreign).ask(*_WHERE)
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
