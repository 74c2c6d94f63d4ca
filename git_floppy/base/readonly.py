"""FLOPPY_READONLY, for unattended runs."""

import os


def is_readonly() -> bool:
    return os.environ.get("FLOPPY_READONLY", "0") not in ("", "0")
