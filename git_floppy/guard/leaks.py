"""What must never be in a commit at all: secrets, private scopes and notes, and notes about a person."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property

from git_floppy.base.errors import Unreadable
from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.paths import below, is_within
from git_floppy.base.text import command
from git_floppy.formats import kinds
from git_floppy.formats.note import Note
from git_floppy.guard.state import State
from git_floppy.layout.scope import COMMON_SHARED
from git_floppy.lint.notes import unreadable
from git_floppy.memory.checkouts import Checkout
from git_floppy.privacy import withdrawals
from git_floppy.privacy.secrets import find_secrets
from git_floppy.views.view import Content, as_text

USER_NOTE = "user-note"
MADE_PRIVATE = "made-private"
ALREADY_THERE = "already there before this change"


def leaks(befores: Sequence[State], after: State, changed: Sequence[str]) -> Iterator[Finding]:
    """A path counts if this configuration or a parent's guards it, so moving the memory hides nothing."""
    checkouts = list({s.checkout.locations: s.checkout for s in (*befores, after)}.values())
    paths = [path for path in changed if any(checkout.is_guarded(path) for checkout in checkouts)]
    earlier = _Earlier(befores, paths)
    for path, content in zip(paths, after.view.read_many(paths), strict=True):
        typed = after.checkout.typed(path)
        if content is None:
            continue
        if any(checkout.is_forbidden(path) for checkout in checkouts):
            yield private_file(typed, path, after.checkout.git_command)
        elif isinstance(content, Unreadable):
            yield unreadable(typed, content)
        else:
            for finding in find_secrets(_visible(content), typed):
                yield finding.as_warning(ALREADY_THERE) if finding.subject in earlier.secrets else finding
            is_shared = any(_is_shared_memory(checkout, path) for checkout in checkouts)
            if is_shared and is_personal(path, content) and not earlier.had_personal(path, content):
                yield _user_note(after.checkout, path)
            if is_shared and (record := withdrawals.record_of(after.checkout.layout, content)):
                yield _made_private(after.checkout, path, record)


def private_file(typed: str, path: str, git: Sequence[str] = ("git",)) -> Finding:
    message = "this belongs to a private or common scope, and must not be committed here"
    unstage = command(*git, "rm", "-r", "--cached", "--ignore-unmatch", "--", f":(top,literal){path}")
    verb = "store" if f"/{COMMON_SHARED}/" in f"{typed}/" else "workplace"
    hint = f"move it to where that scope is kept: {unstage} && git floppy {verb} --migrate"
    return Finding("private-scope", ERROR, typed, message, hint)


def holds_a_secret(*contents: bytes | None) -> bool:
    """Whether showing any of these files could print a secret."""
    return any(find_secrets(_visible(content), "") for content in contents if content)


def is_personal(path: str, content: Content) -> bool:
    """Whether a file is a note of type `user` that does not say it may be shared."""
    if not (kinds.is_markdown(path) and isinstance(content, bytes) and b"user" in content.lower()):
        return False
    text = as_text(content)
    return isinstance(text, str) and Note(path, text).is_personal


def how_to_allow(finding: Finding) -> str | None:
    """For a commit that has this finding, and may go out after all."""
    if finding.rule == USER_NOTE:
        return "if everyone may read it, add `shared: true` under its `metadata:` in a new commit"
    if finding.rule == MADE_PRIVATE:
        return f"if everyone may read it after all, delete {finding.subject}"
    return None


def _made_private(checkout: Checkout, path: str, record: str) -> Finding:
    message = "this note was made private before it was published"
    finding = Finding(MADE_PRIVATE, ERROR, checkout.typed(path), message, subject=record)
    remove = command(*checkout.git_command, "rm", "-f", "--ignore-unmatch", "--", f":(top,literal){path}")
    hint = f"remove this copy: git floppy forget --purge {command(_id_of(checkout, path))}"
    if not os.path.lexists(f"{checkout.repo.top}/{path}"):
        hint = f"unstage this copy: {remove}"
    return finding._replace(hint=f"{hint}\n{how_to_allow(finding)}")


def _id_of(checkout: Checkout, path: str) -> str:
    inner = below(checkout.typed(path)[:-3], checkout.config.memory_dir) or "ID"
    return inner.replace(f"{kinds.ARCHIVE_FOLDER}/", "", 1)


def _user_note(checkout: Checkout, path: str) -> Finding:
    note_id = _id_of(checkout, path)
    move = command("git", "floppy", "update", note_id, "--scope", "private")
    share = command("git", "floppy", "update", note_id, "--shared")
    hint = f"keep it private: {move}\nor, if everyone may read it, set `metadata.shared: true`: {share}"
    if kinds.is_archived(path):
        hint = f"first bring it back: {command('git', 'floppy', 'recover', note_id)}\n{hint}"
    message = "a note of type user describes a person, and this repository is shared"
    return Finding(USER_NOTE, ERROR, checkout.typed(path), message, hint, subject=path)


def _is_shared_memory(checkout: Checkout, path: str) -> bool:
    if found := checkout.area_of(path):
        return not found[0].is_private
    return checkout.is_store and is_within(path, "public")


def _visible(content: bytes) -> str:
    """Whatever can be read in a file of any kind; without its NULs, UTF-16 shows a token too."""
    return content.replace(b"\0", b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")


class _Earlier:
    """What the changed files held before. All of them count, so that a rename brings in nothing new."""

    def __init__(self, befores: Sequence[State], paths: Sequence[str]) -> None:
        self._befores = befores
        self._paths = paths

    @cached_property
    def secrets(self) -> set[str]:
        return {
            found.subject for _, _, content in self._files for found in find_secrets(_visible(content), "")
        }

    def had_personal(self, path: str, content: bytes) -> bool:
        return any(kinds.stem(old) == kinds.stem(path) or data == content for old, data in self._personal)

    @cached_property
    def _personal(self) -> list[tuple[str, bytes]]:
        shared = ((path, data) for checkout, path, data in self._files if _is_shared_memory(checkout, path))
        return [(path, data) for path, data in shared if is_personal(path, data)]

    @cached_property
    def _files(self) -> list[tuple[Checkout, str, bytes]]:
        return [
            (before.checkout, path, content)
            for before in self._befores
            for path, content in zip(self._paths, before.view.read_many(self._paths), strict=True)
            if isinstance(content, bytes)
        ]
