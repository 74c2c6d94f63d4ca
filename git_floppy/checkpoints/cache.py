"""What the last save saw, kept so that the next one need not work it out again."""

import os
import zlib
from itertools import accumulate, pairwise
from typing import NamedTuple

from git_floppy.base import files
from git_floppy.checkpoints.catalog import Checkpoint, contents
from git_floppy.checkpoints.records import Records, record_of
from git_floppy.checkpoints.store import Store

_CACHE = "stat-cache"


class Outline(NamedTuple):
    """What follows from git's list of paths, and so holds for as long as that list stays the same."""

    # Of the list; "" for an outline that is not to be used again.
    digest: str
    folders: list[str]
    # The listed paths that have no record: missing files and nested repositories.
    strays: list[str]


def load_cache(store: Store, checkpoint: Checkpoint | None) -> tuple[Records, Outline]:
    """A record for each file of a checkpoint: from the cache if it is sound and is that checkpoint's."""
    data = files.read_bytes(store.path(_CACHE), limit=None) or b""
    end = data.find(b"\n")
    seal, _, lengths = data[: max(end, 0)].partition(b" ")
    if checkpoint and seal == _seal(checkpoint, memoryview(data)[len(seal) + 1 :]):
        cuts = list(accumulate(map(int, lengths.split()), initial=end + 1))
        packed, *lists = (data[start:stop] for start, stop in pairwise(cuts))
        paths, (digest,), folders, strays = (os.fsdecode(each).split("\0")[1:] for each in lists)
        return Records(paths, packed), Outline(digest, folders, strays)
    held = contents(store, checkpoint) if checkpoint else {}
    return Records(list(held), b"".join(map(record_of, held.values()))), Outline("", [], [])


def keep_cache(store: Store, checkpoint: Checkpoint, records: Records, outline: Outline) -> None:
    lists = (records.paths, [outline.digest], outline.folders, outline.strays)
    parts = [records.packed, *(os.fsencode("\0".join(["", *each])) for each in lists)]
    body = b"".join([b" ".join(b"%d" % len(part) for part in parts), b"\n", *parts])
    # In place and without a sync, which would be slow: the seal shows up a file that is not whole.
    with open(os.open(store.path(_CACHE), os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
        file.writelines([_seal(checkpoint, body), b" ", body])
        file.truncate()


def _seal(checkpoint: Checkpoint, body: bytes | memoryview) -> bytes:
    return f"{checkpoint.oid}-{zlib.crc32(body):08x}".encode()
