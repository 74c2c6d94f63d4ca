"""What is known of each file: enough to tell, without reading it, that it is untouched.

A record is the file's signature followed by its object id. The records of a workspace stay packed
in one string of bytes: making an object of each would take longer than the rest of a save.
"""

import os
import stat
import struct
import time
from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

from git_floppy.git.objects import EXECUTABLE, FILE, SYMLINK, TreeEntry

# Size, mode, modification time, change time and inode.
SIGNATURE = struct.Struct("=QIddQ")
RECORD_BYTES = SIGNATURE.size + 20


class Records(NamedTuple):
    paths: list[str]
    packed: bytes

    def at(self, position: int) -> bytes:
        return self.packed[position * RECORD_BYTES : (position + 1) * RECORD_BYTES]

    def entries(self) -> dict[str, TreeEntry]:
        return {path: entry_of(self.at(position)) for position, path in enumerate(self.paths)}

    def sizes(self) -> list[int]:
        return memoryview(self.packed).cast("Q")[:: RECORD_BYTES // 8].tolist()

    def without(self, positions: set[int]) -> "Records":
        cuts = sorted(positions)
        runs = list(zip([0, *(cut + 1 for cut in cuts)], [*cuts, len(self.paths)], strict=True))
        paths = list(chain.from_iterable(self.paths[start:end] for start, end in runs))
        view = memoryview(self.packed)
        return Records(
            paths, b"".join(view[start * RECORD_BYTES : end * RECORD_BYTES] for start, end in runs)
        )

    def plus(self, records: Mapping[str, bytes]) -> "Records":
        return Records([*self.paths, *records], b"".join([self.packed, *records.values()]))


def record_of(entry: TreeEntry, status: os.stat_result | None = None) -> bytes:
    """Without a `status`, a record that matches no file."""
    if status is None:
        signature = SIGNATURE.pack(0, int(entry.mode, 8), 0, 0, 0)
    else:
        signature = SIGNATURE.pack(
            status.st_size, status.st_mode, status.st_mtime, status.st_ctime, status.st_ino
        )
    return signature + bytes.fromhex(entry.oid)


def entry_of(record: bytes) -> TreeEntry:
    return TreeEntry(git_mode(SIGNATURE.unpack_from(record)[1]), record[SIGNATURE.size :].hex())


def is_settled(status: os.stat_result) -> bool:
    """Whether a further edit must change the signature. One within a tick of the file clock need not."""
    tick = 2.0 if status.st_ctime.is_integer() else 0.05
    return status.st_ctime < time.time() - tick


def git_mode(mode: int) -> str:
    if stat.S_ISLNK(mode):
        return SYMLINK
    return EXECUTABLE if mode & stat.S_IXUSR else FILE
