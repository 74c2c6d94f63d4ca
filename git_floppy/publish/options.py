"""What the options of `wrap` and `sync` ask of publishing."""

from collections.abc import Mapping
from typing import NamedTuple

from git_floppy.base.text import command


class Options(NamedTuple):
    no_push: bool = False
    push_code: bool = False
    branch: str | None = None
    squash: bool = False
    # `sync` fetches even with nothing to send.
    bring_in: bool = False
    rejoin: bool = False
    keep: Mapping[str, str] = {}

    @property
    def sync_command(self) -> str:
        """The command that would try the same again."""
        words = ["git", "floppy", "sync"]
        if self.push_code:
            words.append("--push-code")
        if self.rejoin:
            words.append("--rejoin")
        if self.branch:
            words += ["--branch", self.branch]
        return command(*words)
