"""Moving the working tree to a new commit, without a stash and without losing anyone's uncommitted byte."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from git_floppy.base import files
from git_floppy.base.errors import FloppyError
from git_floppy.base.paths import ancestors
from git_floppy.base.shield import shielded
from git_floppy.base.text import listing
from git_floppy.formats.file_merge import TEXT, Preferences, merge_bytes
from git_floppy.formats.keyed_merge import BOTH, Conflict
from git_floppy.git import changes
from git_floppy.git.changes import Change
from git_floppy.git.committing import wait_for_index
from git_floppy.git.objects import TreeEntry
from git_floppy.git.run import literal
from git_floppy.git.tree_merge import set_index_entries, write_blob
from git_floppy.memory.checkouts import Checkout
from git_floppy.merge.files import kind_of
from git_floppy.publish.locking import locked_folders
from git_floppy.views.disk import read_file, walk


class Blocked(FloppyError):
    """Uncommitted work is in the way. Nothing was touched."""


class _Carry(NamedTuple):
    """A file that we merge and write ourselves, where git would refuse or overwrite."""

    path: str
    kind: str
    seen: bytes
    merged: bytes
    incoming: TreeEntry
    staged: TreeEntry | None
    restaged: TreeEntry


def advance(checkout: Checkout, old: str | None, new: str) -> None:
    repo = checkout.repo
    incoming = changes.between(repo, old, new)
    scopes = {folder for change in incoming if (folder := checkout.scope_folder(change.path)) is not None}
    with locked_folders((f"{repo.top}/{folder}" for folder in scopes), checkout.config.lock_timeout_ms):
        carries = _plan(checkout, incoming)
        wait_for_index(repo)
        shielded(lambda: _apply(checkout, old, new, carries))


def _plan(checkout: Checkout, incoming: Sequence[Change]) -> list[_Carry]:
    repo = checkout.repo
    dirty = changes.uncommitted(repo)
    leaving = {change.path for change in incoming if change.new is None}
    carries, blocked = [], []
    for change in incoming:
        code = dirty.get(change.path)
        is_in_the_way = (code is not None and ("D" not in code or change.new is not None)) or (
            not change.old and _collides(repo.top, change.path, leaving)
        )
        # Agents append to an index with no lock, so even a clean one is not left to git to replace.
        if is_in_the_way or kind_of(checkout, change.path) != TEXT:
            carry = _carry(checkout, change, code) if checkout.is_guarded(change.path) else None
            if carry and (is_in_the_way or carry.merged == repo.objects.read(carry.incoming.oid)):
                carries.append(carry)
            elif is_in_the_way:
                blocked.append(checkout.typed(change.path))
    if blocked:
        hint = "wrap or commit those changes, in the project that made them, then run: git floppy sync"
        raise Blocked(f"uncommitted changes to {listing(blocked)} clash with what the remote has", hint)
    return carries


def _collides(top: str, path: str, leaving: set[str]) -> bool:
    """Whether a new file would replace something untracked. git does not mind when that is ignored."""
    place = f"{top}/{path}"
    if os.path.isdir(place) and not os.path.islink(place):
        return any(f"{path}/{name}" not in leaving for name, _ in walk(place))
    if os.path.lexists(place):
        return not any(gone.casefold() == path.casefold() for gone in leaving)
    above = (f"{top}/{folder}" for folder in ancestors(path) if folder not in leaving)
    return any(os.path.islink(folder) or os.path.isfile(folder) for folder in above)


def _carry(checkout: Checkout, change: Change, code: str | None) -> _Carry | None:
    repo, (path, old, new) = checkout.repo, change
    seen = read_file(f"{repo.top}/{path}")
    if not (new and new.is_file and isinstance(seen, bytes) and (old is None or old.mode == new.mode)):
        return None
    kind = kind_of(checkout, path)
    base, target = (repo.objects.read(entry.oid) if entry else b"" for entry in (old, new))

    def merged(ours: bytes) -> bytes:
        if ours == target or (ours and ours == base):
            return target
        if not ours:
            raise Conflict  # someone has just opened it to write
        result = merge_bytes(kind, (base, ours, target), preferences := Preferences())
        if preferences.dropped:
            raise Conflict  # no commit holds that line yet
        return result

    staged = _index_entry(checkout, path) if code else old
    try:
        restaged = new
        if staged and code and code[0] in "AM":
            restaged = TreeEntry(staged.mode, write_blob(repo, merged(repo.objects.read(staged.oid))))
        return _Carry(path, kind, seen, merged(seen), new, staged, restaged)
    except Conflict:
        return None


def _index_entry(checkout: Checkout, path: str) -> TreeEntry | None:
    lines = checkout.repo.git.fields("ls-files", "-z", "--stage", "--", *literal([path]))
    return TreeEntry(*lines[0].split()[:2]) if lines else None


def _apply(checkout: Checkout, old: str | None, new: str, carries: Sequence[_Carry]) -> None:
    """Files before the branch: stopped in between, the next run finds them as it would make them."""
    repo, git = checkout.repo, checkout.repo.git
    if repo.commit() != old:
        raise Blocked("another commit was made here meanwhile", "run: git floppy sync")
    git.attempt("update-index", "-q", "--refresh")
    # read-tree leaves a file alone when the index already has its new version.
    set_index_entries(git, {carry.path: carry.incoming for carry in carries}, len(new))
    done = git.attempt(
        "read-tree", "-m", "-u", "--no-recurse-submodules", old or changes.empty_tree(repo), new
    )
    if done.status:
        set_index_entries(git, {carry.path: carry.staged for carry in carries}, len(new))
        raise Blocked(
            f"git cannot update the files:\n{done.complaint}", "mend that, then run: git floppy sync"
        )
    for carry in carries:
        _write(f"{repo.top}/{carry.path}", carry)
    set_index_entries(git, {c.path: c.restaged for c in carries if c.restaged != c.incoming}, len(new))
    git.run("update-ref", "-m", "floppy: bring in the remote", "HEAD", new, old or "")
    if carries:
        git.attempt("update-index", "-q", "--refresh")


def _write(path: str, carry: _Carry) -> None:
    """Replace the file, then look at the old one again: a writer with no lock may have reached it."""

    def with_edit(before: bytes, after: bytes, other: bytes) -> bytes:
        return (
            other if before == after else merge_bytes(carry.kind, (before, after, other), Preferences(BOTH))
        )

    with open(path, "rb", buffering=0) as replaced:
        current = replaced.read()
        content = with_edit(carry.seen, current, carry.merged)
        if content == current:
            return
        files.write_bytes(path, content)
        replaced.seek(0)
        if (late := replaced.read()) != current:
            _write(path, carry._replace(seen=content, merged=with_edit(current, late, content)))
