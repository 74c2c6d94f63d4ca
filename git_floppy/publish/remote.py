"""The branch of a remote that a repository publishes to: fetching it, and pushing to it."""

import re
from typing import NamedTuple

from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.git.committing import judged_git
from git_floppy.git.network import run_remote
from git_floppy.git.repo import Repo
from git_floppy.memory.checkouts import Checkout

_HEADS = "refs/heads/"
# How git and the forges say that someone else pushed at the same moment.
_LOST_A_RACE = re.compile(
    r"fetch first|non-fast-forward|stale info|cannot lock|failed to (?:lock|update)|incorrect old value"
    r"|reference already exists|unable to migrate"
)


class Unreachable(FloppyError):
    pass


class Refused(FloppyError):
    """The remote, or a pre-push hook, turned the push down."""


class Destination(NamedTuple):
    repo: Repo
    remote: str
    branch: str
    # The branch that is checked out; None when the push goes elsewhere, and so moves nothing here.
    local: str | None

    def __str__(self) -> str:
        return f"{self.remote}/{self.branch}"

    @property
    def tracking_ref(self) -> str:
        return f"refs/remotes/{self}"

    @property
    def is_upstream(self) -> bool:
        return _upstream(self.repo, self.local) == (self.remote, self.branch)

    def last_seen(self) -> str | None:
        return self.repo.commit(self.tracking_ref)

    def fetch(self, timeout_s: float) -> str | None:
        """The remote's commit, or None when it has no such branch."""
        options = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head")
        refspec = f"+{_HEADS}{self.branch}:{self.tracking_ref}"
        done = run_remote(self.repo.git, ["fetch", *options, "--", self.remote, refspec], timeout_s)
        if done.status == 0:
            return self.last_seen()
        if self.branch in self.branches(timeout_s):
            # It may have been created just now, or another fetch may have held the ref.
            done = run_remote(self.repo.git, ["fetch", *options, "--", self.remote, refspec], timeout_s)
            if done.status:
                raise Unreachable(f"{self} could not be fetched:\n{done.complaint}")
            return self.last_seen()
        return None

    def branches(self, timeout_s: float) -> list[str]:
        """The remote's branches, its default one first."""
        query = ["ls-remote", "--symref", "--", self.remote, "HEAD", f"{_HEADS}*"]
        done = run_remote(self.repo.git, query, timeout_s)
        if done.status:
            raise Unreachable(f"{self.remote} cannot be reached:\n{done.complaint}")
        lines = done.stdout.decode(errors="surrogateescape").splitlines()
        names = [line.partition(f"\t{_HEADS}")[2] for line in lines if f"\t{_HEADS}" in line]
        return sorted(names, key=lambda name: f"ref: {_HEADS}{name}\tHEAD" not in lines)

    def push(self, commit: str, timeout_s: float) -> bool:
        """False when someone else pushed first. Never forces."""
        options = ("--porcelain", "--no-follow-tags", "--recurse-submodules=no")
        args = ["push", *options, "--", self.remote, f"{commit}:{_HEADS}{self.branch}"]
        done = run_remote(judged_git(self.repo, "pre-push"), args, timeout_s)
        if done.status == 0:
            self._record(commit)
            return True
        report = done.stdout.decode(errors="replace")
        verdict = "".join(line.rpartition("\t")[2] for line in report.splitlines() if line.startswith("!"))
        if _LOST_A_RACE.search(verdict):
            return False
        raise Refused(f"the push to {self} was refused{verdict and ': '}{verdict}\n{done.complaint}".rstrip())

    def make_upstream(self) -> None:
        self.repo.git.run("config", f"branch.{self.local}.remote", self.remote)
        self.repo.git.run("config", f"branch.{self.local}.merge", f"{_HEADS}{self.branch}")

    def _record(self, commit: str) -> None:
        if (
            self.repo.settings.get(f"remote.{self.remote}.fetch")
            != f"+{_HEADS}*:refs/remotes/{self.remote}/*"
        ):
            self.repo.git.run("update-ref", self.tracking_ref, commit)  # a single-branch clone does not
        if self.local and f"branch.{self.local}.merge" not in self.repo.settings:
            self.make_upstream()


def _choose_remote(checkout: Checkout, branch: str | None) -> str | None:
    """As `git push` would, but a store has only the origin that was checked. None without a remote."""
    repo = checkout.repo
    settings = (f"branch.{branch}.pushremote", "remote.pushdefault", f"branch.{branch}.remote")
    names = [*(repo.settings.get(setting, "") for setting in settings if not checkout.store), "origin"]
    if chosen := next((name for name in names if name in repo.remotes), None):
        return chosen
    if len(repo.remotes) > 1:
        hint = "choose one with: git config remote.pushDefault NAME"
        raise FloppyError(f"it is not clear which remote to publish to: {', '.join(repo.remotes)}", hint)
    return next(iter(repo.remotes), None)


def find_destination(checkout: Checkout) -> tuple[str | None, Destination | None]:
    """The remote and, unless HEAD is detached, its branch.

    A branch of code that merely tracks `main` is published under its own name, as `git push` insists.
    """
    repo, branch = checkout.repo, checkout.repo.branch()
    remote = _choose_remote(checkout, branch)
    if not (remote and branch):
        return remote, None
    upstream = _upstream(repo, branch)
    follows = not checkout.is_code or repo.settings.get("push.default") in ("upstream", "tracking")
    name = upstream[1] if upstream and upstream[0] == remote and follows else branch
    return remote, Destination(repo, remote, name, branch)


def check_branch_name(repo: Repo, name: str) -> None:
    if name.startswith("-") or name == "HEAD" or repo.git.attempt("check-ref-format", _HEADS + name).status:
        raise UsageError(f"{name} is not a valid branch name", "try one such as memory/update")


def _upstream(repo: Repo, branch: str | None) -> tuple[str, str] | None:
    remote, ref = (repo.settings.get(f"branch.{branch}.{key}") for key in ("remote", "merge"))
    return (remote, ref.removeprefix(_HEADS)) if branch and remote and ref else None
