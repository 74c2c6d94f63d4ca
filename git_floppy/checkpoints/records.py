"""What is known of each file, kept between saves so that an untouched file is not read again.

A record is the file's signature followed by its object id. The records of a workspace stay packed
in one string of bytes: making an object of each would take longer than the rest of a save.
"""

import os
import stat
import struct
import time
import zlib
from collections.abc import Mapping
from typing import NamedTuple

from git_floppy.base import files
from git_floppy.checkpoints.catalog import Checkpoint, contents
from git_floppy.checkpoints.store import Store
from git_floppy.git.objects import EXECUTABLE, FILE, SYMLINK, Entry

# Size, mode, modification time, change time and inode.
SIGNATURE = struct.Struct("=QIddQ")
RECORD_BYTES = SIGNATURE.size + 20

_CACHE = "stat-cache"


class Records(NamedTuple):
    paths: list[str]
    packed: bytes

    def at(self, position: int) -> bytes:
        return self.packed[position * RECORD_BYTES : (position + 1) * RECORD_BYTES]

    def entries(self) -> dict[str, Entry]:
        return {path: entry_of(self.at(position)) for position, path in enumerate(self.paths)}

    def sizes(self) -> list[int]:
        return memoryview(self.packed).cast("Q")[:: RECORD_BYTES // 8].tolist()

    def without(self, positions: set[int]) -> "Records":
        cuts = sorted(positions)
        runs = list(zip([0, *(cut + 1 for cut in cuts)], [*cuts, len(self.paths)], strict=True))
        paths = [path for start, end in runs for path in self.paths[start:end]]
        view = memoryview(self.packed)
        return Records(
            paths, b"".join(view[start * RECORD_BYTES : end * RECORD_BYTES] for start, end in runs)
        )

    def plus(self, records: Mapping[str, bytes]) -> "Records":
        return Records([*self.paths, *records], b"".join([self.packed, *records.values()]))


def record_of(entry: Entry, status: os.stat_result | None = None) -> bytes:
    """Without a `status`, a record that matches no file."""
    if status is None:
        signature = SIGNATURE.pack(0, int(entry.mode, 8), 0, 0, 0)
    else:
        signature = SIGNATURE.pack(
            status.st_size, status.st_mode, status.st_mtime, status.st_ctime, status.st_ino
        )
    return signature + bytes.fromhex(entry.oid)


def entry_of(record: bytes) -> Entry:
    return Entry(git_mode(SIGNATURE.unpack_from(record)[1]), record[SIGNATURE.size :].hex())


def is_settled(status: os.stat_result) -> bool:
    """Whether a further edit must change the signature. One within a tick of the file clock need not."""
    tick = 2.0 if status.st_ctime.is_integer() else 0.05
    return status.st_ctime < time.time() - tick


def git_mode(mode: int) -> str:
    if stat.S_ISLNK(mode):
        return SYMLINK
    return EXECUTABLE if mode & stat.S_IXUSR else FILE


def load_records(store: Store, checkpoint: Checkpoint | None) -> Records:
    """A record for each file of a checkpoint: from the cache if it is sound and is that checkpoint's."""
    if checkpoint is None:
        return Records([], b"")
    header, _, body = (files.read_bytes(store.path(_CACHE), limit=None) or b"").partition(b"\n")
    number = header.rpartition(b" ")[2]
    if number.isdigit() and header == _header(checkpoint, body, int(number)):
        end = int(number) * RECORD_BYTES
        return Records(os.fsdecode(body[end:]).split("\0")[:-1], body[:end])
    held = contents(store, checkpoint)
    return Records(list(held), b"".join(map(record_of, held.values())))


def keep_records(store: Store, checkpoint: Checkpoint, records: Records) -> None:
    body = records.packed + os.fsencode("\0".join([*records.paths, ""]))
    store.write(_CACHE, b"\n".join([_header(checkpoint, body, len(records.paths)), body]))


def _header(checkpoint: Checkpoint, body: bytes, number: int) -> bytes:
    return f"{checkpoint.oid} {zlib.crc32(body):08x} {number}".encode()
