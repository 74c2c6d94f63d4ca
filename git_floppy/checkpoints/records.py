"""What is known of each file, kept between saves so that an untouched file is not read again.

A record is the file's object id followed by its signature. Both are packed bytes, because a
save handles one for every file of the workspace.
"""

import marshal
import os
import stat
import struct
import time
import zlib

from git_floppy.base import files
from git_floppy.checkpoints.catalog import Checkpoint, contents
from git_floppy.checkpoints.store import Store
from git_floppy.git.objects import EXECUTABLE, FILE, SYMLINK, Entry

Records = dict[str, bytes]

# Mode, size, modification time, change time and inode.
SIGNATURE = struct.Struct("<IQddQ")

_CACHE = "stat-cache"
_OID_BYTES = 20


def record_of(entry: Entry, status: os.stat_result | None = None) -> bytes:
    """Without a `status`, a record that matches no file."""
    oid = bytes.fromhex(entry.oid)
    if status is None:
        return oid + SIGNATURE.pack(int(entry.mode, 8), 0, 0, 0, 0)
    return oid + SIGNATURE.pack(
        status.st_mode, status.st_size, status.st_mtime, status.st_ctime, status.st_ino
    )


def is_settled(status: os.stat_result) -> bool:
    """Whether a further edit must change the signature. One within a tick of the file clock need not."""
    tick = 2.0 if status.st_ctime.is_integer() else 0.05
    return status.st_ctime < time.time() - tick


def entry_of(record: bytes) -> Entry:
    return Entry(git_mode(SIGNATURE.unpack_from(record, _OID_BYTES)[0]), record[:_OID_BYTES].hex())


def git_mode(mode: int) -> str:
    if stat.S_ISLNK(mode):
        return SYMLINK
    return EXECUTABLE if mode & stat.S_IXUSR else FILE


def load_records(store: Store, checkpoint: Checkpoint | None) -> Records:
    """A record for each file of a checkpoint: from the cache if it is sound and is that checkpoint's."""
    if checkpoint is None:
        return {}
    header, _, body = (files.read_bytes(store.path(_CACHE), limit=None) or b"").partition(b"\n")
    if header == _header(checkpoint, body):
        records: Records = marshal.loads(body)
        return records
    return {path: record_of(entry) for path, entry in contents(store, checkpoint).items()}


def keep_records(store: Store, checkpoint: Checkpoint, records: Records) -> None:
    # Version 2 does not look for shared objects, which makes it quicker, and every Python reads it.
    body = marshal.dumps(records, 2)
    store.write(_CACHE, _header(checkpoint, body) + b"\n" + body)


def _header(checkpoint: Checkpoint, body: bytes) -> bytes:
    return f"{checkpoint.oid} {zlib.crc32(body):08x}".encode()
