"""Putting a note's text on disk, and taking a user's text in."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress

from git_floppy.base import files, limits
from git_floppy.base.errors import FloppyError, UsageError
from git_floppy.base.paths import ancestors
from git_floppy.formats.markdown import conflict_marker
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import Scope
from git_floppy.memory.pointers import scope_lock
from git_floppy.privacy.secrets import refuse_secrets


def typed_text(argument: str) -> str:
    """Text from the command line, held to the rules for text in a file."""
    return files.decode(os.fsencode(argument), "the text")


def text_or_stdin(argument: str) -> str:
    """A note's text; `-` reads it from standard input."""
    data = sys.stdin.buffer.read(limits.NOTE_BYTES + 1) if argument == "-" else os.fsencode(argument)
    if len(data) > limits.NOTE_BYTES:
        raise files.too_large("the text", limits.NOTE_BYTES)
    text = files.decode(data, "the text").strip("\n")
    if not text.strip():
        raise UsageError("the text is empty", "give the fact as an argument, or - to read standard input")
    return text


def check_note(scope: Scope, path: str, text: str) -> None:
    typed = scope.typed_path(path)
    if len(text.encode()) > limits.NOTE_BYTES:
        raise files.too_large(typed, limits.NOTE_BYTES)
    refuse_secrets(text, typed)
    if conflict_marker(text):
        message = f"{typed} was not written, because it would hold conflict markers"
        raise FloppyError(message, "remove them or, if they are an example, put them in a code fence")


def write_note(scope: Scope, path: str, text: str) -> None:
    check_note(scope, path, text)
    files.write_text(scope.real_path(path), text, private=scope.is_private)


def remove_empty_folders(scope: Scope, path: str) -> None:
    """After a file has gone: git keeps no empty folder, so neither do we."""
    with suppress(OSError):
        for folder in ancestors(path)[:-1]:
            os.rmdir(scope.real_path(folder))


@contextmanager
def scope_locks(layout: Layout, scopes: Iterable[Scope]) -> Iterator[None]:
    """Always taken in one order, so that two writers cannot wait for each other."""
    with ExitStack() as stack:
        for scope in sorted(scopes, key=lambda scope: scope.root):
            stack.enter_context(scope_lock(layout, scope))
        yield


def memory_locks(layout: Layout, *written: Scope) -> AbstractContextManager[None]:
    """For a change that links and selections in any scope may have to follow."""
    present = (scope for scope in layout.usable_scopes if os.path.isdir(scope.root))
    return scope_locks(layout, [*written, *present])
