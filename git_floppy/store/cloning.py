"""Choosing the place for a store's clone, and making it."""

import os

from git_floppy.base import files
from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.locks import locked
from git_floppy.base.paths import is_within
from git_floppy.base.terminal import is_interactive
from git_floppy.base.text import command, redacted
from git_floppy.config.layers import COMMITTED
from git_floppy.git.repo import ONLY_BRANCH, Repo, open_clone
from git_floppy.git.run import Git
from git_floppy.layout.resolver import Layout
from git_floppy.layout.wiring import Wiring, grants

# At a terminal a person sees the progress, and can stop a long clone themselves.
_ATTENDED_TIMEOUT_S = 86400


def ensure_clone(layout: Layout, store: Wiring) -> tuple[Repo, list[str]]:
    """The clone, and what git said if it had to be made."""
    if store.clone:
        check_origin(store, store.clone)
        return store.clone, []
    path = _place(layout, store)
    parent = os.path.dirname(path)
    files.make_folder(parent)
    with locked(parent, layout.config.lock_timeout_ms):
        said = [] if os.path.exists(f"{path}/.git") else _clone(layout, store, path)
    clone = open_clone(path)
    check_origin(store, clone)
    return clone, said


def check_origin(store: Wiring, clone: Repo) -> None:
    """Notes must never follow a checkout's origin to a repository that nobody configured."""
    if store.branch and clone.settings.get(ONLY_BRANCH) != store.branch:
        raise FloppyError(
            f"{clone.top} is no clone of {store}", f"move it away, or set {store.override_setting}"
        )
    if not store.is_origin(clone):
        origin = clone.remotes.get("origin", "nothing")
        repoint = command("git", "-C", clone.top, "remote", "set-url", "origin", redacted(store.url))
        raise FloppyError(
            f"{clone.top} is a clone of {origin}, but {store.setting} is {store.url}",
            f"move it away, or set {store.override_setting}; if the repository only moved, run: {repoint}",
        )


def _place(layout: Layout, store: Wiring) -> str:
    usual, apart = store.new_clone_paths
    path = store.override or usual
    if not store.override and os.path.exists(f"{usual}/.git"):
        occupant = open_clone(usual)
        if grants(occupant) or any(other.is_origin(occupant) for other in layout.stores):
            path = apart
    _check_trusted(layout, store, path)
    return path


def _check_trusted(layout: Layout, store: Wiring, path: str) -> None:
    """A committed config must not fill a folder whose files the machine would run, such as ~/.config/fish."""
    setting = store.override_setting if store.override else "agents_memory_dir"
    if layout.config.source(setting) != COMMITTED:
        return
    real = os.path.realpath(path)
    names = real.removeprefix(os.path.realpath(os.path.expanduser("~"))).split("/")
    is_live = any(name == "bin" or (name.startswith(".") and name != ".clones") for name in names)
    if is_within(real, layout.repo.top) or (store.override and is_live):
        confirm = command(
            "git", "floppy", "config", "set", "--local", setting, getattr(layout.config, setting)
        )
        raise UsageError(
            f"the committed {setting} would put a clone in {real}", f"if you want that: {confirm}"
        )


def _clone(layout: Layout, store: Wiring, path: str) -> list[str]:
    from git_floppy.git.network import run_remote
    from git_floppy.store.branch_clone import clone_branch

    if store.branch:
        clone_branch(layout, store, path)
        is_new = open_clone(path).commit() is None
        return [f"the remote has no branch {store.branch} yet, so this memory begins empty"] * is_new
    args = ["clone", "--origin=origin", "--no-recurse-submodules", "--", store.url, path]
    timeout_s = _ATTENDED_TIMEOUT_S if is_interactive() else layout.config.network_timeout_s
    done = run_remote(Git(os.path.dirname(path), foreign=True), args, timeout_s, show_progress=True)
    if done.status:
        hint = f"check {store.setting} and your access to it, then run the same command"
        raise FloppyError(f"{store.url} could not be cloned\n{done.complaint}".rstrip(), hint)
    if store.private:
        os.chmod(path, 0o700)
    return redacted(done.complaint).splitlines()
