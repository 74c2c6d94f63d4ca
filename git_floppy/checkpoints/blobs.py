"""Reading a file exactly as it is on disk. git never opens it, so no attribute or filter applies."""

import hashlib
import os
import stat
from collections.abc import Callable, Iterable, Iterator

from git_floppy.base.errors import Unreadable
from git_floppy.checkpoints.records import git_mode, is_settled, record_of
from git_floppy.checkpoints.workspace import unreadable
from git_floppy.git.objects import TreeEntry

# Takes a blob's size and its chunks, and returns its id.
Sink = Callable[[int, Iterable[bytes]], str]

_CHUNK = 1 << 20
_ATTEMPTS = 3


def object_id(size: int, chunks: Iterable[bytes], kind: str = "blob") -> str:
    digest = hashlib.sha1(f"{kind} {size}\0".encode(), usedforsecurity=False)
    for chunk in chunks:
        digest.update(chunk)
    return digest.hexdigest()


def read_record(top: str, path: str, sink: Sink = object_id) -> bytes | None:
    """Pass a file or symlink to `sink`, and return its record. None when neither is there."""
    real = f"{top}/{path}"
    for _ in range(_ATTEMPTS):
        try:
            status = os.lstat(real)
            if not is_holdable(status):
                return None
            settled = is_settled(status)
            is_link = stat.S_ISLNK(status.st_mode)
            oid = _read_link(real, sink) if is_link else _read_file(real, status.st_size, sink)
            after = os.lstat(real)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise unreadable(path, error.strerror) from error
        entry = TreeEntry(git_mode(status.st_mode), oid)
        if record_of(entry, status) == record_of(entry, after):
            return record_of(entry, status if settled else None)
    raise Unreadable(
        f"{path} keeps changing while it is read, and a checkpoint is whole or is not made",
        "stop what writes to it, or ignore it in .gitignore",
    )


def is_holdable(status: os.stat_result) -> bool:
    return stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)


def _read_link(real: str, sink: Sink) -> str:
    target = os.readlink(os.fsencode(real))
    return sink(len(target), [target])


def _read_file(real: str, size: int, sink: Sink) -> str:
    descriptor = os.open(real, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        return sink(size, _chunks(descriptor, size))
    finally:
        os.close(descriptor)


def _chunks(descriptor: int, size: int) -> Iterator[bytes]:
    """Exactly `size` bytes, as promised to the sink. A file that shrank is padded, and then read again."""
    while size:
        wanted = min(size, _CHUNK)
        chunk = os.read(descriptor, wanted) or bytes(wanted)
        size -= len(chunk)
        yield chunk
