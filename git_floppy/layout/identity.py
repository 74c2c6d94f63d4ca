"""A name for this clone that all its worktrees share and that survives a move."""

import os
from contextlib import suppress

from git_floppy.base import files
from git_floppy.base.paths import fingerprint, is_plain_segment
from git_floppy.git.repo import Repo

LOCAL_FOLDER = ".local"
_MACHINE_FILE = "machine-id"


def clone_id(repo: Repo) -> str:
    """The recorded name or, until there is one, a name derived from where the clone is."""
    recorded = (files.read_text(f"{repo.state_dir}/id") or "").strip()
    return recorded if is_plain_segment(recorded) else f"{_label(repo)}-{fingerprint(repo.common_dir)}"


def pin_clone_id(repo: Repo, agents_memory_dir: str) -> None:
    """Record the name if `.git` is writable; some agent sandboxes deny that, and lose nothing by it."""
    path = f"{repo.state_dir}/id"
    if os.path.exists(path):
        return
    name = clone_id(repo)
    if not os.path.exists(os.path.join(agents_memory_dir, LOCAL_FOLDER, name)):
        # Random, so that a repository cloned later at this path does not get these notes.
        name = f"{_label(repo)}-{os.urandom(4).hex()}{_mark_of_remote(repo)}"
    with suppress(OSError):
        _record_once(path, name)


def may_be_of_one_project(repo: Repo, other_id: str) -> bool:
    """Whether another clone had this one's remote, or its folder's name."""
    mark = _mark_of_remote(repo)
    return (
        bool(mark and other_id.endswith(mark))
        or other_id.rpartition("-")[0] == clone_id(repo).rpartition("-")[0]
    )


def key_by_remote(repo: Repo) -> str:
    """The same for every clone of a project, and for no other project of its name."""
    from git_floppy.layout.urls import last_name

    url = _home_url(repo)
    return f"{last_name(url)}-{fingerprint(url)}" if url else clone_id(repo)


def _mark_of_remote(repo: Repo) -> str:
    return (url := _home_url(repo)) and f".{fingerprint(url)}"


def _home_url(repo: Repo) -> str:
    from git_floppy.git.branches import home_remote
    from git_floppy.layout.urls import absolute, canonical

    url = repo.remotes.get(home_remote(repo) or "", "")
    return url and canonical(absolute(url, repo.main_checkout or repo.top))


def machine_id(agents_memory_dir: str) -> str:
    """A name that no other machine has, as host names repeat and change. Made at the first call."""
    path = os.path.join(agents_memory_dir, LOCAL_FOLDER, _MACHINE_FILE)
    if not os.path.exists(path):
        files.make_folder(os.path.dirname(path), private=True)
        _record_once(path, os.urandom(6).hex())
    return recorded_machine_id(agents_memory_dir)


def recorded_machine_id(agents_memory_dir: str) -> str:
    """For a reader, which makes none."""
    return fingerprint(files.read_text(os.path.join(agents_memory_dir, LOCAL_FOLDER, _MACHINE_FILE)) or "")


def _record_once(path: str, name: str) -> None:
    draft = f"{path}.{os.urandom(4).hex()}"
    files.write_bytes(draft, f"{name}\n".encode(errors="surrogateescape"))
    try:
        with suppress(FileExistsError):
            os.link(draft, path)  # unlike a rename, this lets only the first of several racers win
    finally:
        os.unlink(draft)


def _label(repo: Repo) -> str:
    name = os.path.basename(repo.common_dir.removesuffix("/.git")).removesuffix(".git")[:40]
    return name if is_plain_segment(name) else "repository"
