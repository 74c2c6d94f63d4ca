"""Finding the files that no longer match their records: most of the time of a save, so it is shared out."""

import os
from contextlib import ExitStack
from functools import partial

from git_floppy.base.posix import OpenFolder, forked
from git_floppy.checkpoints.records import RECORD_BYTES, SIGNATURE, Records

_FILES_PER_SHARE = 2500
_MOST_SHARES = 8


def find_touched(top: str, records: Records) -> set[int]:
    """Their positions. Forked workers take all shares but the first."""
    total = len(records.paths)
    count = max(1, min(total // _FILES_PER_SHARE, os.cpu_count() or 1, _MOST_SHARES))
    own, *shares = (range(total * number // count, total * (number + 1) // count) for number in range(count))
    with ExitStack() as stack:
        answers = [stack.enter_context(forked(partial(_report, top, records, share))) for share in shares]
        found = set(_touched(top, records, own))
        for share, answer in zip(shares, answers, strict=True):
            words = answer.read().split()
            # Nothing is known of the files of a worker that died.
            found.update(map(int, words[:-1]) if words[-1:] == [b"end"] else share)
    return found


def _report(top: str, records: Records, share: range) -> str:
    return " ".join([*map(str, _touched(top, records, share)), "end"])


def _touched(top: str, records: Records, share: range) -> list[int]:
    found = []
    # Local names and relative paths: this loop runs once for each file of the workspace.
    with OpenFolder(top) as folder:
        lstat, signature, matches = folder.lstat, SIGNATURE.pack, records.packed.startswith
        for position, path in enumerate(records.paths[share.start : share.stop], share.start):
            try:
                s = lstat(path)
            except OSError:
                found.append(position)
                continue
            now = signature(s.st_size, s.st_mode, s.st_mtime, s.st_ctime, s.st_ino)
            if not matches(now, position * RECORD_BYTES):
                found.append(position)
    return found
