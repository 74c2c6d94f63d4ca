"""Changing the diary or the tasks."""

from collections.abc import Iterator
from contextlib import contextmanager

from git_floppy.catalog.catalog import open_catalog
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PRIVATE
from git_floppy.notes.changeset import changing


class EditedFile:
    def __init__(self, text: str) -> None:
        self.text = text


@contextmanager
def editing_private(layout: Layout, path: str) -> Iterator[EditedFile]:
    """A file within the private scope, whose text is written back at the end."""
    scope = layout.scopes[PRIVATE].require()
    with changing(open_catalog(layout), scope) as change:
        file = EditedFile(change.files.text(scope.typed_path(path)) or "")
        yield file
        change.files.write(scope.typed_path(path), file.text)
