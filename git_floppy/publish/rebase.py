"""Rebasing the user's code, which happens only when they asked for it to be published."""

import os
import sys
import tempfile

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.paths import xdg_folder
from git_floppy.base.shield import shielded
from git_floppy.base.text import command, listing
from git_floppy.git.changes import UNTRACKED, uncommitted
from git_floppy.githooks import driver
from git_floppy.memory.checkouts import Checkout
from git_floppy.publish.locking import locked_for_commit


def rebase(checkout: Checkout, upstream: str) -> str | None:
    """A real rebase, so that the user's hooks, drivers and merges apply.

    It is undone on a conflict. None means that only memory conflicted, which a merge of ours can settle.
    """
    repo = checkout.repo
    if dirty := [path for path, code in uncommitted(repo).items() if code != UNTRACKED]:
        message = f"your commits must be rebased first, which needs a clean working tree: {listing(dirty)}"
        raise FloppyError(message, "commit those changes, then run: git floppy sync --push-code")
    with locked_for_commit([checkout], checkout.config.lock_timeout_ms):
        return shielded(lambda: _rebase(checkout, upstream))


def _rebase(checkout: Checkout, upstream: str) -> str | None:
    repo = checkout.repo
    program = command(sys.executable, "-P", "-m", "git_floppy", "git-hook", "merge", "--")
    default = os.path.join(os.path.dirname(xdg_folder("XDG_CONFIG_HOME", ".config")), "git", "attributes")
    personal = files.read_text(os.path.expanduser(repo.settings.get("core.attributesfile", default))) or ""
    with tempfile.TemporaryDirectory() as folder:
        # Our merge driver, for this call only: the hooks may not be installed.
        files.write_text(f"{folder}/attributes", f"{personal}\n{driver.attributes(checkout.layout)}")
        done = repo.git.attempt(
            *("-c", f"core.attributesFile={folder}/attributes", "-c", "rebase.updateRefs=false"),
            *("-c", f"merge.floppy.driver={program} %O %A %B %P"),
            *("rebase", "--quiet", "--rebase-merges", "--no-autostash", "--no-autosquash", upstream),
        )
    if done.status:
        conflicts = repo.git.fields("diff", "--name-only", "-z", "--diff-filter=U")
        if repo.operation_under_way():
            repo.git.run("rebase", "--abort")
        if conflicts and all(map(checkout.is_memory, conflicts)):
            return None
        cause = f"they conflict in {listing(conflicts)}" if conflicts else done.complaint
        hint = "run `git pull --rebase=merges` and settle it, then: git floppy sync --push-code"
        raise FloppyError(f"your commits could not be rebased, and are as they were: {cause}", hint)
    return repo.git.text("rev-parse", "HEAD")
