"""The checkpoints in a store. Each is a commit without parents, under a numbered ref."""

import json
from typing import NamedTuple

from git_floppy.base.errors import FloppyError
from git_floppy.checkpoints.store import REFS, Store
from git_floppy.git.objects import TreeEntry
from git_floppy.git.run import GitError

LATEST = "latest"
_ID_LENGTH = 12
_SHORTEST_PREFIX = 4


class Checkpoint(NamedTuple):
    number: int
    oid: str

    @property
    def id(self) -> str:
        return self.oid[:_ID_LENGTH]

    @property
    def ref(self) -> str:
        return ref_for(self.number)


class Details(NamedTuple):
    """What a checkpoint records beside its files: the message of its commit, as JSON."""

    # Its place in the order. It also keeps apart the ids of two like saves in one second.
    number: int
    label: str
    time: str
    branch: str | None
    head: str | None
    files: int
    bytes: int
    nested: list[str]
    memory_dir: str


def ref_for(number: int) -> str:
    return f"{REFS}/{number:09}"


def checkpoints(store: Store) -> list[Checkpoint]:
    """Newest first. Only refs are read, so a damaged checkpoint can still be named and pruned."""
    if not store.exists():
        return []
    listed = store.git.text("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", REFS)
    pairs = (line.split() for line in listed.splitlines())
    return sorted((Checkpoint(int(name), oid) for name, oid in pairs if name.isdecimal()), reverse=True)


def find(known: list[Checkpoint], name: str) -> Checkpoint:
    """The checkpoint with this id, with an id that starts so, or the `latest`."""
    wanted = name.strip().lower()
    if wanted == LATEST:
        found = known[:1]
    else:
        found = [each for each in known if len(wanted) >= _SHORTEST_PREFIX and each.oid.startswith(wanted)]
    if len(found) != 1:
        problem = f"{name} is the start of several ids" if found else f"there is no checkpoint {name}"
        raise FloppyError(problem, "the ids are in: git floppy checkpoint list")
    return found[0]


def details(store: Store, checkpoint: Checkpoint) -> Details:
    try:
        return Details(**json.loads(store.objects.read(checkpoint.oid).partition(b"\n\n")[2]))
    except (GitError, ValueError, TypeError):
        raise damaged(checkpoint) from None


def root_tree(store: Store, checkpoint: Checkpoint) -> str:
    try:
        return store.objects.root_tree(checkpoint.oid)
    except GitError:
        raise damaged(checkpoint) from None


def contents(store: Store, checkpoint: Checkpoint) -> dict[str, TreeEntry]:
    try:
        lines = store.git.fields("ls-tree", "-r", "-z", checkpoint.oid)
    except GitError:
        raise damaged(checkpoint) from None
    rows = (line.partition("\t") for line in lines)
    return {path: TreeEntry(head[:6], head[-40:]) for head, _, path in rows}


def damaged(checkpoint: Checkpoint) -> FloppyError:
    return FloppyError(f"checkpoint {checkpoint.id} is damaged", "run: git floppy checkpoint verify")
