"""Which side to keep in each conflict. A choice is remembered until the whole merge is made."""

import os
from collections.abc import Mapping

from git_floppy.base import files
from git_floppy.git.tree_merge import Sides
from git_floppy.memory.checkouts import Checkout


class Choices:
    def __init__(self, checkout: Checkout, asked: Mapping[str, str], command: str) -> None:
        """`asked` maps typed paths to ours, theirs or both. `command` would make the same merge again."""
        self.command = command
        self._checkout = checkout
        self._asked = asked
        self._file = f"{checkout.repo.state_dir}/choices"
        self.used: set[str] = set()

    def pick(self, path: str, sides: Sides) -> str | None:
        # Known by both versions, so that a choice lapses when either side changes again.
        versions = "-".join(entry.oid if entry else "" for entry in (sides.ours, sides.theirs))
        words = (files.read_text(self._file) or "").split()
        recorded = dict(zip(words[::2], words[1::2], strict=False))
        typed = self._checkout.typed(path)
        if side := self._asked.get(typed):
            self.used.add(typed)
            recorded[versions] = side
            files.write_text(self._file, "".join(f"{key} {value}\n" for key, value in recorded.items()))
        return recorded.get(versions)

    @property
    def has_any(self) -> bool:
        return os.path.exists(self._file)

    def forget(self) -> None:
        if self.has_any:
            os.unlink(self._file)
