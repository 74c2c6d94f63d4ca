"""The part of a checkout that git writes. It is not atomic, and may exit 0 over a file that it cut short."""

import os
from collections.abc import Sequence
from contextlib import suppress

from git_floppy.base.errors import FloppyError
from git_floppy.base.text import listing
from git_floppy.git import changes
from git_floppy.git.changes import Change, tree_of
from git_floppy.git.locking import uninterrupted
from git_floppy.git.objects import SUBMODULE, TreeEntry
from git_floppy.git.repo import Repo
from git_floppy.git.run import nul_terminated
from git_floppy.git.tree_merge import edited_tree, set_index_entries
from git_floppy.git.worktree_files import files_of_blobs
from git_floppy.views.disk import read_file

_SECTOR_BYTES = 512
_HINT = "mend that, then run: git floppy sync"


def write(repo: Repo, old: str | None, code: Sequence[Change]) -> None:
    if not code:
        return
    before = tree_of(repo, old)
    after = edited_tree(repo, before, {change.path: change.new for change in code})
    with uninterrupted(repo) as git:
        git.attempt("update-index", "-q", "--refresh")
        done = git.attempt("read-tree", "-m", "-u", "--no-recurse-submodules", before, after)
    if done.status:
        raise FloppyError(f"git cannot update the files:\n{done.complaint}", _HINT)
    status = changes.uncommitted(repo)
    doubtful = [
        change for change in code if status.get(change.path, "  ")[1] != " " and not _is_submodule(change)
    ]
    if wrong := [c.path for c in doubtful if _on_disk(repo, c.path) != _checked_out(repo, c.path, c.new)]:
        raise FloppyError(f"git did not write {listing(wrong)}:\n{done.complaint}", _HINT)


def take_back(repo: Repo, code: Sequence[Change], *, is_later: bool = False) -> None:
    """Put back the old version of each file that git wrote, or began to. One that was edited since stays."""
    status = changes.uncommitted(repo) if code else {}
    written = [change for change in code if change.path in status and _is_gits_work(repo, change, is_later)]
    for change in written:
        if not _is_submodule(change) and _on_disk(repo, change.path) != _checked_out(
            repo, change.path, change.old
        ):
            with suppress(FileNotFoundError):
                os.unlink(f"{repo.top}/{change.path}")
    missing = [c.path for c in written if c.old and not os.path.lexists(f"{repo.top}/{c.path}")]
    with uninterrupted(repo) as git:
        set_index_entries(git, {change.path: change.old for change in written}, repo.id_length)
        if missing:
            git.run("checkout-index", "--force", "--index", "-z", "--stdin", stdin=nul_terminated(missing))


def _is_gits_work(repo: Repo, change: Change, is_later: bool) -> bool:
    """Later, a shorter file may be an edit. A write that was cut off ends at the end of a sector."""
    found = _on_disk(repo, change.path)
    versions = [_checked_out(repo, change.path, entry) for entry in (change.old, change.new)]
    if found is None or found in versions:
        return True
    is_start = any(version is not None and version.startswith(found) for version in versions)
    return is_start and not (is_later and len(found) % _SECTOR_BYTES)


def _is_submodule(change: Change) -> bool:
    return any(entry and entry.mode == SUBMODULE for entry in (change.old, change.new))


def _on_disk(repo: Repo, path: str) -> bytes | None:
    if os.path.islink(real := f"{repo.top}/{path}"):
        return os.fsencode(os.readlink(real))
    content = None if os.path.isdir(real) else read_file(real, None)
    if isinstance(content, FloppyError):
        raise FloppyError(f"{path}: {content.message}", _HINT)
    return content


def _checked_out(repo: Repo, path: str, entry: TreeEntry | None) -> bytes | None:
    if entry is None or entry.mode == SUBMODULE:
        return None
    return files_of_blobs(repo, {path: entry.oid})[path] if entry.is_file else repo.objects.read(entry.oid)
