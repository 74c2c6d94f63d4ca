"""What differs between two states of a workspace."""

import os
from collections.abc import Iterator

from git_floppy.base import files
from git_floppy.checkpoints.store import Store
from git_floppy.git.changes import Change
from git_floppy.git.objects import SYMLINK, TreeEntry


def differences(old: dict[str, TreeEntry], new: dict[str, TreeEntry]) -> list[Change]:
    paths = sorted(path for path in old.keys() | new.keys() if old.get(path) != new.get(path))
    return [Change(path, old.get(path), new.get(path)) for path in paths]


def kind_of(change: Change) -> str:
    if change.old and change.new:
        return "modified"
    return "added" if change.new else "deleted"


def patch(store: Store, change: Change, *, on_disk: bool) -> str:
    """A unified diff for reading. With `on_disk`, the new side is the workspace's file."""
    return "\n".join(_patch_lines(store, change, on_disk))


def _patch_lines(store: Store, change: Change, on_disk: bool) -> Iterator[str]:
    from pygit2 import Patch

    path, old, new = change
    before = store.objects.read(old.oid) if old else b""
    after = b""
    if new:
        after = _disk_content(store.repo.top, path, new) if on_disk else store.objects.read(new.oid)
    yield f"--- a/{path}" if old else "--- /dev/null"
    yield f"+++ b/{path}" if new else "+++ /dev/null"
    if old and new and old.mode != new.mode:
        yield f"mode {old.mode} became {new.mode}"
    # Not git.patch.changed_lines, which hides a change of line ends; a restore would undo one.
    made = Patch.create_from(before, after)
    if made.delta.is_binary:
        yield "binary content differs"
    elif hunks := made.data.partition(b"\n@@")[2]:
        yield "@@" + hunks.decode(errors="replace").removesuffix("\n")


def _disk_content(top: str, path: str, entry: TreeEntry) -> bytes:
    real = f"{top}/{path}"
    if entry.mode == SYMLINK:
        return os.readlink(os.fsencode(real))
    return files.read_bytes(real, path, limit=None) or b""
