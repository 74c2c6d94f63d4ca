"""Which side to keep in each conflict. A choice is remembered until the whole merge is made."""

import os
from collections.abc import Collection, Mapping
from functools import cached_property
from urllib.parse import quote

from git_floppy.base import files
from git_floppy.formats.keyed_merge import BOTH
from git_floppy.git.tree_merge import Sides
from git_floppy.memory.checkouts import Checkout


class Choices:
    def __init__(
        self, checkout: Checkout, asked: Mapping[str, str], command: str, *, is_real: bool = False
    ) -> None:
        """`asked` maps typed paths to ours, theirs or both. `command` would make the same merge again."""
        self.command = command
        self._checkout = checkout
        self._asked = asked
        self._is_real = is_real
        self._file, self._shown_file = (f"{checkout.repo.state_dir}/{name}" for name in ("choices", "shown"))
        self.used: set[str] = set()
        # Of those, the ones that were about a version which the remote has changed since.
        self.outdated: set[str] = set()
        # One version of the remote's can raise several questions about a file, and the answer is for all.
        self._as_shown: set[str] = set()

    def pick(self, path: str, sides: Sides) -> str | None:
        """None leaves it to the user, whose answer will then hold for this version of theirs alone."""
        # Known by both versions, so that a choice lapses when either side changes again.
        ours, theirs = (entry.oid if entry else "-" for entry in (sides.ours, sides.theirs))
        recorded, typed = dict(_pairs(self._file)), self._checkout.typed(path)
        name, versions = quote(os.fsencode(typed)), f"{ours}-{theirs}"
        shown = [oid for each, oid in self._shown_earlier if each == name]
        if not shown or theirs in shown:
            self._as_shown.add(typed)
        if side := self._asked.get(typed):
            self.used.add(typed)
            if side == BOTH or typed in self._as_shown:
                recorded[versions] = side
                _write(self._file, list(recorded.items()))
        if versions not in recorded and self._is_real:
            self.outdated |= {typed} & self.used
            _write(self._shown_file, [*_pairs(self._shown_file), (name, theirs)])
        return recorded.get(versions)

    def for_all(self, typed: Collection[str]) -> str | None:
        """The side that was asked for each of these files, where one answer has to serve them all."""
        self.used |= self._asked.keys() & set(typed)
        sides = set(map(self._asked.get, typed))
        return sides.pop() if len(sides) == 1 else None

    def remote_was_fetched(self) -> None:
        self._as_shown.clear()

    @cached_property
    def _shown_earlier(self) -> list[tuple[str, str]]:
        return _pairs(self._shown_file)

    @property
    def has_any(self) -> bool:
        return os.path.exists(self._file)

    def forget(self) -> None:
        self.outdated.clear()
        for path in filter(os.path.exists, (self._file, self._shown_file)):
            os.unlink(path)


def _pairs(path: str) -> list[tuple[str, str]]:
    words = (files.read_text(path) or "").split()
    return list(zip(words[::2], words[1::2], strict=False))


def _write(path: str, pairs: list[tuple[str, str]]) -> None:
    files.write_text(path, "".join(f"{key} {value}\n" for key, value in dict.fromkeys(pairs)))
