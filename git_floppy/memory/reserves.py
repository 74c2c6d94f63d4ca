"""Withdrawals in reserve: for words about a note that no commit will tie to it, should it be taken back.

Each file has a line of the records that stand for some notes, and a line of the records for those words.
"""

import os
import time
from collections.abc import Collection, Iterable, Iterator

from git_floppy.base import files
from git_floppy.memory.transaction import Step
from git_floppy.memory.withdrawals import Withdrawals

# As long as git keeps a reflog.
_KEPT_NS = 90 * 24 * 3600 * 10**9


def reserving(withdrawals: Withdrawals, notes: Iterable[str], words: Iterable[str]) -> Iterator[Step]:
    """The steps that keep one reserve, and drop those that have expired."""
    folder, now = _folder(withdrawals), time.time_ns()
    # A sandbox may deny that folder. Nothing can be taken back there either, and all else should work.
    if not os.access(files.nearest_folder(folder), os.W_OK):
        return
    text = f"{' '.join(notes)}\n{' '.join(words)}\n"
    yield Step(folder, f"{now}-{os.urandom(4).hex()}", None, text.encode(), True)
    for name in _names(folder):
        if int(name.partition("-")[0]) < now - _KEPT_NS:
            yield Step(folder, name, files.read_bytes(f"{folder}/{name}", limit=None), None, True)


def reserved_for(withdrawals: Withdrawals, notes: Collection[str]) -> list[str]:
    return [word for is_theirs, words in _reserves(withdrawals, notes) if is_theirs for word in words]


def last_said_of(withdrawals: Withdrawals, notes: Collection[str]) -> set[str]:
    """The same, less the words that were since said of other notes."""
    last = {word: is_theirs for is_theirs, words in _reserves(withdrawals, notes) for word in words}
    return {word for word, is_theirs in last.items() if is_theirs}


def _reserves(withdrawals: Withdrawals, notes: Collection[str]) -> Iterator[tuple[bool, list[str]]]:
    """Oldest first: whether each is for one of these notes, and its words."""
    folder = _folder(withdrawals)
    for name in sorted(_names(folder)) if notes else ():
        own, _, words = (files.read_bytes(f"{folder}/{name}", limit=None) or b"").decode().partition("\n")
        yield any(note in own for note in notes), words.split()


def _folder(withdrawals: Withdrawals) -> str:
    return f"{os.path.dirname(withdrawals.folder)}/reserved"


def _names(folder: str) -> list[str]:
    return (
        [name for name in os.listdir(folder) if name.partition("-")[0].isdecimal()]
        if os.path.isdir(folder)
        else []
    )
