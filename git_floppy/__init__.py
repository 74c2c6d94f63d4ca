"""A coding agent's memory, kept as Markdown notes in git."""

from git_floppy.api import Memory
from git_floppy.base.errors import FloppyError, LockTimeout, PartlyDone, UsageError

__version__ = "0.1.0"
__all__ = ["FloppyError", "LockTimeout", "Memory", "PartlyDone", "UsageError"]
