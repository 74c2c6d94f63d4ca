"""Withdrawals in reserve: for words about a note that no commit will tie to it, should it be taken back.

Each file has a line of the records that stand for some notes, and a line of the records for those words.
"""

import os
import time
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from git_floppy.base import files
from git_floppy.memory.transaction import Step

# As long as git keeps a reflog.
_KEPT_NS = 90 * 24 * 3600 * 10**9


class Reserves:
    def __init__(self, folder: str) -> None:
        self._folder = folder

    def __bool__(self) -> bool:
        return os.path.isdir(self._folder)

    def keeping(self, notes: Iterable[str], words: Iterable[str]) -> Iterator[Step]:
        """The steps that keep one reserve, and drop those that have expired."""
        folder, now = self._folder, time.time_ns()
        # A sandbox may deny that folder. Nothing can be taken back there either, and all else should work.
        if not os.access(files.nearest_folder(folder), os.W_OK):
            return
        text = f"{' '.join(notes)}\n{' '.join(words)}\n"
        yield Step(folder, f"{now}-{os.urandom(4).hex()}", None, text.encode(), True)
        for name in self._names():
            if int(name.partition("-")[0]) < now - _KEPT_NS:
                yield Step(folder, name, self._read(name), None, True)

    def said_of(self, notes: Collection[str]) -> list[str]:
        return [word for is_theirs, words in self._each(notes) if is_theirs for word in words]

    @cached_property
    def all_said(self) -> set[str]:
        return {word for _, words in self._kept() for word in words}

    def last_said_of(self, notes: Collection[str]) -> set[str]:
        """The same, less the words that were since said of other notes."""
        last = {word: is_theirs for is_theirs, words in self._each(notes) for word in words}
        return {word for word, is_theirs in last.items() if is_theirs}

    def _each(self, notes: Collection[str]) -> Iterator[tuple[bool, list[str]]]:
        """Oldest first: whether each is for one of these notes, and its words."""
        return ((any(note in own for note in notes), words) for own, words in (self._kept() if notes else ()))

    def _kept(self) -> Iterator[tuple[str, list[str]]]:
        for name in sorted(self._names()):
            own, _, words = (self._read(name) or b"").decode().partition("\n")
            yield own, words.split()

    def _read(self, name: str) -> bytes | None:
        return files.read_bytes(f"{self._folder}/{name}", limit=None)

    def _names(self) -> list[str]:
        names = os.listdir(self._folder) if os.path.isdir(self._folder) else []
        return [name for name in names if name.partition("-")[0].isdecimal()]
