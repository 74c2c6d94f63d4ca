"""Files that were written over by someone who did not see what they held."""

import posixpath
from collections.abc import Iterator

from git_floppy.base.findings import ERROR, Finding
from git_floppy.base.text import command
from git_floppy.commit.next_commit import NextCommit
from git_floppy.formats.uid import is_random
from git_floppy.git.changes import files_with, sparse_files
from git_floppy.memory.identity import versions_in


def overwritten(next_commit: NextCommit) -> Iterator[Finding]:
    checkout = next_commit.checkout
    paths = [
        path
        for path, content in next_commit.taken.items()
        if content and (checkout.note_at(path) or checkout.is_index(path)) and next_commit.before.exists(path)
    ]
    yield from _by_a_stale_save(next_commit, paths)
    if paths and next_commit.repo.may_be_sparse:
        yield from _in_a_sparse_checkout(next_commit, paths)


def _by_a_stale_save(next_commit: NextCommit, paths: list[str]) -> Iterator[Finding]:
    """An editor still had a note that has since been renamed, and another note has taken its name."""
    checkout, views = next_commit.checkout, (next_commit.before, next_commit.after)
    was = {each.path: each.note.uid for each in versions_in(checkout, views[0], paths)}
    for path, area, note in versions_in(checkout, views[1], paths):
        if not (note.uid and is_random(was.get(path, "")) and note.uid != was[path]):
            continue
        others = {*files_with(next_commit.repo, {note.uid}, {area.folder}), *next_commit.taken} - {path}
        holders = {each.note.uid: each.path for each in versions_in(checkout, views[1], sorted(others))}
        if note.uid in holders and was[path] not in holders:
            other, restore = (
                checkout.typed(holders[note.uid]),
                command(*checkout.git_command, "restore", path),
            )
            message = f"a version of {other} was saved over the note that has this name now"
            hint = f"make your edit there, then run: {restore}\nto replace this note, delete the uid line"
            yield Finding("mismerged", ERROR, checkout.typed(path), message, hint)


def _in_a_sparse_checkout(next_commit: NextCommit, paths: list[str]) -> Iterator[Finding]:
    checkout = next_commit.checkout
    hidden = set(map(posixpath.dirname, sparse_files(next_commit.repo, checkout.places)))
    for path in (each for each in paths if posixpath.dirname(each) in hidden):
        texts = (view.text(path) for view in (next_commit.before, next_commit.after))
        old, new = (set(text.split("\n")) - {"", "---"} if isinstance(text, str) else set() for text in texts)
        if 2 * len(old & new) < len(old):
            diff = command(*checkout.git_command, "diff", "HEAD", "--", path)
            message = "this was written over a file that the sparse checkout had left out"
            hint = f"put back what `{diff}` shows as removed; `git floppy init` checks the memory out"
            yield Finding("mismerged", ERROR, checkout.typed(path), message, hint)
