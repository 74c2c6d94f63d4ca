"""Finding the files that no longer match their records: most of the time of a save, so it is shared out."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO

from git_floppy.checkpoints.records import RECORD_BYTES, SIGNATURE, Records

_FILES_PER_SHARE = 2500
_MOST_SHARES = 8


def find_touched(top: str, records: Records) -> set[int]:
    """Their positions. Forked workers take all shares but the first."""
    total = len(records.paths)
    count = max(1, min(total // _FILES_PER_SHARE, os.cpu_count() or 1, _MOST_SHARES))
    own, *shares = (range(total * number // count, total * (number + 1) // count) for number in range(count))
    with ExitStack() as stack:
        answers = [stack.enter_context(_worker(top, records, share)) for share in shares]
        found = set(_touched(top, records, own))
        for share, answer in zip(shares, answers, strict=True):
            words = answer.read().split()
            # Nothing is known of the files of a worker that died.
            found.update(map(int, words[:-1]) if words[-1:] == [b"end"] else share)
    return found


@contextmanager
def _worker(top: str, records: Records, share: range) -> Iterator[IO[bytes]]:
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.close(reader)
            with open(writer, "w") as pipe:
                print(*_touched(top, records, share), "end", file=pipe)
        finally:
            os._exit(0)
    os.close(writer)
    try:
        with open(reader, "rb") as answer:
            yield answer
    finally:
        os.waitpid(child, 0)


def _touched(top: str, records: Records, share: range) -> list[int]:
    found = []
    # Local names and relative paths: this loop runs once for each file of the workspace.
    lstat, signature, matches = os.lstat, SIGNATURE.pack, records.packed.startswith
    folder = os.open(top, os.O_RDONLY | os.O_DIRECTORY)
    try:
        for position, path in enumerate(records.paths[share.start : share.stop], share.start):
            try:
                s = lstat(path, dir_fd=folder)
            except OSError:
                found.append(position)
                continue
            now = signature(s.st_size, s.st_mode, s.st_mtime, s.st_ctime, s.st_ino)
            if not matches(now, position * RECORD_BYTES):
                found.append(position)
    finally:
        os.close(folder)
    return found
