"""Reading the small files of the private scope: the diary, tasks and detours."""

from git_floppy.base import files
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PRIVATE


def typed_private(layout: Layout, path: str) -> str:
    return layout.scopes[PRIVATE].typed_path(path)


def read_private(layout: Layout, path: str) -> str:
    """The text of a file within the private scope; empty when there is none."""
    return files.read_text(layout.scopes[PRIVATE].real_path(path), typed_private(layout, path)) or ""
