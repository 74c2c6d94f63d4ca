"""The branch of a remote that a repository publishes to: fetching it, and pushing to it."""

from typing import NamedTuple

from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.text import command, redacted
from git_floppy.git.committing import judged
from git_floppy.git.locking import uninterrupted
from git_floppy.git.network import Unreachable, fetch_objects, remote_refs, run_remote
from git_floppy.git.repo import DEFAULT_BRANCHES, Repo
from git_floppy.git.run import Completed
from git_floppy.memory.checkouts import Checkout
from git_floppy.privacy.audience import source_of
from git_floppy.publish.refusals import refusal

_HEADS = "refs/heads/"


class Deleted(FloppyError):
    """The remote no longer has the branch that this one tracks."""


class Destination(NamedTuple):
    repo: Repo
    remote: str
    branch: str
    # The branch that is checked out; None when the push goes elsewhere, and so moves nothing here.
    local: str | None
    # Where the remote's pushes go, if that is not where its fetches come from.
    url: str = ""
    # What to push to in place of the branch, such as Gerrit's refs/for/main. It cannot be fetched.
    ref: str = ""
    # Its name among the tracking refs, if the branch's own is that of another place.
    tracked_as: str = ""

    def __str__(self) -> str:
        if self.ref or self.url:
            return f"{self.ref or self.branch} of {redacted(self.url or self.remote)}"
        return f"{self.remote}/{self.branch}"

    @property
    def is_for_review(self) -> bool:
        """Such a one takes the default branch's commits as they are."""
        return not self.local and bool(self.tracked_as or self.branch not in DEFAULT_BRANCHES)

    @property
    def tracking_ref(self) -> str:
        return f"refs/remotes/{self.remote}/{self.tracked_as or self.branch}"

    @property
    def is_upstream(self) -> bool:
        return _upstream(self.repo, self.local) == (self.remote, self.branch)

    @property
    def pulled_from(self) -> "Destination | None":
        """The branch that `git pull` takes, if this remote is a fork of that one's."""
        if not (upstream := _upstream(self.repo, self.local)) or upstream[0] == self.remote:
            return None
        is_source = upstream[0] == source_of(self.repo, self.remote)
        return Destination(self.repo, *upstream, self.local) if is_source else None

    def last_seen(self) -> str | None:
        return self.repo.commit(self.tracking_ref)

    def fetch(self, timeout_s: float) -> str | None:
        """The remote's commit, or None when it has no such branch."""
        if self.ref:
            sent, head = self.last_seen(), self.repo.commit()
            return sent if sent and head and self.repo.is_ancestor(sent, head) else None
        refspecs = [f"+{_HEADS}{self.branch}:{self.tracking_ref}"]
        if self._fetched(refspecs, timeout_s).status:
            if self.branch not in self.branches(timeout_s):
                return None
            # It may have been created just now, or another fetch may have held the ref.
            if (done := self._fetched(refspecs, timeout_s)).status:
                raise Unreachable(f"{self} could not be fetched:\n{done.complaint}")
        return self.last_seen()

    def branches(self, timeout_s: float) -> list[str]:
        """The remote's branches, its default one first."""
        refs = remote_refs(self.repo.git, self.url or self.remote, timeout_s)
        return [ref.removeprefix(_HEADS) for ref in refs if ref.startswith(_HEADS)]

    def _fetched(self, refspecs: list[str], timeout_s: float) -> Completed:
        with uninterrupted(self.repo) as git:
            return fetch_objects(git, self.url or self.remote, refspecs, timeout_s)

    def push(self, commit: str, timeout_s: float) -> None:
        """Raises Refused. Never forces."""
        options = ("--porcelain", "--no-follow-tags", "--recurse-submodules=no")
        args = ["push", *options, "--", self.remote, f"{commit}:{self.ref or _HEADS + self.branch}"]
        with uninterrupted(self.repo) as git:
            done = run_remote(judged(git, "pre-push"), args, timeout_s)
        report = done.stdout.decode(errors="replace").splitlines()
        verdict = "".join(line.rpartition("\t")[2] for line in report if line.startswith("!"))
        if done.status == 0 or (self.ref and "no new changes" in verdict):  # Gerrit has it already
            self._record(commit)
            return
        if any(line.startswith((" \t", "*\t")) for line in report):
            self.unsee(commit)  # of several push URLs, any that takes the commit moves the ref
        raise refusal(str(self), verdict, done.complaint)

    def unsee(self, commit: str) -> None:
        """Put the tracking ref back to where it was before it came to this commit."""
        git, ref = self.repo.git, self.tracking_ref
        if self.last_seen() != commit:
            return
        if git.lookup("rev-parse", "--verify", "--quiet", f"{ref}@{{1}}"):
            git.run("reflog", "delete", "--updateref", "--rewrite", f"{ref}@{{0}}")
        else:
            git.run("update-ref", "-d", ref, commit)

    def make_upstream(self) -> None:
        self.repo.git.run("config", f"branch.{self.local}.remote", self.remote)
        self.repo.git.run("config", f"branch.{self.local}.merge", f"{_HEADS}{self.branch}")

    def _record(self, commit: str) -> None:
        usual = f"+{_HEADS}*:refs/remotes/{self.remote}/*"
        if self.tracked_as or self.repo.settings.get(f"remote.{self.remote}.fetch") != usual:
            self.repo.git.run("update-ref", self.tracking_ref, commit)  # a single-branch clone does not
        if self.url and self.tracked_as and not self.ref:
            self._replace(tracked_as="").unsee(
                commit
            )  # git took the fork's branch for the one that it fetches
        if self.local and f"branch.{self.local}.merge" not in self.repo.settings:
            self.make_upstream()


def _choose_remote(checkout: Checkout, branch: str | None) -> str | None:
    """As `git push` would, but a store has only the origin that was checked. None without a remote."""
    repo = checkout.repo
    if checkout.store and "origin" in repo.remotes:
        return "origin"
    if (chosen := repo.push_remote(branch)) or not repo.remotes:
        return chosen
    hint = "choose one with: git config remote.pushDefault NAME"
    raise FloppyError(f"it is not clear which remote to publish to: {', '.join(repo.remotes)}", hint)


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


def fetch(checkout: Checkout, destination: Destination, timeout_s: float) -> tuple[Destination, str | None]:
    """The branch to publish to, and its commit; None when the remote has yet to get that branch."""
    upstream = destination.fetch(timeout_s)
    if upstream or not destination.local or not (checkout.store or destination.is_upstream):
        return destination, upstream
    seen, others = destination.last_seen(), destination.branches(timeout_s)
    if destination.branch in others:  # another machine has just filled the empty remote
        return destination, destination.fetch(timeout_s)
    if checkout.store and others and not checkout.store.branch:
        # A store has one branch, whatever the remote or the first machine chose to call it.
        destination = destination._replace(branch=others[0])
        destination.make_upstream()
        if seen:  # so that a history which was not merely renamed is found to be rewritten
            checkout.repo.git.run("update-ref", "--create-reflog", destination.tracking_ref, seen)
        return destination, destination.fetch(timeout_s)
    if (seen or others) and not checkout.store:
        again = command(*checkout.git_command, "push", "-u", destination.remote, "HEAD")
        other = command("git", "floppy", "wrap", "--branch", f"{destination.branch}-notes")
        hint = f"publish to another with `{other}`, or make it again: {again}"
        raise Deleted(f"the branch {destination} was deleted on the remote", hint)
    return destination, None


def check_branch_name(repo: Repo, name: str) -> None:
    if name.startswith("-") or name == "HEAD" or repo.git.attempt("check-ref-format", _HEADS + name).status:
        raise UsageError(f"{name} is not a valid branch name", "try one such as memory/update")


def _upstream(repo: Repo, branch: str | None) -> tuple[str, str] | None:
    remote, ref = (repo.settings.get(f"branch.{branch}.{key}") for key in ("remote", "merge"))
    return (remote, ref.removeprefix(_HEADS)) if branch and remote and ref else None
