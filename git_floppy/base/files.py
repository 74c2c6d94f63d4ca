"""Reading text strictly, and writing files so that a crash leaves the old or the new content."""

import codecs
import errno
import os
import stat

from git_floppy.base import limits
from git_floppy.base.errors import Unreadable


def read_bytes(
    path: str, name: str | None = None, limit: int | None = limits.NOTE_BYTES, flags: int = 0
) -> bytes | None:
    """The content of a regular file, or None when there is none. `name` is what errors call it."""
    name = name or path
    try:
        # O_NONBLOCK: opening a FIFO would otherwise wait for a writer.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | flags)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Unreadable(f"{name} cannot be read: {error.strerror}") from error
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable(f"{name} is not a regular file", "remove it or move it away")
        if limit is not None and status.st_size > limit:
            raise too_large(name, limit)
        with open(descriptor, "rb", buffering=0, closefd=False) as file:
            return file.read()
    finally:
        os.close(descriptor)


def too_large(name: str, limit: int) -> Unreadable:
    size = f"{limit >> 20} MiB" if limit >= 1 << 20 else f"{limit >> 10} KiB"
    return Unreadable(f"{name} is larger than the limit of {size}", "split it, shorten it or move it away")


def decode(data: bytes, name: str) -> str:
    """Text with LF line ends and no BOM."""
    try:
        # UTF-16 without a BOM is valid UTF-8, full of NULs.
        if b"\0" not in data:
            text = data.decode("utf-8-sig")
            return text.replace("\r\n" if "\n" in text else "\r", "\n") if "\r" in text else text
    except UnicodeDecodeError:
        pass
    raise Unreadable(f"{name} is not UTF-8 text", "save it as UTF-8")


def read_text(path: str, name: str | None = None, limit: int = limits.NOTE_BYTES) -> str | None:
    data = read_bytes(path, name, limit)
    return None if data is None else decode(data, name or path)


def encode_like(text: str, original: bytes | None) -> bytes:
    """`text` with the BOM and line ends of `original`; a line that it already had keeps its own end."""
    data = text.encode("utf-8", "backslashreplace")
    if not original:
        return data
    bom = codecs.BOM_UTF8 if original.startswith(codecs.BOM_UTF8) else b""
    if b"\r\n" not in original:
        return bom + data
    bare = {line for line in original[len(bom) :].split(b"\n")[:-1] if not line.endswith(b"\r")}
    *lines, last = data.split(b"\n")
    return bom + b"".join(line + (b"\n" if line in bare else b"\r\n") for line in lines) + last


def write_text(path: str, text: str, *, private: bool = False) -> None:
    """Create or replace a text file, keeping the BOM and line ends that it has."""
    write_bytes(path, encode_like(text, read_bytes(path, limit=None)), private=private)


def write_bytes(path: str, data: bytes, *, private: bool = False, mode: int | None = None) -> None:
    """Replace `path` atomically, keeping its permissions. A symlink there is replaced, not followed."""
    folder = os.path.dirname(path) or "."
    make_folder(folder, private=private)
    temporary = os.path.join(folder, f".floppy-{os.urandom(6).hex()}.tmp")
    try:
        create(temporary, data, private=private, mode=permissions(path) if mode is None else mode)
        flush_to_disk(temporary)
        os.replace(temporary, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from error
    finally:
        if os.path.lexists(temporary):
            os.unlink(temporary)
    flush_to_disk(folder)


def create(path: str, data: bytes, *, private: bool = False, mode: int | None = None) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if private else 0o666)
    with open(descriptor, "wb") as file:
        if mode is not None:
            os.fchmod(descriptor, mode)
        file.write(data)


def permissions(path: str) -> int | None:
    return stat.S_IMODE(os.stat(path).st_mode) if os.path.isfile(path) else None


def nearest_folder(path: str) -> str:
    """An absolute path itself or, if that is no folder, the closest one above it."""
    while not os.path.isdir(path):
        path = os.path.dirname(path)
    return path


def make_folder(path: str, *, private: bool = False) -> None:
    """Like `mkdir -p`; every folder that a private call creates is closed to other users."""
    if os.path.isfile(path):
        raise NotADirectoryError(errno.ENOTDIR, "a folder is needed here, but this is a file", path)
    if not os.path.isdir(path):
        make_folder(os.path.dirname(path) or ".", private=private)
        os.makedirs(path, 0o700 if private else 0o777, exist_ok=True)


def flush_to_disk(path: str) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
