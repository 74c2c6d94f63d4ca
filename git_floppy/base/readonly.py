"""FLOPPY_READONLY, for unattended runs."""

import os

from git_floppy.base.errors import FloppyError


def is_readonly() -> bool:
    return os.environ.get("FLOPPY_READONLY", "0") not in ("", "0")


def refuse_if_readonly(verb: str) -> None:
    if is_readonly():
        raise FloppyError(f"{verb} would change files, and FLOPPY_READONLY is set", "unset it to allow that")
