"""Reading and changing the small files of the private scope: the diary, tasks and detours."""

from collections.abc import Iterator
from contextlib import contextmanager

from git_floppy.base import files, limits
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import PRIVATE


def typed_private(layout: Layout, path: str) -> str:
    return layout.scopes[PRIVATE].typed_path(path)


def read_private(layout: Layout, path: str) -> str:
    """The text of a file within the private scope; empty when there is none."""
    return files.read_text(layout.scopes[PRIVATE].real_path(path), typed_private(layout, path)) or ""


class Draft:
    def __init__(self, text: str) -> None:
        self.text = text


@contextmanager
def editing_private(layout: Layout, path: str, new_words: str = "") -> Iterator[Draft]:
    """Read a file, and write the draft back, under the scope's lock. `new_words` is what a user adds."""
    from git_floppy.memory.pointers import scope_lock
    from git_floppy.privacy.secrets import refuse_secrets

    scope = layout.scopes[PRIVATE].require()
    refuse_secrets(new_words, scope.typed_path(path))
    with scope_lock(layout, scope):
        draft = Draft(read_private(layout, path))
        yield draft
        # With CRLF line ends the file is longer than its text.
        if len(files.encode_like(draft.text, None)) + draft.text.count("\n") > limits.NOTE_BYTES:
            raise files.too_large(scope.typed_path(path), limits.NOTE_BYTES)
        files.write_text(scope.real_path(path), draft.text, private=True)
