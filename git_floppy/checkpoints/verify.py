"""Checking that what a store holds can be read back, and is what was saved.

`git fsck` would not say which checkpoint is hurt, and it rejects files that a workspace may
well hold, such as an odd `.gitmodules`.
"""

from git_floppy.base.findings import ERROR, Finding
from git_floppy.checkpoints.blobs import object_id
from git_floppy.checkpoints.catalog import Checkpoint
from git_floppy.checkpoints.store import Store
from git_floppy.git.objects import TREE, ObjectReader
from git_floppy.git.run import GitError


class Verifier:
    """Reads each object once, however many checkpoints share it."""

    def __init__(self, store: Store) -> None:
        self._git = store.git
        self._objects = store.objects
        self._sound: set[str] = set()

    def is_sound(self, oid: str, kind: str = "blob") -> bool:
        if oid in self._sound:
            return True
        try:
            data = self._objects.read(oid)
        except GitError:
            data = None
        if data is not None and object_id(len(data), [data], kind) == oid:
            self._sound.add(oid)
            return True
        # git may have died on it.
        self._objects = ObjectReader(self._git)
        return False

    def first_damage(self, checkpoint: Checkpoint, whole_trees: set[str]) -> str | None:
        """The first path that cannot be read back; "" for the checkpoint itself. Adds to `whole_trees`."""
        if not self.is_sound(checkpoint.oid, "commit"):
            return ""
        seen = set()
        pending = [("", self._objects.root_tree(checkpoint.oid))]
        while pending:
            folder, tree = pending.pop()
            if tree in whole_trees:
                continue
            if not self.is_sound(tree, "tree"):
                return folder
            seen.add(tree)
            for name, entry in self._objects.tree(tree).items():
                if entry.mode == TREE:
                    pending.append((f"{folder}{name}/", entry.oid))
                elif not self.is_sound(entry.oid):
                    return folder + name
        whole_trees |= seen
        return None


def find_damage(store: Store, known: list[Checkpoint]) -> dict[Checkpoint, Finding]:
    """A finding for each damaged checkpoint."""
    verifier = Verifier(store)
    whole_trees: set[str] = set()
    damage = {each: path for each in known if (path := verifier.first_damage(each, whole_trees)) is not None}
    hint = (
        f"put back a backup of {store.folder}, or drop what is damaged: "
        f"git floppy checkpoint prune {' '.join(each.id for each in damage)} && git floppy checkpoint gc"
    )
    return {
        each: Finding("checkpoint-damaged", ERROR, path or None, f"checkpoint {each.id} is damaged", hint)
        for each, path in damage.items()
    }
