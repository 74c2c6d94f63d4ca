"""The unpublished texts of shared notes that were then made private, which no push may carry.

They are known by digest and kept for the whole machine: any branch, worktree or project that shares the
clone could send them, whatever has become of the private note since.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from git_floppy.base import files
from git_floppy.base.paths import join
from git_floppy.formats import kinds
from git_floppy.formats.note import Note
from git_floppy.git import changes
from git_floppy.layout.identity import LOCAL_FOLDER
from git_floppy.layout.resolver import Layout
from git_floppy.layout.scope import Scope
from git_floppy.views.stored import CommitView, StagedView
from git_floppy.views.view import Content, as_text


def withdraw(layout: Layout, scope: Scope, note: Note) -> bool:
    """Call it before `note` leaves the shared `scope`. Returns whether any of it was unpublished."""
    texts = _unpublished_texts(scope, note)
    for text in texts:
        files.write_bytes(_record(layout, text), b"", private=True)
    return bool(texts)


def release(layout: Layout, text: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(_record(layout, text))


def record_of(layout: Layout, content: Content) -> str | None:
    """The file that holds this text back, if one does."""
    text = as_text(content) if _has_records(layout.config.agents_memory_dir) else None
    return record if isinstance(text, str) and os.path.exists(record := _record(layout, text)) else None


def _unpublished_texts(scope: Scope, note: Note) -> set[str]:
    if scope.repo is None:
        return set()
    path, head = join(scope.folder, note.path), scope.repo.commit()
    uncommitted = {note.text, StagedView(scope.repo, head).text(path)}
    uncommitted.discard(CommitView(scope.repo, head).text(path))
    texts = {text for text in uncommitted if isinstance(text, str)}
    # Newest first, so that each earlier name is found by the words that it had in common with the next.
    paths, marks = {path}, set(note.marks)
    for draft in reversed(list(_unpushed_drafts(scope))):
        is_gone = not os.path.lexists(f"{scope.repo.top}/{draft.path}")
        if draft.path in paths or (is_gone and not marks.isdisjoint(draft.marks)):
            paths.add(draft.path)
            marks.update(draft.marks)
            texts.add(draft.text)
    return texts


def _unpushed_drafts(scope: Scope) -> Iterator[Note]:
    assert scope.repo
    for commit in changes.commits(scope.repo, "--all", "--not", "--remotes", within=scope.folder):
        added = {path: new for path, _, new in commit.changes if new and kinds.is_markdown(path)}
        view = CommitView(scope.repo, commit.oid, added.items())
        for path in added:
            if not kinds.is_index(path) and isinstance(text := view.text(path), str):
                yield Note(path, text)


def _folder(agents_memory_dir: str) -> str:
    return join(os.path.realpath(agents_memory_dir), LOCAL_FOLDER, "withdrawn")


@cache
def _has_records(agents_memory_dir: str) -> bool:
    return os.path.isdir(_folder(agents_memory_dir))


def _record(layout: Layout, text: str) -> str:
    import hashlib

    return join(_folder(layout.config.agents_memory_dir), hashlib.sha256(text.encode()).hexdigest())
