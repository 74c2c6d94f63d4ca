"""The clone of a memory branch, which fetches nothing else of the code's remote."""

import os
import re
import shutil

from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.text import command
from git_floppy.git.branches import remote_for
from git_floppy.git.network import Unreachable, fetch_objects, remote_refs
from git_floppy.git.repo import DEFAULT_BRANCHES, ONLY_BRANCH, Repo, open_clone
from git_floppy.git.run import Git
from git_floppy.layout import urls
from git_floppy.layout.resolver import Layout
from git_floppy.layout.wiring import Wiring
from git_floppy.views.stored import CommitView

_PROJECTS = "public/projects"
# Who commits, and how the remote is reached.
_INHERITED = re.compile(r"user\.|gpg\.|commit\.gpgsign|core\.sshcommand|credential\.|http\.|url\.")


def clone_branch(layout: Layout, store: Wiring, path: str) -> None:
    """Empty while the remote has no such branch. It is made beside `path`, so that a failure leaves none."""
    draft, branch, code = f"{path}.{os.getpid()}", store.branch, layout.repo
    if branch in DEFAULT_BRANCHES or branch == layout.config.wrap_branch:
        raise _not_free(branch)
    hashes = "sha256" if code.id_length == 64 else "sha1"
    try:
        os.mkdir(draft, 0o700)
        git = Git(draft, foreign=True)
        git.run("init", "--quiet", f"--object-format={hashes}", f"--initial-branch={branch}")
        git.run("remote", "add", "--no-tags", "-t", branch, "-m", branch, "--", "origin", store.url)
        for key, value in ((ONLY_BRANCH, branch), (f"branch.{branch}.remote", "origin")):
            git.run("config", key, value)
        git.run("config", f"branch.{branch}.merge", f"refs/heads/{branch}")
        inherit_settings(code, open_clone(draft))
        _fetch(open_clone(draft), store, layout.config.network_timeout_s)
        if not open_clone(draft).commit():
            _check_none_elsewhere(code, branch)
        os.rename(draft, path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def remotes_with_memory(code: Repo, branch: str) -> list[str]:
    """As of the last fetch."""
    tips = {remote: code.objects.commit(f"refs/remotes/{remote}/{branch}") for remote in code.remotes}
    return [remote for remote, tip in tips.items() if CommitView(code, tip).exists(_PROJECTS)]


def _check_none_elsewhere(code: Repo, branch: str) -> None:
    """Only the user knows whether a fork's notes are for its upstream."""
    key, home = f"branch.{branch}.remote", remote_for(code, branch) or ""
    if key not in code.settings and (others := [x for x in remotes_with_memory(code, branch) if x != home]):
        join, begin = (f"{command('git', 'config', key, x)} && git floppy init" for x in (others[0], home))
        raise UsageError(
            f"{others[0]} has a memory on {branch}, and {home} has none",
            f"to read and write that one: {join}\nto begin another: {begin}",
        )


def inherit_settings(code: Repo, clone: Repo) -> None:
    """Those that only the code's own clone has, as in a sandbox or with a work identity."""
    wanted = {key: value for key, value in code.settings.items() if _INHERITED.match(key)}
    if pushed_to := code.settings.get(f"remote.{remote_for(code, clone.settings[ONLY_BRANCH])}.pushurl"):
        wanted["remote.origin.pushurl"] = urls.absolute(pushed_to, code.main_checkout or code.top)
    for key, value in wanted.items():
        if clone.settings.get(key) != value:
            clone.git.run("config", "--replace-all", "--", key, value)


def _fetch(clone: Repo, store: Wiring, timeout_s: float) -> None:
    ref, tracking = f"refs/heads/{store.branch}", f"refs/remotes/origin/{store.branch}"
    try:
        if ref not in remote_refs(clone.git, "origin", timeout_s):
            return
        if (done := fetch_objects(clone.git, "origin", [f"+{ref}:{tracking}"], timeout_s)).status:
            raise Unreachable(done.complaint)
    except Unreachable as error:
        raise FloppyError(
            f"{store} could not be cloned\n{error.message}", "check your access to it"
        ) from None
    if not CommitView(clone, clone.commit(tracking)).exists(_PROJECTS):
        raise _not_free(store.branch)
    clone.git.run("reset", "--quiet", "--hard", tracking)


def _not_free(branch: str) -> UsageError:
    return UsageError(f"the branch {branch} is for code, and cannot hold the memory", "choose another name")
