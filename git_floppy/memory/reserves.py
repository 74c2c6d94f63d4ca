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
        # The file name and the words of each that is not written yet, by its notes.
        self._new: dict[str, tuple[str, list[str]]] = {}

    def __bool__(self) -> bool:
        return os.path.isdir(self._folder)

    def keep(self, notes: Iterable[str], words: Iterable[str]) -> None:
        name = f"{time.time_ns()}-{os.urandom(4).hex()}"
        self._new.setdefault(" ".join(notes), (name, []))[1].extend(words)

    def steps(self) -> list[Step]:
        """Those that write the new reserves, and drop the expired ones."""
        folder = self._folder
        # A sandbox may deny that folder. Nothing can be taken back there either, and all else should work.
        if not (self._new and os.access(files.nearest_folder(folder), os.W_OK)):
            return []
        texts = {name: f"{notes}\n{' '.join(words)}\n" for notes, (name, words) in self._new.items()}
        oldest = time.time_ns() - _KEPT_NS
        expired = (name for name in self._names() if int(name.partition("-")[0]) < oldest)
        return [
            *(Step(folder, name, None, text.encode(), True) for name, text in texts.items()),
            *(Step(folder, name, self._read(name), None, True) for name in expired),
        ]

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
