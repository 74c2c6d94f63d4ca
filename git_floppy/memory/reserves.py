"""Withdrawals in reserve: for words about a note that no commit will tie to it, should it be taken back.

Each file has a line of the records that stand for some notes, and a line of the records for those words.
"""

import os
import time
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from git_floppy.memory.records import Records
from git_floppy.memory.transaction import Step

# As long as git keeps a reflog.
_KEPT_NS = 90 * 24 * 3600 * 10**9


class Reserves:
    def __init__(self, records: Records) -> None:
        self._records = records
        # The file name and the words of each that is not written yet, by its notes.
        self._new: dict[str, tuple[str, list[str]]] = {}

    def __bool__(self) -> bool:
        return bool(self._names)

    def __contains__(self, word: str) -> bool:
        return word in self._all_said or any(word in words for _, words in self._new.values())

    def keep(self, notes: Iterable[str], words: Iterable[str]) -> None:
        name = f"{time.time_ns()}-{os.urandom(4).hex()}"
        self._new.setdefault(" ".join(notes), (name, []))[1].extend(words)

    def steps(self) -> list[Step]:
        """Those that write the new reserves, and drop the expired ones."""
        # A sandbox may deny that folder. Nothing can be taken back there either, and all else should work.
        if not (self._new and self._records.is_writable):
            return []
        new = {name: f"{notes}\n{' '.join(words)}\n".encode() for notes, (name, words) in self._new.items()}
        oldest = time.time_ns() - _KEPT_NS
        expired = (name for name in self._names if int(name.partition("-")[0]) < oldest)
        return list(self._records.steps(new | dict.fromkeys(expired)))

    def said_of(self, notes: Collection[str]) -> list[str]:
        return [word for is_theirs, words in self._each(notes) if is_theirs for word in words]

    @cached_property
    def _all_said(self) -> set[str]:
        return {word for _, words in self._kept for word in words}

    def last_said_of(self, notes: Collection[str]) -> set[str]:
        """The same, less the words that were since said of other notes."""
        last = {word: is_theirs for is_theirs, words in self._each(notes) for word in words}
        return {word for word, is_theirs in last.items() if is_theirs}

    def _each(self, notes: Collection[str]) -> Iterator[tuple[bool, list[str]]]:
        """Oldest first: whether each is for one of these notes, and its words."""
        return ((any(note in own for note in notes), words) for own, words in (self._kept if notes else ()))

    @cached_property
    def _kept(self) -> list[tuple[str, list[str]]]:
        texts = (self._records.read(name).decode().partition("\n") for name in self._names)
        return [(own, words.split()) for own, _, words in texts]

    @cached_property
    def _names(self) -> list[str]:
        return sorted(name for name in self._records.names if name.partition("-")[0].isdecimal())
