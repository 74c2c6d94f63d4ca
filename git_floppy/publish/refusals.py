"""Why a push failed, by what git and the forges say."""

import re

from git_floppy.base.errors import FloppyError

_LOST_A_RACE = re.compile(
    r"fetch first|non-fast-forward|stale info|cannot lock|failed to (?:lock|update)|incorrect old value"
    r"|reference already exists|unable to migrate"
)
_BUSY = re.compile(r"\.lock\b|unable to migrate")
_NAME_CLASH = re.compile(r"exists; cannot create|refname conflict|directory file conflict")
# GitHub's push protection, and GitLab's.
_SECRET = re.compile(r"(?i)push protection|cannot contain secrets|secrets? detected")


class Refused(FloppyError):
    """The remote, or a pre-push hook, turned the push down."""


class Declined(Refused):
    """The remote did, for a reason that may well be the branch's protection."""


class Raced(Refused):
    """Someone else may have pushed first. A fetch will tell, unless their push `is_under_way`."""

    def __init__(self, message: str, is_under_way: bool) -> None:
        super().__init__(message, "once the remote has mended that, run the command again")
        self.is_under_way = is_under_way


def refusal(destination: str, verdict: str, complaint: str) -> Refused:
    """`verdict` is git's for the ref, and is empty if the push never got that far."""
    message = f"the push to {destination} was refused{verdict and ': '}{verdict}\n{complaint}".rstrip()
    if _SECRET.search(complaint):
        hint = (
            "no branch would take it: remove the secret from the file that is named, and revoke it if it is "
            "real\nthen run: git floppy wrap --squash"
        )
        return Refused(message, hint)
    if _NAME_CLASH.search(f"{verdict} {complaint}"):
        return Refused(message, "one branch's name cannot be a folder of another's, so choose another name")
    if _LOST_A_RACE.search(verdict):
        return Raced(message, bool(_BUSY.search(f"{verdict} {complaint}")))
    return Declined(message) if verdict else Refused(message)
