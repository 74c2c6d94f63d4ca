"""Failures that a user can cause. Each carries its exit code and its fix; only `cli` prints them."""

from collections.abc import Iterable
from enum import IntEnum

from git_floppy.base.findings import Finding


class Exit(IntEnum):
    OK = 0
    REFUSED = 1
    USAGE = 2
    PARTIAL = 3
    LOCKED = 4


class FloppyError(Exception):
    """Refused; nothing changed."""

    exit = Exit.REFUSED

    def __init__(self, message: str, hint: str | None = None, findings: Iterable[Finding] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.findings = list(findings)


class UsageError(FloppyError):
    """Bad usage, bad configuration, or not a repository."""

    exit = Exit.USAGE


class PartlyDone(FloppyError):
    """Some of the work is done and nothing is lost; the hint gives the next command."""

    exit = Exit.PARTIAL


class LockTimeout(FloppyError):
    exit = Exit.LOCKED


class Unreadable(FloppyError):
    """A file that is not text of a size and kind that we accept."""


def as_failure(error: FloppyError | OSError) -> FloppyError:
    if isinstance(error, FloppyError):
        return error
    place = f"{error.filename}: " if error.filename else ""
    return FloppyError(f"{place}{error.strerror or error}", "mend that, then run the command again")
