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
        name = f"{_label(repo)}-{os.urandom(4).hex()}"
    with suppress(OSError):
        _record_once(path, name)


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
